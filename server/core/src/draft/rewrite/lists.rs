//! `$$$X` as any number of a list's items. To ast-grep the comma beside it must be there, and it ends at the first item
//! that the next part of the pattern could be. So a pattern is also tried in the forms that spell those cases out.
//!
//! ```text
//! f($$$A, t=$T)      also f(t=$T)
//! f($$$A, $LAST)     also f($LAST), f($1, $LAST), f($1, $2, $LAST), …
//! ```

use super::Piece;

/// The most items that a list is spelled out to.
const MOST_ITEMS: usize = 16;
const MOST_FORMS: usize = 64;

/// The pattern itself comes first.
pub fn forms<'a>(pattern: &[Piece<'a>]) -> Vec<Vec<Piece<'a>>> {
    let mut forms = vec![pattern.to_vec()];
    // From the end, so that the pieces before `index` are the same in every form.
    for (index, piece) in pattern.iter().enumerate().rev() {
        if let Piece::Variable { name, many: true } = *piece {
            let more: Vec<_> = forms.iter().flat_map(|form| respelled(form, index, name)).collect();
            forms.extend(more);
            forms.truncate(MOST_FORMS);
        }
    }
    forms
}

fn respelled<'a>(form: &[Piece<'a>], index: usize, name: &'a str) -> Vec<Vec<Piece<'a>>> {
    let [start @ .., Piece::Code(before)] = &form[..index] else { return Vec::new() };
    let [Piece::Code(after), end @ ..] = &form[index + 1..] else { return Vec::new() };
    let with = |before, items: &[Piece<'a>], after| {
        [start, &[Piece::Code(before)], items, &[Piece::Code(after)], end].concat()
    };
    match (before.trim_end().strip_suffix(','), after.strip_prefix(',').map(str::trim_start)) {
        (_, Some(rest)) => {
            let is_before_a_variable =
                rest.is_empty() && matches!(end.first(), Some(Piece::Variable { many: false, .. }));
            let items = |count: usize| [Piece::Item(name), Piece::Code(", ")].repeat(count);
            let counts = 0..=if is_before_a_variable { MOST_ITEMS } else { 0 };
            counts.map(|count| with(before, &items(count), rest)).collect()
        }
        (Some(before), None) => vec![with(before, &[], after)],
        (None, None) => Vec::new(),
    }
}
