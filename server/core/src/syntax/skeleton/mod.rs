//! A text with all the symbols of another and little else, which parses in a fraction of the time.

mod cuts;
mod scan;
#[cfg(test)]
mod tests;

use tree_sitter::Tree;

use super::parse::{MAX_BYTES, is_clean, parse};
use super::ranges::Shifts;
use super::rules::Rules;
use crate::text::Text;

pub struct Shortened {
    /// The text with a short stand-in for each part that defines nothing.
    pub short: String,
    pub tree: Tree,
    pub shifts: Shifts,
}

/// `None` if the language has no skeleton, or if there is any doubt about this text's.
pub fn of(rules: &Rules, text: &Text) -> Option<Shortened> {
    let words = rules.language.skeleton.as_ref().filter(|_| text.len() <= MAX_BYTES)?;
    let (mut short, mut shifts, mut done) = (String::new(), Shifts::default(), 0);
    for cut in cuts::find(text, &scan::tokens(text.as_str(), rules, words)?, words) {
        short.extend([&text[done..cut.range.start], if cut.breaks_line { "\n" } else { "" }, cut.stand_in]);
        done = cut.range.end;
        shifts.resume(short.len(), done);
    }
    short.push_str(&text[done..text.len()]);
    let tree = parse(rules.language, &short, None).ok().filter(is_clean)?;
    Some(Shortened { short, tree, shifts })
}
