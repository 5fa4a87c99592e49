//! A script with no blob has no snapshot to tell it that it has run already, so the text must.

use crate::edit::Replacement;
use crate::text::Text;

/// Whether the text reads as it would if `change` had been made before.
///
/// ```text
/// import os, sys
/// s/import os/import os, sys/      its match is within its own new text
/// ```
pub fn is_made(text: &Text, change: &Replacement) -> bool {
    let (old, new) = (&text[change.range.clone()], change.text.as_str());
    let (before, after) = (&text.as_str()[..change.range.start], &text.as_str()[change.range.end..]);
    if old.is_empty() {
        // The line `x = 1` is not there because `max = 1` is.
        let is_above =
            before.strip_suffix(new).is_some_and(|rest| !new.ends_with('\n') || text.is_line_start(rest.len()));
        // Blank lines and brackets are beside most places.
        return new.contains(char::is_alphanumeric) && (is_above || after.starts_with(new));
    }
    let is_around = |(at, _): (usize, &str)| before.ends_with(&new[..at]) && after.starts_with(&new[at + old.len()..]);
    new.len() > old.len() && new.match_indices(old).any(is_around)
}
