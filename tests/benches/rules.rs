//! What an agent's rules add to a call: the same calls as a person's, and as Claude Code's under 15 rules.

use std::time::Instant;

use serde_json::json;
use stet_tests::mcp::McpClient;
use stet_tests::report::{head, median, row};
use stet_tests::{Project, Run};

const ROUNDS: usize = 200;
const FILE: &str = "src/part0/file0.py";
const RULES: &str = "Read(./.env) Read(./.env.*) Read(./secrets/**) Read(**/*.pem) Read(**/*.key) Read(~/.ssh/**) \
    Read(~/.aws/**) Read(//etc/shadow) Read(/config/credentials.json) Edit(/dist/**) Edit(**/*.lock) Edit(vendor/**) \
    Edit(migrations/**) Bash(curl:*) WebFetch";

fn project(rules: &[&str]) -> Project {
    let project = Project::with(&[(".claude/settings.json", &json!({"permissions": {"deny": rules}}).to_string())]);
    let text = String::from_iter(
        (0..100).map(|number| format!("def step_{number}(value):\n    return value + {number}\n\n\n")),
    );
    (0..1000).for_each(|number| project.write(&format!("src/part{}/file{number}.py", number % 100), &text));
    project
}

/// The medians of two contenders that take turns, in ms.
fn race(name: &str, rounds: usize, mut run: impl FnMut(usize, usize)) {
    let mut timed = |contender, round| {
        let start = Instant::now();
        run(contender, round);
        start.elapsed().as_secs_f64() * 1000.0
    };
    let times = Vec::from_iter((0..rounds).map(|round| [timed(0, round), timed(1, round)]));
    let [without, with] = [0, 1].map(|contender| median(times.iter().map(|round| round[contender])));
    row([name.to_owned(), format!("{without:.2}"), format!("{with:.2}"), format!("{:.2}", with / without)]);
}

fn script(round: usize) -> String {
    let (old, new) = if round.is_multiple_of(2) { ("step_7(", "stage_7(") } else { ("stage_7(", "step_7(") };
    format!("@@@ src/part0/file0.p?\n@@ s/{old}/{new}/")
}

fn main() {
    let projects = [project(&[]), project(&Vec::from_iter(RULES.split(' ')))];
    let command = |contender: usize, words: &[&str]| {
        let project = &projects[contender];
        let mut command = project.command(words);
        command.envs((contender == 1).then_some(("CLAUDE_CODE_CHILD_SESSION", "1")));
        command.env("CLAUDE_CODE_MANAGED_SETTINGS_PATH", project.user_home());
        command
    };
    println!(
        "In ms, on 1,000 files in 100 folders. Without rules, a process is a person's, and a server an unknown client's."
    );
    head(1, &["Call", "Without rules", "With 15", "Ratio"]);
    race("read, as a process", ROUNDS, |it, _| drop(Run::of(command(it, &["read", FILE]), "").ok()));
    race("edit, as a process", ROUNDS, |it, round| drop(Run::of(command(it, &["edit"]), script(round)).ok()));
    race("grep, as a process", ROUNDS / 10, |it, _| drop(Run::of(command(it, &["grep", "-l", "step_9"]), "").ok()));
    let mut servers = [0, 1].map(|contender| McpClient::spawn(command(contender, &["mcp"])).initialize());
    race("read, over MCP", ROUNDS, |it, _| drop(servers[it].call("read", json!({"paths": [FILE]})).ok()));
    race("edit, over MCP", ROUNDS, |it, round| drop(servers[it].call("edit", json!({"script": script(round)})).ok()));
}
