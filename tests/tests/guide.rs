//! What a model is told: that it is short, that it is one text, and that its examples work.

use serde_json::{Value, json};
use stet_tests::mcp::McpClient;
use stet_tests::{Machine, Project, Run};

const APP: &str = "\
import os


class Parser:
    def parse(self, text):
        parts = text.split(self.sep)
        return parts

    def name(self):
        if self.label:
            return self.label
        return self.old

    def legacy(self):
        pass
";

fn tools(client: &mut McpClient) -> Vec<Value> {
    client.request("tools/list", json!({}))["tools"].as_array().unwrap().clone()
}

/// Runs the guide's here-document for a command in a real shell, on `app.py`.
fn check_example(command: &str, before: &str, after: &str) {
    let machine = Machine::with(&[("app.py", before)]);
    let guide = machine.run(&["guide"]).ok().stdout;
    let example = &guide[guide.find(&format!("{command} <<'STET'\n")).unwrap()..];
    let example = &example[..example.find("\nSTET\n").unwrap() + "\nSTET\n".len()];
    let example = example.replace("3f9a1c2", &machine.run(&["read", "app.py"]).ok().blob());
    Run::of(machine.program("/bin/sh", &["-c", &example]), "").ok();
    assert_eq!(machine.text("app.py"), after);
}

#[test]
fn the_edit_example_runs() {
    let after = APP
        .replace("import os\n", "import os\nimport re\n")
        .replace("parts = text.split(self.sep)\n        return parts", "return re.split(self.sep, text)")
        .replace("self.old\n\n    def legacy(self):\n        pass\n", "self.new\n");
    check_example("stet edit", APP, &after);
}

#[test]
fn every_listed_form_runs_with_every_kind_of_place() {
    let guide = Project::with(&[]).run(&["guide"]).ok().stdout;
    let has_a_blank_to_fill = |line: &&str| ["PLACE", "PATH", "SYMBOL", "GLOB"].iter().any(|word| line.contains(word));
    let forms = Vec::from_iter(guide.lines().filter(|line| line.starts_with("@@")).filter(has_a_blank_to_fill));
    assert!(forms.len() >= 10);
    for (form, place) in
        forms.iter().flat_map(|form| ["12", "10-12", "Parser.name", "Parser.name:body"].map(|it| (form, it)))
    {
        let project = Project::with(&[("app.py", APP)]);
        let header = project.header("app.py");
        let words = [
            ("[PATH BLOB] ", ""),
            ("[PLACE,…]", "PLACE"),
            ("f($A, $$$REST) => g($$$REST, $A)", "self.$A => this.$A"),
            ("@@@ PATH", "@@@ app.py\n@@ PLACE s/old/new/"),
            ("move PATH NEWPATH", "move app.py new.py"),
            ("SYMBOL NEW", "Parser.name title"),
            ("PATH BLOB", &header["@@@ ".len()..]),
            ("PATH", "new.py\nx"),
            ("GLOB", "*.py\n@@ s/old/new/"),
            ("OLD NEW", "old new"),
            ("PLACE after PLACE", "PLACE after $"),
            ("@@ copy", "@@ after $\n@@ copy"),
            ("replace PLACE", "replace PLACE\nx"),
            ("@@ after PLACE", "@@ after PLACE\nx"),
            ("PLACE", place),
            (",…", ""),
            ("[+4] [s/old/new/]", "+4 s/self/this/g"),
        ];
        let bare = form.split(" (").next().unwrap().to_owned();
        let filled = words.iter().fold(bare, |text, (word, filling)| text.replace(word, filling));
        let script = if filled.starts_with("@@@") { filled } else { format!("{header}\n{filled}") };
        project.pipe(&["edit", "--force"], &script).ok().says("edit 1");
    }
}

#[test]
fn the_vi_example_runs() {
    check_example("stet vi app.py", "x = old_name\ny = old_name\n", "x = new_name\ny = new_name\n");
}

#[test]
fn all_that_a_client_is_sent_fits_the_budget() {
    let project = Project::with(&[]);
    let mut client = McpClient::start(&project);
    let tools = tools(&mut client);
    let all = format!("{}\n{}", json!(tools), client.greeting["instructions"].as_str().unwrap());
    let tokens = tiktoken_rs::o200k_base().unwrap().encode_ordinary(&all).len();
    println!("{tokens} tokens");
    assert!(tokens <= 1300, "{tokens} tokens");
    assert!(tools.iter().all(|tool| tool.to_string().len() <= 2000));
}

#[test]
fn the_shell_guide_says_all_that_the_tools_say() {
    let project = Project::with(&[]);
    let guide = project.run(&["guide"]).ok().says("not sed").stdout;
    for tool in tools(&mut McpClient::start(&project)) {
        for line in tool["description"].as_str().unwrap().lines() {
            assert!(guide.contains(line), "{line}");
        }
    }
    assert!(!guide.split(|each: char| !each.is_alphabetic()).any(|word| word == "live"));
}
