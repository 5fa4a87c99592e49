//! Tokens spliced into others' layout may read differently there, so they are read again once in place.

use stet_grammars::Spacing;

use super::Why;
use super::change::{self, Change};
use super::settle::{Outcome, in_live_order};
use super::sides::Sides;
use super::tokens::{self, Key, Tokens};

#[derive(Clone)]
pub struct Proof<'a> {
    /// What the lines must read as.
    pub keys: Vec<Key<'a>>,
    /// Our own version of the lines, if it would undo nothing but layout.
    pub retyped: Option<String>,
}

/// Lines that read wrongly are retyped, or else conflict.
pub fn check(sides: &Sides, outcomes: &mut [Outcome]) {
    let has_conflict = outcomes.iter().any(|outcome| outcome.result.is_err());
    if has_conflict
        || outcomes.iter().all(|outcome| outcome.proof.is_none())
        || tokens::spacing(sides.live) == Spacing::Literal
    {
        return;
    }
    let (indexes, landed): (Vec<usize>, Vec<Change>) = in_live_order(outcomes).into_iter().unzip();
    let merged = sides.live.edited(&change::edit_of(&landed, sides.map.live));
    for (index, lines) in indexes.into_iter().zip(change::new_lines(&landed)) {
        let outcome = &mut outcomes[index];
        let (Some(proof), Ok(landing)) = (outcome.proof.take(), &mut outcome.result) else { continue };
        let tokens = Tokens::of(&merged, &lines);
        let node = merged
            .tree()
            .and_then(|tree| tree.root_node().descendant_for_byte_range(tokens.bytes.start, tokens.bytes.end));
        let reads_right = tokens.all_keys().eq(&proof.keys);
        match proof.retyped {
            Some(retyped) if !reads_right || node.is_some_and(|node| node.has_error()) => landing.text = retyped,
            None if !reads_right => outcome.result = Err(Why::Changed),
            _ => {}
        }
    }
}
