//! Two halves of one change, such as the two ends of a new block. A half does not parse, so it has no structure to go
//! by. Its lines are put beside the other's, and it speaks for the result that it parses again.

use super::hunks::Hunk;
use super::outcome::Printed;
use super::version::Version;
use crate::edit::{Edit, Replacement};

/// Our hunks of whole lines and those that are still to make, if a side is broken and both together are not.
pub fn merge([base, ours, live]: [&Version; 3]) -> Option<(Vec<Hunk>, Vec<Printed>)> {
    let [own, theirs] = [ours, live].map(|side| Edit::between(base.text.as_str(), side.text.as_str()));
    if !base.is_broken_by(&own, ours) && !base.is_broken_by(&theirs, live) {
        return None;
    }
    let (mut hunks, mut printed) = (Vec::new(), Vec::new());
    let (mut theirs, mut growth) = (theirs.replacements().iter().peekable(), 0);
    for (each, back) in own.replacements().iter().zip(own.inverse(base.text.as_str()).replacements()) {
        let hunk = Hunk { old: base.tokens_in(&each.range), new: ours.tokens_in(&back.range) };
        hunks.push(hunk.clone());
        while let Some(other) = theirs.next_if(|other| is_before(other, each)) {
            growth += other.text.len() as isize - other.range.len() as isize;
        }
        match theirs.peek() {
            Some(&other) if other == each => continue,
            Some(other) if !is_before(each, other) => return None,
            _ => {}
        }
        let start = each.range.start.checked_add_signed(growth)?;
        let replacement = Replacement::new(start..start + each.range.len(), &each.text);
        printed.push(Printed { replacement, made: vec![(hunk, None)] });
    }
    let result = live.source.edited(&Printed::edit(&printed));
    let both = Edit::between(base.text.as_str(), result.text().as_str());
    (!base.is_broken_by(&both, &Version::of(&result))).then_some((hunks, printed))
}

/// Two inserts at one point have no order.
fn is_before(one: &Replacement, other: &Replacement) -> bool {
    one.range.end <= other.range.start && one.range != other.range
}
