//! Finding and reading, through each front end with a budget, beside ripgrep and tilth.

use serde_json::{Value, json};
use stet_tests::Project;
use stet_tests::corpus::samples;
use stet_tests::lsp::{Lsp, uri};
use stet_tests::mcp::McpClient;
use stet_tests::report::{grouped, head, median, row};

use crate::files::{self, COMMON_NAME, RARE_NAME, SMALL_TREE_FILES, TREE_FILES};
use crate::timing::{Milliseconds, process, process_on_terminal, shown, timed};

const ROUNDS: usize = 3;
/// A long file that ends with a function of its own.
const LONG: &str = "deep/down/long_module.py";
const ONLY: &str = "only_definition";

struct Form<'a> {
    name: &'a str,
    /// The command line, and the arguments of the same call over MCP and LSP.
    words: Vec<&'a str>,
    arguments: Value,
    /// What each of stet's replies must hold.
    expected: &'a str,
    /// The nearest that each peer has, if anything.
    ripgrep: Vec<&'a str>,
    tilth: Vec<&'a str>,
}

pub fn reading(large: &Project) {
    println!(
        "\n### Finding and reading\n\nIn ms, on {SMALL_TREE_FILES} files / on {}. A peer does the nearest thing that it can.",
        grouped(TREE_FILES)
    );
    head(1, &["Form", "Command line", "MCP", "LSP", "ripgrep", "tilth"]);
    for ((name, small), (_, large)) in times(&files::tree(SMALL_TREE_FILES).0).into_iter().zip(times(large)) {
        let cell = |(small, large): (Option<_>, Option<_>)| Some(format!("{} / {}", shown(small?), shown(large?)));
        row([name].into_iter().chain(small.into_iter().zip(large).map(|pair| cell(pair).unwrap_or_default())));
    }
}

/// Each form's name, and its time in each column that has it.
fn times(project: &Project) -> Vec<(String, [Option<Milliseconds>; 5])> {
    let python = samples().into_iter().find(|sample| sample.extension == "py").unwrap();
    let text = python.text + &files::function("py", ONLY);
    project.write(LONG, &text);
    let (round, tail) = (format!("{LONG}:~{}", text.lines().count()), format!("long_module.py:{ONLY}"));
    let mut mcp = McpClient::spawn(project.command(&["mcp"])).initialize();
    // An editor has no budget unless it sets one.
    let mut lsp =
        Lsp::with(project.command(&["lsp", "--max-output=32000"]), json!({ "rootUri": uri(&project.root()) }));
    let mut all = Vec::new();
    for Form { name, words, arguments, expected, ripgrep, tilth } in forms(&round, &tail) {
        let checked = |(reply, time): (String, Milliseconds)| {
            assert!(reply.contains(expected), "{name}: no `{expected}` in:\n{reply}");
            Some(time)
        };
        let peer = |program: &str, args: &[&str]| {
            let mut command = project.program(program);
            command.args(args);
            Some(command).filter(|_| !args.is_empty())
        };
        let command = format!("stet.{}", words[0]);
        let rounds: Vec<[Option<Milliseconds>; 5]> = Vec::from_iter((0..=ROUNDS).map(|_| {
            [
                checked(process(project.command(&words), "")),
                checked(timed(|| mcp.call(words[0], arguments.clone()).text)),
                checked(timed(|| lsp.command(&command, arguments.clone()).to_string())),
                peer("rg", &ripgrep).map(|command| process(command, "").1),
                peer("tilth", &tilth).map(|command| process_on_terminal(command).1),
            ]
        }));
        // The first round is a warm-up.
        let times = |column: usize| rounds[1..].iter().map(|round| round[column]).collect::<Option<Vec<_>>>();
        all.push((name.to_owned(), std::array::from_fn(|column| times(column).map(median))));
    }
    std::fs::remove_file(project.path(LONG)).unwrap();
    all
}

fn forms<'a>(round: &'a str, tail: &'a str) -> Vec<Form<'a>> {
    let show = |name, command, path: &'a str, expected, ripgrep, tilth| Form {
        name,
        words: vec![command, path],
        arguments: json!({ "paths": [path] }),
        expected,
        ripgrep,
        tilth,
    };
    let grep = |name, flag: &'a str, key: &str, pattern: &'a str, peer_flag, tilth| Form {
        name,
        words: vec!["grep", flag, pattern],
        arguments: json!({ "pattern": pattern, key: true }),
        expected: "marker_value",
        ripgrep: vec![peer_flag, pattern, "."],
        tilth,
    };
    let body = "marker_value + 1";
    vec![
        show("read by name", "read", ONLY, body, vec!["-nw", ONLY, "."], vec![ONLY, "--expand=1"]),
        show(
            "read a name with many definitions",
            "read",
            COMMON_NAME,
            "marker_value",
            vec!["-nw", COMMON_NAME, "."],
            vec![COMMON_NAME],
        ),
        show(
            "read by a path's tail",
            "read",
            tail,
            body,
            vec!["--files", "-g", "long_module.py"],
            vec!["**/long_module.py"],
        ),
        show("read round a line", "read", round, body, vec![], vec![]),
        show("read a long file", "read", LONG, "def ", vec![], vec![LONG]),
        grep("`grep -W`", "-W", "whole", RARE_NAME, "-nA1", vec![RARE_NAME, "--expand=10"]),
        grep("`grep --code`", "--code", "code", RARE_NAME, "-n", vec![RARE_NAME]),
        grep("`grep -U`", "-U", "multiline", r"rare_marker.*\n.*marker_value", "-nU", vec![]),
        grep("a flood", "-w", "word", "marker_value", "-nw", vec!["marker_value"]),
        show("a first look", "outline", ".", "@@@ ", vec![], vec!["--map"]),
    ]
}
