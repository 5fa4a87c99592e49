//! Seeded files of named blocks that share most of their lines, which a person shuffles, copies, drops and edits.

use fastrand::Rng;

use super::*;

const ENTRIES: [&str; 4] = ["load", "check", "save", "close"];

/// An extension; how it writes a block's head, an entry and the block's end; and the file. `@` is what varies.
type Style = [&'static str; 5];

const STYLES: [Style; 9] = [
    ["py", "def @():\n", "    @()\n", "\n", "@"],
    ["py", "    if @:\n", "        @()\n", "", "def main():\n@"],
    ["rs", "fn @() {\n", "    @();\n", "}\n\n", "@"],
    ["rs", "    fn @() {\n", "        @();\n", "    }\n", "impl A {\n@}\n\nimpl B {\n    fn alpha() {\n    }\n}\n"],
    ["java", "    void @() {\n", "        @();\n", "    }\n", "class A {\n@}\n"],
    ["yaml", "@:\n", "  - @\n", "", "@"],
    ["yaml", "  @:\n", "    - @\n", "", "jobs:\n@"],
    ["ini", "[@]\n", "@=1\n", "\n", "@"],
    ["mk", "@:\n", "\t@\n", "\n", "@"],
];

type Block = (&'static str, Vec<&'static str>);

fn entries(random: &mut Rng) -> Vec<&'static str> {
    let kept = random.usize(..ENTRIES.len());
    (0..ENTRIES.len()).filter(|&at| at == kept || random.u8(..3) > 0).map(|at| ENTRIES[at]).collect()
}

fn text([_, head, entry, end, file]: Style, blocks: &[Block]) -> String {
    let block = |(name, entries): &Block| {
        head.replace('@', name) + &entries.iter().map(|each| entry.replace('@', each)).collect::<String>() + end
    };
    file.replace('@', &blocks.iter().map(block).collect::<String>())
}

/// The person's changes. A new block may be a copy of `edited`.
fn changed(mut blocks: Vec<Block>, edited: &Block, random: &mut Rng) -> Vec<Block> {
    for name in ["first", "second", "third"].into_iter().take(random.usize(1..=3)) {
        let (count, block) = (blocks.len(), random.usize(..blocks.len()));
        let entry = random.usize(..blocks[block].1.len());
        match random.u8(..7) {
            0 => random.shuffle(&mut blocks),
            1 => blocks.insert(random.usize(..=count), (name, entries(random))),
            2 => blocks.insert(random.usize(..=count), (name, edited.1.clone())),
            3 if count > 1 => drop(blocks.remove(block)),
            4 if blocks[block].1.len() > 1 => drop(blocks[block].1.remove(entry)),
            5 if !blocks[block].1.contains(&ENTRIES[count % 4]) => blocks[block].1.push(ENTRIES[count % 4]),
            _ => blocks[block].1.insert(entry + random.usize(..2), name),
        }
    }
    blocks
}

#[test]
fn an_edit_lands_in_its_own_block_or_not_at_all() {
    let (mut landed, mut wrong) = (0, Vec::new());
    let rounds = 1500;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let style = STYLES[random.usize(..STYLES.len())];
        let names = &["alpha", "beta", "gamma"][..random.usize(2..=3)];
        let blocks: Vec<Block> = names.iter().map(|&name| (name, entries(&mut random))).collect();
        let block = random.usize(..blocks.len());
        let (name, at) = (blocks[block].0, random.usize(..blocks[block].1.len()));
        let target = blocks[block].1[at];
        let live = changed(blocks.clone(), &blocks[block], &mut random);

        // The agent replaces the entry, deletes it, or inserts after it.
        let (removes, adds) = [(true, true), (true, false), (false, true)][random.usize(..3)];
        let base = source(style[0], &text(style, &blocks));
        let line = base.text().as_str().lines().position(|line| line.contains(name)).unwrap() + 1 + at;
        let range = base.text().bytes_of(&(line + 1 + usize::from(!removes)..line + 2));
        let new = if adds { style[2].replace('@', "agents") } else { String::new() };
        let edit = Edit::new(vec![Replacement::new(range, new)]).unwrap();
        let before = text(style, &live);
        let Ok(merged) = merge(&base, &edit, &source(style[0], &before)) else { continue };
        landed += 1;

        let result = merged.edit.apply(&before);
        let is_right = match live.iter().position(|block| block.0 == name) {
            // A block gone and another come could not be told from a rename.
            None => live.iter().any(|block| !names.contains(&block.0)) || !adds && result == before,
            Some(own) => {
                let found = live[own].1.iter().position(|&entry| entry == target);
                let mut places = (0..=live[own].1.len()).filter_map(|at| match found {
                    Some(found) if removes => Some(found..found + 1),
                    None if removes && adds => None,
                    _ => Some(at..at),
                });
                places.any(|place| {
                    let mut expected = live.clone();
                    expected[own].1.splice(place, adds.then_some("agents"));
                    result == text(style, &expected)
                })
            }
        };
        if !is_right {
            let (base, ours) = (base.text().as_str(), edit.apply(base.text().as_str()));
            wrong.push(format!("seed {seed}\nbase   {base:?}\nours   {ours:?}\nlive   {before:?}\nresult {result:?}"));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong[..wrong.len().min(6)].join("\n"));
    assert!(2 * landed > rounds, "only {landed} landed");
}
