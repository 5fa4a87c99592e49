//! Which directive is behind a fault that shows only in the merged result.

use std::sync::Arc;

use stet_core::document::Unsavable;
use stet_core::draft::Compiled;
use stet_core::syntax::SyntaxError;
use stet_core::{Edit, Lines, Source, words};

use super::{Fault, Intent, Override};
use crate::live::View;

/// How much parsing goes into finding the culprits.
const SEARCH_BYTES: usize = 8 << 20;
const MOST_CULPRITS: usize = 8;

pub fn unsavable(merged: &Compiled, live: &View, why: &Unsavable) -> Vec<Fault> {
    let fails = |text: &str| live.document.check_savable(text).err();
    let each = merged.edit.replacements().iter().zip(&merged.origins);
    let mut faults: Vec<Fault> =
        each.filter_map(|(change, &line)| Some(Fault::new(line, fails(&change.text)?))).collect();
    faults.dedup_by_key(|fault| fault.line);
    if faults.is_empty() { vec![Fault::new(0, format!("{}: {why}", live.location.name))] } else { faults }
}

/// The edit of some of the directives, and the error that it brings.
struct Trial {
    edit: Edit,
    origins: Vec<usize>,
    result: Arc<Source>,
    error: SyntaxError,
}

fn trial(merged: &Compiled, live: &View, without: &[usize]) -> Option<Trial> {
    let kept = merged.origins.iter().copied().zip(merged.edit.replacements().iter().cloned());
    let (origins, replacements): (Vec<_>, Vec<_>) = kept.filter(|(line, _)| !without.contains(line)).unzip();
    let edit = Edit::new(replacements).ok().filter(|edit| !edit.is_empty())?;
    let result = Arc::new(live.source().edited(&edit));
    let error = live.source().broken_by(&edit, &result)?;
    Some(Trial { edit, origins, result, error })
}

/// Drops directives until the rest parse: one whose loss cures the error if there is one, else the nearest.
/// `result` and `error` are those of the whole edit.
pub fn syntax(
    merged: &Compiled,
    (result, error): (&Arc<Source>, SyntaxError),
    live: &View,
    intent: &Intent,
    forceable: bool,
) -> Vec<Fault> {
    let whole = Trial { edit: merged.edit.clone(), origins: merged.origins.clone(), result: result.clone(), error };
    let mut known = Some(whole).filter(|whole| !whole.edit.is_empty());
    let mut tries = SEARCH_BYTES / live.text().len().max(SEARCH_BYTES / 256);
    let (mut culprits, mut faults) = (Vec::new(), Vec::new());
    while culprits.len() < MOST_CULPRITS
        && let Some(broken) = known.take().or_else(|| trial(merged, live, &culprits))
    {
        let suspects = by_distance(&broken, live);
        let cures = |&line: &usize| trial(merged, live, &[&culprits[..], &[line]].concat()).is_none();
        let cure = suspects.iter().copied().take(tries).find(cures);
        tries = if cure.is_some() { tries } else { tries.saturating_sub(suspects.len()) };
        let culprit = cure.unwrap_or(suspects[0]);
        let show = context(intent, culprit);
        faults.push(Fault {
            show,
            overridable: forceable.then_some(Override::Force),
            ..Fault::new(culprit, message(&broken, live))
        });
        culprits.push(culprit);
        if tries == 0 {
            break;
        }
    }
    if faults.is_empty() {
        vec![Fault::new(intent.line, format!("{} would no longer parse", live.location.name))]
    } else {
        faults
    }
}

/// The directives, nearest to the error first. An error shows at or after its cause, so those below it count as further.
///
/// ```text
/// f(a,         an open bracket written here
/// return b     is reported here
/// ```
fn by_distance(broken: &Trial, live: &View) -> Vec<usize> {
    let at = broken.error.offset;
    let distance = |new: &std::ops::Range<usize>| at.saturating_sub(new.end) + 4 * new.start.saturating_sub(at);
    let inverse = broken.edit.inverse(live.text().as_str());
    let mut suspects: Vec<_> =
        inverse.replacements().iter().map(|each| distance(&each.range)).zip(broken.origins.iter().copied()).collect();
    suspects.sort_unstable();
    let mut listed = std::collections::HashSet::new();
    suspects.into_iter().map(|(_, line)| line).filter(|&line| listed.insert(line)).collect()
}

fn message(broken: &Trial, live: &View) -> String {
    let text = broken.result.text();
    let number = text.line_of(broken.error.offset).min(text.line_count());
    let mut message =
        format!("{} would no longer parse ({}). It would read:", live.location.name, broken.error.message);
    for each in text.around(Lines::one(number), 2).into_iter().flat_map(Lines::numbers) {
        message.push_str(&format!(
            "\n{} {}",
            if each == number { '>' } else { '|' },
            words::glimpse(text.line(each), 120)
        ));
    }
    live.document.encoding().display(&message).into_owned()
}

/// The snapshot's lines at both ends of what a directive changed.
fn context(intent: &Intent, line: usize) -> Option<(View, Vec<Lines>)> {
    let part = intent.parts.iter().find(|part| part.compiled.origins.contains(&line))?;
    let text = part.base.text();
    let own =
        part.compiled.origins.iter().zip(part.compiled.edit.replacements()).filter(|(origin, _)| **origin == line);
    let ends = own.take(2).map(|(_, each)| text.lines_of(&each.range)).flat_map(|lines| [lines.first, lines.last]);
    Some((part.base.clone(), ends.filter_map(|end| text.around(Lines::one(end), 1)).collect()))
}
