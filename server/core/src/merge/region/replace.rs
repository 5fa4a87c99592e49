//! Changes to the lines of some of a region's pieces: already there, a shift of them all, or a splice of tokens.

use std::ops::Range;

use stet_grammars::Spacing;

use super::{Found, Region};
use crate::merge::align::{Reading, Span};
use crate::merge::change::{count_lines, slice};
use crate::merge::fit::Fit;
use crate::merge::proof::Proof;
use crate::merge::tokens::{self, Tokens};
use crate::merge::words::Versions;
use crate::merge::{Landing, Step, Why, growth, shape};
use crate::text::indentation;

impl<'a> Region<'a> {
    /// `chunk` is the pieces that the changes of `group` lie in.
    pub(super) fn replace(&self, group: &Range<usize>, chunk: Span) -> Result<Found<'a>, Why> {
        let sides = self.sides;
        let added_at = |point: usize| self.pieces.inserted_at(point).map_or("", |lines| slice(sides.map.live, &lines));
        if group.clone().any(|index| growth::has_grown(sides.map, &sides.changes[..=index], added_at)) {
            return Err(Why::Changed);
        }
        let (versions, lines) = self.versions(group, &chunk);
        let Versions { base, live, ours, fit } = &versions;
        let theirs = versions.theirs();
        let only_layout = theirs.0.is_empty();
        let found =
            |text: String, step, proof| Ok(Found { landing: Landing { lines, text, step }, only_layout, proof });
        if only_layout && base.as_str() == live.as_str() && fit.all(ours) == ours.as_str() {
            return found(ours.as_str().to_owned(), None, None);
        }
        let is_free = tokens::spacing(sides.base()) == Spacing::Free;
        let is_there = !only_layout
            && live.all_keys().eq(ours.all_keys())
            && (is_free || fit.holds(ours, live, &Reading::default()));
        if is_there {
            return if sides.deletes_are_gone(group) {
                found(live.as_str().to_owned(), None, None)
            } else {
                Err(Why::Changed)
            };
        }

        let they_shifted = first_indents(base, live).is_some_and(|(old, new)| old != new);
        let they_changed_depth = they_shifted && !fit.restyles();
        let step = Some(match only_layout {
            true if they_changed_depth && !is_free => Step::Moved,
            true => Step::Layout,
            false => Step::Words,
        });
        let our_shift = first_indents(base, ours).map(|(old, new)| Fit::shift(old, new));
        let our_shift = our_shift.filter(|shift| shift.all(base) == ours.as_str());
        let they_wrapped = shape::filled(added_at(chunk.old.start)).next_back().is_some_and(shape::opens);
        // Both sides wrapped or shifted these lines, and nothing says which is meant to be outside.
        if they_changed_depth && (our_shift.is_some() || they_wrapped && reindents(base, ours)) {
            return Err(Why::Changed);
        }
        if let Some(shift) = our_shift.filter(|_| !they_shifted) {
            let stays_inside = live.outermost().is_none_or(|depth| Some(depth) >= base.outermost());
            return if stays_inside { found(shift.all(live), step, None) } else { Err(Why::Changed) };
        }

        let fits = is_free || fit.holds(base, live, &theirs);
        let retyped = (only_layout && fits).then(|| fit.all(ours));
        let [old_lines, live_lines, our_lines] = [base, live, ours].map(|tokens| count_lines(tokens.as_str()));
        let can_splice = (fits || our_lines <= old_lines)
            && (old_lines == live_lines || !reindents(base, ours))
            && !(only_layout && strands_braces(&versions));
        match if can_splice { versions.carry(&theirs) } else { Err(Why::Changed) } {
            Ok(carried) if carried.text == live.as_str() && !sides.deletes_are_gone(group) => Err(Why::Changed),
            Ok(carried) => {
                let step = if carried.joined_a_list { Some(Step::Lists) } else { step };
                found(carried.text, step, Some(Proof { keys: carried.keys, retyped }))
            }
            Err(why) => found(retyped.ok_or(why)?, step, None),
        }
    }

    /// The three versions of `chunk`, and the live lines that they cover.
    fn versions(&self, group: &Range<usize>, chunk: &Span) -> (Versions<'a>, Range<usize>) {
        let sides = self.sides;
        let (base, ours) = (Tokens::of(sides.base(), &chunk.old), sides.edited_tokens(group, &chunk.old));
        // Lines added at an edge may be this very change's, made before, so they are compared too.
        let is_like_ours = |lines: &Range<usize>| {
            let theirs = slice(sides.map.live, lines);
            let shared_with = |text| shape::shared(shape::words(theirs), shape::words(text));
            let (with_ours, [in_theirs, in_ours]) = shared_with(ours.as_str());
            let (with_base, [_, in_base]) = shared_with(base.as_str());
            let is_punctuation = in_theirs == 0 && !shape::is_blank(theirs);
            in_ours > in_base && (with_ours > with_base && 4 * with_ours > in_theirs || is_punctuation)
        };
        let like_ours_at = |point: usize| self.pieces.inserted_at(point).filter(is_like_ours);
        let lines = like_ours_at(chunk.old.start).map_or(chunk.new.start, |lines| lines.start)
            ..like_ours_at(chunk.old.end).map_or(chunk.new.end, |lines| lines.end);
        let outermost = base.outermost().into_iter().chain(ours.outermost()).min().unwrap_or(0);
        (Versions { base, live: Tokens::of(sides.live, &lines), ours, fit: self.fit(&chunk.old, outermost) }, lines)
    }
}

fn first_indents<'a>(old: &Tokens<'a>, new: &Tokens<'a>) -> Option<(&'a str, &'a str)> {
    Some((indentation(old.indented_lines().next()?), indentation(new.indented_lines().next()?)))
}

/// Whether `ours` has a line of `base` at another depth.
fn reindents(base: &Tokens, ours: &Tokens) -> bool {
    let kept = |key: fn(&str) -> &str| shape::shared(base.indented_lines().map(key), ours.indented_lines().map(key)).0;
    kept(str::trim_ascii_start) > kept(|line| line)
}

/// rustfmt puts braces round a macro call that is too long, and never takes them away when it gets shorter.
fn strands_braces(Versions { base, live, ours, .. }: &Versions) -> bool {
    let braces = |tokens: &Tokens| {
        (0..tokens.list.len()).filter(|&at| tokens.gap(at).contains('{') && tokens.spelling(at + 1) == "!").count()
    };
    ours.as_str().len() < base.as_str().len() && braces(live) > braces(base)
}
