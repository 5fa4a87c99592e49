//! Statements that both sides added. They are kept once, and conflict if they are in two places.

use std::ops::Range;

use super::already::{Already, Found};
use crate::merge::hunks::Hunk;
use crate::merge::matching::Matching;
use crate::merge::outcome::Reason;
use crate::merge::sides::Sides;
use crate::merge::version::{Token, Version};

/// Those of our new statements that the other side added too. Two runs that share a line by chance are no repeat,
/// but one that is all in the other, in another place of the same block, would run twice.
pub fn shared(sides: &Sides, already: &Already, Hunk { old, new }: &Hunk) -> Result<Vec<usize>, Reason> {
    let Sides { base, ours, live, base_to_ours, base_to_live, .. } = sides;
    let nodes = ours.nodes_in(new.clone());
    let named = nodes.iter().filter(|&&node| ours.tokens[ours.code(node)].iter().any(Token::is_name));
    let found: Vec<_> = named.filter_map(|&node| Some((node, already.find_node(node)?))).collect();
    let is_new_line = |at: usize| sides.is_only_theirs(at) && base_to_live.old_node(live.owner(at)).is_none();
    // If each side added it beside a line that it changed, it is about that line.
    let is_tied = |version: &Version, matching: &Matching, tokens: &Range<usize>| {
        [tokens.start.wrapping_sub(1), tokens.end].map(|at| version.owner(at)).into_iter().any(|node| {
            matching.old_node(node).is_some_and(|old| base.hash(base.head(old)) != version.hash(version.head(node)))
        })
    };
    let (mut shared, replaced) = (Vec::new(), base_to_live.new_run(old.clone()));
    for (node, place) in &found {
        let code = ours.code(*node);
        match place {
            _ if ours.is_declaration(*node) => shared.push(*node),
            Found::Here(tokens) => {
                let meets = |old: &Range<usize>| {
                    code.end == new.end && tokens.start == old.end || code.start == new.start && tokens.end == old.start
                };
                shared.extend(
                    (replaced.as_ref().is_none_or(meets) || !replaces_kept_line(sides, tokens)).then_some(node),
                );
            }
            // An attribute, a directive or a comment is about what follows it, and may well be there twice.
            _ if ours.is_comment(*node) || ours.spelling(code.start).starts_with(['#', '@', '[']) => {}
            _ if sides.is_logged || !old.is_empty() => {}
            Found::Elsewhere(tokens) => {
                let is_by_chance =
                    found.len() < nodes.len() && (is_new_line(tokens.start.wrapping_sub(1)) || is_new_line(tokens.end));
                if !(is_by_chance || is_tied(ours, base_to_ours, &code) && is_tied(live, base_to_live, tokens)) {
                    return Err(Reason::Rival);
                }
            }
        }
    }
    Ok(shared)
}

/// Whether their new tokens are part of what they made of a line that we keep, as in `a` → `A, more` beside our
/// `b` → `B, more`.
fn replaces_kept_line(sides: &Sides, tokens: &Range<usize>) -> bool {
    let Sides { base, live, base_to_ours, base_to_live, .. } = sides;
    let start = (0..tokens.start).rev().find_map(|at| base_to_live.old_token(at)).map_or(0, |at| at + 1);
    let end = (tokens.end..live.tokens.len()).find_map(|at| base_to_live.old_token(at)).unwrap_or(base.tokens.len());
    (start..end).any(|at| base_to_live.new_token(at).is_none() && base_to_ours.new_token(at).is_some())
}

/// Where the other side made a part of our hunk and nothing else, so that all of ours can take the place of that.
pub fn partly_made(sides: &Sides, hunk: &Hunk) -> Option<Range<usize>> {
    let (Sides { base, ours, live, base_to_live, .. }, shared) = (sides, sides.ours_to_live());
    let made = hunk.new.clone().filter_map(|at| shared.new_token(at));
    let parts: Vec<usize> = made.chain(hunk.old.clone().filter_map(|at| base_to_live.new_token(at))).collect();
    let place = *parts.iter().min()?..parts.iter().max()? + 1;
    let is_part = |node: usize| {
        let is_in = |version: &Version, partner: Option<usize>, tokens: &Range<usize>| {
            partner
                .is_some_and(|at| version.hashes[at] == live.hashes[node] && tokens.contains(&version.code(at).start))
        };
        is_in(ours, shared.old_node(node), &hunk.new) || is_in(base, base_to_live.old_node(node), &hunk.old)
    };
    let is_theirs = |at: usize| sides.is_only_theirs(at) && live.tokens[at].is_word();
    let is_alone = !is_theirs(place.start.wrapping_sub(1)) && !is_theirs(place.end);
    let is_sound = is_alone && live.whole_nodes(&place)?.into_iter().all(is_part);
    (is_sound && !replaces_kept_line(sides, &(parts[0]..parts[0] + 1))).then_some(place)
}
