//! `rewrite` in a text that holds other code: a notebook's cells, and a page's scripts and styles.

use std::ops::Range;

use super::{in_whole, listed, may_match, unmatched_note};
use crate::draft::matches::{Found, Match};
use crate::edit::Replacement;
use crate::place::Problem;
use crate::script::Rewrite;
use crate::syntax::{PartRole, Source};

/// The matches in the parts, or else those in a page's own markup. Also gives the scopes that have none.
pub fn find(rewrite: &Rewrite, whole: &Source, scopes: &[Range<usize>]) -> Result<(Found, Vec<Range<usize>>), Problem> {
    let (mut found, mut left, mut unmatched) = (Found::default(), Vec::new(), Vec::new());
    let (mut problem, mut is_code) = (None, false);
    for part in whole.parts().iter().filter(|part| part.is_code() && may_match(rewrite, part.source.text())) {
        let within =
            |scope: &Range<usize>| scope.start.saturating_sub(part.start)..scope.end.saturating_sub(part.start);
        let own = match in_whole(rewrite, &part.source, &Vec::from_iter(scopes.iter().map(within))) {
            Ok(own) => own,
            Err(why) => {
                problem.get_or_insert(why);
                continue;
            }
        };
        is_code = true;
        unmatched.extend(own.unmatched.iter().map(|at| part.start + at));
        for Match { change, flaw } in own.matches {
            let range = part.placed(&change.range);
            // The parser saw a magic overwritten, and an attribute may not be able to hold the new code's quotes.
            let is_as_parsed =
                whole.text().as_str().get(range.clone()) == Some(&part.source.text()[change.range.clone()]);
            if is_as_parsed && part.role != PartRole::Fragment {
                found.count += own.sites.iter().filter(|site| change.range.contains(&site.start)).count();
                found.matches.push(Match { change: Replacement::new(range, change.text), flaw });
            } else {
                left.push(range.start);
            }
        }
    }
    let left = listed(whole.text(), left)
        .map(|lines| format!("use `s` for the matches in a template or a magic, at old line {lines}"));
    if found.matches.is_empty() {
        match (left, whole.tree().map(|_| in_whole(rewrite, whole, scopes)), problem) {
            (Some(left), ..) => return Err(left.into()),
            (_, Some(Ok(own)), _) => return Ok(own.finish(rewrite, whole.text(), scopes)),
            (_, _, Some(why)) if !is_code => return Err(why),
            _ => return Ok((found, scopes.to_vec())),
        }
    }
    found.notes = left.into_iter().chain(unmatched_note(rewrite, whole.text(), unmatched)).collect();
    let has_match = |scope: &&Range<usize>| {
        found.matches.iter().any(|each| each.change.range.start < scope.end && scope.start < each.change.range.end)
    };
    let missed = scopes.iter().filter(|scope| !has_match(scope)).cloned().collect();
    Ok((found, missed))
}
