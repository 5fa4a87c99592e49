//! Linked work trees and a client's further roots can be read and edited. Nothing else outside the root can.

use std::path::PathBuf;

use git2::{Repository, Signature};
use serde_json::json;
use stet_tests::Project;
use stet_tests::lsp::uri;
use stet_tests::mcp::{McpClient, ToolReply};

fn beside(project: &Project, name: &str) -> PathBuf {
    project.root().canonicalize().unwrap().with_file_name(name)
}

/// A repository with a linked work tree beside it.
fn with_tree() -> (Project, String) {
    let project = Project::with(&[("src/f", "old\n"), ("top", "old\n"), ("../stranger/f", "old\n")]);
    let repository = Repository::init(project.root()).unwrap();
    let mut index = repository.index().unwrap();
    index.add_all(["*"], git2::IndexAddOption::DEFAULT, None).unwrap();
    let (tree, author) = (index.write_tree().unwrap(), Signature::now("Test", "test@example.com").unwrap());
    repository.commit(Some("HEAD"), &author, &author, "Start", &repository.find_tree(tree).unwrap(), &[]).unwrap();
    let linked = beside(&project, "tree");
    repository.worktree("tree", &linked, None).unwrap();
    (project, linked.to_str().unwrap().to_owned())
}

#[test]
fn a_linked_work_tree_is_read_searched_edited_and_undone() {
    let (project, tree) = with_tree();
    let header = project.header("../tree/src/f");
    assert!(header.starts_with(&format!("@@@ {tree}/src/f ")), "{header}");
    project.run(&["grep", "old", &tree]).ok().says(&header);
    project.run(&["ls", &tree]).ok().says("top 1");
    project.edit(&format!("{header}\n@@ 1\nnew\n@@@ create {tree}/made/g\nx\n@@@ top\n@@ s/old/new/\n")).ok();
    assert_eq!(
        ["../tree/src/f", "../tree/made/g", "src/f", "top"].map(|path| project.text(path)),
        ["new\n", "x\n", "old\n", "new\n"]
    );
    project.run(&["undo"]).ok();
    assert!(project.text("../tree/src/f") == "old\n" && !project.path("../tree/made").exists());
}

#[test]
fn the_limits_of_the_root_hold_in_a_linked_work_tree() {
    let (project, tree) = with_tree();
    project.edit(&format!("@@@ {tree}/.git\n@@ s/gitdir/x/\n")).refused().says(".git");
    project.run(&["read", "--root", "src", &format!("{tree}/src/f")]).ok();
    project.run(&["read", "--root", "src", &format!("{tree}/top")]).refused().says("outside");
    // It only claims to be one.
    project.write("../stranger/.git", project.text("../tree/.git"));
    project.run(&["read", "../stranger/f"]).refused().says("outside");
}

#[test]
fn each_root_that_a_client_names_can_be_edited_while_it_names_it() {
    let project = Project::with(&[("f", "old\n"), ("../second/f", "old\n")]);
    let second = beside(&project, "second");
    let mut client = McpClient::spawn(project.command(&["mcp"]));
    let about = json!({"name": "stet-tests", "version": "0"});
    client.request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {"roots": {}}, "clientInfo": about}),
    );
    client.write(json!({"method": "notifications/initialized"}));
    let script = format!("@@@ {}/f\n@@ s/old/new/\n", second.display());
    let mut edit = |roots: &[PathBuf]| {
        client.send("tools/call", json!({"name": "edit", "arguments": {"script": script}}));
        let (asked, roots) = (client.receive(), Vec::from_iter(roots.iter().map(|root| json!({"uri": uri(root)}))));
        client.write(json!({"id": asked["id"], "result": {"roots": roots}}));
        ToolReply::of(&client.receive()["result"])
    };
    edit(&[project.root(), second.clone()]).ok();
    assert!(edit(&[project.root()]).error().contains("outside"));
    assert_eq!([project.text("f"), project.text("../second/f")], ["old\n", "new\n"]);
}
