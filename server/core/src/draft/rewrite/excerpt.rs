//! `rewrite` on only the statements that have a word of the pattern. In most files that spares most of the parse.

use std::ops::Range;

use super::{Piece, Rewritten, callee, in_whole, pieces};
use crate::script::Rewrite;
use crate::syntax::Source;
use crate::words::{self, is_word};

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
    let words = |code: &'a str| code.split(|each| !is_word(each)).filter(|word| !word.is_empty());
    let has_block = |code: &'a str| {
        code.replace("::", "").contains(['{', ':', '\n'])
            || words(code).any(|word| ["end", "done", "fi"].contains(&word))
    };
    // The note on calls that did not match looks for the callee.
    let word = callee(pattern).and_then(|callee| words(callee).next());
    word.or_else(|| code.clone().flat_map(words).max_by_key(|word| word.len())).filter(|_| !code.clone().any(has_block))
}
