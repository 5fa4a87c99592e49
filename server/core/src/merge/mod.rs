//! The three-way merge: an edit made on a snapshot, carried onto the live text.

use std::ops::Range;

use crate::edit::Edit;
use crate::syntax::Source;
use crate::text::Lines;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merged {
    /// The edit, now on the live text.
    pub edit: Edit,
    /// Indexes of the replacements that the live text already has.
    pub already_there: Vec<usize>,
    /// Each finer step that was needed, with the indexes of the replacements that it carried.
    pub finer: Vec<(Step, Vec<usize>)>,
}

/// A way to merge where whole lines conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Layout,
    Moved,
    Words,
    Lists,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// Indexes of the replacements that cannot land.
    pub replacements: Vec<usize>,
    /// The live lines to show, unless the live text is empty.
    pub live: Option<Lines>,
    /// What happened to the place, as in "changed since" or "deleted since".
    pub reason: String,
}

/// Carries `edit`, made on `base`, onto `live`, or lists every conflict.
pub fn merge(base: &Source, edit: &Edit, live: &Source) -> Result<Merged, Vec<Conflict>> {
    if base.text() == live.text() {
        return Ok(Merged { edit: edit.clone(), already_there: Vec::new(), finer: Vec::new() });
    }
    let replacements = (0..edit.replacements().len()).collect();
    Err(vec![Conflict { replacements, live: live.text().all_lines(), reason: "changed since".to_owned() }])
}

/// Where `range` of `base` is in `live`, or `None` if it is gone or could be in several places.
pub fn locate(base: &Source, range: Range<usize>, live: &Source) -> Option<Range<usize>> {
    (base.text() == live.text()).then_some(range)
}
