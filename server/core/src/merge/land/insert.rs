//! Lands new lines, beside any that the other side added at the same point.

use std::ops::Range;

use super::context::Context;
use super::place::Place;
use super::rivals::{self, MOST_COMPARED};
use crate::merge::already::Found;
use crate::merge::changes::Change;
use crate::merge::matching::Matching;
use crate::merge::outcome::{Landing, Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Position, Version};

impl Context<'_> {
    /// `None` if the place is in the middle of a live line, or the lines' commas would not fit there.
    pub fn insert_lines(&self, change: &Change) -> Result<Option<Landing>, Reason> {
        let Sides { ours, live, .. } = self.sides;
        let place = self.place(&change.new)?;
        let is_wrapped = ours.statement(ours.owner(change.new.start)) != ours.owner(change.new.start)
            || ours.tokens[change.new.start].position == Position::Wrapped;
        let above = (0..change.new.start).rfind(|&at| ours.starts_line(at)).and_then(|at| self.sides.live_token(at));
        let was_joined = is_wrapped && above.is_some_and(|first| !live.starts_line(first));
        if !live.starts_line(place.at) || was_joined || !self.commas_fit(change, place.at) {
            return Ok(None);
        }
        let (nodes, theirs) = (ours.nodes_in(change.new.clone()), self.their_nodes(&place));
        let shared = self.shared_nodes(&nodes, &change.old)?;
        let anchor = self.margins.anchor(place.beside[0], place.beside[1], place.beside[2]);
        let fitted = |lines: Range<usize>| self.margins.fitted(&anchor, ours.text.bytes_of(&lines));
        let core = ours.line(change.new.start)..ours.line(change.new.end - 1) + 1;
        let step = if theirs.is_empty() || !place.is_exact {
            self.step_to(place.beside[0], anchor.is_shifted())
        } else {
            Some(Step::Lists)
        };

        if let Some(landing) = (!shared.is_empty()).then(|| self.complete(change)).flatten() {
            return Ok(Some(landing));
        }
        let is_once = |node: usize| ours.is_declaration(node) || ours.is_item(node);
        if shared.iter().any(|&(node, _)| !is_once(node) && !ours.is_comment(node)) {
            return Err(Reason::Rival);
        }
        let is_shared = |node: &usize| shared.binary_search_by_key(node, |each| each.0).is_ok();
        let own: Vec<usize> = nodes.iter().copied().filter(|node| !is_shared(node)).collect();
        self.check_rivals(&own, &theirs)?;

        let (mut text, mut tokens) = (fitted(core.clone()), vec![change.new.clone()]);
        if !shared.is_empty() {
            tokens = own.iter().map(|&node| ours.code(node)).collect();
            let lines = |(index, code): (usize, &Range<usize>)| {
                let start = if index == 0 { ours.line(code.start) } else { ours.lines_before(code.start).start };
                fitted(start..ours.line(code.end - 1) + 1)
            };
            text = tokens.iter().enumerate().map(lines).collect();
        }
        let (lines, above, below) = self.spacing(change, &core, &place);
        let text = fitted(above) + &text + &fitted(below);
        Ok(Some(Landing { tokens, ..Landing::new(live.text.bytes_of(&lines), text, 0..0).by(step) }))
    }

    /// The line before ours must end as it does in our text, and ours must have a comma if an item now follows it.
    fn commas_fit(&self, change: &Change, at: usize) -> bool {
        let Sides { ours, live, .. } = self.sides;
        let end = ours.tokens_on(&change.new_lines).end;
        let is_last = |version: &Version, at: usize| {
            (at..version.tokens.len())
                .find(|&at| !version.tokens[at].is_comment)
                .is_none_or(|next| version.is(next, Kind::Close))
        };
        let has_commas = ours.follows_comma(change.new.start) || ours.follows_comma(end);
        let is_item = ours.whole_nodes(&change.new).is_some_and(|nodes| nodes.iter().any(|&node| ours.is_item(node)));
        let starts_item = live.follows_comma(at)
            || live.is(at.wrapping_sub(1), Kind::Open)
            || live.tokens[..at].last().is_some_and(|last| last.is_comment);
        let is_braced = live.spelling(at.wrapping_sub(1)) == "}" && !ours.follows_comma(change.new.start);
        let ends_item = if ours.follows_comma(end) {
            !is_last(live, at) || is_last(ours, end) || live.follows_comma(at)
        } else {
            is_last(live, at) || !is_last(ours, end)
        };
        !has_commas
            || !is_item
            || (starts_item
                || is_braced
                || !ours.follows_comma(change.new.start) && !ours.is(change.new.start - 1, Kind::Open))
                && ends_item
    }

    fn their_nodes(&self, place: &Place) -> Vec<usize> {
        let mut nodes = self.sides.live.nodes_in(place.theirs.clone());
        nodes.retain(|&node| self.sides.base_to_live.old_node(node).is_none());
        nodes
    }

    /// Those of our new statements that the other side added too. Two runs that share a line by chance are no repeat,
    /// but one that is all in the other, in another place of the same block, would run twice.
    pub fn shared_nodes(&self, nodes: &[usize], old: &Range<usize>) -> Result<Vec<(usize, Found)>, Reason> {
        let Sides { base, ours, live, base_to_ours, base_to_live, .. } = self.sides;
        let has_words = |&node: &usize| {
            ours.tokens[ours.code(node)].iter().any(|token| token.is_word() && token.kind != Kind::Keyword)
        };
        let mut shared: Vec<_> = nodes
            .iter()
            .filter(|node| has_words(node))
            .filter_map(|&node| Some((node, self.already.find_node(node)?)))
            .collect();
        let is_all_ours = shared.len() == nodes.len();
        for (node, found) in &shared {
            let Found::Elsewhere(tokens) = found else { continue };
            let is_beside_more = [tokens.start.wrapping_sub(1), tokens.end].into_iter().any(|at| {
                at < live.tokens.len()
                    && self.sides.is_only_theirs(at)
                    && base_to_live.old_node(live.owner(at)).is_none()
            });
            // An attribute or a comment is about what follows it, and may well be there twice.
            let is_code = old.is_empty()
                && !ours.is_comment(*node)
                && !matches!(ours.spelling(ours.nodes[*node].tokens.start), "#" | "@" | "[");
            // Each side added it beside a line that it changed, so it is about that line.
            let is_changed = |version: &Version, matching: &Matching, at: usize| {
                let old = matching.old_node(version.owner(at)).filter(|_| at < version.tokens.len());
                old.is_some_and(|old| !base.ids(base.head(old)).eq(version.ids(version.head(version.owner(at)))))
            };
            let is_tied = [(ours, base_to_ours, &ours.nodes[*node].tokens), (live, base_to_live, tokens)]
                .into_iter()
                .all(|(version, matching, tokens)| {
                    is_changed(version, matching, tokens.start.wrapping_sub(1))
                        || is_changed(version, matching, tokens.end)
                });
            if is_code
                && !is_tied
                && !self.sides.is_logged
                && !ours.is_declaration(*node)
                && (is_all_ours || !is_beside_more || ours.is_item(*node))
            {
                return Err(Reason::Rival);
            }
        }
        let place = base_to_live.new_run(old.clone());
        shared.retain(|(node, found)| match (found, &place) {
            _ if ours.is_declaration(*node) => true,
            (Found::Here(tokens), Some(place)) => {
                let meets = nodes.last() == Some(node) && tokens.start == place.end
                    || nodes.first() == Some(node) && tokens.end == place.start;
                meets || !self.replaces_kept_line(tokens)
            }
            (found, _) => matches!(found, Found::Here(_)),
        });
        Ok(shared)
    }

    /// Whether their new tokens are part of what they made of a line that we keep, as in `a` → `A, more` beside our
    /// `b` → `B, more`.
    pub fn replaces_kept_line(&self, tokens: &Range<usize>) -> bool {
        let Sides { base, live, base_to_ours, base_to_live, .. } = self.sides;
        let start = (0..tokens.start).rev().find_map(|at| base_to_live.old_token(at)).map_or(0, |at| at + 1);
        let end =
            (tokens.end..live.tokens.len()).find_map(|at| base_to_live.old_token(at)).unwrap_or(base.tokens.len());
        (start..end).any(|at| base_to_live.new_token(at).is_none() && base_to_ours.new_token(at).is_some())
    }

    fn check_rivals(&self, nodes: &[usize], theirs: &[usize]) -> Result<(), Reason> {
        let Sides { ours, live, .. } = self.sides;
        let theirs: Vec<usize> = theirs
            .iter()
            .copied()
            .filter(|&node| {
                live.code(node).any(|at| self.sides.ours_to_live().old_token(at).is_none())
                    || self.sides.ours_to_live().old_node(node).is_none_or(|partner| nodes.contains(&partner))
            })
            .take(MOST_COMPARED)
            .collect();
        let is_remark = |version: &Version, nodes: &[usize]| {
            !nodes.is_empty() && nodes.iter().all(|&node| version.is_comment(node))
        };
        if is_remark(ours, nodes) && is_remark(live, &theirs) {
            return Err(Reason::Rival);
        }
        for (&one, &other) in
            nodes.iter().take(MOST_COMPARED).flat_map(|one| theirs.iter().map(move |other| (one, other)))
        {
            // Two symbols of one name are for the check of the result.
            if ours.nodes[one].name.is_some() && live.nodes[other].name.is_some() || ours.is_comment(one) {
                continue;
            }
            if ours.signature(one).is_some_and(|signature| Some(signature) == live.signature(other)) {
                return Err(Reason::Rival);
            }
            if !ours.is_declaration(one) || ours.hashes[one] == live.hashes[other] {
                rivals::check((ours, ours.code(one)), (live, live.code(other)))?;
            }
        }
        Ok(())
    }

    /// The live lines to replace, and our blank lines to put above and below the new ones.
    /// The live blank lines stay, on the side on which we kept the snapshot's.
    fn spacing(
        &self,
        change: &Change,
        core: &Range<usize>,
        place: &Place,
    ) -> (Range<usize>, Range<usize>, Range<usize>) {
        let Sides { base, ours, live, .. } = self.sides;
        let (above, below) = (ours.lines_before(change.new.start), ours.lines_before(ours.tokens_on(core).end));
        let (old, mut now) = (base.lines_before(change.old.start), live.lines_before(place.at));
        let is_layout = |version: &Version, line: usize| !version.text.is_blank(line);
        if base.text[base.text.bytes_of(&old)] == live.text[live.text.bytes_of(&now)]
            && place.theirs.is_empty()
            && change.old_lines.start >= old.start
            && change.old_lines.end <= old.end
        {
            let start = now.start + (change.old_lines.start - old.start);
            return (
                start..start + change.old_lines.len(),
                change.new_lines.start..core.start,
                core.end..change.new_lines.end,
            );
        }
        // A line such as the `)` of a wrapped expression stays with its statement.
        let trim = |version, lines: Range<usize>| {
            lines.clone().rfind(|&line| is_layout(version, line)).map_or(lines.start, |line| line + 1)..lines.end
        };
        if (change.new_lines.end..below.end).any(|line| is_layout(ours, line)) {
            return (now.start..now.start, core.start..core.start, core.end..change.new_lines.end);
        }
        now = trim(live, now);
        let (old, above, closers, below) =
            (trim(base, old).len(), trim(ours, above), core.end..trim(ours, below.clone()).start, below);
        let follows_theirs = place.theirs.start < place.at;
        let has_ours_above = place.theirs.is_empty() && now.len() > old && now.len() == above.len();
        // An attribute or a comment stays on what it is about.
        let end = ours.tokens_on(core).end;
        let is_attached = below.is_empty()
            && end < ours.tokens.len()
            && ours.nodes[ours.spanning(end)].depth > ours.nodes[ours.spanning(change.new.start)].depth;
        if is_attached && !now.is_empty() {
            return (now.end..now.end, core.start..core.start, below);
        }
        if !has_ours_above
            && below.len() - closers.len() == old
            && (above.len() != old || !follows_theirs || old == 0 || !now.is_empty() || place.at == live.tokens.len())
        {
            (now.start..now.start, above, closers)
        } else if has_ours_above || above.len() == old && (!now.is_empty() || !follows_theirs) {
            (now.end..now.end, core.start..core.start, below)
        } else {
            (now, above, below)
        }
    }
}
