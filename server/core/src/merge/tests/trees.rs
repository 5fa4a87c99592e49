//! Seeded trees full of twin lines, which a person wraps, re-indents, copies and moves. Each line has an id that the
//! text does not show, so the right result is known.

use fastrand::Rng;

use super::*;

const WORDS: [&str; 6] = ["load", "check", "save", "close", "a b", "ab"];
const EXTENSIONS: [&str; 7] = ["py", "js", "rs", "java", "yaml", "json", "md"];

#[derive(Clone)]
struct Item {
    id: usize,
    word: String,
    /// A line has none. In code, blocks below the top are `if`s and have no name.
    children: Vec<Item>,
    value: usize,
}

struct Maker {
    random: Rng,
    ids: usize,
}

impl Maker {
    fn item(&mut self, word: String, children: Vec<Item>) -> Item {
        self.ids += 1;
        Item { id: self.ids, word, children, value: 1 }
    }

    fn block(&mut self, depth: usize) -> Item {
        let mut words = WORDS.to_vec();
        self.random.shuffle(&mut words);
        let count = self.random.usize(2..5);
        let mut children: Vec<Item> =
            words[..count].iter().map(|word| self.item((*word).to_owned(), Vec::new())).collect();
        for _ in 0..self.random.usize(..3 - depth) {
            children.insert(self.random.usize(..=children.len()), self.block(depth + 1));
        }
        self.item(format!("part{}", self.ids), children)
    }

    fn copy(&mut self, item: &Item) -> Item {
        let children = item.children.iter().map(|child| self.copy(child)).collect();
        self.item(item.word.clone(), children)
    }

    /// One change by the person, in a random block. `spared` is the agent's line.
    fn change(&mut self, top: &mut Vec<Item>, spared: usize, extension: &str) {
        let (mut siblings, mut depth) = (top, 0);
        while self.random.u8(..3) > 0 && siblings.iter().any(|item| !item.children.is_empty()) {
            let blocks: Vec<usize> = (0..siblings.len()).filter(|&at| !siblings[at].children.is_empty()).collect();
            (siblings, depth) = (&mut siblings[blocks[self.random.usize(..blocks.len())]].children, depth + 1);
        }
        let at = self.random.usize(..siblings.len());
        match (self.random.u8(..4), siblings[at].children.is_empty()) {
            (0, _) if depth > 0 && extension != "md" => {
                let (start, end) = if self.random.bool() {
                    (0, siblings.len())
                } else {
                    (at, self.random.usize(at..siblings.len()) + 1)
                };
                let wrapped = siblings.drain(start..end).collect();
                siblings.insert(start, self.item(format!("wrapper{}", self.ids), wrapped));
            }
            (0 | 1, false) => {
                let copy = Item { word: format!("copy{}", self.ids), ..self.copy(&siblings[at]) };
                siblings.insert(self.random.usize(..=siblings.len()), copy);
            }
            (2, false) => {
                let moved = siblings.remove(at);
                siblings.insert(self.random.usize(..=siblings.len()), moved);
            }
            (_, true) if siblings[at].id != spared => siblings[at].value += 1,
            _ => {}
        }
    }
}

fn lines(items: &[Item]) -> Vec<usize> {
    items.iter().flat_map(|item| if item.children.is_empty() { vec![item.id] } else { lines(&item.children) }).collect()
}

/// The agent changes the line `id`, deletes it, or adds one after it.
fn edited(items: &[Item], id: usize, kind: u8) -> Vec<Item> {
    let agents = Item { id: 0, word: "agents".to_owned(), children: Vec::new(), value: 7 };
    let edit = |item: &Item| match kind {
        _ if item.id != id => vec![Item { children: edited(&item.children, id, kind), ..item.clone() }],
        0 => vec![Item { value: 9, ..item.clone() }],
        1 => Vec::new(),
        _ => vec![item.clone(), agents.clone()],
    };
    items.iter().flat_map(edit).collect()
}

fn text(items: &[Item], extension: &str, step: usize) -> String {
    let body = |depth| render(items, extension, step, depth, 0);
    match extension {
        "json" => format!("{{\n{}}}\n", body(1)),
        "java" => format!("class A {{\n{}}}\n", body(1)),
        _ => body(0),
    }
}

fn render(items: &[Item], extension: &str, step: usize, depth: usize, level: usize) -> String {
    let margin = " ".repeat(step * depth);
    // What follows a subheading is under it, so a section's own lines come first.
    let mut items: Vec<&Item> = items.iter().collect();
    items.sort_by_key(|item| extension == "md" && !item.children.is_empty());
    let one = |(at, Item { word, children, value, .. }): (usize, &&Item)| {
        let (inner, comma) =
            (render(children, extension, step, depth + 1, level + 1), if at + 1 < items.len() { "," } else { "" });
        match (extension, children.is_empty(), level) {
            ("json", true, _) => format!("{margin}\"{word}\": {value}{comma}\n"),
            ("json", false, _) => format!("{margin}\"{word}\": {{\n{inner}{margin}}}{comma}\n"),
            ("yaml", true, _) => format!("{margin}{word}: {value}\n"),
            ("yaml", false, _) => format!("{margin}{word}:\n{inner}"),
            ("md", true, _) => format!("- Then {word} it {value} times.\n"),
            ("md", false, _) => format!("\n{} {word}\n\n{inner}", "#".repeat(level + 1)),
            ("py", true, _) => format!("{margin}run(\"{word}\", {value})\n"),
            ("py", false, 0) => format!("def {word}():\n{inner}\n"),
            ("py", false, _) => format!("{margin}if {word}:\n{inner}"),
            (_, true, _) => format!("{margin}run(\"{word}\", {value});\n"),
            ("js", false, 0) => format!("function {word}() {{\n{inner}}}\n\n"),
            ("rs", false, 0) => format!("fn {word}() {{\n{inner}}}\n\n"),
            (_, false, 0) => format!("{margin}void {word}() {{\n{inner}{margin}}}\n\n"),
            _ => format!("{margin}if ({word}) {{\n{inner}{margin}}}\n"),
        }
    };
    items.iter().enumerate().map(one).collect()
}

/// Whether a block has lost its last line, which the model would show as a line.
fn has_empty_block(items: &[Item]) -> bool {
    items.iter().any(|item| {
        item.children.is_empty() && item.word.ends_with(|c: char| c.is_ascii_digit()) || has_empty_block(&item.children)
    })
}

/// For the edit, or with `undoes` for taking it back, how many cases landed and of how many. None may land wrongly.
fn trial(seeds: Range<u64>, undoes: bool) -> (usize, usize) {
    let (mut landed, mut count, mut wrong) = (0, 0, Vec::new());
    for seed in seeds {
        let mut maker = Maker { random: Rng::with_seed(seed), ids: 0 };
        let extension = EXTENSIONS[maker.random.usize(..EXTENSIONS.len())];
        let base: Vec<Item> = (0..maker.random.usize(1..4)).map(|_| maker.block(0)).collect();
        let (id, kind) = (
            maker.random.choice(lines(&base)).unwrap(),
            maker.random.u8(..if undoes { 2 } else { 3 }) * if undoes { 2 } else { 1 },
        );
        let mut live = base.clone();
        for _ in 0..maker.random.usize(1..=3) {
            maker.change(&mut live, id, extension);
        }
        let step = [4, 4, 2][maker.random.usize(..3)];
        let both = edited(&live, id, kind);
        if has_empty_block(&both) {
            continue;
        }
        let mut texts = [
            text(&base, extension, 4),
            text(&edited(&base, id, kind), extension, 4),
            text(&live, extension, step),
            text(&both, extension, step),
        ];
        if undoes {
            texts.swap(0, 1);
            texts.swap(2, 3);
        }
        let [base, ours, live, expected] = &texts;
        count += 1;
        let merged = merge(&source(extension, base), &Edit::between(base, ours), &source(extension, live));
        let result = merged.map(|merged| merged.edit.apply(live));
        landed += usize::from(result.is_ok());
        if let Some(result) = result.ok().filter(|result| result != expected) {
            wrong.push(format!("seed {seed}\n--- base\n{base}--- ours\n{ours}--- live\n{live}--- result\n{result}"));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(
        wrong.is_empty(),
        "{} wrong, {landed} of {count} landed:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(3)].join("\n")
    );
    (landed, count)
}

#[test]
fn an_edit_lands_on_its_own_line() {
    let (landed, count) = trial(0..700, false);
    assert!(100 * landed >= 98 * count, "{landed} of {count} landed");
}

#[test]
fn an_edit_is_taken_back_on_its_own_line() {
    let (landed, count) = trial(1000..1400, true);
    assert!(100 * landed >= 98 * count, "{landed} of {count} landed");
}
