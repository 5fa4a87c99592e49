use super::*;

/// `marked` has the place as `«place⇒»`, and `live` has it as `«place»` unless it cannot be found.
#[track_caller]
fn check(extension: &str, marked: &str, live: &str) {
    let (base, edit) = unmark(marked);
    let mut text = live.replace(['«', '»'], "");
    let found = locate(&source(extension, &base), edit.replacements()[0].range.clone(), &source(extension, &text));
    if let Some(found) = found {
        text.insert(found.end, '»');
        text.insert(found.start, '«');
    }
    assert_eq!(text, live);
}

#[test]
fn a_place_follows_its_text() {
    check("txt", "a\n«b\n⇒»c\n", "top\na\n«b\n»c\n");
    check("txt", "«a\nb\nc⇒»\n", "«a\nnew\nB\nc»\n");
    check("py", "x = 1\n«y = f(a)\n⇒»", "x = 2\n«y = f(b)\n»");
    check("py", "f(a, «b⇒»)\n", "f(\n    a,\n    «b»,\n)\n");
    check("py", "«def f():\n    a()⇒»\np\nq\nr\n", "p\nq\nr\n«def f():\n    a()»\n");
}

#[test]
fn a_place_that_is_gone_or_has_a_twin_is_not_found() {
    check("txt", "a\n«b\n⇒»c\n", "a\nc\n");
    check("txt", "a\n«b\n⇒»c\n", "a\nother\nc\n");
    check("txt", "x\n«x\n⇒»x\n", "x\nx\n");
    check("txt", "a\n«b\n⇒»", "a\nb\na\nb\n");
}
