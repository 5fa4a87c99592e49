//! Each file in `tests/fixtures/languages` against the `.expected` file beside it. `STET_RECORD=1` writes those anew.

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use stet_grammars::{LANGUAGES, detect};

use super::backends::tree_sitter::rules::Rules;
use super::{Source, TokenKind, Unparsed};
use crate::edit::{Edit, Replacement};
use crate::text::Text;

pub fn source(path: &str, text: &str) -> Source {
    Source::new(Text::new(text), detect(Path::new(path), ""))
}

pub fn fixtures() -> Vec<(PathBuf, Source)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/languages");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_none_or(|extension| extension != "expected"));
    let read = |path: PathBuf| (path.clone(), source(path.to_str().unwrap(), &fs::read_to_string(&path).unwrap()));
    paths.map(read).filter(|(_, source)| source.language().is_some()).collect()
}

/// The symbols and their parts, the multi-line strings, and the lines that renaming `old` changes.
fn describe(source: &Source) -> String {
    let (text, mut out) = (source.text(), String::new());
    let glimpse = |range: &Range<usize>| match text[range.clone()].lines().map(str::trim_start).collect::<Vec<_>>()[..]
    {
        [first, .., last] => format!("{first} … {last}"),
        _ => text[range.clone()].to_owned(),
    };
    for symbol in source.symbols() {
        let (margin, lines) = ("  ".repeat(symbol.depth), text.lines_of(&symbol.span));
        let extends = if symbol.extends { " extends" } else { "" };
        write!(out, "{margin}{lines} {:?}{extends} {} ‹{}›", symbol.kind, symbol.path.join(" > "), symbol.signature)
            .unwrap();
        let parts = [("docs", &symbol.docs[..]), ("attributes", &symbol.attributes), ("body", symbol.body.as_slice())];
        for (part, ranges) in parts {
            ranges.iter().for_each(|range| write!(out, " {part}‹{}›", glimpse(range)).unwrap());
        }
        out.push('\n');
    }
    source.verbatim().iter().for_each(|range| writeln!(out, "verbatim {}", text.lines_of(range)).unwrap());
    let renames = source.identifiers("old").unwrap_or_default().into_iter().map(|range| Replacement::new(range, "NEW"));
    let renamed = Edit::new(renames.collect()).unwrap().apply(text.as_str());
    for (index, line) in renamed.lines().enumerate().filter(|(_, line)| line.contains("NEW")) {
        writeln!(out, "renamed {} {}", index + 1, line.trim()).unwrap();
    }
    out
}

#[test]
fn fixtures_are_read_as_expected() {
    for (path, source) in fixtures() {
        let expected = path.with_added_extension("expected");
        if std::env::var_os("STET_RECORD").is_some() {
            fs::write(&expected, describe(&source)).unwrap();
        }
        assert_eq!(describe(&source), fs::read_to_string(expected).unwrap(), "{}", path.display());
    }
}

#[test]
fn every_language_has_a_fixture_and_sound_patterns() {
    let fixtures = fixtures();
    for language in LANGUAGES {
        assert!(
            fixtures.iter().any(|(_, source)| source.language().unwrap().name == language.name),
            "{}",
            language.name
        );
        assert!(Rules::of(language).masks().iter().all(|pattern| pattern.captures_len() > 1));
        assert_eq!(Rules::of(language).code("").is_some(), language.inert.is_some());
    }
}

#[test]
fn damaged_fixtures_have_well_formed_symbols() {
    let mut random = fastrand::Rng::with_seed(1);
    for (_, whole) in fixtures() {
        let text = whole.text();
        whole.prepare();
        whole.tree();
        for _ in 0..30 {
            let start = random.usize(..text.len());
            let end = text.len().min(start + random.usize(..12));
            let new = random.choice(["", "é", "\n", "\"", "{", "}", "/*", "#", " 語 ", "\u{a0}", "\\", "\r"]).unwrap();
            let edit = Edit::new(vec![Replacement::new(start..end, new)]).unwrap();
            let after = whole.edited(&edit);
            let error = whole.broken_by(&edit, &after);
            assert!(error.as_ref().is_none_or(|error| error.offset <= after.text().len()));
            let unprepared = Source::new(text.clone(), whole.language());
            assert_eq!(error.is_some(), unprepared.broken_by(&edit, &unprepared.edited(&edit)).is_some(), "{edit:?}");
            assert_eq!(describe(&after), describe(&Source::new(after.text().clone(), after.language())));
            assert_covered(&after);
            for symbol in after.symbols() {
                let inside = |part: &Range<usize>| symbol.span.start <= part.start && part.end <= symbol.span.end;
                assert!(
                    inside(&symbol.head) && symbol.body.iter().all(inside),
                    "{symbol:?} in\n{}",
                    after.text().as_str()
                );
            }
        }
    }
}

#[track_caller]
fn assert_covered(source: &Source) {
    let (text, mut done) = (source.text(), 0);
    for token in source.tokens().iter().map(|token| token.range()) {
        assert!(!text[token.clone()].is_empty() && text[done..token.start].trim_ascii().is_empty(), "{token:?}");
        done = token.end;
    }
    assert_eq!(text[done..text.len()].trim_ascii(), "");
}

#[test]
fn a_literal_is_one_token() {
    let check = |path: &str, text: &str, expected: &str| {
        let source = source(path, text);
        let shown = source.tokens().iter().map(|token| match (token.kind, &source.text()[token.range()]) {
            (TokenKind::Punctuation, mark) => mark.to_owned(),
            (kind, spelling) => format!("{}‹{spelling}›", &format!("{kind:?}")[..1]),
        });
        assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
    };
    check("a.py", "'a b'\nx = f'{y!r} {'z'}' or 1.5 # c", "D‹'a b'› I‹x› = S‹f'{y!r} {'z'}'› K‹or› N‹1.5› C‹# c›");
    check(
        "a.rs",
        "const A: B = c::d(' ', 1.5); // e",
        "K‹const› I‹A› : I‹B› = I‹c› :: I‹d› ( S‹' '› , N‹1.5› ) ; C‹// e›",
    );
    check("a.tsx", "f(`a ${`b`}`, / /, <p>c d</p>)", "I‹f› ( S‹`a ${`b`}`› , S‹/ /› , < I‹p› > T‹c› T‹d› < / I‹p› > )");
    check("a.go", "var a = \"b c\" + ' '", "K‹var› I‹a› = S‹\"b c\"› + S‹' '›");
    check("a.json", "{\"a b\": -1.5}", "{ S‹\"a b\"› : N‹-1.5› }");
    check("a.yaml", "a: 1.2.3 b\nc: |\n  d e\nf: ' '", "T‹a› : T‹1.2.3› T‹b› T‹c› : S‹|\n  d e› T‹f› : S‹' '›");
    check("a.md", "# A\n\nb, c", "T‹#› T‹A› T‹b,› T‹c›");
    check("a.txt", "a", "");
}

#[test]
fn deep_nesting_is_survived() {
    let nested = |open: &str, close: &str| format!("x = {}1{}\n", open.repeat(3000), close.repeat(3000));
    let stairs = |step: &str| (0..600).map(|depth| format!("{}{step}\n", " ".repeat(depth))).collect::<String>();
    let texts = [
        nested("[", "]"),
        nested("1+", ""),
        nested("{\"x\":", "}"),
        stairs("if 'x':"),
        stairs("x:"),
        "- ".repeat(600) + "x",
        "> ".repeat(600),
    ];
    for language in LANGUAGES {
        for text in &texts {
            let (empty, edit) = (Source::new(Text::new(""), Some(language)), Edit::between("", text));
            let deep = empty.edited(&edit);
            empty.broken_by(&edit, &deep);
            assert!(deep.symbols().iter().all(|symbol| symbol.depth <= 32));
        }
    }
    for python in
        ["[".repeat(100_000) + &"]".repeat(100_000) + " = 1", "f\"{".repeat(100_000), "lambda a, b: ".repeat(50_000)]
    {
        assert_eq!(source("a.py", &python).unparsed(), Some(Unparsed::TooDeep));
    }
    assert_eq!(source("a.yaml", &"- ".repeat(600)).unparsed(), Some(Unparsed::TooDeep));
}

#[test]
fn rust_of_any_depth_is_parsed_or_refused() {
    let levels = [
        "(",
        "[",
        "{",
        "- ",
        "&",
        "|a, b| ",
        "a = ",
        "if a {} else ",
        "return ",
        "a as A<B, ",
        "m!(",
        "{mod a {",
        "(]",
        "a as fn(a, b) -> ",
        "{let a @ ",
        "a as impl A<{1} impl ",
        "#[cfg(any(",
        "{use a::{",
        "match a { a => ",
    ];
    for (level, count) in levels.iter().flat_map(|level| [(level, 200), (level, 12_000), (level, 110_000)]) {
        assert!(!source("a.rs", &format!("fn f() {{ {} ~ }}", level.repeat(count))).is_sound(), "{level}");
    }
    let long = |item: &str| source("a.rs", &item.repeat(110_000)).is_sound();
    assert_eq!([long("fn a() {}\n"), long("#[a] struct A {}\n")], [true; 2]);
    assert!(source("a.rs", &format!("const A: B = [{}];", "(-1, &a),".repeat(110_000))).is_sound());
}

#[test]
fn typescript_of_any_depth_is_parsed_or_declined() {
    let levels = [
        "(",
        "[",
        "{",
        "({a:",
        "!",
        "a=",
        "a?",
        "a?b:",
        "a=>",
        "new ",
        "if(a)",
        "if(a)b;else ",
        "`${",
        "f(",
        "a.",
        "a+",
        "a<",
        "a<b,",
        "<a>",
        "<a>;",
        "<a b={",
        "class a{b=",
        "function a(){",
        "f<(a=",
        "f<{[",
        "(a=",
        "f<(a=\")\",",
        "a as [",
    ];
    for (path, level) in ["a.ts", "a.tsx"].into_iter().flat_map(|path| levels.map(|level| (path, level))) {
        for count in [40, 3_000, 30_000] {
            let deep = source(path, &format!("{}a", level.repeat(count)));
            let is_exact = deep.is_exact();
            let is_costly = level.starts_with("f<") || (count == 30_000 && (path, level) != ("a.ts", "<a>;"));
            assert!(!(is_exact && is_costly), "{level} {count}");
            assert!(is_exact || count > 40 || level.contains('<'), "{level}");
        }
    }
    for item in ["f(a < b, (c = 1));\n", "function a() {\n  b = c\n}\n", "let a: B = <d>it's</d>;\n"] {
        let long = source("a.tsx", &item.repeat(30_000));
        assert!(long.is_exact() && long.is_sound(), "{item}");
    }
}

#[test]
fn a_broken_script_has_the_symbols_that_it_had() {
    let text = include_str!("../../../../tests/fixtures/languages/sample.js");
    let broken = source("a.js", &format!("{text}\n)\n"));
    assert!(!broken.is_sound());
    assert_eq!(broken.symbols(), source("a.js", text).symbols());
}

#[test]
fn a_slip_in_a_rust_body_costs_no_symbol() {
    let broken = source("a.rs", "fn a() { let = = if; }\nfn b() {}\n");
    assert_eq!(broken.symbols().iter().map(|symbol| &symbol.signature).collect::<Vec<_>>(), ["fn a()", "fn b()"]);
}

#[test]
fn broken_python_has_the_symbols_that_it_had() {
    for (_, whole) in fixtures().iter().filter(|(path, _)| path.extension().is_some_and(|extension| extension == "py"))
    {
        // tree-sitter's grammar ends a block at a line in brackets that is indented less.
        let text = whole.text().as_str().replace("\n    old)", "old)");
        let (whole, broken) = (source("a.py", &text), source("a.py", &format!("{text}print 'old'\n")));
        assert!(!broken.is_sound());
        assert_eq!(broken.symbols(), whole.symbols());
    }
}

#[test]
fn an_excerpt_gives_the_surroundings_that_the_whole_does() {
    let mut from_excerpts = 0;
    for (path, whole) in fixtures() {
        let text = whole.text();
        let fresh = || Source::new(text.clone(), whole.language());
        whole.symbols();
        for offset in (1..=text.line_count()).map(|number| text.line_start(number + 1) - 1) {
            let Some(found) = super::surroundings::from_excerpt(&fresh(), &[offset]) else { continue };
            assert_eq!(found, whole.surroundings(&[offset]), "{}:{}", path.display(), text.line_of(offset));
            from_excerpts += 1;
        }
    }
    assert!(from_excerpts > 100, "{from_excerpts}");
}

#[test]
fn pieces_have_the_symbols_of_the_whole() {
    let in_pieces = |source: &Source, count| {
        super::backends::tree_sitter::pieces::in_pieces(source.text(), Rules::of(source.language().unwrap()), count)
    };
    for (path, once) in fixtures().iter().filter(|(_, source)| source.language().unwrap().divisible) {
        let text = format!("{}\na {{\n}}\n\n# Copyright is a word.\nb {{\n}}\n\n", once.text().as_str()).repeat(3);
        let whole = Source::new(Text::new(text), once.language());
        whole.tree();
        assert_eq!(in_pieces(&whole, 4).as_deref(), Some(whole.symbols()), "{}", path.display());
    }
    assert_eq!(in_pieces(&source("a.tf", "a = <<B\nlong enough\n}\n\nB\n"), 2), None);
}

#[test]
fn a_huge_text_is_only_lines() {
    let huge = source("a.rs", &"fn a() {}\n".repeat(2_000_000));
    assert_eq!((huge.symbols().len(), huge.identifiers("a"), huge.unparsed()), (0, None, Some(Unparsed::TooLarge)));
    assert_eq!(source("a.rs", "fn a() {}").unparsed(), None);
}

/// Found by fuzzing: with debug assertions, oxc panics on this.
#[test]
fn a_control_character_in_a_script_is_an_error_that_hides_no_symbol() {
    let source = source("a.ts", "3[a]\nenum E { A, B }\u{2}\nfn f() {}\n");
    assert!(!source.is_sound());
    assert_eq!(source.symbols()[0].path, ["E"]);
}
