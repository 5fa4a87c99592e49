//! The examples of the README and the manual, each run as the page has it, on a fresh copy of the demo's sample.
//!
//! The Lua examples run in `nvim.rs`, and the TypeScript ones in `editors/vscode/test/commands.ts`.
#![cfg(unix)]

use serde_json::{Value, json};
use stet_tests::lsp::Lsp;
use stet_tests::manual::{self, Example};
use stet_tests::mcp::McpClient;
use stet_tests::{Machine, Run, binary};

/// Each command, with its here-document, and the output that follows it.
fn commands(example: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    let mut in_here_document = false;
    for line in example.split_inclusive('\n') {
        match (line.strip_prefix("$ "), commands.last_mut()) {
            (_, Some((command, _))) if in_here_document => {
                command.push_str(line);
                in_here_document = line != "EOF\n";
            }
            (Some(command), _) => {
                in_here_document = command.ends_with("<<'EOF'\n");
                commands.push((command.to_owned(), String::new()));
            }
            (None, last) => last.unwrap().1.push_str(line),
        }
    }
    commands
}

#[test]
fn every_console_example_prints_what_it_shows() {
    check_console_examples(|example| !example.contains("$ nvim "));
}

#[test]
#[ignore = "needs Neovim"]
fn so_do_those_that_run_neovim() {
    check_console_examples(|example| example.contains("$ nvim "));
}

fn check_console_examples(is_chosen: fn(&str) -> bool) {
    let chosen = Vec::from_iter(manual::examples_of("console").into_iter().filter(|example| is_chosen(&example.text)));
    assert!(!chosen.is_empty());
    for Example { page, text, .. } in chosen {
        let machine = manual::machine();
        for (command, expected) in commands(&manual::localised(&text, &machine)) {
            let run = Run::of(machine.tool("sh", &["-c", &command]), "");
            assert_eq!(run.stdout + &run.stderr, expected, "{page}: {command}");
        }
    }
}

/// A page may leave out an object's fields, and a deadline is never the same twice.
fn shows(shown: &Value, real: &Value) -> bool {
    match (shown, real) {
        (Value::Object(shown), Value::Object(real)) => shown.iter().all(|(name, shown)| {
            real.get(name).is_some_and(|real| if name == "deadline" { real.is_u64() } else { shows(shown, real) })
        }),
        (Value::Array(shown), Value::Array(real)) => {
            shown.len() == real.len() && shown.iter().zip(real).all(|(shown, real)| shows(shown, real))
        }
        _ => shown == real,
    }
}

/// Plays the client's part, the messages after `-->`, and expects those after `<--`.
fn check_exchanges<C>(kind: &str, start: fn(&Machine) -> C, send: fn(&mut C, Value), receive: fn(&mut C) -> Value) {
    for Example { page, text, .. } in manual::examples_of(kind) {
        let machine = manual::machine();
        let mut client = start(&machine);
        let text = manual::localised(&text, &machine).replace("\n    ", " ");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("// ")) {
            let (arrow, message) = line.split_once(' ').unwrap();
            let shown = serde_json::from_str(message).unwrap_or_else(|error| panic!("{page}: {error} in {line}"));
            if arrow == "-->" {
                send(&mut client, shown);
            } else {
                let real = receive(&mut client);
                assert!(arrow == "<--" && shows(&shown, &real), "{page} has\n{line}\nand the server sent\n{real}");
            }
        }
    }
}

#[test]
fn the_language_server_answers_as_shown() {
    check_exchanges("lsp", |machine| Lsp::spawn(machine.program(binary(), &["lsp"])), Lsp::send, Lsp::next_message);
}

#[test]
fn the_mcp_server_answers_as_shown() {
    let start = |machine: &Machine| McpClient::spawn(machine.program(binary(), &["mcp"])).initialize();
    check_exchanges("mcp", start, McpClient::write, McpClient::receive);
}

#[test]
fn a_message_that_is_shown_wrongly_is_noticed() {
    let real = json!({"id": 1, "list": [{"a": 1, "b": 2}]});
    assert!(shows(&json!({"list": [{"a": 1}]}), &real));
    for wrong in [json!({"id": 2}), json!({"other": null}), json!({"list": []}), json!({"list": [{"a": 2}]})] {
        assert!(!shows(&wrong, &real), "{wrong}");
    }
}

#[test]
fn every_block_runs_or_is_no_example() {
    for Example { page, kind, text } in manual::examples() {
        let runs =
            matches!((&*page, &*kind), (_, "console" | "lsp" | "mcp") | ("neovim.md", "lua") | ("vscode.md", "ts"));
        // Commands that build or test stet, diagrams, and definitions.
        let is_no_example =
            matches!((&*page, &*kind), (_, "sh" | "text") | ("protocol.md", "ts") | ("languages.md", _));
        assert!(runs || is_no_example, "{page}: no test runs this `{kind}` block:\n{text}");
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for (page, text) in manual::pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (name, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let has_section =
                || std::fs::read_to_string(&target).unwrap().lines().filter_map(anchor).any(|it| it == section);
            assert!(target.exists() && (section.is_empty() || has_section()), "{}: {link}", page.display());
        }
    }
}

/// What GitHub calls a heading in a link.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    Some(title.chars().filter(|&each| each.is_alphanumeric() || "-_".contains(each)).collect())
}
