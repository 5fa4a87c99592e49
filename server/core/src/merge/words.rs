//! The Words step: carries changed tokens onto lines that others changed elsewhere, keeping the live layout.

use std::ops::Range;

use super::align::{Alignment, Reading, Span};
use super::fit::Fit;
use super::pieces::one_side;
use super::tokens::{Key, Kind, Token, Tokens};
use super::{Why, commas, shape};

/// The most tokens that are searched or counted for one change.
const LONGEST_SEARCH: usize = 10_000;

/// One run of lines in the snapshot, in the live text, and in the snapshot as edited.
pub struct Versions<'a> {
    pub base: Tokens<'a>,
    pub live: Tokens<'a>,
    pub ours: Tokens<'a>,
    pub fit: Fit<'a>,
}

pub struct Carried<'a> {
    pub text: String,
    /// The tokens that the text must read as, once it is in place.
    pub keys: Vec<Key<'a>>,
    pub joined_a_list: bool,
}

/// Our tokens in the place of live ones, with the gaps on both sides.
struct Patch {
    live: Range<usize>,
    ours: Vec<usize>,
    text: String,
}

impl<'a> Versions<'a> {
    /// The tokens that others changed.
    pub fn theirs(&self) -> Reading {
        differences(self.base.aligned_with(&self.live), &self.base, &self.live)
    }

    /// The live lines with our changes made.
    pub fn carry(&self, theirs: &Reading) -> Result<Carried<'a>, Why> {
        // A token that we only respelled, as by other quotes, is a change of ours too.
        let spelled = self.base.aligned_by(&self.ours, |tokens, at| (&tokens.list[at].key, tokens.spelling(at)));
        let ours = differences(spelled, &self.base, &self.ours);

        let mut patches = Vec::new();
        let mut joined_a_list = false;
        // The first of the snapshot's gaps that no change of ours has dealt with.
        let mut gap = 0;
        for change in &ours.0 {
            self.respace(gap..change.old.start, change.new.start - (change.old.start - gap), theirs, &mut patches)?;
            gap = change.old.end + 1;
            let touched = theirs.touching(&change.old);
            let is_same = |other: &Span| {
                other.old == change.old && self.live.keys(other.new.clone()).eq(self.ours.keys(change.new.clone()))
            };
            if touched.iter().any(is_same) {
                continue;
            }
            match commas::add(self, change, theirs)? {
                Some(added) => {
                    joined_a_list = true;
                    patches.push(Patch { live: added.at..added.at, ours: added.tokens, text: added.text });
                }
                None if touched.is_empty() && !self.came_elsewhere(change, theirs) => {
                    patches.push(self.patch(change, theirs.around(&change.old).new)?)
                }
                None => return Err(Why::Changed),
            }
        }
        let gaps = self.base.list.len() + 1;
        self.respace(gap..gaps, self.ours.list.len() + 1 - (gaps - gap), theirs, &mut patches)?;

        if !patches.is_empty() && (self.is_rewritten(theirs) || self.is_rewritten(&ours)) {
            return Err(Why::Changed);
        }
        self.patched(patches, joined_a_list).ok_or(Why::Changed)
    }

    /// `None` if two patches overlap.
    fn patched(&self, patches: Vec<Patch>, joined_a_list: bool) -> Option<Carried<'a>> {
        let mut carried = Carried { text: String::new(), keys: Vec::new(), joined_a_list };
        let (mut byte, mut token) = (self.live.bytes.start, 0);
        for patch in patches {
            let untouched = self.live.text.as_str().get(byte..self.live.gap_bytes(patch.live.start).start)?;
            carried.text.extend([untouched, &patch.text]);
            let kept = self.live.list.get(token..patch.live.start)?;
            carried.keys.extend(
                kept.iter().chain(patch.ours.iter().map(|&at| &self.ours.list[at])).map(|token| token.key.clone()),
            );
            (byte, token) = (self.live.gap_bytes(patch.live.end).end, patch.live.end);
        }
        carried.text.push_str(&self.live.text[byte..self.live.bytes.end]);
        carried.keys.extend(self.live.keys(token..self.live.list.len()).cloned());
        Some(carried)
    }

    /// Whether others brought in the same run of tokens nearby, so that it may be this very change, made before.
    fn came_elsewhere(&self, change: &Span, theirs: &Reading) -> bool {
        let run = &self.ours.list[change.new.clone()];
        let count = |tokens: &Tokens| {
            let is_same =
                |window: &&[Token]| window.iter().map(|token| &token.key).eq(run.iter().map(|token| &token.key));
            tokens.list.windows(run.len()).filter(is_same).count()
        };
        let written =
            &self.ours.text[self.ours.gap_bytes(change.new.start).start..self.ours.gap_bytes(change.new.end).end];
        shape::words(written).nth(1).is_some()
            && !run.is_empty()
            && !theirs.0.is_empty()
            && self.live.list.len() < LONGEST_SEARCH
            && count(&self.live) > count(&self.base)
    }

    /// Whether so few of the snapshot's words are left that what remains matches by chance.
    fn is_rewritten(&self, changes: &Reading) -> bool {
        let words = |tokens: Range<usize>| tokens.filter(|&at| shape::has_word(self.base.spelling(at))).count();
        let lost: usize = changes.0.iter().map(|change| words(change.old.clone())).sum();
        lost > 1 && 2 * lost > words(0..self.base.list.len())
    }

    /// Carries our changes to `gaps`, which lie between tokens that we left alone. `first` is the first one's index in ours.
    fn respace(&self, gaps: Range<usize>, first: usize, theirs: &Reading, patches: &mut Vec<Patch>) -> Result<(), Why> {
        for (base, ours) in gaps.zip(first..).filter(|&(base, ours)| self.base.gap(base) != self.ours.gap(ours)) {
            let live =
                theirs.carry(&(base..base)).filter(|live| live.is_empty() || base == 0).ok_or(Why::Changed)?.start;
            if self.live.gap(live) == self.ours.gap(ours) {
                continue;
            }
            if self.live.gap(live) != self.base.gap(base) {
                return Err(Why::Changed);
            }
            patches.push(Patch { live: live..live, ours: Vec::new(), text: self.fit.gap(&self.ours, ours) });
        }
        Ok(())
    }

    /// Our tokens of `change` in the place of the `live` ones, with the gaps that suit them there.
    fn patch(&self, change: &Span, live: Range<usize>) -> Result<Patch, Why> {
        // Gaps are named by their index in the snapshot, in the live text and in ours.
        let start = [change.old.start, live.start, change.new.start];
        let end = [change.old.end, live.end, change.new.end];
        let text = if change.new.is_empty() {
            // A delete leaves one of its two gaps: the one that we kept.
            let fits = |[base, _, ours]: [usize; 3]| self.base.gap(base) == self.ours.gap(ours);
            let keeps_end = fits(end)
                && (!fits(start) || self.live.gap(live.start).is_empty() || !shape::is_blank(self.live.gap(live.end)));
            self.gap(if keeps_end { end } else { start })?
        } else {
            let (before, after) = if change.old.is_empty() {
                self.gaps_round_insert(start, end)?
            } else {
                (self.gap(start)?, self.gap(end)?)
            };
            let mut text = before;
            for index in change.new.clone() {
                let separator = commas::separator(self, change.new.start..index + 1, live.start);
                text.push_str(&self.requoted(index, change, &live));
                text.push_str(&match separator {
                    Some(separator) if shape::is_blank(&after) || index + 1 < change.new.end => separator,
                    _ if index + 1 < change.new.end => self.fit.gap(&self.ours, index + 1),
                    _ => after.clone(),
                });
            }
            text
        };
        Ok(Patch { live, ours: change.new.clone().collect(), text })
    }

    /// The live gap unless we changed it; then ours, unless that would undo more than white space.
    fn gap(&self, [base, live, ours]: [usize; 3]) -> Result<String, Why> {
        let (old, new) = (self.base.gap(base), self.live.gap(live));
        if old == self.ours.gap(ours) {
            Ok(new.to_owned())
        } else if old == new || shape::is_blank(old) && shape::is_blank(new) {
            Ok(self.fit.gap(&self.ours, ours))
        } else {
            Err(Why::Changed)
        }
    }

    /// An insert splits one gap in two, and a line break or a bracket that others put there belongs in only one.
    fn gaps_round_insert(&self, start: [usize; 3], end: [usize; 3]) -> Result<(String, String), Why> {
        let (old, new) = (self.base.gap(start[0]), self.live.gap(start[1]));
        let ours = |[_, _, index]: [usize; 3]| self.fit.gap(&self.ours, index);
        let starts_comment = self.ours.list[start[2]].key.0 == Kind::Prose && old.contains('\n');
        let repeats = !old.is_empty() || self.ours.spelling(start[2]) == self.ours.spelling(end[2]);
        Ok(match [start, end].map(|[_, _, index]| self.ours.gap(index) == old) {
            _ if starts_comment && shape::is_blank(new) && !new.contains('\n') => (ours(start), ours(end)),
            [true, true] if shape::is_blank(new) && repeats => (new.to_owned(), new.to_owned()),
            [true, true] if start[0] == 0 || self.base.nests(start[0] - 1) > 0 => (new.to_owned(), ours(end)),
            [_, true] => (ours(start), new.to_owned()),
            [true, false] => (new.to_owned(), ours(end)),
            [false, false] => (self.gap(start)?, ours(end)),
        })
    }

    /// Our token, in the quotes that others gave to the string it replaces.
    fn requoted(&self, index: usize, change: &Span, live: &Range<usize>) -> String {
        let spelling = self.ours.spelling(index);
        let nth = index - change.new.start;
        if self.ours.list[index].key.0 != Kind::Verbatim || nth >= change.old.len() {
            return spelling.to_owned();
        }
        let quote = |text: &str| text.chars().next_back().filter(|c| matches!(c, '\'' | '"'));
        match (quote(self.base.spelling(change.old.start + nth)), quote(self.live.spelling(live.start + nth))) {
            (Some(old), Some(new))
                if quote(spelling) == Some(old)
                    && spelling.matches(['\'', '"']).count() == 2
                    && !spelling.contains('\\') =>
            {
                spelling.replace(old, &new.to_string())
            }
            _ => spelling.to_owned(),
        }
    }
}

/// Everything that changed or is in doubt, once whole list items and whole lines are taken as such.
fn differences(mut aligned: Alignment, old: &Tokens, new: &Tokens) -> Reading {
    let is_balanced = |tokens: &Tokens, run: &Range<usize>| {
        run.len() < LONGEST_SEARCH
            && run.clone().try_fold(0, |depth, at| Some(depth + tokens.nests(at)).filter(|&depth| depth >= 0))
                == Some(0)
    };
    aligned.narrow(|span| {
        let (tokens, run) = one_side(span, old, new);
        let is_item = tokens.spelling(run.start) == ","
            && (tokens.spelling(run.end) == "," || !tokens.spelling(run.end).contains(shape::is_word));
        (is_item
            || tokens.starts_line(run.start) && tokens.ends_line(run.end - 1) && tokens.spelling(run.end - 1) != ",")
            && is_balanced(tokens, run)
    });
    aligned.into_doubts()
}
