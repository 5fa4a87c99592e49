//! What happens when directives claim the same text.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Claim, Kind};
use crate::edit::Replacement;
use crate::place::Problem;
use crate::text::{Lines, Text};
use crate::words::is_word;

/// A script with clashes this many layers deep has its deeper ones found when it is retried.
const MOST_ROUNDS: usize = 8;

/// Gives sorted, disjoint claims, and a fault for each directive that clashed.
pub fn settle(text: &Text, claims: Vec<Claim>) -> (Vec<Claim>, Vec<(usize, Problem)>) {
    let mut claims = drop_overridden(claims);
    sort(&mut claims);
    drop_repeats(text, &mut claims);
    if clashes(&claims).next().is_some() {
        narrow_substitutions(text, &mut claims);
    }
    let mut faults = BTreeMap::new();
    for claim in &claims {
        if let Kind::Substitute { flaw: Some(flaw) } = claim.kind {
            faults.entry(claim.line).or_insert_with(|| flaw.problem(text, claim.change.range.clone()));
        }
    }
    // Dropping a directive can uncover a clash between two that it overlapped.
    for round in 0.. {
        claims.retain(|claim| round < MOST_ROUNDS && !faults.contains_key(&claim.line));
        let known = faults.len();
        for (first, second) in clashes(&claims) {
            let (earlier, later) = if first.line <= second.line { (first, second) } else { (second, first) };
            faults.entry(later.line).or_insert_with(|| clash(text, earlier, later, second.change.range.start));
        }
        if faults.len() == known {
            break;
        }
    }
    (claims, faults.into_iter().collect())
}

fn is_within_lines(kind: Kind) -> bool {
    matches!(kind, Kind::Substitute { .. } | Kind::Rename | Kind::Indent)
}

/// An insert of lines comes before an indent of the line that it precedes.
fn sort(claims: &mut [Claim]) {
    claims.sort_by_key(|claim| {
        (claim.change.range.start, claim.change.range.end, is_within_lines(claim.kind), claim.line)
    });
}

/// Drops the `s`, `rename` and `indent` of text that is replaced or deleted.
fn drop_overridden(mut claims: Vec<Claim>) -> Vec<Claim> {
    let removes = |claim: &&Claim| {
        matches!(claim.kind, Kind::Text | Kind::Removal { moved: false, .. }) && !claim.change.range.is_empty()
    };
    let mut removed: Vec<Range<usize>> =
        claims.iter().filter(removes).map(|claim| claim.change.range.clone()).collect();
    removed.sort_by_key(|range| range.start);
    claims.retain(|claim| {
        let range = &claim.change.range;
        let holder =
            removed.partition_point(|removed| removed.start <= range.start).checked_sub(1).map(|index| &removed[index]);
        !(is_within_lines(claim.kind)
            && holder.is_some_and(|holder| range.start < holder.end && range.end <= holder.end))
    });
    claims
}

/// Of two overlapping claims that give the same text, keeps one. `claims` are sorted.
///
/// ```text
/// a = old(1)
/// s/old/new/ and s/old(/new(/      both give a = new(1)
/// s/old/new/ and s/old(1/new(2/    the second holds the first
/// ```
fn drop_repeats(text: &Text, claims: &mut Vec<Claim>) {
    let may_repeat = |claim: &Claim| {
        !claim.change.range.is_empty()
            && matches!(
                claim.kind,
                Kind::Text | Kind::Rename | Kind::Substitute { flaw: None } | Kind::Removal { moved: false, .. }
            )
    };
    let mut is_repeat = vec![false; claims.len()];
    let mut open: Option<usize> = None;
    for (index, claim) in claims.iter().enumerate().filter(|(_, claim)| may_repeat(claim)) {
        let (earlier, change) = (open.unwrap_or(index), &claim.change);
        let other = &claims[earlier].change;
        if claims[earlier].line != claim.line && change.range.start < other.range.end {
            if holds(text, other, change) {
                is_repeat[index] = true;
                continue;
            }
            is_repeat[earlier] = holds(text, change, other);
        }
        if is_repeat[earlier] || change.range.end >= other.range.end {
            open = Some(index);
        }
    }
    let mut is_repeat = is_repeat.into_iter();
    claims.retain(|_| is_repeat.next() == Some(false));
}

/// Whether making `whole` makes `part` too.
fn holds(text: &Text, whole: &Replacement, part: &Replacement) -> bool {
    let both = whole.range.start.min(part.range.start)..whole.range.end.max(part.range.end);
    let sides = |change: &Replacement| (&text[both.start..change.range.start], &text[change.range.end..both.end]);
    let ((before, after), (own_before, own_after)) = (sides(part), sides(whole));
    let result = [own_before, &whole.text, own_after].concat();
    if result == [before, &part.text, after].concat() {
        return true;
    }
    // The text on the far side of the part must still be there, or `new` would pass for the start of `newer`.
    let starts_so = result.strip_prefix(before).and_then(|rest| rest.strip_prefix(&part.text));
    let ends_so = result.strip_suffix(after).and_then(|rest| rest.strip_suffix(&part.text));
    let is_edge = |kept: Option<char>, was: Option<char>| kept == was && was.is_some_and(|each| !is_word(each));
    both == whole.range
        && !part.text.is_empty()
        && (starts_so.is_some_and(|rest| is_edge(rest.chars().next(), after.chars().next()))
            || ends_so.is_some_and(|rest| is_edge(rest.chars().next_back(), before.chars().next_back())))
}

/// Pairs of sorted claims that cannot both apply.
fn clashes(claims: &[Claim]) -> impl Iterator<Item = (&Claim, &Claim)> {
    let mut furthest: Option<&Claim> = None;
    let overlapping = claims.iter().filter_map(move |claim| {
        let clash = furthest.filter(|earlier| claim.change.range.start < earlier.change.range.end);
        if furthest.is_none_or(|earlier| claim.change.range.end > earlier.change.range.end) {
            furthest = Some(claim);
        }
        Some((clash?, claim))
    });
    // An indent of a line's start claims no bytes, so it needs its own check.
    let at_one_point = claims.windows(2).map(|pair| (&pair[0], &pair[1])).filter(|(first, second)| {
        let is_rival = second.kind == Kind::Indent || matches!(second.kind, Kind::Removal { moved: true, .. });
        first.kind == Kind::Indent && first.change.range.start == second.change.range.start && is_rival
    });
    overlapping.chain(at_one_point)
}

/// Lets an `s` combine with a `rename` or an `indent` of text that it only quotes.
fn narrow_substitutions(text: &Text, claims: &mut [Claim]) {
    let is_substitute = |claim: &Claim| matches!(claim.kind, Kind::Substitute { flaw: None });
    let is_partner = |claim: &Claim| matches!(claim.kind, Kind::Rename | Kind::Indent);
    let quoting = clashes(claims)
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .filter(|(one, other)| is_substitute(one) && is_partner(other));
    let starts: std::collections::BTreeSet<usize> = quoting.map(|(one, _)| one.change.range.start).collect();
    let contested: Vec<usize> = clashes(claims)
        .filter(|(a, b)| is_substitute(a) && is_substitute(b))
        .flat_map(|(a, b)| [a.line, b.line])
        .collect();
    for claim in claims.iter_mut().filter(|claim| is_substitute(claim) && starts.contains(&claim.change.range.start)) {
        if !contested.contains(&claim.line) {
            claim.change = changed_words(text, &claim.change);
        }
    }
    sort(claims);
}

/// `change` without the whole words that its two sides share at either end.
fn changed_words(text: &Text, change: &Replacement) -> Replacement {
    let trimmed = change.trimmed(text.as_str()).range;
    let head = text[change.range.start..trimmed.start].trim_end_matches(is_word).len();
    let tail = text[trimmed.end..change.range.end].trim_start_matches(is_word).len();
    Replacement::new(change.range.start + head..change.range.end - tail, &change.text[head..change.text.len() - tail])
}

fn clash(text: &Text, earlier: &Claim, later: &Claim, at: usize) -> Problem {
    let number = text.line_of(at);
    let is_moved = |claim: &Claim| matches!(claim.kind, Kind::Removal { moved: true, .. });
    let message = if earlier.line == later.line {
        format!("its own parts overlap at line {number}")
    } else if (is_moved(earlier) && is_within_lines(later.kind)) || (is_moved(later) && is_within_lines(earlier.kind)) {
        format!(
            "line {number} is both moved and changed (script line {}); make the second change in another script",
            earlier.line
        )
    } else {
        format!(
            "it overlaps script line {} at line {number}; every place means the snapshot, so make them one directive",
            earlier.line
        )
    };
    Problem::showing(message, text.around(Lines::one(number), 0))
}
