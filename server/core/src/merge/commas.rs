//! The Lists step within a line: both sides added items to one comma-separated list.

use std::ops::Range;

use super::align::{Reading, Span};
use super::tokens::{Kind, Tokens};
use super::words::Versions;
use super::{Why, names, shape};

/// How many tokens are searched for the bracket or the comma of a list.
const REACH: usize = 2_000;

/// Items of ours to put before a live token.
pub struct Added {
    pub at: usize,
    /// The items and their commas.
    pub tokens: Vec<usize>,
    pub text: String,
}

/// The opening bracket of the list round gap `index`, its commas, and its end.
fn list_round(tokens: &Tokens, index: usize) -> (Option<usize>, Vec<usize>, usize) {
    let mut commas = Vec::new();
    let mut scan = |indexes: &mut dyn Iterator<Item = usize>, inwards: isize| {
        let mut depth = 0;
        indexes.take(REACH).find(|&at| {
            depth += inwards * tokens.nests(at);
            commas.extend((depth == 0 && tokens.spelling(at) == ",").then_some(at));
            depth < 0 || depth == 0 && (tokens.spelling(at) == ";" || tokens.list[at].key.0 == Kind::Break)
        })
    };
    let open = scan(&mut (0..index).rev(), -1);
    let close = scan(&mut (index..tokens.list.len()), 1).unwrap_or(tokens.list.len());
    commas.sort_unstable();
    (open, commas, close)
}

/// What follows a comma in the live list, if `carried` ends with a comma of that list and others have re-wrapped it.
pub fn separator(versions: &Versions, carried: Range<usize>, live_gap: usize) -> Option<String> {
    let Versions { base, live, ours, .. } = versions;
    let is_code =
        |index: usize| ours.list.get(index).is_some_and(|token| matches!(token.key.0, Kind::Code | Kind::Verbatim));
    if ours.spelling(carried.end - 1) != ","
        || !is_code(carried.end - 1)
        || !is_code(carried.end)
        || carried.len() > REACH
    {
        return None;
    }
    let rewrapped = base.as_str().matches('\n').take(REACH).count() != live.as_str().matches('\n').take(REACH).count();
    (rewrapped && carried.map(|at| ours.nests(at)).sum::<isize>() == 0).then(|| live_separator(live, live_gap))
}

fn live_separator(live: &Tokens, gap: usize) -> String {
    let (open, commas, _) = list_round(live, gap);
    let sample = commas.iter().min_by_key(|comma| comma.abs_diff(gap)).copied().or(open);
    sample
        .map(|at| live.gap(at + 1))
        .filter(|gap| gap.starts_with('\n') && shape::is_blank(gap))
        .unwrap_or(" ")
        .to_owned()
}

/// The items of a run that is `, a, b` or `a, b,`.
fn items(tokens: &Tokens, run: &Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut found = Vec::new();
    let (mut start, mut depth) = (run.start, 0);
    for at in run.clone() {
        depth += tokens.nests(at);
        if depth < 0 || tokens.list[at].key.0 == Kind::Break {
            return None;
        }
        if depth == 0 && tokens.spelling(at) == "," {
            found.push(start..at);
            start = at + 1;
        }
    }
    found.push(start..run.end);
    let parts = found.len();
    found.retain(|item| !item.is_empty());
    (depth == 0 && parts > 1 && found.len() + 1 == parts).then_some(found)
}

fn written<'a>(tokens: &Tokens<'a>, item: &Range<usize>) -> &'a str {
    &tokens.text[tokens.list[item.start].bytes.start..tokens.list[item.end - 1].bytes.end]
}

/// The items of a live list that others added or changed.
fn new_items(open: Option<usize>, commas: &[usize], close: usize, theirs: &Reading) -> Vec<Range<usize>> {
    let starts = std::iter::once(open.map_or(0, |open| open + 1)).chain(commas.iter().map(|comma| comma + 1));
    let all = starts.zip(commas.iter().copied().chain([close])).map(|(start, end)| start..end);
    let is_new = |item: &Range<usize>| {
        let later = &theirs.0[theirs.0.partition_point(|other| other.new.end < item.end)..];
        later.first().is_some_and(|other| other.new.start < item.end)
    };
    all.filter(|item| !item.is_empty() && is_new(item)).collect()
}

/// If `change` adds items to a list that others added to as well, those of them that are new.
pub fn add(versions: &Versions, change: &Span, theirs: &Reading) -> Result<Option<Added>, Why> {
    let Versions { live, ours, .. } = versions;
    let touched = theirs.touching(&change.old);
    if theirs.0.is_empty() || !change.old.is_empty() || touched.iter().any(|other| other.old != change.old) {
        return Ok(None);
    }
    let (mut our_run, mut their_run) = (change.new.clone(), theirs.around(&change.old).new);
    // Both made a list of a single import, so both closed it.
    if !their_run.is_empty()
        && [ours.spelling(our_run.end - 1), live.spelling(their_run.end - 1)] == ["}"; 2]
        && items(ours, &our_run).is_none()
    {
        (our_run.end, their_run.end) = (our_run.end - 1, their_run.end - 1);
    }
    let Some(our_items) = items(ours, &our_run) else { return Ok(None) };
    let leads = ours.spelling(our_run.start) == ",";
    if !touched.is_empty() && (items(live, &their_run).is_none() || leads != (live.spelling(their_run.start) == ",")) {
        return Ok(None);
    }
    let at = their_run.end;
    let (open, commas, close) = list_round(live, at);
    let their_items = new_items(open, &commas, close, theirs);
    if their_items.is_empty() {
        return Ok(None);
    }
    let statement = live.as_str().trim_ascii_start();
    let is_import =
        names::is_import(statement.split('\n').next().unwrap_or_default()) || statement.starts_with("#[derive");
    let is_call = !is_import && open.is_none_or(|open| !matches!(live.spelling(open), "[" | "{"));
    let names_in = if is_import { names::imported } else { names::defined };
    let mut added = Added { at, tokens: Vec::new(), text: String::new() };
    let separator = live_separator(live, at);
    for item in our_items {
        let text = written(ours, &item);
        let names = names_in(text);
        // The order of plain arguments is their meaning, and nothing says whose comes first.
        if is_call && names.is_empty() {
            return if touched.is_empty() { Ok(None) } else { Err(Why::Rival) };
        }
        if their_items.iter().any(|other| live.keys(other.clone()).eq(ours.keys(item.clone()))) {
            continue;
        }
        for others in their_items.iter().map(|other| names_in(written(live, other))) {
            if let Some(name) = names.iter().find(|name| others.contains(name)) {
                return Err(Why::Defined((*name).to_owned()));
            }
        }
        added.text.extend(if leads { [",", &separator, text] } else { [text, ",", &separator] });
        added.tokens.extend(if leads { item.start - 1..item.end } else { item.start..item.end + 1 });
    }
    added.text = if leads { added.text + live.gap(at) } else { live.gap(at).to_owned() + &added.text };
    Ok(Some(added))
}
