//! Decides which tokens the result has: where each hunk goes in the live text, or why it can't.

mod already;
mod order;
mod place;
mod remove;
mod repeats;
mod retype;
mod rivals;
mod words;

use std::ops::Range;

use stet_grammars::Spacing;

use self::already::Already;
pub use self::retype::{ill_fitting, with_retyped};
use super::hunks::Hunk;
use super::outcome::{Faults, Reason, Splice, Step};
use super::sides::Sides;
use super::version::Kind;

/// The hunks that have a place, in the live text's order, and those that have none.
pub fn splices(sides: &Sides, hunks: &[Hunk]) -> (Vec<Splice>, Faults) {
    let (already, mut splices, mut faults) = (Already::new(sides), Vec::new(), Vec::new());
    // Where they made our change to a list, its layout is theirs too.
    let (mut made_in, mut defaults) = (None, Vec::new());
    for hunk in hunks {
        let (list, is_layout) = (sides.ours.opener(hunk.new.start), hunk.old.is_empty() && hunk.new.is_empty());
        let is_wrapping = || sides.base.starts_line(hunk.old.start) != sides.ours.starts_line(hunk.new.start);
        if is_layout && list.is_some() && list == made_in && is_wrapping() {
            continue;
        }
        let planned = plan(sides, &already, hunk);
        defaults.extend((planned.as_ref().is_ok_and(Vec::is_empty) && adds_a_default(sides, hunk)).then_some(hunk));
        match planned {
            Ok(more) if more.is_empty() && !is_layout && !sides.base.starts_line(hunk.old.start) => made_in = list,
            Ok(more) => splices.extend(more),
            Err(reason) => faults.push((hunk.clone(), reason)),
        }
    }
    // Each side's `0` may be the value of its own new column or parameter.
    let adds_an_item =
        |Splice { hunk, step, .. }: &Splice| *step == Some(Step::Lists) && sides.ours.are_items(&hunk.new);
    if splices.iter().any(adds_an_item) {
        faults.extend(defaults.into_iter().map(|hunk| (hunk.clone(), Reason::Rival)));
    }
    splices.sort_by_key(|splice| (splice.place.start, splice.place.end));
    let overlaps = splices.windows(2).filter(|pair| pair[0].place.end > pair[1].place.start);
    faults.extend(overlaps.map(|pair| (pair[1].hunk.clone(), Reason::Changed)));
    (splices, faults)
}

/// Whether a hunk could only seem to be made already: see [`Already::is_twin`].
pub fn has_twin(sides: &Sides, hunks: &[Hunk]) -> bool {
    let already = Already::new(sides);
    hunks.iter().any(|hunk| already.is_twin(hunk))
}

fn adds_a_default(Sides { ours, .. }: &Sides, Hunk { old, new }: &Hunk) -> bool {
    old.is_empty() && !new.is_empty() && ours.are_items(new) && ours.is_literal(new)
}

fn plan(sides: &Sides, already: &Already, hunk: &Hunk) -> Result<Vec<Splice>, Reason> {
    let Sides { base, ours, live, base_to_live, .. } = sides;
    let (Hunk { old, new }, place) = (hunk, base_to_live.new_run(hunk.old.clone()));
    if old.is_empty() && new.is_empty() {
        return Ok(layout(sides, hunk)?.into_iter().collect());
    }
    // Only the quotes differ. If they changed those too, theirs stand.
    if let Some(place) = place.clone().filter(|_| base.ids(old.clone()).eq(ours.ids(new.clone()))) {
        let is_untouched = base.text[base.bytes(old)] == live.text[live.bytes(&place)];
        return Ok(is_untouched.then(|| splice(sides, hunk, place)).into_iter().collect());
    }
    if already.has(hunk) {
        return if already.is_twin(hunk) { Err(Reason::LookAlike) } else { Ok(Vec::new()) };
    }
    if old.is_empty() {
        return insert(sides, already, hunk);
    }
    remove::check(sides, hunk)?;
    if !repeats::shared(sides, already, hunk)?.is_empty() {
        return Ok(vec![splice(sides, hunk, repeats::partly_made(sides, hunk).ok_or(Reason::Rival)?)]);
    }
    match place {
        Some(place) => {
            words::check(sides, hunk)?;
            Ok(vec![splice(sides, hunk, place)])
        }
        None if new.is_empty() => {
            let pieces = remove::pieces(sides, already, hunk)?;
            Ok(pieces.into_iter().map(|(piece, place)| splice(sides, &piece, place)).collect())
        }
        None => Err(sides.what_became_of(old.clone())),
    }
}

fn splice(sides: &Sides, hunk: &Hunk, place: Range<usize>) -> Splice {
    let Sides { base, live, base_to_live, .. } = sides;
    let beside = live.owner(place.start - usize::from(place.is_empty() && place.start > 0));
    let mut step = (!live.starts_line(place.start)).then_some(Step::Layout);
    if let Some(lines) = words::touched_lines(sides, hunk) {
        let [was, is] = [(base, Some(lines.clone())), (live, base_to_live.new_run(lines))].map(|(version, tokens)| {
            tokens.map(|tokens| &version.text[version.bytes(&version.lines_round(tokens.start, tokens.end - 1))])
        });
        step = if is.is_none() { Some(Step::Words) } else { (was != is).then_some(Step::Layout) };
    }
    let step = if base_to_live.has_moved(hunk.old.start) { Some(Step::Moved) } else { step };
    Splice { hunk: hunk.clone(), place, beside, step }
}

/// A change of layout alone is made beside whichever neighbour still has the old one. If both are gone, so is it.
fn layout(sides: &Sides, hunk: &Hunk) -> Result<Option<Splice>, Reason> {
    let (Sides { base, ours, live, base_to_live, .. }, old) = (sides, hunk.old.start);
    let [before, after] = base_to_live.sides_of(old..old);
    // Outside the languages with braces, it matters which two lines are joined.
    let joins = base.spacing != Spacing::Free && base.starts_line(old) != ours.starts_line(hunk.new.start);
    let mut places = [before, after].into_iter().flatten().filter(|_| !joins || before == after);
    let at = places.clone().find(|&at| live.lines_before(at).len() == base.lines_before(old).len()).or(places.next());
    // A trailing comma is of no use before a bracket that they have pulled up.
    if at.is_some_and(|at| live.is(at, Kind::Close) && base.starts_line(old) && !live.starts_line(at)) {
        return Ok(None);
    }
    match at.ok_or_else(|| sides.what_became_of(old..old)) {
        Err(Reason::Deleted) => Ok(None),
        at => at.map(|at| Some(Splice { step: None, ..splice(sides, hunk, at..at) })),
    }
}

fn insert(sides: &Sides, already: &Already, hunk: &Hunk) -> Result<Vec<Splice>, Reason> {
    // Both sides may have put brackets round a single item.
    let (ours, mut hunk) = (sides.ours, hunk.clone());
    let opener = ours.tokens[hunk.new.end - 1]
        .mate()
        .filter(|&opener| opener < hunk.new.start && sides.base_to_ours.is_added(opener));
    let is_shared = opener.is_some_and(|opener| sides.ours_to_live().new_token(opener).is_some());
    hunk.new.end -= usize::from(is_shared && ours.are_items(&(hunk.new.start..hunk.new.end - 1)));
    let hunk = &hunk;
    let place = place::find(sides, already, hunk)?;
    words::check(sides, hunk)?;
    let shared = repeats::shared(sides, already, hunk)?;
    if let Some(made) = (!shared.is_empty()).then(|| repeats::partly_made(sides, hunk)).flatten() {
        return Ok(vec![splice(sides, hunk, made)]);
    }
    let usual = splice(sides, hunk, place.at..place.at);
    let (beside, step) =
        (place.beside.unwrap_or(usual.beside), place.step.or(usual.step.filter(|_| place.beside.is_none())));
    let part = |new| Splice { hunk: Hunk { old: hunk.old.clone(), new }, beside, step, ..usual.clone() };
    Ok(rivals::still_wanted(sides, hunk, place.at, &shared)?.into_iter().map(part).collect())
}
