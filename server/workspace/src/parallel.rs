//! Work on many files, spread over threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Workspace;
use crate::call::Progress;
use crate::error::Result;
use crate::live::View;
use crate::paths::Location;

/// How many files are worked on ahead, so that little is paid for those that are never shown.
const BATCH: usize = 8;

impl Workspace {
    /// Gives `take` the index and live text of each file in order, with what `work` made of it, until it says `false`.
    /// Other threads do the work, a batch ahead.
    pub fn stream<R: Send>(
        &self,
        locations: &[&Location],
        work: impl Fn(usize, &View) -> R + Sync,
        mut take: impl FnMut(usize, Result<(View, R)>) -> Result<bool>,
    ) -> Result<()> {
        let open = self.open_under(&locations.iter().map(|location| location.path.clone()).collect::<Vec<_>>())?;
        let load = |&index: &usize| {
            let view = self.live(locations[index], &open, None)?;
            let made = work(index, &view);
            Ok((view, made))
        };
        let batch = |start: usize| self.each(&Vec::from_iter(start..locations.len().min(start + BATCH)), load);
        let mut ready = batch(0);
        for start in (0..locations.len()).step_by(BATCH) {
            let current = std::mem::take(&mut ready);
            let take_all = || {
                let mut answers = (start..).zip(current).map(|(index, loaded)| take(index, loaded));
                answers.find(|answer| *answer != Ok(true)).unwrap_or(Ok(true))
            };
            let goes_on = if start + BATCH < locations.len() {
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| ready = batch(start + BATCH));
                    take_all()
                })
            } else {
                take_all()
            };
            if !goes_on? {
                break;
            }
        }
        Ok(())
    }

    /// Maps over files, on several threads where there are several.
    pub(crate) fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let done = AtomicUsize::new(0);
        let counted = |item: &T| {
            let result = work(item);
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.call.control.report(Progress::Files { done, total: items.len() });
            result
        };
        if items.len() > 1 { items.par_iter().map(counted).collect() } else { items.iter().map(counted).collect() }
    }
}
