//! `rewrite` on only the statements that have a word of the pattern. In most files that spares most of the parse.

use std::ops::Range;

use super::{Piece, Rewritten, callee, in_whole, pieces};
use crate::script::Rewrite;
use crate::syntax::Source;
use crate::words::{self, words};

/// What the whole text would give. `None` where an excerpt saves little, or could give something else.
pub fn find(rewrite: &Rewrite, whole: &Source) -> Option<Rewritten> {
    let (text, word) = (whole.text(), telling_word(&pieces(&rewrite.pattern))?);
    let points = Vec::from_iter(words::whole(text.as_str(), word).map(|at| at..at + word.len()));
    let (short, shifts) = whole.statements_at(&points)?;
    short.tree().filter(|tree| !tree.root_node().has_error())?;
    let mut found = in_whole(rewrite, &short, std::slice::from_ref(&(0..short.text().len()))).ok()?;
    let place = |range: &mut Range<usize>| {
        let (start, last) = (shifts.original(range.start), shifts.original(range.end - 1));
        let has_no_cut = last + 1 - start == range.len();
        has_no_cut.then(|| *range = start..last + 1)
    };
    found.sites.iter_mut().chain(found.matches.iter_mut().map(|each| &mut each.change.range)).try_for_each(place)?;
    found.unmatched.iter_mut().for_each(|at| *at = shifts.original(*at));
    Some(found)
}

/// A word that every match has, unless the pattern may count the statements of a block.
///
/// ```text
/// $A.unwrap_or($B)       unwrap_or
/// if ($A) { $B; $C; }    none
/// ```
fn telling_word<'a>(pattern: &[Piece<'a>]) -> Option<&'a str> {
    let code = pattern.iter().filter_map(|piece| if let Piece::Code(code) = piece { Some(*code) } else { None });
    let has_block = |code: &'a str| {
        code.replace("::", "").contains(['{', ':', '\n'])
            || words(code).any(|word| ["end", "done", "fi"].contains(&word))
    };
    // The note on calls that did not match looks for the callee.
    let word = callee(pattern).and_then(|callee| words(callee).next());
    word.or_else(|| code.clone().flat_map(words).max_by_key(|word| word.len())).filter(|_| !code.clone().any(has_block))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    #[test]
    fn an_excerpt_gives_what_the_whole_does_or_nothing() {
        let gap = |line: &str| line.repeat(20);
        let (script, python, items) = (gap("  g(1);\n"), gap("    g(1)\n"), gap("    1,\n"));
        let spelled_out = format!("f({}$A)", gap("1, "));
        for (path, text, pattern, is_used) in [
            ("a.js", format!("function a() {{\n{script}  f(f(b));\n{script}  f(c, d);\n}}\n"), "f($A)", true),
            ("a.js", format!("{script}f(\n{items}    b\n);\n{script}{script}"), &*spelled_out, true),
            ("a.py", format!("def a():\n{python}    f(\n{items}    b,\n)\n{python}{python}"), &*spelled_out, true),
            ("a.js", format!("f(() => {{\n{script}}});\n{script}"), "f($A)", false),
            ("a.js", format!("if (f) {{\n  a;\n  b;\n  c;\n}}\n{script}"), "if (f) { $A; $B; $C; }", false),
        ] {
            let rewrite = Rewrite { pattern: pattern.to_owned(), template: "h($A)".to_owned() };
            let source = Source::new(Text::new(text), crate::detect_language(path.as_ref(), ""));
            let parts = |found: Rewritten| {
                (Vec::from_iter(found.matches.into_iter().map(|each| each.change)), found.sites, found.unmatched)
            };
            let quick = find(&rewrite, &source).map(parts);
            let whole = parts(in_whole(&rewrite, &source, std::slice::from_ref(&(0..source.text().len()))).unwrap());
            assert!(!whole.0.is_empty(), "{pattern}");
            assert_eq!(quick, is_used.then_some(whole), "{path}: {pattern}");
        }
    }
}
