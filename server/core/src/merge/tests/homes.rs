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

#[test]
fn a_directive_that_they_added_elsewhere_is_not_ours() {
    let text = |first: &str, second: &str| format!("int a;\n{first}int b;\nint c;\n{second}int d;\n");
    let [one, other] = ["#include <a.h>\nint x;\n", "int y;\n"].map(|lines| format!("#if defined(A)\n{lines}#endif\n"));
    lands("c", &text("", &format!("«⇒{other}»")), &text(&one, ""), &text(&one, &other));
    // Here git conflicts, so structure decides.
    let live = text(&one, "").replace("int d;", "int d = 1;");
    lands("c", &text("", &format!("«⇒{other}»")), &live, &text(&one, &other).replace("int d;", "int d = 1;"));
}

#[test]
fn an_import_that_they_added_elsewhere_is_ours() {
    let imports = [
        ("c", "#include <@.h>\n"),
        ("cs", "using @;\n"),
        ("dart", "import '@.dart';\n"),
        ("ex", "alias Z.@\n"),
        ("java", "import @.Z;\n"),
        ("kt", "import @.Z\n"),
        ("rb", "require '@'\n"),
        ("rs", "pub use @::Z;\n"),
        ("scala", "import @.Z\n"),
        ("scss", "@use '@';\n"),
        ("swift", "import @\n"),
        ("ts", "import '@';\n"),
    ];
    for (extension, form) in imports {
        let (start, end) = form.rsplit_once('@').unwrap();
        let [a, b, c, new] = ["A", "B", "C", "New"].map(|name| format!("{start}{name}{end}"));
        already_there(extension, &format!("{a}{b}{c}«⇒{new}»"), &format!("{new}{a}{b}{c}"));
    }
}

#[test]
fn both_sides_may_append_to_one_variable() {
    let text = |one: &str, other: &str| format!("OBJS = a.o\n{one}CC = cc\nLD = ld\nAR = ar\n{other}");
    let [one, other] = ["OBJS += b.o\n", "OBJS += c.o\n"];
    lands("mk", &text("", &format!("«⇒{other}»")), &text(one, ""), &text(one, other));
}

#[test]
fn an_edit_does_not_follow_a_line_into_one_of_two_new_blocks() {
    let lines = "        send(first, 1)\n        send(second, 2)\n";
    let live = format!("def f():\n    if a:\n{lines}    stop()\n\n\ndef g():\n    go()\n    if b:\n{lines}");
    let marked = "def f():\n    send(first, «1⇒3»)\n    send(second, 2)\n    stop()\n\n\ndef g():\n    go()\n";
    refused("py", marked, &live);
}

#[test]
fn an_edit_does_not_pick_one_copy_of_a_function_with_namesakes() {
    let function = |line: &str| format!("def f(a):\n    start(a)\n    {line}\n    stop(a)\n\n\n");
    let [first, second] = ["one(a)", "two(a)"].map(function);
    let marked = format!("{first}{}def g():\n    pass\n", function("«two⇒three»(a)"));
    refused("py", &marked, &format!("{first}{second}def g():\n    pass\n\n\n{second}"));
}
