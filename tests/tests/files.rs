//! Files as people save them: line endings, byte-order marks, encodings and names.

use stet_tests::Project;

/// Reads `file`, lets someone turn it into `live`, and edits it. `Err` is a refusal that names that cause.
#[track_caller]
fn check_with(flags: &[&str], file: &[u8], live: &[u8], directives: &str, expected: Result<&[u8], &str>) {
    let project = Project::with(&[]);
    project.write("f", file);
    let header = project.run(&[&["read", "f"], flags].concat()).ok().header();
    project.write("f", live);
    let run = project.pipe(&[&["edit"], flags].concat(), format!("{header}\n{directives}"));
    match expected {
        Ok(_) => run.ok(),
        Err(cause) => run.refused().says(cause),
    };
    assert_eq!(project.bytes("f").escape_ascii().to_string(), expected.unwrap_or(live).escape_ascii().to_string());
    if expected.is_ok_and(|expected| expected != live) {
        project.run(&[&["undo"], flags].concat()).ok();
        assert_eq!(project.bytes("f"), live);
    }
}

#[track_caller]
fn check(file: &[u8], directives: &str, expected: &[u8]) {
    check_with(&[], file, file, directives, Ok(expected));
}

fn utf16(bom: &[u8], text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    bom.iter().copied().chain(text.encode_utf16().flat_map(unit)).collect()
}

#[test]
fn new_lines_get_their_neighbours_ending() {
    check(b"a\r\nb\r\n", "@@ after 1\nx\n@@ after 0\nt\n@@ after $\nz\n", b"t\r\na\r\nx\r\nb\r\nz\r\n");
    check(b"a\r\nb\nc\r\n", "@@ 2\nB\n", b"a\r\nB\nc\r\n");
    check(b"a\r\nb\nc\r\n", "@@ 1-3\nA\nb\nC\n", b"A\r\nb\nC\r\n");
    check(b"a\r\nb\r\n", "@@ s/a/x/\n@@ indent 2 +1\n", b"x\r\n b\r\n");
    check_with(&[], b"a\nb\nc\n", b"a\r\nb\r\nc\r\n", "@@ 2\nB\nB\n", Ok(b"a\r\nB\r\nB\r\nc\r\n"));
}

#[test]
fn a_missing_final_newline_stays_missing() {
    check(b"a\nb", "@@ 1\nA\n", b"A\nb");
    check(b"a\nb", "@@ 2\nB\nC\n", b"a\nB\nC");
    check(b"a\r\nb", "@@ after $\nc\n@@ after 2\nd\n", b"a\r\nb\r\nc\r\nd");
    check(b"a\r\nb", "@@ delete 2\n", b"a");
    check(b"a\nb", "@@ move 2 before 1\n", b"b\na");
    check(b"a\nb", "@@ move 1 after 2\n", b"b\na");
    check(b"a", "@@ delete 1\n", b"");
    check(b"a", "@@ after 1\n\n", b"a\n");
    check(b"a\n\n", "@@ 1\nA\n", b"A\n\n");
}

#[test]
fn an_empty_file_takes_lines() {
    check(b"", "@@ after 0\nx\n", b"x\n");
    check(b"", "@@ after $\nx\n", b"x\n");
    check(b"\xEF\xBB\xBF", "@@ before 1\nx\n", b"\xEF\xBB\xBFx\n");
    check_with(&[], b"", b"", "@@ 1\nx\n", Err("after 0"));
}

#[test]
fn only_a_line_feed_ends_a_line() {
    check("a\x0cb\u{2028}c\rd\ne\nf\n".as_bytes(), "@@ delete 2\n", "a\x0cb\u{2028}c\rd\nf\n".as_bytes());
    check(b"a\r\r\nb\r\n", "@@ 2\nB\n", b"a\r\r\nB\r\n");
}

#[test]
fn a_byte_order_mark_stays_first() {
    check(b"\xEF\xBB\xBFa\nb\n", "@@ before 1\nx\n", b"\xEF\xBB\xBFx\na\nb\n");
    check(b"\xEF\xBB\xBFa\nb\n", "@@ move 1 after 2\n", b"\xEF\xBB\xBFb\na\n");
    for (bom, unit) in [(b"\xFF\xFE", u16::to_le_bytes as fn(u16) -> [u8; 2]), (b"\xFE\xFF", u16::to_be_bytes)] {
        check(&utf16(bom, "a\r\n😀\r\n", unit), "@@ 1\né\n", &utf16(bom, "é\r\n😀\r\n", unit));
    }
}

#[test]
fn bytes_that_are_not_utf8_stay_as_they_are() {
    check(b"n=1\n#\xFC\n", "@@ 1\nn=2\n", b"n=2\n#\xFC\n");
    check(b"n=1 #\xFC\xC3\xA9\nz\n", "@@ 1 s/n=1/n=2/\n", b"n=2 #\xFC\xC3\xA9\nz\n");
    check(b"#\xFC\nz\n", "@@ move 1 after 2\n", b"z\n#\xFC\n");
    check_with(&[], b"#\xD6\xD0\n", b"#\xD6\xD0\n", "@@ after 1\n#文\n", Err("--encoding"));
    check_with(&[], b"#\xFC\n", b"#\xFC\n", "@@ 1\n#\u{FFFD}!\n", Err("not UTF-8"));
}

#[test]
fn unknown_bytes_do_not_travel_to_another_file() {
    let project = Project::with(&[]);
    project.write("f", b"#\xFC\n");
    let header = project.header("f");
    project.edit(&format!("@@@ create g\n@@ copy {} 1\n", &header[4..])).refused().says("--encoding");
}

#[test]
fn a_named_encoding_is_read_and_written() {
    let (latin1, file) = (["--encoding", "latin-1"], b"#\xFC\n");
    check_with(&latin1, file, file, "@@ 1 s/ü/üé/\n", Ok(b"#\xFC\xE9\n"));
    check_with(&latin1, file, file, "@@ after 1\n文\n", Err("cannot be written"));
    check_with(&["--encoding", "gbk"], b"\xD6\xD0\n", b"\xD6\xD0\n", "@@ s/中/中文/\n", Ok(b"\xD6\xD0\xCE\xC4\n"));
    check_with(&["--encoding", "shift_jis"], b"a\n", b"a\n", "@@ 1\n¥\n", Err("cannot be written"));
    check_with(&["--encoding", "utf-16le"], b"a\0\n\0", b"a\0\n\0", "@@ 1\nb\n", Ok(b"b\0\n\0"));
    assert_eq!(
        Project::with(&[("f", "a\n")]).run(&["read", "f", "--encoding", "klingon"]).says("unknown encoding").status,
        2
    );
}

#[test]
fn a_binary_file_is_refused() {
    let project = Project::with(&[("f", "a\0b\n")]);
    project.run(&["read", "f"]).refused().says("binary");
    project.edit("@@@ f\n@@ s/a/x/\n").refused().says("binary");
    assert_eq!(project.text("f"), "a\0b\n");
}

#[test]
fn a_script_works_however_it_was_saved() {
    let project = Project::with(&[("f", "a\nb\n")]);
    let script = format!("{}\n@@ 1 <<END\né\nEND\n@@ 2\ny\n", project.header("f"));
    let windows = script.replace('\n', "\r\n");
    for saved in [
        format!("\u{FEFF}{windows}").into_bytes(),
        script.trim_end().into(),
        utf16(b"\xFF\xFE", &windows, u16::to_le_bytes),
    ] {
        project.write("f", "a\nb\n");
        project.pipe(&["edit"], saved).ok();
        assert_eq!(project.text("f"), "é\ny\n");
    }
    project.pipe(&["edit"], b"@@@ create g\n\xFC\n").refused().says("not UTF-8");
}

#[test]
fn a_file_made_of_copied_lines_takes_their_endings() {
    let project = Project::with(&[("f", "a\r\nb\r\n")]);
    project.edit(&format!("@@@ create g\ntop\n@@ copy {} 2\n", &project.header("f")[4..])).ok();
    assert_eq!(project.text("g"), "top\r\nb\r\n");
}

#[test]
fn any_name_goes_from_a_header_into_a_script() {
    let names = [
        "数据 文件.txt",
        "ملف.txt",
        "a\"b\\c.txt",
        "[id].tsx",
        "a:12",
        "create",
        "-x",
        "new\nline",
        "$(x) 'y'",
        &"n".repeat(255),
    ];
    for name in names {
        let project = Project::with(&[(name, "a\n")]);
        let header = project.run(&["read", "--", name]).ok().header();
        project.edit(&format!("{header}\n@@ 1\nb\n")).ok();
        assert_eq!(project.text(name), "b\n", "{name}");
    }
}

#[test]
fn a_move_to_a_name_with_a_final_slash_goes_into_that_folder() {
    let project = Project::with(&[("a/x.txt", "x\n"), ("y.txt", "y\n")]);
    project.edit("@@@ move a/x.txt new/").ok();
    project.edit(r#"[{"path": "y.txt", "op": "moveFile", "to": "a/"}]"#).ok();
    assert_eq!(["new/x.txt", "a/y.txt"].map(|path| project.text(path)), ["x\n", "y\n"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_refused_by_name() {
    let project = Project::with(&[("b.txt", "a\n")]);
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xE9.txt");
    std::fs::write(project.root().join(name), "a\n").unwrap();
    project.edit("@@@ *.txt\n@@ s/a/b/").refused().says("caf\u{FFFD}.txt: its path is not UTF-8");
    assert_eq!(project.text("b.txt"), "a\n");
}
