//! Carries our changes of indentation onto the live lines, and onto those that the other side added among them.

use super::context::Context;
use crate::merge::changes::Change;
use crate::merge::outcome::{Landing, Reason, Step};
use crate::merge::sides::Sides;
use crate::merge::version::Position;
use crate::text::indentation;

/// A live line's old margin and its new one, with the change that says so.
#[derive(Clone)]
struct Shift<'a> {
    from: &'a str,
    to: String,
    change: usize,
}

impl<'a> Context<'a> {
    /// A landing for each live line whose margin changes. Some may be on lines that other landings replace.
    pub fn shifts(&self, changes: &[Change]) -> Result<Vec<Landing>, (usize, Reason)> {
        let Sides { base, ours, live, base_to_live, .. } = self.sides;
        // The lines of the snapshot that we shift: their first token, and it in our text.
        let mut shifted: Vec<Option<(usize, usize, usize)>> = Vec::new();
        for (index, change) in changes.iter().enumerate() {
            let firsts = change
                .kept
                .iter()
                .copied()
                .chain([(change.old.start, change.new.start)].into_iter().filter(|_| !change.kept.is_empty()));
            for (old, new) in firsts.filter(|&(old, new)| {
                base.starts_line(old) && ours.starts_line(new) && base.margin(old) != ours.margin(new)
            }) {
                if base_to_live.is_doubtful(old) {
                    return Err((index, Reason::LookAlike));
                }
                shifted.resize(base.text.line_count() + 1, None);
                shifted[base.line(old)] = Some((old, new, index));
            }
        }
        if shifted.is_empty() {
            return Ok(Vec::new());
        }
        let firsts: Vec<usize> = (0..live.tokens.len()).filter(|&at| live.starts_line(at)).collect();
        // For each live line: `None` if it is new, and else whether and how it is shifted.
        let mut lines: Vec<Option<Option<Shift>>> = Vec::with_capacity(firsts.len());
        let mut last: Option<(usize, Shift)> = None;
        for (index, &first) in firsts.iter().enumerate() {
            let origin = (first..firsts.get(index + 1).copied().unwrap_or(live.tokens.len()))
                .find_map(|at| base_to_live.old_token(at));
            lines.push(origin.map(|origin| {
                let (old, new, change) = shifted[base.line(origin)]?;
                // The later pieces of a line that they wrapped go with the first.
                if last.as_ref().is_none_or(|last| last.0 != old) {
                    let anchor = self.margins.anchor(old, new, first);
                    last = Some((
                        old,
                        Shift { from: live.margin(first), to: self.margins.one(&anchor, ours.margin(new)), change },
                    ));
                }
                last.clone().map(|last| last.1)
            }));
        }
        let mut landings = Vec::new();
        let (mut above, mut next_old): (Option<&Shift>, usize) = (None, 0);
        for (index, &first) in firsts.iter().enumerate() {
            next_old = (next_old.max(index)..lines.len()).find(|&at| lines[at].is_some()).unwrap_or(lines.len());
            let shift = match &lines[index] {
                Some(shift) => {
                    above = shift.as_ref();
                    above
                }
                // A new line goes with the block that it is in, or with its neighbours if both are shifted.
                None => {
                    let own_block = live.ancestors(live.spanning(first)).find_map(|node| {
                        let line =
                            firsts.binary_search(&live.head(node).start).ok().filter(|_| live.nodes[node].depth > 0)?;
                        lines[line].as_ref()
                    });
                    let below = lines.get(next_old).and_then(|line| line.as_ref()?.as_ref());
                    above
                        .filter(|_| below.is_some())
                        .or(own_block.and_then(Option::as_ref))
                        .filter(|_| self.sides.is_only_theirs(first))
                }
            };
            let Some(shift) =
                shift.filter(|shift| shift.from != shift.to && live.tokens[first].position != Position::Verbatim)
            else {
                continue;
            };
            let step = (lines[index].is_none() || base_to_live.is_added(first)).then_some(Step::Words);
            // The lines after it that have only layout go with it.
            let layout = live.lines_before(firsts.get(index + 1).copied().unwrap_or(live.tokens.len()));
            for line in std::iter::once(live.line(first)).chain(layout.filter(|&line| !live.text.is_blank(line))) {
                let (start, margin) = (live.text.line_start(line), indentation(live.text.line(line)));
                let landing = Landing::new(start..start + margin.len(), shift.applied(margin), 0..0);
                landings.push(Landing { change: shift.change, ..landing.by(step) });
            }
        }
        Ok(landings)
    }
}

impl Shift<'_> {
    fn applied(&self, margin: &str) -> String {
        match (margin.strip_prefix(self.from), self.to.strip_prefix(self.from)) {
            (Some(rest), _) => format!("{}{rest}", self.to),
            (None, Some(more)) => format!("{more}{margin}"),
            (None, None) => margin.get(self.from.len().saturating_sub(self.to.len())..).unwrap_or_default().to_owned(),
        }
    }
}
