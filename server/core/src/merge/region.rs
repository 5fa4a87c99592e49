//! Lands changes within one region whose lines have been paired by their tokens.

use std::cell::OnceCell;
use std::ops::Range;

use stet_grammars::Spacing;

use super::align::{Reading, Span};
use super::change::{self, Change, slice};
use super::fit::Fit;
use super::map::LineMap;
use super::pieces::Pieces;
use super::tokens::{self, Key, Kind, Tokens};
use super::words::Versions;
use super::{Landing, Step, Why, lines, lists, repeat, shape};
use crate::edit::{Edit, Replacement};
use crate::syntax::Source;
use crate::text::{Text, indentation};

/// The three texts of a merge.
pub struct Sides<'a> {
    pub live: &'a Source,
    pub map: &'a LineMap<'a>,
    pub changes: &'a [Change],
    base: OnceCell<Source>,
    /// For each change, whether it deletes lines that are now nowhere.
    gone: OnceCell<Vec<bool>>,
    /// The snapshot with all the changes made, and the lines that each has there.
    edited: OnceCell<(Source, Vec<Range<usize>>)>,
}

#[derive(Clone)]
pub struct Found<'a> {
    pub landing: Landing,
    /// Whether others changed nothing here but layout.
    pub only_layout: bool,
    pub proof: Option<Proof<'a>>,
}

/// Tokens spliced into others' layout may read differently there, so they are read again once in place.
#[derive(Clone)]
pub struct Proof<'a> {
    pub keys: Vec<Key<'a>>,
    /// Our own version of the lines, if it would undo nothing but layout.
    pub retyped: Option<String>,
}

impl<'a> Sides<'a> {
    pub fn new(live: &'a Source, map: &'a LineMap<'a>, changes: &'a [Change]) -> Self {
        Self { live, map, changes, base: OnceCell::new(), gone: OnceCell::new(), edited: OnceCell::new() }
    }

    /// The snapshot, made from the live source so that only what differs is parsed again.
    pub fn base(&self) -> &Source {
        self.base.get_or_init(|| {
            let undone = |zone: &Span| {
                Replacement::new(change::bytes(self.map.live, &zone.new), slice(self.map.base, &zone.old))
            };
            self.live.tree();
            self.live.edited(&Edit::from_sorted(self.map.aligned.zones.0.iter().map(undone).collect()))
        })
    }

    /// Whether the lines that `group` deletes have not just gone elsewhere.
    fn deletes_are_gone(&self, group: &Range<usize>) -> bool {
        let gone = self.gone.get_or_init(|| {
            let mut gone: Vec<bool> = self.changes.iter().map(|change| change.text.is_empty()).collect();
            repeat::drop_moved_deletes(self.map, self.changes, &mut gone);
            gone
        });
        group.clone().all(|index| gone[index] || !self.changes[index].text.is_empty())
    }

    /// What `group` makes of the snapshot's `lines`.
    fn edited_tokens(&self, group: &Range<usize>, lines: &Range<usize>) -> Tokens<'_> {
        let edited =
            || (self.base().edited(&change::edit_of(self.changes, self.map.base)), change::new_lines(self.changes));
        let (source, placed) = self.edited.get_or_init(edited);
        let (first, last) = (group.start, group.end - 1);
        let start = placed[first].start - (self.changes[first].lines.start - lines.start);
        Tokens::of(source, &(start..placed[last].end + (lines.end - self.changes[last].lines.end)))
    }

    /// The changes in `region`, if its live lines read as they make them, however they are paired.
    pub fn made_in(&self, region: &Span) -> Option<Range<usize>> {
        let group = self.changes.partition_point(|change| change.lines.start < region.old.start)
            ..self.changes.partition_point(|change| change.lines.end <= region.old.end);
        // A change that lies partly in the region leaves it with no edge in the edited text.
        let enters = self.changes[..group.start].last().is_some_and(|change| change.lines.end > region.old.start);
        if enters || self.changes.get(group.end).is_some_and(|change| change.lines.start < region.old.end) {
            return None;
        }
        let changes = self.changes.get(group.clone()).filter(|changes| changes.len() > 1)?;
        let changes_tokens =
            |change: &Change| !shape::squeezed(&change.text).eq(shape::squeezed(slice(self.map.base, &change.lines)));
        let is_made = changes.iter().all(changes_tokens)
            && self.edited_tokens(&group, &region.old).all_keys().eq(Tokens::of(self.live, &region.new).all_keys());
        (is_made && self.deletes_are_gone(&group)).then_some(group)
    }

    /// Lands change `index`, together with the others that share pieces with it. Gives their indexes too.
    pub fn land(&self, pieces: &Pieces, index: usize) -> (Range<usize>, Result<Found<'_>, Why>) {
        let (mut group, mut lines) = (index..index + 1, self.changes[index].lines.clone());
        if lines.is_empty() && pieces.overlapping(&lines).next().is_none() {
            return (group, self.insert(pieces, index));
        }
        loop {
            let Some(chunk) = pieces.covering(&lines) else { return (group, Err(Why::Changed)) };
            let first = self.changes.partition_point(|change| change.lines.end <= chunk.old.start);
            group = first..self.changes.partition_point(|change| change.lines.start < chunk.old.end);
            lines = chunk.old.start.min(self.changes[first].lines.start)
                ..chunk.old.end.max(self.changes[group.end - 1].lines.end);
            if lines == chunk.old {
                let found = self.replace(pieces, &group, chunk);
                return (group, found);
            }
        }
    }

    fn replace(&self, pieces: &Pieces, group: &Range<usize>, chunk: Span) -> Result<Found<'_>, Why> {
        let added_at = |point: usize| pieces.inserted_at(point).map_or("", |lines| slice(self.map.live, &lines));
        if group.clone().any(|index| lines::has_grown(self.map, &self.changes[..=index], added_at)) {
            return Err(Why::Changed);
        }
        let ours = self.edited_tokens(group, &chunk.old);
        // Lines added at an edge may be this very change's, made before.
        let is_like_ours = |lines: &Range<usize>| {
            let (theirs, old) = (slice(self.map.live, lines), slice(self.map.base, &chunk.old));
            let words = |text| shape::shared(shape::words(theirs), shape::words(text));
            let ((shared, [in_theirs, in_ours]), (known, [_, in_old])) = (words(ours.as_str()), words(old));
            in_ours > in_old && (shared > known && 4 * shared > in_theirs || in_theirs == 0 && !shape::is_blank(theirs))
        };
        let [before, after] =
            [chunk.old.start, chunk.old.end].map(|point| pieces.inserted_at(point).filter(is_like_ours));
        let new = before.map_or(chunk.new.start, |lines| lines.start)..after.map_or(chunk.new.end, |lines| lines.end);
        let chunk = Span { new, ..chunk };
        let (base, live) = (Tokens::of(self.base(), &chunk.old), Tokens::of(self.live, &chunk.new));
        let outermost = margins(&base).chain(margins(&ours)).map(shape::depth).min().unwrap_or(0);
        let fit = self.fit(pieces, &chunk.old, outermost);
        let versions = Versions { base, live, ours, fit };
        let Versions { base, live, ours, fit } = &versions;
        let theirs = versions.theirs();
        let only_layout = theirs.0.is_empty();
        let is_free = tokens::spacing(self.base()) == Spacing::Free;
        let is_shifted = margins(base)
            .next()
            .zip(margins(live).next())
            .is_some_and(|(old, new)| indentation(old) != indentation(new));
        let step = match only_layout {
            true if base.as_str() == live.as_str() && fit.all(ours) == ours.as_str() => None,
            true if is_shifted && !is_free && !fit.restyles() => Some(Step::Moved),
            true => Some(Step::Layout),
            false => Some(Step::Words),
        };
        let found = |text: String, step, proof| {
            Ok(Found { landing: Landing { lines: chunk.new.clone(), text, step }, only_layout, proof })
        };
        if step.is_none() {
            return found(ours.as_str().to_owned(), None, None);
        }
        if !only_layout
            && live.all_keys().eq(ours.all_keys())
            && (is_free || fit_holds(ours, live, &Reading::default(), fit))
        {
            return if self.deletes_are_gone(group) {
                found(live.as_str().to_owned(), None, None)
            } else {
                Err(Why::Changed)
            };
        }
        let shift = margins(base)
            .next()
            .zip(margins(ours).next())
            .map(|(old, new)| Fit::shift(indentation(old), indentation(new)));
        let shift = shift.filter(|shift| shift.all(base) == ours.as_str());
        // Both sides wrapped or shifted these lines, and nothing says which is meant to be outside.
        let is_wrapped = shape::filled(added_at(chunk.old.start)).next_back().is_some_and(shape::opens);
        if is_shifted && !fit.restyles() && (shift.is_some() || is_wrapped && self.reindents(base, ours)) {
            return Err(Why::Changed);
        }
        if let Some(shift) = shift.filter(|_| !is_shifted) {
            let stays_inside =
                margins(live).all(|line| shape::depth(line) >= margins(base).map(shape::depth).min().unwrap_or(0));
            return if stays_inside { found(shift.all(live), step, None) } else { Err(Why::Changed) };
        }
        let fits = is_free || fit_holds(base, live, &theirs, fit);
        let [old_lines, new_lines, our_lines] = [base, live, ours].map(|tokens| change::count_lines(tokens.as_str()));
        let retyped = (only_layout && fits).then(|| fit.all(ours));
        let can_carry = (fits || our_lines <= old_lines) && (old_lines == new_lines || !self.reindents(base, ours));
        // rustfmt puts braces round a macro call that is too long, and never takes them away when it gets shorter.
        let braces = |tokens: &Tokens| {
            (0..tokens.list.len()).filter(|&at| tokens.gap(at).contains('{') && tokens.spelling(at + 1) == "!").count()
        };
        let strands_braces = only_layout && ours.as_str().len() < base.as_str().len() && braces(live) > braces(base);
        match if can_carry && !strands_braces { versions.carry(&theirs) } else { Err(Why::Changed) } {
            Ok(carried) if carried.text == live.as_str() && !self.deletes_are_gone(group) => Err(Why::Changed),
            Ok(carried) => {
                let step = if carried.joined_a_list { Some(Step::Lists) } else { step };
                found(carried.text, step, Some(Proof { keys: carried.keys, retyped }))
            }
            Err(why) => found(retyped.ok_or(why)?, step, None),
        }
    }

    /// Whether `ours` has a line of `base` at another depth.
    fn reindents(&self, base: &Tokens, ours: &Tokens) -> bool {
        let kept = |key: fn(&str) -> &str| shape::shared(margins(base).map(key), margins(ours).map(key)).0;
        kept(str::trim_ascii_start) > kept(|line| line)
    }

    /// The live line that starts as `line` does.
    fn live_line(&self, pieces: &Pieces, line: usize) -> Option<usize> {
        let Some(piece) = pieces.covering(&(line..line + 1)) else {
            let zone = self.map.aligned.zones.around(&(line..line + 1));
            let is_at_home = self.map.aligned.zones.around(&pieces.region.old).new == pieces.region.new;
            let starts_zone = (zone.old.start == line && !zone.new.is_empty()).then_some(zone.new.start);
            return self.map.aligned.item(line).or(starts_zone).filter(|_| is_at_home);
        };
        let first = |text: &Text, mut lines: Range<usize>| lines.find(|&line| !text.is_blank(line + 1));
        first(self.map.live, piece.new).filter(|_| first(self.map.base, piece.old) == Some(line))
    }

    /// How lines at `lines`, none of them less than `depth` deep, are indented in the live text.
    fn fit(&self, pieces: &Pieces, lines: &Range<usize>, depth: usize) -> Fit<'a> {
        let base = self.map.base_nesting();
        let own = lines.clone().filter(|&line| !shape::is_blank(base.line(line)));
        let below = base.below(lines.end).filter(|&line| shape::depth(base.line(line)) == depth);
        let (beside, outer): (Vec<usize>, Vec<usize>) =
            base.enclosing(lines.start, 2 * depth + 2).partition(|&line| shape::depth(base.line(line)) == depth);
        let mut models = own
            .clone()
            .filter(|&line| shape::depth(base.line(line)) == depth)
            .chain(beside)
            .chain(below)
            .chain(outer)
            .chain(own);
        let model = models.find_map(|line| Some((line, self.live_line(pieces, line)?)));
        model.map(|(old, new)| Fit::new(self.map.base, old, self.map.live, new)).unwrap_or_default()
    }

    fn insert(&self, pieces: &Pieces, index: usize) -> Result<Found<'_>, Why> {
        let (change, base, live) = (&self.changes[index], self.map.base_nesting(), self.map.live_nesting());
        let point = change.lines.start;
        let theirs = pieces.inserted_at(point).ok_or(Why::Changed)?;
        let ours = self.edited_tokens(&(index..index + 1), &change.lines);
        let depth = margins(&ours).map(shape::depth).min().unwrap_or(0);
        let text = self.fit(pieces, &change.lines, depth).all(&ours);

        let (above, below) = (base.above(point), base.below(point));
        let neighbours = [above, below].map(|line| pieces.covering(&(line?..line? + 1)));
        let texts = |piece: &Span| (slice(self.map.base, &piece.old), slice(self.map.live, &piece.new));
        let is_same =
            |piece: &Span| shape::squeezed(texts(piece).0).eq(shape::squeezed(texts(piece).1)) && !piece.new.is_empty();
        let [keeps_above, keeps_below] = neighbours.each_ref().map(|piece| {
            piece.as_ref().is_some_and(|piece| is_same(piece) || shape::resembles(texts(piece).0, texts(piece).1))
        });
        let is_anchored = if shape::ends_leading(&text) && below == Some(point) {
            keeps_below
        } else {
            keeps_above || keeps_below && below.is_some_and(|line| shape::depth(base.line(line)) >= depth)
        };
        let [first, last] = neighbours.each_ref().map(Option::as_ref);

        let around = Span {
            old: first.map_or(point, |piece| piece.old.start)..last.map_or(point, |piece| piece.old.end),
            new: first.map_or(theirs.start, |piece| piece.new.start)..last.map_or(theirs.end, |piece| piece.new.end),
        };
        let only_layout = theirs.is_empty() && first.into_iter().chain(last).chain([&around]).all(is_same);
        let landing = match theirs.is_empty() {
            _ if !is_anchored => return Err(Why::Changed),
            true if !only_layout && lines::has_rival(self.map, &around, &text) => return Err(Why::Rival),
            true => {
                let step = (text != change.text || only_layout).then_some(Step::Layout);
                Landing { lines: theirs, text, step }
            }
            false => lists::keep_both(live, theirs, &text)?,
        };
        let has_words = |piece: Option<&Span>| piece.is_some_and(|piece| texts(piece).0.contains(shape::is_word));
        let has_landmark = keeps_above && has_words(first) || keeps_below && has_words(last);
        let is_placed = has_landmark && tokens::spacing(self.base()) == Spacing::Free;
        if !is_placed && !self.is_at_home(pieces, point, depth, &landing) {
            return Err(Why::Changed);
        }
        Ok(Found { landing, only_layout, proof: None })
    }

    /// Whether lines that were `depth` deep at `point` land in one block with their old neighbours.
    fn is_at_home(&self, pieces: &Pieces, point: usize, depth: usize, landing: &Landing) -> bool {
        let (base, live) = (self.map.base_nesting(), self.map.live_nesting());
        let Some(level) = shape::first_level(&landing.text) else { return true };
        let parent = |point: usize, level: usize| live.heads(point, level - level % 2).next();
        let below = base.below(point).filter(|&line| shape::level(base.line(line)) == 2 * depth);
        let home_of = |line: usize| {
            let now = self.live_line(pieces, line)?;
            Some(if shape::depth(base.line(line)) == depth {
                parent(now, shape::level(live.line(now)))
            } else {
                Some(now)
            })
        };
        let homes: Vec<Option<usize>> =
            base.heads(point, 2 * depth + 1).next().into_iter().chain(below).filter_map(home_of).collect();
        (depth == 0 || !homes.is_empty()) && homes.iter().all(|&home| home == parent(landing.lines.start, level))
    }
}

/// The lines whose indentation is layout or nesting, not part of a string.
fn margins<'t, 'a>(tokens: &'t Tokens<'a>) -> impl Iterator<Item = &'a str> + use<'t, 'a> {
    let has_margin =
        |&at: &usize| !matches!(tokens.list[at].key.0, Kind::Continued | Kind::Break) && tokens.starts_line(at);
    (0..tokens.list.len()).filter(has_margin).map(|at| tokens.text.line(tokens.line(at) + 1))
}

/// Whether every statement that both versions have is indented as `fit` says.
fn fit_holds(old: &Tokens, new: &Tokens, changes: &Reading, fit: &Fit) -> bool {
    let starts_statement = |&at: &usize| {
        (at == 0 || old.list[at - 1].key.0 == Kind::Break)
            && !matches!(old.list[at].key.0, Kind::Continued | Kind::Break)
    };
    let margin = |tokens: &Tokens, at: usize| indentation(tokens.text.line(tokens.line(at) + 1)).to_owned();
    let mut kept =
        (0..old.list.len()).filter(starts_statement).filter_map(|at| Some((at, changes.carry(&(at..at + 1))?.start)));
    kept.all(|(from, to)| fit.indent(&margin(old, from)) == margin(new, to))
}
