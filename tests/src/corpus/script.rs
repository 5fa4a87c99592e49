//! Diff hunks as a plain edit script: replace, insert and delete, by line number.

use stet_core::edit::Hunk;
use stet_core::text::Lines;

/// One file's section. `hunks` may be any of those whose new lines are in `after`.
pub fn script(header: &str, after: &str, hunks: &[Hunk]) -> String {
    let lines: Vec<&str> = after.lines().collect();
    let directives = hunks.iter().map(|hunk| directive(hunk, &lines[hunk.after.start - 1..hunk.after.end - 1]));
    format!("{header}\n{}", directives.collect::<String>())
}

/// The directive that puts `new` in the place of a hunk's old lines.
pub fn directive(hunk: &Hunk, new: &[&str]) -> String {
    let old = Lines { first: hunk.before.start, last: hunk.before.end - 1 };
    match (hunk.before.is_empty(), new.is_empty()) {
        (true, _) => with_lines(&format!("@@ after {}", old.last), new),
        (false, true) => format!("@@ delete {old}\n"),
        (false, false) => with_lines(&format!("@@ {old}"), new),
    }
}

/// A directive and its lines, fenced if one of them would read as a directive.
pub fn with_lines(directive: &str, lines: &[&str]) -> String {
    let body: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    if !lines.iter().any(|line| line.starts_with("@@")) {
        return format!("{directive}\n{body}");
    }
    let mut fence = String::from("END");
    while lines.contains(&fence.as_str()) {
        fence.push('_');
    }
    format!("{directive} <<{fence}\n{body}{fence}\n")
}

#[cfg(test)]
mod tests {
    use stet_core::diff::line_hunks;

    fn check(before: &str, after: &str, expected: &str) {
        assert_eq!(super::script("@@@ a 1", after, &line_hunks(before, after)), format!("@@@ a 1\n{expected}"));
    }

    #[test]
    fn each_kind_of_hunk_has_its_directive() {
        check("a\nb\nc\nd\ne\n", "0\na\nB\nc\n", "@@ after 0\n0\n@@ 2\nB\n@@ delete 4-5\n");
    }

    #[test]
    fn lines_that_look_like_directives_are_fenced() {
        check("a\n", "@@ x\nEND\n", "@@ 1 <<END_\n@@ x\nEND\nEND_\n");
    }
}
