//! Seeded programs that two sides change at random, with the truth kept in a model of them.

use std::collections::HashMap;

use fastrand::Rng;

use super::*;

/// Functions, each a name and its calls. Every word occurs once.
#[derive(Clone)]
struct Program(Vec<(String, Vec<Call>)>);

#[derive(Clone)]
struct Call {
    name: String,
    arguments: Vec<String>,
    is_wrapped: bool,
    /// The condition of an `if` round it.
    guard: Option<String>,
    comment: Option<String>,
}

impl Program {
    fn random(random: &mut Rng, sizes: Range<usize>) -> Self {
        let mut words = (0..).map(|number| format!("b{number}"));
        let mut word = || words.next().unwrap();
        let functions = (0..random.usize(sizes)).map(|_| {
            let name = word();
            let calls = (0..random.usize(1..5)).map(|_| Call::random(random, &mut word));
            (name, calls.collect())
        });
        Self(functions.collect())
    }

    /// Makes a few changes, whose new words start with `side`. Only a person moves and re-wraps.
    fn changed(&self, side: char, random: &mut Rng) -> Self {
        let mut program = self.clone();
        let mut words = (0..).map(|number| format!("{side}{number}"));
        let mut word = || words.next().unwrap();
        // One function gone and another come could not be told from a rewrite.
        let grows = random.bool();
        for _ in 0..random.usize(1..4) {
            let count = program.0.len();
            let function = random.usize(..count);
            let calls = &mut program.0[function].1;
            let call = random.usize(..calls.len());
            let argument = random.usize(..calls[call].arguments.len());
            match random.usize(..if side == 'p' { 13 } else { 10 }) {
                0 => calls[call].name = word(),
                1 => calls[call].arguments[argument] = word(),
                2 => calls[call].arguments.insert(argument + random.usize(..2), word()),
                3 if calls[call].arguments.len() > 1 => drop(calls[call].arguments.remove(argument)),
                4 => calls.insert(call + random.usize(..2), Call::random(random, &mut word)),
                5 if calls.len() > 1 => drop(calls.remove(call)),
                6 if grows => {
                    program.0.insert(function + random.usize(..2), (word(), vec![Call::random(random, &mut word)]))
                }
                7 if count > 1 && !grows => drop(program.0.remove(function)),
                8 => calls[call].guard = Some(word()),
                9 => calls[call].comment = Some(word()),
                10 | 11 => calls.iter_mut().for_each(|call| call.is_wrapped = random.bool()),
                12 => program.0.swap(function, random.usize(..count)),
                _ => {}
            }
        }
        program
    }

    fn text(&self, extension: &str, step: usize) -> String {
        let [keyword, open, end, close, remark] =
            if extension == "rs" { ["fn", " {", ";", "}\n", "//"] } else { ["def", ":", "", "", "#"] };
        let indent = " ".repeat(step);
        let call = |call: &Call| {
            let mut lines = vec![format!("{}({}){end}", call.name, call.arguments.join(", "))];
            if call.is_wrapped {
                let arguments = call.arguments.iter().map(|argument| format!("{indent}{argument},"));
                lines = [format!("{}(", call.name)].into_iter().chain(arguments).chain([format!("){end}")]).collect();
            }
            if let Some(guard) = &call.guard {
                let inner = lines.iter().map(|line| format!("{indent}{line}"));
                lines = [format!("if {guard}{open}")]
                    .into_iter()
                    .chain(inner)
                    .chain(close.lines().map(String::from))
                    .collect();
            }
            let comment = call.comment.iter().map(|word| format!("{remark} {word}"));
            comment.chain(lines).map(|line| format!("{indent}{line}\n")).collect::<String>()
        };
        let function = |(name, calls): &(String, Vec<Call>)| {
            format!("{keyword} {name}(){open}\n{}{close}", calls.iter().map(call).collect::<String>())
        };
        self.0.iter().map(function).collect::<Vec<_>>().join("\n")
    }
}

impl Call {
    fn random(random: &mut Rng, word: &mut impl FnMut() -> String) -> Self {
        Self {
            name: word(),
            arguments: (0..random.usize(1..4)).map(|_| word()).collect(),
            is_wrapped: random.bool(),
            guard: (random.u8(..5) == 0).then(word),
            comment: None,
        }
    }
}

/// Each word of a program, with the function that it is in.
fn homes(text: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let (mut words, mut home) =
        (text.split(|c| !crate::words::is_word(c)).filter(|word| !["", "if"].contains(word)), "");
    while let Some(word) = words.next() {
        let starts_function = matches!(word, "fn" | "def");
        home = if starts_function { words.next().unwrap() } else { home };
        found.push((if starts_function { home } else { word }, home));
    }
    found
}

#[test]
fn no_word_is_lost_doubled_or_put_in_another_function() {
    let (mut landed, mut wrong) = (0, Vec::new());
    let rounds = 800;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let extension = ["rs", "py"][random.usize(..2)];
        let program = Program::random(&mut random, 1..5);
        let (base, ours) = (program.text(extension, 4), program.changed('a', &mut random).text(extension, 4));
        let live = program.changed('p', &mut random).text(extension, [4, 4, 4, 2][random.usize(..4)]);
        let (snapshot, edit, before) =
            (source(extension, &base), Edit::between(&base, &ours), source(extension, &live));
        let guarded = |before: &Source| {
            let merged = merge(&snapshot, &edit, before).ok()?;
            Some(before.edited(&merged.edit)).filter(|after| before.broken_by(&merged.edit, after).is_none())
        };
        let Some(after) = guarded(&before) else { continue };
        landed += 1;

        let result = after.text().as_str();
        let story = format!("seed {seed}\n--- base\n{base}--- ours\n{ours}--- live\n{live}--- result\n{result}");
        let [in_base, in_ours, in_live] =
            [&base, &ours, &live].map(|text| homes(text).into_iter().collect::<HashMap<_, _>>());
        let stays =
            |word: &&str| !in_base.contains_key(word) || in_ours.contains_key(word) && in_live.contains_key(word);
        let mut expected: Vec<_> =
            in_live.iter().chain(&in_ours).map(|(&word, &home)| (word, home)).filter(|(word, _)| stays(word)).collect();
        let mut found = homes(result);
        expected.sort_unstable();
        expected.dedup();
        found.sort_unstable();
        if found != expected {
            wrong.push(story);
        } else if let Some(again) = guarded(&after).filter(|again| again.text() != after.text()) {
            wrong.push(format!("{story}--- sent again\n{}", again.text().as_str()));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong[..wrong.len().min(4)].join("\n"));
    assert!(2 * landed > rounds, "only {landed} landed");
}

#[test]
fn an_excerpt_merges_as_the_whole_texts_do() {
    let (rounds, mut by_excerpt) = (150, 0);
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let extension = ["rs", "py"][random.usize(..2)];
        let program = Program::random(&mut random, 50..60);
        let logged = program.changed('l', &mut random);
        let live = if random.bool() { logged.changed('p', &mut random) } else { logged.clone() };
        let [base, ours, until, live] = [&program, &program.changed('a', &mut random), &logged, &live]
            .map(|program| source(extension, &program.text(extension, 4)));
        let edit_to = |other: &Source| Edit::between(base.text().as_str(), other.text().as_str());
        let (edit, kept) = (edit_to(&ours), KeptLines::through(&edit_to(&until), base.text()));
        let history = random.bool().then_some(History { kept, until: &until });
        if edit.is_empty() {
            continue;
        }
        if let Some(merged) = merge_excerpts(&base, &edit, &live, history.as_ref(), &[]) {
            by_excerpt += 1;
            assert_eq!(Ok(merged), merge_whole(&base, &edit, &live, history, &[]), "seed {seed}");
        }
    }
    assert!(2 * by_excerpt > rounds, "only {by_excerpt} by excerpt");
}

#[test]
fn an_excerpt_of_texts_that_are_being_typed_merges_as_the_whole_ones_do() {
    let (rounds, mut by_excerpt) = (150, 0);
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let extension = ["rs", "py"][random.usize(..2)];
        let base = source(extension, &Program::random(&mut random, 30..40).text(extension, 4));
        let mut typed = |source: &Source| {
            let start = source.text().as_str().floor_char_boundary(random.usize(..source.text().len() + 20));
            let end = source.text().as_str().floor_char_boundary(start + random.usize(..12));
            Edit::new(vec![Replacement::new(start..end, soup(&mut random, 5))]).unwrap()
        };
        let (edit, logged) = (typed(&base), typed(&base));
        let until = base.edited(&logged);
        let live = until.edited(&typed(&until));
        let history = random.bool().then(|| History { kept: KeptLines::through(&logged, base.text()), until: &until });
        if let Some(merged) =
            (!edit.is_empty()).then(|| merge_excerpts(&base, &edit, &live, history.as_ref(), &[])).flatten()
        {
            by_excerpt += 1;
            let text = |merged: Merged| merged.edit.apply(live.text().as_str());
            assert_eq!(Ok(text(merged)), merge_whole(&base, &edit, &live, history, &[]).map(text), "seed {seed}");
        }
    }
    assert!(2 * by_excerpt > rounds, "only {by_excerpt} by excerpt");
}

#[test]
fn an_excerpt_keeps_what_a_change_could_define_twice() {
    let methods = |prefix: char| {
        (0..300).map(|n| format!("    def {prefix}{n}(self):\n        return {n}\n\n")).collect::<String>()
    };
    let [first, second] = ['a', 'b'].map(methods);
    let marked = format!("class A:\n«⇒    def b150(self):\n        pass\n\n»{first}class B:\n{second}");
    refused("py", &marked, &format!("class A:\n{first}{second}"));
}

#[test]
fn an_excerpt_takes_changes_at_both_ends_of_the_text() {
    let text: String = (0..400).map(|n| format!("def f{n}():\n    return {n}\n\n")).collect();
    lands("py", &format!("{text}«⇒b()\n»"), &format!("a()\n{text}"), &format!("a()\n{text}b()\n"));
    lands("py", &format!("«⇒a()\n»{text}"), &format!("{text}b()\n"), &format!("a()\n{text}b()\n"));
}

fn soup(random: &mut Rng, most: usize) -> String {
    const BITS: &[&str] =
        &["a", "b", "é", "fn ", "(", ")", "{", "}", ",", ":", "\"", "#", " ", "    ", "\t", "\n", "\n", "\n"];
    (0..random.usize(..most)).map(|_| BITS[random.usize(..BITS.len())]).collect()
}

fn random_edit(random: &mut Rng, text: &str) -> Edit {
    let mut points: Vec<usize> =
        (0..2 * random.usize(..4)).map(|_| text.floor_char_boundary(random.usize(..=text.len()))).collect();
    points.sort_unstable();
    Edit::new(points.chunks(2).map(|pair| Replacement::new(pair[0]..pair[1], soup(random, 5))).collect()).unwrap()
}

#[test]
fn any_texts_merge_or_conflict_and_distant_lines_change_nothing() {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let extension = ["rs", "py", "txt"][random.usize(..3)];
        let base = source(extension, &soup(&mut random, 40));
        let text = base.text().as_str();
        let (edit, plain) = (random_edit(&mut random, text), |edit: &Edit| Text::new(edit.apply(text)));
        assert_eq!(plain(&merge(&base, &edit, &base).unwrap().edit), plain(&edit));

        let live = source(extension, &random_edit(&mut random, text).apply(text));
        match merge(&base, &edit, &live) {
            Ok(merged) => drop(merged.edit.apply(live.text().as_str())),
            Err(conflicts) => assert!(
                conflicts.iter().all(|each| each.live.is_none_or(|lines| lines.last <= live.text().line_count()))
            ),
        }

        let [near, far] = ["one\ntwo\n", "zero\none\ntwo\n"].map(|top| source(extension, &format!("{top}{text}")));
        let lower = |each: &Replacement| Replacement::new(each.range.start + 8..each.range.end + 8, each.text.as_str());
        let lowered = Edit::new(edit.replacements().iter().map(lower).collect()).unwrap();
        let merged = merge(&near, &lowered, &far)
            .unwrap_or_else(|conflicts| panic!("seed {seed}: {conflicts:?} {extension} {text:?} {edit:?}"));
        let expected = format!("zero\none\ntwo\n{}", plain(&edit).as_str());
        assert_eq!(Text::new(merged.edit.apply(far.text().as_str())).as_str(), expected, "seed {seed}");
    }
}

#[test]
fn many_edits_from_one_snapshot_all_land() {
    let mut random = Rng::with_seed(1);
    let function = |number: usize, extra: &str| format!("def f{number}():\n{extra}    return 0\n\n");
    let base = source("py", &(0..40).map(|number| function(number, "")).collect::<String>());
    let mut order: Vec<usize> = (0..40).collect();
    random.shuffle(&mut order);
    let mut live = base.text().as_str().to_owned();
    for number in order {
        let at = base.text().line_start(3 * number + 2);
        let edit = Edit::new(vec![Replacement::new(at..at, "    log()\n")]).unwrap();
        live = merge(&base, &edit, &source("py", &live)).unwrap().edit.apply(&live);
    }
    assert_eq!(live, (0..40).map(|number| function(number, "    log()\n")).collect::<String>());
}

#[test]
fn changes_that_are_already_there_are_found_whatever_is_beside_them() {
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let [mut marked, mut live] = ["top()\n"; 2].map(String::from);
        // Lines that we delete cannot be told from lines that others rewrote, so one case has either, not both.
        let we_delete = random.bool();
        for n in 0..random.usize(2..6) {
            let (old, is_ours) = (format!("old{n}(a{n})\n"), random.u8(..3) > 0);
            let new = match random.u8(..4) {
                0 if is_ours == we_delete || !is_ours => String::new(),
                1 if is_ours || !we_delete => format!("new{n}(b{n})\n"),
                2 if is_ours || !we_delete => format!("{old}more{n}(b{n})\n"),
                _ => format!("old{n}(b{n})\n"),
            };
            marked += &if is_ours { format!("«{old}⇒{new}»") } else { old };
            live += &new;
        }
        let merged = run(["py", "txt"][random.usize(..2)], &marked, &live);
        assert_eq!(merged.map(|merged| merged.already_there.len()), Ok(marked.matches('«').count()), "{marked}{live}");
    }
}
