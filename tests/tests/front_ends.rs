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
        step(
            "grep one( --fixed-strings --invert-match --after-context 1",
            "",
            json!({"pattern": "one(", "fixed_strings": true, "invertMatch": true, "after_context": 1}),
        ),
        step("refs one", "", json!({"symbol": "one"})),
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
fn unstamped(text: &str) -> Vec<&str> {
    let is_time =
        |word: &str| word.starts_with("20") && word.len() == 10 || word.find(':') == Some(2) && word.len() == 5;
    let rows = text.lines().filter_map(|row| row.split(" (by ").next());
    rows.flat_map(|row| row.split(' ')).filter(|word| !is_time(word)).collect()
}

/// An LSP result has more fields than the command line prints, and a read's one file at its top.
fn holds(result: &Value, printed: &Value) -> bool {
    match printed {
        Value::Object(fields) => fields.iter().all(|(key, field)| match key.as_str() {
            "time" | "caller" => result[key].is_string(),
            "files" if result[key].is_null() => holds(&json!([result]), field),
            _ => holds(&result[key], field),
        }),
        Value::Array(items) => result
            .as_array()
            .is_some_and(|own| own.len() == items.len() && own.iter().zip(items).all(|(a, b)| holds(a, b))),
        _ => result == printed,
    }
}

#[test]
fn all_three_agree() {
    let projects = [(); 4].map(|()| Project::with(&FILES));
    let (mut mcp, mut lsp) = (McpClient::start(&projects[1]), Lsp::start(&projects[2]));
    let (mut covered, mut failures) = (BTreeSet::new(), 0);
    for (line, stdin, arguments) in steps(&stet_core::document::blob_id(APP.as_bytes())[..7]) {
        let words: Vec<&str> = line.split(' ').collect();
        let operation = words[0];
        let run = projects[0].pipe(&words, &stdin);
        let tool = mcp.call(operation, arguments.clone());
        assert_eq!((tool.is_error, unstamped(&tool.text)), (run.status != 0, unstamped(&run.stdout)), "{line}");

        let printed = projects[3].pipe(&[&words[..], &["--json"]].concat(), &stdin).json();
        let result = lsp.command(&format!("stet.{operation}"), arguments);
        assert_eq!(printed["ok"], run.status == 0, "{line}");
        assert!(holds(&result, &printed), "{line}:\n{printed}\n{result}");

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
