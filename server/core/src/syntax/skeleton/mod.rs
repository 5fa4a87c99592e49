//! A tree with all the symbols of a text and little else, in a fraction of the time that the whole takes.
//!
//! What defines nothing is replaced by a short stand-in before parsing. Each stand-in is then stretched, in the tree,
//! over what it replaced, so that every other node is where a full parse would put it.

mod cuts;
mod scan;
#[cfg(test)]
mod tests;

use tree_sitter::{InputEdit, Point, Tree};

use super::parse::{MAX_BYTES, is_clean, parse, point};
use super::rules::Rules;
use crate::text::Text;

/// `None` if the language has no skeleton, or if there is any doubt about this text's.
pub fn tree(rules: &Rules, text: &Text) -> Option<Tree> {
    let words = rules.language.skeleton.as_ref().filter(|_| text.len() <= MAX_BYTES)?;
    let cuts = cuts::find(text, &scan::tokens(text.as_str(), rules, words)?, words);
    let (mut short, mut done) = (String::new(), 0);
    for cut in &cuts {
        short.extend([&text[done..cut.range.start], cut.stand_in]);
        done = cut.range.end;
    }
    short.push_str(&text[done..text.len()]);
    let mut tree = parse(rules.language, &short, None).ok().filter(is_clean)?;
    for cut in cuts {
        // Replacing the last byte makes its own node grow. An insertion could go to either neighbour.
        let (start, length) = (point(text, cut.range.start), cut.stand_in.len());
        tree.edit(&InputEdit {
            start_byte: cut.range.start + length - 1,
            old_end_byte: cut.range.start + length,
            new_end_byte: cut.range.end,
            start_position: Point::new(start.row, start.column + length - 1),
            old_end_position: Point::new(start.row, start.column + length),
            new_end_position: point(text, cut.range.end),
        });
    }
    Some(tree)
}
