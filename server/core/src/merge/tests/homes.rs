use super::*;

#[test]
fn an_entry_does_not_outlive_its_section() {
    refused("toml", "[a]\nx=1\n\n[b]\ny=2\n«⇒z=3\n»\n[c]\nw=1\n", "[a]\nx=1\n\n[c]\nw=1\n");
    let moved = "[a]\nx=1\n\n[c]\nw=1\n\n[b]\ny=2\n\n";
    lands("ini", "[a]\nx=1\n\n[b]\ny=2\n«⇒z=3\n»\n[c]\nw=1\n\n", moved, &moved.replace("y=2", "y=2\nz=3"));
    refused("md", "# A\n- x\n\n# B\n- y\n«⇒- z\n»\n# C\n- w\n", "# A\n- x\n\n# C\n- w\n");
}

#[test]
fn an_entry_stays_in_its_section_and_a_section_goes_after_theirs() {
    let merged = |extension, marked, live| run(extension, marked, live).unwrap().edit.apply(live);
    assert_eq!(
        merged("toml", "[a]\nx = 1\n«⇒y = 1\n»", "[a]\nx = 1\nw = 1\n\n[b]\nz = 1\n"),
        "[a]\nx = 1\nw = 1\ny = 1\n\n[b]\nz = 1\n"
    );
    assert_eq!(
        merged("md", "## Added\n- x\n«⇒- y\n»", "## Added\n- x\n\n## Gone\n- z\n"),
        "## Added\n- x\n- y\n\n## Gone\n- z\n"
    );
    assert_eq!(
        merged("toml", "[a]\nx = 1\n«⇒\n[c]\ny = 1\n»", "[a]\nx = 1\n\n[b]\nz = 1\n"),
        "[a]\nx = 1\n\n[b]\nz = 1\n\n[c]\ny = 1\n"
    );
}

#[test]
fn an_edit_never_lands_in_a_twin_of_its_block() {
    refused(
        "mk",
        "a:\n\tload\n\tsave\n\tclose\n\nb:\n«\tload\n⇒\tours\n»\tcheck\n\tsave\n\tclose\n",
        "a:\n\ttheirs\n\tload\n\tsave\n\tclose\n",
    );
    let alpha = "def alpha():\n    load()\n    check()\n    save()\n    close()\n\n";
    let marked = format!("{alpha}def beta():\n«    load()\n⇒    ours()\n»    check()\n    close()\n\n");
    let live =
        format!("{alpha}def new():\n    load()\n    check()\n    close()\n\ndef beta():\n    load()\n    close()\n\n");
    lands("py", &marked, &live, &live.replace("beta():\n    load", "beta():\n    ours"));
    let entries = "load=1\ncheck=1\nsave=1\n";
    let marked = format!("[a]\n{entries}close=1\n\n[b]\n{entries}close=«1⇒2»\n\n");
    let live = format!("[b]\nload=1\nsave=1\nclose=1\n\n[a]\n{entries}close=1\n\n");
    lands("ini", &marked, &live, &live.replacen("close=1", "close=2", 1));
}

#[test]
fn a_line_that_turns_up_in_another_block_is_followed_only_with_company() {
    let marked = "def a():\n    load()\n    check()\n    «save⇒ours»()\n    close()\n";
    refused("py", marked, "def a():\n    load()\n    check()\n    close()\n\ndef b():\n    check()\n    save()\n");
    refused(
        "java",
        "class A {\n  void a() {\n    x();\n    «y⇒z»();\n  }\n}\n",
        "class A {\n  void a() {\n    x();\n  }\n  void b() {\n    y();\n  }\n}\n",
    );
    let extracted = "def a():\n    load()\n    b()\n\ndef b():\n    check()\n    save()\n    close()\n";
    check("py", marked, extracted, &extracted.replace("save", "ours"), &[]);
}

#[test]
fn a_delete_is_not_already_there_because_a_twin_went() {
    let live = "def a():\n    load()\n    save()\n";
    let merged =
        run("py", "def a():\n«    load()\n⇒»    save()\n\ndef b():\n    load()\n    save()\n    close()\n", live);
    assert_eq!(merged.unwrap().edit.apply(live), "def a():\n    save()\n");
    let live = "jobs:\n  a:\n    - load\n    - close\n";
    let marked = "jobs:\n  a:\n«    - load\n⇒»    - close\n  b:\n    - load\n    - save\n    - close\n";
    assert_eq!(run("yaml", marked, live).unwrap().edit.apply(live), "jobs:\n  a:\n    - close\n");
}

#[test]
fn an_underlined_title_starts_a_section() {
    let release = |name: &str, entries: &str| format!("{name}\n---\n\nUnreleased\n\n{entries}\n");
    let (old, ours, theirs) = (release("1.0", "- a\n"), release("1.1", "- b\n"), release("2.0", "- c\n"));
    lands("rst", &format!("«⇒{ours}»{old}"), &format!("{theirs}{old}"), &format!("{theirs}{ours}{old}"));
    let (first, second) = (release("A", "- x\n"), release("B", "- x\n"));
    lands(
        "rst",
        &(release("A", "- «x⇒y»\n") + &second),
        &format!("{second}{first}"),
        &(second + &release("A", "- y\n")),
    );
}
