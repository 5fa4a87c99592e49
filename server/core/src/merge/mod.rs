//! The three-way merge: an edit made on a snapshot, carried onto the live text.
//!
//! `version` reads each text as tokens and statements, and `matching` says what became of each. `hunks` cuts our edit
//! into its smallest parts, `plan` gives each a place among the live tokens, `print` makes the text, and `verify` checks it.
//!
//! The "base" is the snapshot, "ours" the base with the edit made, and "theirs" whatever else has changed since.

mod excerpt;
mod git;
mod halves;
mod history;
mod hunks;
mod locate;
mod matching;
mod outcome;
mod plan;
mod print;
mod report;
mod sides;
mod verify;
mod version;

use std::mem::take;

use self::excerpt::Excerpt;
pub use self::history::{History, KeptLines};
pub use self::locate::{Locator, locate};
use self::matching::Matching;
use self::outcome::Splice;
pub use self::outcome::Step;
use self::print::print;
use self::report::Report;
pub use self::report::{Conflict, Merged};
use self::sides::Sides;
use self::verify::Placed;
use self::version::Version;
use crate::edit::Edit;
use crate::syntax::Source;

/// A shorter text is parsed before a thread would have started, or an excerpt been made.
const LEAST_LONG_BYTES: usize = 8 << 10;

/// Once for what the plan finds, and once for what the check does.
const MOST_RETYPES: usize = 2;

struct Merge<'a> {
    edit: &'a Edit,
    versions: [&'a Version<'a>; 3],
    base_to_live: Matching,
    is_logged: bool,
    renamed: &'a [&'a str],
    report: Report<'a>,
}

/// Carries `edit`, made on `base`, onto `live`, or lists every conflict.
pub fn merge(base: &Source, edit: &Edit, live: &Source) -> Result<Merged, Vec<Conflict>> {
    merge_after(base, edit, live, None, &[])
}

/// The same, where `history` tells exactly how some of the live text came about. The edit has `renamed` some names
/// by request, so it is for the caller to report their new uses.
pub fn merge_after(
    base: &Source,
    edit: &Edit,
    live: &Source,
    history: Option<History>,
    renamed: &[&str],
) -> Result<Merged, Vec<Conflict>> {
    if base.text() == live.text() || edit.is_empty() {
        let origins = (0..edit.replacements().len()).collect();
        return Ok(Merged { edit: edit.clone(), origins, already_there: Vec::new(), finer: Vec::new() });
    }
    // Only the log can tell that an edit which gave this text deleted another of several equal lines.
    let is_apart = |history: &History| {
        let mut hunks = edit.hunks(base.text(), live.text()).into_iter();
        hunks.all(|hunk| hunk.before.is_empty() || history.kept.run(&hunk.before).is_some())
    };
    if base.edited(edit).text() == live.text() && !history.as_ref().is_some_and(is_apart) {
        let already_there = (0..edit.replacements().len()).collect();
        return Ok(Merged { edit: Edit::default(), origins: Vec::new(), already_there, finer: Vec::new() });
    }
    let is_long = base.text().len() >= LEAST_LONG_BYTES;
    let by_excerpts = is_long.then(|| merge_excerpts(base, edit, live, history.as_ref(), renamed)).flatten();
    by_excerpts.map_or_else(|| merge_whole(base, edit, live, history, renamed), Ok)
}

/// Only the whole texts can refuse.
fn merge_excerpts(
    base: &Source,
    edit: &Edit,
    live: &Source,
    history: Option<&History>,
    renamed: &[&str],
) -> Option<Merged> {
    let short = Excerpt::of(base, edit, live, history)?;
    short.restored(merge_whole(&short.base.source, &short.edit, &short.live.source, short.history(), renamed).ok()?)
}

fn merge_whole(
    base: &Source,
    edit: &Edit,
    live: &Source,
    history: Option<History>,
    renamed: &[&str],
) -> Result<Merged, Vec<Conflict>> {
    let (old, now) = both(base, || Version::of(base), || Version::of(live));
    // Made again now that the snapshot is parsed, so that it can reuse the tree.
    let edited = base.edited(edit);
    let is_logged = history.as_ref().is_some_and(|history| history.until.text() == live.text());
    let theirs = || matching::between(&old, &now, history.map(|history| kept_until(history, &now)).as_ref());
    let (new, base_to_live) = both(base, || Version::of(&edited), theirs);
    let versions = [&old, &new, &now];
    let merge = Merge { edit, versions, base_to_live, is_logged, renamed, report: Report::new(versions, edit) };
    let by_lines = |by_git: Option<&str>| {
        let of_halves = || halves::merge(versions).map(|(hunks, printed)| merge.report.merged(&hunks, printed));
        by_git.and_then(|text| merge.as_git(text)).or_else(of_halves)
    };
    // Where git's merge is sound, people expect its result. But the log knows better what became of each line.
    if is_logged {
        return merge
            .by_structure(None)
            .or_else(|conflicts| by_lines(git::merge(versions).as_deref()).ok_or(conflicts));
    }
    let by_git = git::merge(versions);
    by_lines(by_git.as_deref()).map_or_else(|| merge.by_structure(by_git.as_deref()), Ok)
}

/// Does two jobs on a text like `source`, side by side if it is long.
fn both<A, B: Send>(source: &Source, one: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, B) {
    if source.text().len() < LEAST_LONG_BYTES {
        return (one(), other());
    }
    std::thread::scope(|scope| {
        let other = scope.spawn(other);
        (one(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Only what changed after the logged edits is matched.
fn kept_until(history: History, live: &Version) -> KeptLines {
    if history.until.text() == live.text {
        return history.kept;
    }
    let last = Version::of(history.until);
    let matching = matching::between(&last, live, None);
    let firsts = (0..last.tokens.len()).filter(|&at| last.starts_line(at) && !matching.has_moved(at));
    let pairs = firsts.filter_map(|at| Some((last.line(at), live.line(matching.new_token(at)?))));
    history.kept.then(&KeptLines::from_pairs(pairs))
}

impl Merge<'_> {
    /// `by_git` is git's clean result, which did not pass the check.
    fn by_structure(&self, by_git: Option<&str>) -> Result<Merged, Vec<Conflict>> {
        let [base, ours, _] = self.versions;
        let base_to_ours = matching::between(base, ours, Some(&KeptLines::through(self.edit, base.text))).in_order();
        let sides = Sides::new(self.versions, [&base_to_ours, &self.base_to_live], self.is_logged, self.renamed);
        let hunks = hunks::between(base, ours, &base_to_ours);
        let verified = |splices: &[Splice]| {
            let (printed, result) = print(&sides, splices)?;
            if printed.is_empty() {
                return Ok(printed);
            }
            let faults = verify::faults(&sides, splices, &result, Placed::All);
            match by_git {
                _ if !faults.is_empty() => Err(faults),
                Some(text) => git::reconciled(&sides, &hunks, splices, (printed, &result), text),
                None => Ok(printed),
            }
        };
        let (mut splices, mut faults) = plan::splices(&sides, &hunks);
        faults.extend(plan::ill_fitting(&sides, &splices));
        for round in 0.. {
            if faults.is_empty() {
                match verified(&splices) {
                    Ok(printed) => return Ok(self.report.merged(&hunks, printed)),
                    Err(found) => faults = found,
                }
            }
            if round == MOST_RETYPES {
                break;
            }
            let retyped = plan::with_retyped(&sides, splices, take(&mut faults));
            splices = retyped.map_err(|faults| self.report.conflicts(&sides, faults))?;
        }
        Err(self.report.conflicts(&sides, faults))
    }

    /// Git's result, if our edit, taken as whole lines, has a plan and that is it.
    fn as_git(&self, text: &str) -> Option<Merged> {
        let ([base, ours, live], edit) = (self.versions, self.edit);
        let is_open = ours.is_unbalanced() && !base.is_unbalanced();
        let edits =
            [edit.without_retyped_lines(base.text.as_str()), Edit::between(base.text.as_str(), live.text.as_str())];
        let [own_lines, their_lines] = edits.map(|edit| KeptLines::through(&edit, base.text));
        let base_to_ours = matching::by_lines(base, ours, &own_lines, None);
        let base_to_live = matching::by_lines(base, live, &their_lines, (!is_open).then_some(&self.base_to_live));
        let sides = Sides::new(self.versions, [&base_to_ours, &base_to_live], self.is_logged, self.renamed);
        let hunks = hunks::between(base, ours, &base_to_ours);
        let (splices, faults) = plan::splices(&sides, &git::unmade(&sides, &hunks));
        if !faults.is_empty() {
            return None;
        }
        let (printed, result) = git::replacements(&sides, &splices, text);
        if printed.is_empty() && plan::has_twin(&sides, &hunks) {
            return None;
        }
        // The indentation of prose is too loose to overrule git.
        let has_blocks = !base.is_broken_by(edit, ours) && !live.is_unbalanced() && !live.is_prose();
        let is_sound = printed.is_empty() && splices.is_empty()
            || verify::faults(&sides, &splices, &result, if has_blocks { Placed::New } else { Placed::None })
                .is_empty();
        is_sound.then(|| self.report.merged(&hunks, printed))
    }
}

#[cfg(test)]
mod tests;
