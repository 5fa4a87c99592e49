//! Every operation, with its options, gives the same reply and the same files through all three front ends.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use stet_tests::lsp::Lsp;
use stet_tests::mcp::McpClient;
use stet_tests::{Project, corpus};
use stet_workspace::Request;

const APP: &str = "def one():\n    return 1\n\n\ndef two():\n    return one() + 1\n";
const FILES: [(&str, &str); 3] = [("app.py", APP), ("docs/notes.txt", "One\nsomeone\n"), (".hidden", "one\n")];

/// A command line, its standard input, and the same request as JSON.
fn steps(blob: &str) -> Vec<(String, String, Value)> {
    let edit = format!("@@@ app.py {blob}\n@@ before 1\nimport os\n");
    let (broken, data) =
        ("@@@ app.py\n@@ s/two():/two(:/\n", json!([{"path": "docs/notes.txt", "old": "some", "new": "any"}]));
    let step = |line: &str, stdin: &str, arguments| (line.to_owned(), stdin.to_owned(), arguments);
    vec![
        step("read app.py docs/notes.txt:2", "", json!({"paths": ["app.py", "docs/notes.txt:2"]})),
        step("read missing.txt", "", json!({"paths": ["missing.txt"]})),
        step("outline app.py", "", json!({"paths": ["app.py"]})),
        step("ls", "", json!({})),
        step("ls . --hidden", "", json!({"path": ".", "hidden": true})),
        step("grep one -iw --hidden", "", json!({"pattern": "one", "ignore_case": true, "word": true, "hidden": true})),
        step("grep one( -F -B 1 -g *.py", "", json!({"pattern": "one(", "fixed": true, "before": 1, "glob": "*.py"})),
        step("grep one docs -l", "", json!({"pattern": "one", "paths": ["docs"], "filesOnly": true})),
        step("edit --dry-run", &edit, json!({"script": edit, "dry_run": true})),
        step("edit", &edit, json!({"script": edit})),
        step("edit", broken, json!({"script": broken})),
        step("edit --force", broken, json!({"script": broken, "force": true})),
        step("undo --dry-run", "", json!({"dryRun": true})),
        step("undo", "", json!({})),
        step("edit", &data.to_string(), json!({"edits": data})),
        step(
            "vi docs/notes.txt -c :r-",
            "more\n",
            json!({"path": "docs/notes.txt", "script": ":r-", "input": "more\n"}),
        ),
        step(&format!("diff app.py {blob}"), "", json!({"path": "app.py", "blob": blob})),
        step(&format!("resolve app.py 5-6 --blob {blob}"), "", json!({"path": "app.py", "place": "5-6", "blob": blob})),
        step("undo --since 4", "", json!({"since": 4})),
        step("undo 99", "", json!({"id": 99})),
        step("log -n 2", "", json!({"count": 2})),
        step("forget app.py", "", json!({"paths": ["app.py"]})),
    ]
}

/// The log's times and authors differ.
fn without_stamps(operation: &str, text: &str) -> String {
    let row = |row: &str| {
        Vec::from_iter(
            row.split(" (by ")
                .next()
                .unwrap()
                .split(' ')
                .filter(|word| !word.starts_with("20") && word.find(':') != Some(2)),
        )
        .join(" ")
    };
    if operation == "log" { text.lines().map(row).collect() } else { text.to_owned() }
}

#[test]
fn all_three_agree() {
    let projects = [(); 3].map(|()| Project::with(&FILES));
    let (mut mcp, mut lsp) = (McpClient::start(&projects[1]), Lsp::start(&projects[2]));
    let (mut covered, mut failures) = (BTreeSet::new(), 0);
    for (line, stdin, arguments) in steps(&stet_core::document::blob_id(APP.as_bytes())[..7]) {
        let words: Vec<&str> = line.split(' ').collect();
        let operation = words[0];
        let run = projects[0].pipe(&words, stdin);
        let tool = mcp.call(operation, arguments.clone());
        let result = lsp.command(&format!("stet.{operation}"), arguments);
        let replies = [
            (run.status == 0, &*run.stdout),
            (!tool.is_error, &tool.text),
            (result["ok"] == true, result["text"].as_str().unwrap()),
        ];
        let [shell, rest @ ..] = replies.map(|(ok, text)| (ok, without_stamps(operation, text)));
        assert_eq!(rest, [shell.clone(), shell], "{line}");
        let texts = |project: &Project| {
            Vec::from_iter(corpus::files(&project.root()).iter().map(|file| std::fs::read(file).unwrap()))
        };
        assert!(projects.iter().all(|project| texts(project) == texts(&projects[0])), "{line}");
        failures += usize::from(run.status != 0);
        covered.insert(operation.to_owned());
    }
    assert_eq!(failures, 3);
    assert_eq!(covered, Request::names().into_iter().collect());
}
