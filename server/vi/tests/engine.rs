//! What Neovim cannot vouch for: the differences from it, lenient readings, refusals, limits, edits and state.

use stet_core::{Source, Text, detect_language};
use stet_vi::{Failure, Request, Run, State};

fn source(text: &str) -> Source {
    Source::new(Text::new(text), detect_language(std::path::Path::new("a.py"), ""))
}

fn run_with(text: &str, state: State, script: &str) -> Result<Run, Failure> {
    let read = |name: &str| if name == "-" { Ok("piped\n".to_owned()) } else { Err(format!("no {name}")) };
    stet_vi::run(Request { source: &source(text), state, script, numbers_allowed: true, read: &read })
}

#[track_caller]
fn run(text: &str, script: &str) -> Run {
    run_with(text, State::default(), script).unwrap_or_else(|failure| panic!("{script}: {failure}"))
}

#[track_caller]
fn check(text: &str, script: &str, expected: &str) {
    assert_eq!(run(text, script).edit.apply(text), expected, "{script}");
}

#[track_caller]
fn check_noted(text: &str, script: &str, expected: &str, note: &str) {
    check(text, script, expected);
    let notes = run(text, script).notes.join("\n");
    assert!(notes.contains(note), "{script}: {notes}");
}

#[track_caller]
fn check_refused(text: &str, script: &str, words: &str) {
    let message = run_with(text, State::default(), script).expect_err(script).message;
    assert!(message.contains(words), "{script}: {message}");
}

#[test]
fn the_listed_differences() {
    check("a b\n", "ciw x", "x b\n");
    check("a b\n", "ciw  x\nw.", " x  x\n");
    check("a b\n", "cc x", " x\n");
    check("a b\n", "A x", "a b x\n");
    check("a b\n", r":s/ /\n/", "a\nb\n");
    check("a b\n", r":s/ /\&\&/", "a&&b\n");
    check_refused("a b\n", ":s/ / && /", r"\&\&");
    check_noted("f(x) fx\n", r":s/f\(x\)/y/g", "y fx\n", "as parentheses");
    check("fx\n", r":s/f\(x\)/y/", "y\n");
    check("f(x) fx\n", r":s/f\(x\)/\1/", "f(x) x\n");
    check("f(x) fx\n", "/f\\(x\\)\n:s//\\1/", "f(x) x\n");
    check("a a a\n", "/a\nrx/a\nry", "x y a\n");
    check("a\na\n", ":/a/s/a/x/", "x\na\n");
}

#[test]
fn keys_and_text() {
    check("\n", "i<div><lt>Esc><CR>b<esc>0x", "<div><Esc>\n\n");
    check_noted("\n", "i<Tab>", "<Tab>\n", "typed as text");
    check("a\nb\nc\n", "qq\nA;\nj\nq\n@q", "a;\nb;\nc\n");
    check("a\nb\nc\n", "V\nj\nd", "c\n");
    check("a\n", ":a\n<Esc>\n  :x\n.\nA!", "a\n<Esc>\n  :x!\n");
    check("a\n", ":0r -", "piped\na\n");
    check("a\n", "dd", "");
    check("a c\n", ":silent! s/x/y/|s/c/d/", "a d\n");
    check_noted("ab\n", "lYp", "abb\n", "`Y` is `y$`");
    check_noted("a\nb\nc\n", ":1d\n:2d", "b\n", "line 2 was line 3");
    check("", "ihi", "hi\n");
    check("", ":a\nx\n.", "x\n");
    check("e\u{301}x\n", "x", "x\n");
    check("xe\u{301}\n", ":s/.$//", "x\n");
    check("if a:\n  b\nc\n", "G>>", "if a:\n  b\n  c\n");
}

#[test]
fn lenient_readings() {
    check_noted("f(a)\n", r":s/a\)/b)/", "f(b)\n", "stray backslashes");
    check_noted("a + {b}\n", r":s/a \+ \{b\}/c/", "c\n", "stray backslashes");
    check("!a\n", r":s/\!a/\!b/", "!b\n");
    check_noted("a[0] * 2\n", ":s/a[0] * 2/b/", "b\n", "plain text");
    check_noted("a\na\n", "%s/a/b/", "b\nb\n", "as `:%s/a/b/`");
    check("a\nb\n", "g/a/d", "b\n");
    check("a\nb\n", "v/a/d", "a\n");
    check("a\nb\n", "s/a/c/g", "c\nb\n");
    check("a\nb\nc\n", "1,2d", "c\n");
    check("a\nb\n", "2s/b/c/", "a\nc\n");
    check("a\n", "s// note", "// note\n");
    check_noted("a\nb\n", "/b/d", "a\n", "as `:/b/d`");
    check("a\nb\n", "/b/s/b/c/", "a\nc\n");
    check("a\nb\n", "/a/a\\  x", "a\n  x\nb\n");
    check("a\nb\nc\nd\n", "/b/,/c/d", "a\nd\n");
    check("a b\n", "/b/ciw c", "a c\n");
    check("x src/d\n", "/src/d\nD", "x \n");
    check_refused("a\na\n", "/a/d", "this is not sed");
    for path in ["/src/main.rs", "/src/default", "/src/other", "/src/Makefile", "/src/normal.rs", "/src/m.rs"] {
        check_refused("src x\ny\n", path, "\\/");
    }
    check_noted("f(ab)\n", r":s/f\((\w+)\)/\1/", "ab\n", "extended");
    check("a b\n", r":s/(\w+) (\w+)/$2 ${1}/", "b a\n");
    check("f(12)\n", r":s/f(\d+)/x/", "x\n");
    check("ab b\n", r":s/\bb\b/c/", "ab c\n");
    check("a\n", ":s/a/$1/", "$1\n");
    check("a/b\n", ":s|a/b|c|", "c\n");
    check_refused("f\n", ":s/f()/g()/", "no match");
    for script in [r":%s/\s\+$//", r":%s/ \+$//", r":%s/\n\n//", ":g/^$/d", ":%s/z.*//"] {
        check_refused("a = \"\\n\\n ^$ \" +\n", script, "no match");
    }
    check_refused("a\n", r":s/a/\1/", "group 1");
    check_noted("a\n", "x\n:w\n:wq", "\n", "do nothing");
}

#[test]
fn a_rangeless_substitution_widens_unless_the_line_was_chosen() {
    check_noted("a\nb\nb\n", ":s/b/c/g", "a\nc\nc\n", "whole file");
    check("ax\nb\nd\n", "lx\n:s/b/c/g\n:s/d/e/g", "a\nc\ne\n");
    check("b\nb\n", ":s/b/c/g", "c\nb\n");
    for script in ["/a\n:s/b/c/g", ":1\n:s/b/c/g", ":s/a/x/\n:s/b/c/g", ":s/b/c/", "l:s/b/c/g"] {
        check_refused("aa\nb\n", script, "matches line 2");
    }
}

#[test]
fn scripts_as_a_model_writes_them() {
    let text = "import os\n\ndef f(a):\n    print(a)\n    return a\n";
    let with = |old: &str, new: &str| text.replace(old, new);
    check(text, "gg\n/print<CR>\ndd\n:wq<CR>", &with("    print(a)\n", ""));
    check(text, "\" add an import\n# below the first\n:1\noimport sys\n<Esc>\nZZ", &with("os\n", "os\nimport sys\n"));
    check(text, ":0put ='\"\"\"Doc.\"\"\"'", &with("import", "\"\"\"Doc.\"\"\"\nimport"));
    check(text, ":$put =['', 'f(1)']", &format!("{text}\nf(1)\n"));
    check(text, ":g/print/normal! A  # noqa<Esc>", &with("print(a)", "print(a)  # noqa"));
    check(text, ":exe \"normal! /def\\<CR>wcwg\\<Esc>\"", &with("def f", "def g"));
    check(
        text,
        ":set paste noai\n:silent! %s/nothing//\n:%s/\\<a\\>/b/g | noh",
        &with("(a)", "(b)").replace("n a", "n b"),
    );
    check(text, "4GVj:'<,'>s/^    /  /", &with("    ", "  "));
    check(text, ":/def/,/return/d", "import os\n\n");
    check(text, ":4c\n    log(a)\n.\n:w", &with("print", "log"));
    check(text, ":g/print/a\\    pass", &with("print(a)\n", "print(a)\n    pass\n"));
    check(text, ":let @a = 'A;<Esc>j'\n4G99@a", &with("print(a)", "print(a);").replace("n a", "n a;"));
    check(text, "  :%s/os/re/\n  :x", &with("os", "re"));
    check_refused(text, "Godef g():\n    pass<Esc>", "more text for the insert");
    check_refused(text, "o\nimport sys\n<Esc>", "looks like its text");
    check_refused(text, ":call append(1, 'x')", "no Vimscript");
}

#[test]
fn refusals_name_the_action_the_cursor_and_near_misses() {
    let failure = run_with("one\nlet total = 1\nthree\n", State::default(), "Onew\n/let totel = 1").unwrap_err();
    assert_eq!((failure.script_line, failure.lines), (2, vec![2]));
    assert!(failure.message.starts_with("`/let totel = 1` failed: no match"), "{}", failure.message);
    assert!(failure.message.contains("cursor at 1:3"), "{}", failure.message);
    check_refused("Abc\n", "/abc", "\\c");
    check_refused("a\n", ":%s/a|b/c/", "\\|");
    check_refused("a\n", "fzx", "after `fz`");
    check_refused("a\n", "d", "unfinished");
    check_refused("a\n", "u", "stet undo");
    check_refused("a\n", ":9d", "past the last");
    check_refused("a\n", ":s/a/b/c/d", "not a flag");
    check_refused("a\n", ":%normal fzx", "too few `z`");
    check_refused("a\n", ":g/a/s/z//", "no match");
    check_refused("a\n", "x:q!", "throw the changes away");
    for script in [":!ls", ":%!sort", "!!ls", ":r !ls", ":w !cat"] {
        check_refused("a\n", script, "nothing runs a shell");
    }
    check_refused("a\n", ":w other", "its own file");
    check_refused("a\n", r":s/a/\=1+1/", "expression");
    check_refused("a\n", ":put =system('ls')", "no expressions");
}

#[test]
fn runaways_stop_at_a_limit() {
    check_refused("a\n", "qq0@qq@q", "100000 macro runs");
    check_refused("a\n", ":let @q = ':normal @q' . \"\\r\"\n@q", "nested");
    check_refused("a\n", "99999999999999999999x", "for a count");
    check_refused("a\n", "1000iabc\nyy1000000p", "MiB");
    check_refused("a\n", &format!("/{}", "a".repeat(10_001)), "for a pattern");
    check_refused(&("a".repeat(40) + "\n"), r"/\v(a|aa)+\1\d", "steps back");
    check_noted("a\nb\nc\n", "qqA;<Esc>j@qq@q", "a;\nb;\nc;\n", "macro stopped");
    assert_eq!(run(&"a\n".repeat(500), ":%p").notes.len(), 201);
}

#[test]
fn symbols_are_objects_and_places() {
    let text =
        "class A:\n    @cached\n    def f(self):\n        x = 1\n        return x\n\n    def g(self):\n        pass\n";
    check(text, ":sym A.f\ndaf", "class A:\n\n    def g(self):\n        pass\n");
    check(
        text,
        "Oimport x\n:sym g\nciw h\ncif        return 2",
        &format!("import x\n{}", text.replace("g(", "h(").replace("pass", "return 2")),
    );
    check(text, "/return\ndic", "class A:\n");
    check(text, "Gvacd", "");
    check_refused(text, ":sym missing", "missing");
    check_refused(text, "daf", "no `af`");
}

#[test]
fn the_edit_is_where_the_actions_were() {
    let check = |script, expected: &[(usize, usize, &str)]| {
        let edit = run("a\na\na\na\n", script).edit;
        let found: Vec<_> =
            edit.replacements().iter().map(|each| (each.range.start, each.range.end, &*each.text)).collect();
        assert_eq!(found, expected, "{script}");
    };
    check("jdd", &[(2, 4, "")]);
    check("jyyp", &[(4, 4, "a\n")]);
    check("jA;\nGIx", &[(3, 3, ";"), (6, 6, "x")]);
    check("jib<CR>", &[(2, 2, "b\n")]);
    check(":%s/a/a/\nggddP\nxu", &[]);
}

#[test]
fn long_files_keep_their_order() {
    let lines: Vec<String> = (0..3000).map(|number| format!("é{number}\n")).collect();
    let (text, kept) =
        (lines.concat(), |keep: fn(&&String) -> bool| lines.iter().filter(keep).cloned().collect::<String>());
    check(&text, ":g/^/m0", &lines.iter().rev().cloned().collect::<String>());
    check(&text, ":g/7/d", &kept(|line| !line.contains('7')));
    check(&text, ":%s/7\\n/-/", &text.replace("7\n", "-"));
    check(&text, ":%t$\n:100,5000d\nuu", &text);
    check(
        &text,
        ":g/99/normal A;",
        &lines
            .iter()
            .map(|line| if line.contains("99") { line.replace('\n', ";\n") } else { line.clone() })
            .collect::<String>(),
    );
}

#[test]
fn state_follows_the_text_and_knows_when_the_cursor_has_gone() {
    let text = "first = 1\nsecond = 2\nthird = 3\n";
    let state = run(text, "majw").state;
    let followed = |now: &str| {
        let mut state = state.clone();
        state.follow(&source(text), &source(now));
        state
    };
    assert_eq!(followed(&format!("new\n{text}")).cursor(), Some((3, 8)));
    let now = "first = 1\nthird = 3\n";
    assert_eq!(followed(now).cursor(), None);
    for script in ["x", "j", ":d", ":s/1/2/g", "/=", ":.,$d", ":normal x", ":/=/d", "n"] {
        assert!(run_with(now, followed(now), script).unwrap_err().message.contains("has gone"), "{script}");
    }
    for script in ["Gx", "'ax", "/third\nx", ":%s/1/2/", ":2d"] {
        assert!(run_with(now, followed(now), script).unwrap().state.cursor().is_some(), "{script}");
    }
}

#[test]
fn a_stored_state_still_loads() {
    let stored = r#"{"cursor":{"line":2,"col":0},"marks":{"a":{"line":1,"col":1}},"from_a_later_release":1,
        "registers":{"a":{"text":"kept","shape":"lines"}},"search":{"pattern":{"text":"d","dialect":"vim"}},
        "substitution":{"pattern":{"text":"k"},"written":"K"},
        "change":{"command":{"operator":"c","name":"iw"},"typed":"new"}}"#;
    let run = run_with("ab\nc d\n", serde_json::from_str(stored).unwrap(), ".n.`ax\"ap&").unwrap();
    assert_eq!(run.edit.apply("ab\nc d\n"), "a\nKept\nnew new\n");
    assert_eq!(serde_json::from_str::<State>(&serde_json::to_string(&run.state).unwrap()).unwrap(), run.state);
}

#[test]
fn stored_state_is_bounded() {
    let state = run(&"0123456789\n".repeat(30_000), "\"ayyyG").state;
    assert!(serde_json::to_string(&state).unwrap().len() < 2000);
    assert!(run_with("x\n", state.clone(), "p").unwrap_err().message.contains("is empty"));
    assert_eq!(run_with("x\n", state, "\"ap").unwrap().edit.apply("x\n"), "x\n0123456789\n");
}

#[test]
fn any_keys_give_a_whole_text_or_a_refusal() {
    let pieces: Vec<&str> = "d c y v V <C-v> g u U ~ > < i a w e b p P x r R J o O I A . @q qq q 2 0 $ % ( { \" ' ` m t f / ? n * j k h l G \
        : s & | , ; \\ [ ] ^ é 日 \u{301} <Esc> <CR> <C-a> <C-r> \n \n :s/ :g/ \\n \\zs \\( \\) gv gn if it ip :m :j :normal"
        .split(' ')
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let count = std::env::var("STET_VI_SCRIPTS").map_or(5000, |count| count.parse().unwrap());
    for _ in 0..count {
        let text = rng.choice(["", "\n", "é\n", "def f(日本):\n\te\u{301} = \"<a>1</a>\"\n\n  {x}  \n"]).unwrap();
        let mut state = State::default();
        for _ in 0..3 {
            let script: String = (0..rng.usize(1..8)).map(|_| *rng.choice(&pieces).unwrap()).collect();
            let attempt = std::panic::catch_unwind(|| run_with(text, state.clone(), &script));
            if let Ok(run) = attempt.unwrap_or_else(|_| panic!("{script:?} on {text:?} with {state:?}")) {
                let after = run.edit.apply(text);
                assert!(after.is_empty() || after.ends_with('\n'), "{script:?} on {text:?}");
                state = run.state;
            }
        }
    }
}
