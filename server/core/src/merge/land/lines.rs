//! Lands a change that replaces or deletes whole lines, where the live text still has those lines.

use std::ops::Range;

use super::context::Context;
use crate::merge::changes::{Change, same_lines};
use crate::merge::outcome::{Landing, Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::{Kind, Version};

impl Context<'_> {
    /// `None` if the other side changed the lines, or broke them elsewhere.
    pub fn replace_lines(&self, change: &Change) -> Option<Landing> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        let place = base_to_live.new_run(change.old.clone())?;
        let old = base.line(change.old.start)..base.line(change.old.end - 1) + 1;
        let mut lines = whole_lines(live, &place)?;
        let keeps_comma =
            base.follows_comma(base.tokens_on(&old).end) == live.follows_comma(live.tokens_on(&lines).end);
        let is_intact = same_lines((base, &old), (live, &lines));
        let is_last_item =
            change.new.is_empty() && !live.follows_comma(live.tokens_on(&lines).end) && live.follows_comma(place.start);
        if !is_intact && (!change.kept.is_empty() || !keeps_comma && (!change.new.is_empty() || is_last_item)) {
            return None;
        }
        // Lines with nothing but layout, such as the `)` of a wrapped expression, go with the statement.
        let closes_outside =
            (change.old_lines.end..base.line(base.tokens_on(&old).end)).any(|line| !base.text.is_blank(line));
        let next = live.line(live.tokens_on(&lines).end);
        if !closes_outside && !is_intact || (old.end..change.old_lines.end).any(|line| !base.text.is_blank(line)) {
            lines.end = (lines.end..next).rfind(|&line| !live.text.is_blank(line)).map_or(lines.end, |line| line + 1);
        }
        if (change.old_lines.start..old.start).any(|line| !base.text.is_blank(line)) {
            lines.start = live.lines_before(place.start).find(|&line| !live.text.is_blank(line)).unwrap_or(lines.start);
        }
        let blanks = |lines: Range<usize>| lines.filter(|&line| base.text.is_blank(line)).count();
        let (above, below) = (blanks(change.old_lines.start..old.start), blanks(old.end..change.old_lines.end));
        let lines = with_blank_lines(live, lines, above, below, change.new_lines.is_empty());

        let anchor = self.margins.anchor(change.old.start, change.new.start, place.start);
        let text = self.margins.fitted(&anchor, ours.text.bytes_of(&change.new_lines));
        let step = self.step_to(change.old.start, anchor.is_shifted() || !is_intact);
        Some(Landing::new(live.text.bytes_of(&lines), text, change.new.clone()).by(step))
    }

    /// Deletes each run of the lines that is still there, wherever it is now. The rest must be gone.
    pub fn delete_lines(&self, change: &Change) -> Result<Vec<Change>, Reason> {
        let Sides { base, ours, base_to_live, .. } = self.sides;
        let starts: Vec<usize> =
            change.old.clone().filter(|&at| base.starts_line(at)).chain([change.old.end]).collect();
        let mut runs: Vec<(Range<usize>, Option<usize>)> = Vec::new();
        for line in starts.windows(2).map(|pair| base.without_comma(pair[0]..pair[1])) {
            let place = base_to_live.new_run(line.clone());
            if place.is_none()
                && line.clone().any(|at| base_to_live.new_token(at).is_some() || base_to_live.is_doubtful(at))
            {
                return Err(self.sides.what_became_of(line));
            }
            match (runs.last_mut(), &place) {
                (Some((run, Some(end))), Some(place)) if place.start == *end + (line.start - run.end) => {
                    (run.end, *end) = (line.end, place.end)
                }
                (Some((run, None)), None) => run.end = line.end,
                (Some((_, Some(end))), Some(_))
                    if base_to_live.is_added(*end + usize::from(self.sides.live.is(*end, Kind::Comma))) =>
                {
                    return Err(Reason::Grown);
                }
                _ => runs.push((line, place.map(|place| place.end))),
            }
        }
        let mut parts = Vec::new();
        for (index, (run, end)) in runs.iter().enumerate() {
            let has_unwrapped = base.nodes[base.owner(run.start)]
                .tokens
                .clone()
                .any(|at| change.old.contains(&at) && base_to_live.new_token(at).is_some());
            if end.is_none()
                && (has_unwrapped && base.head(base.owner(run.start)).start == run.start
                    || !(self.already.lacks(run.clone()) && self.already.is_all_ours(run)))
            {
                return Err(Reason::Changed);
            }
            // Each takes the blank lines on the side on which the change has them.
            let takes_above = change.old_lines.start < base.line(change.old.start);
            let edge = |token: usize| if takes_above { base.lines_before(token).start } else { base.line(token) };
            let start = if index == 0 { change.old_lines.start } else { edge(run.start) };
            let stop = runs.get(index + 1).map_or(change.old_lines.end, |next| edge(next.0.start));
            let new = if index == 0 { change.new_lines.clone() } else { change.new_lines.end..change.new_lines.end };
            parts.extend(end.map(|_| Change::of_lines(base, ours, start..stop, new)));
        }
        Ok(parts)
    }

    /// A change to blank lines alone is made if the live text has the same ones beside either neighbour.
    pub fn change_blank_lines(&self, change: &Change) -> Option<Landing> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        let (old, next) = (base.lines_before(change.old.start), change.old.start);
        let previous = (0..next).rfind(|&at| !base.is(at, Kind::Comma));
        let after = previous.map_or(Some(0), |at| Some(base_to_live.new_token(at)? + 1));
        let before = if next == base.tokens.len() { Some(live.tokens.len()) } else { base_to_live.new_token(next) };
        let places = [after.map(|at| at + usize::from(live.is(at, Kind::Comma))), before].into_iter().flatten();
        let mut gaps = places.filter(|&at| live.starts_line(at)).map(|at| live.lines_before(at));
        let is_same =
            |lines: &Range<usize>| live.text[live.text.bytes_of(lines)] == base.text[base.text.bytes_of(&old)];
        let made = &ours.text[ours.text.bytes_of(&ours.lines_before(change.new.start))];
        if gaps.clone().any(|lines| &live.text[live.text.bytes_of(&lines)] == made)
            && after.zip(before).is_some_and(|(after, before)| after + 1 >= before)
        {
            return None;
        }
        let start = gaps.find(is_same)?.start + (change.old_lines.start - old.start);
        let text = ours.text[ours.text.bytes_of(&change.new_lines)].to_owned();
        Some(Landing::new(live.text.bytes_of(&(start..start + change.old_lines.len())), text, 0..0))
    }

    /// Where the other side made a part of our change and nothing else there, all of ours takes the place of that.
    pub fn complete(&self, change: &Change) -> Option<Landing> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        let is_ours = |at: usize| self.sides.ours_to_live().old_token(at).is_some_and(|new| change.new.contains(&new));
        let is_part =
            |at: usize| is_ours(at) || base_to_live.old_token(at).is_some_and(|old| change.old.contains(&old));
        let found = change.new.clone().find_map(|at| self.sides.ours_to_live().new_token(at))?;
        let is_within = |&at: &usize| is_part(at) || live.is(at, Kind::Comma) && is_part(at - 1) && is_part(at + 1);
        let place = found - (0..found).rev().take_while(is_within).count()
            ..found + (found..live.tokens.len()).take_while(is_within).count();
        let is_all_here = change
            .old
            .clone()
            .filter_map(|at| base_to_live.new_token(at))
            .chain(change.new.clone().filter_map(|at| self.sides.ours_to_live().new_token(at)))
            .all(|at| place.contains(&at));
        let is_alone = [place.start.wrapping_sub(1), place.end]
            .into_iter()
            .all(|at| at >= live.tokens.len() || !live.tokens[at].is_word() || !self.sides.is_only_theirs(at));
        let is_whole = live.whole_nodes(&place).is_some_and(|nodes| {
            nodes.into_iter().all(|node| {
                let in_ours =
                    self.sides.ours_to_live().old_node(node).is_some_and(|own| ours.hashes[own] == live.hashes[node]);
                in_ours || base_to_live.old_node(node).is_some_and(|old| base.hashes[old] == live.hashes[node])
            })
        });
        let keeps_comma = ours.follows_comma(ours.tokens_on(&change.new_lines).end)
            == live.follows_comma(place.end + usize::from(live.is(place.end, Kind::Comma)));
        let lines = whole_lines(live, &place).filter(|_| {
            !self.replaces_kept_line(&(found..found + 1)) && is_all_here && is_alone && is_whole && keeps_comma
        })?;
        let anchor = self.margins.anchor_as_made(change.new.start, place.start);
        let (above, below) = (
            ours.line(change.new.start) - change.new_lines.start,
            change.new_lines.end - 1 - ours.line(change.new.end - 1),
        );
        let lines = with_blank_lines(live, lines, above, below, false);
        let text = self.margins.fitted(&anchor, ours.text.bytes_of(&change.new_lines));
        Some(Landing::new(live.text.bytes_of(&lines), text, change.new.clone()))
    }

    /// Our version of a statement in place of the live one, which loses the layout that the other side gave it.
    pub fn retype(&self, change: &Change) -> Option<Landing> {
        let Sides { ours, live, .. } = self.sides;
        let [old, new, now] = self.untouched_statement(change)?;
        let end = |version: &Version, tokens: &Range<usize>| {
            let gap = version.gap(tokens.end);
            let layout = version.text[gap.clone()].trim_ascii_end();
            // A comma that is layout goes with the statement, unless it ends a list.
            let ends_list = version.is(tokens.end, Kind::Close) && version.spelling(tokens.end) != "}";
            gap.start + layout.strip_suffix(',').filter(|_| ends_list).unwrap_or(layout).len()
        };
        let anchor = self.margins.anchor(old.start, new.start, now.start);
        let text = self.margins.fitted(&anchor, ours.bytes(&new).start..end(ours, &new));
        // A margin of nothing is at the start of its line, and was fitted too.
        let text = text.trim_ascii_start().to_owned();
        Some(Landing::new(live.bytes(&now).start..end(live, &now), text, new).by(Some(Step::Layout)))
    }
}

/// The lines of `tokens`, if nothing else is on them but a comma.
fn whole_lines(version: &Version, tokens: &Range<usize>) -> Option<Range<usize>> {
    let ends_line =
        version.starts_line(tokens.end) || version.is(tokens.end, Kind::Comma) && version.starts_line(tokens.end + 1);
    (version.starts_line(tokens.start) && ends_line)
        .then(|| version.line(tokens.start)..version.line(tokens.end - 1) + 1)
}

/// `lines` with up to so many blank ones above and below. What is deleted may take them from either side.
fn with_blank_lines(
    version: &Version,
    lines: Range<usize>,
    above: usize,
    below: usize,
    is_deleted: bool,
) -> Range<usize> {
    let is_blank = |&line: &usize| version.text.is_blank(line);
    let free = [
        (1..lines.start).rev().take_while(is_blank).count(),
        (lines.end..=version.text.line_count()).take_while(is_blank).count(),
    ];
    let (up, down) = (above.min(free[0]), below.min(free[1]));
    let short = if is_deleted && up + down == 0 { above + below } else { 0 };
    lines.start - (up + short).min(free[0])..lines.end + (down + short).min(free[1])
}
