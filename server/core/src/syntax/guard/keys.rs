//! Keys that a mapping has twice.

use std::collections::HashSet;

use crate::syntax::backends::tree_sitter::parse::walk;
use crate::syntax::backends::tree_sitter::rules::Rules;
use crate::syntax::{Source, SyntaxError};

/// The first key that its mapping already has.
pub fn first_repeated(source: &Source) -> Option<SyntaxError> {
    let (rules, text) = (Rules::of(source.language()?), source.text().as_str());
    let (mut seen, mut error) = (HashSet::new(), None);
    walk(source.clean_tree()?, |node, ancestors| {
        let (Some(found), Some(parent)) = (rules.broken().at(node, text), ancestors.last()) else {
            return error.is_none();
        };
        if let Some(key) = found.get("unique").filter(|_| error.is_none()) {
            let name = &text[key.byte_range()];
            if !seen.insert((parent.id(), name)) {
                error = Some(SyntaxError::new(key.start_byte(), format!("the key `{name}` is repeated")));
            }
        }
        error.is_none()
    });
    error
}
