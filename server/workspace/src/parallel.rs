//! Work on many files, spread over threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Workspace;
use crate::call::Progress;
use crate::error::Result;
use crate::live::View;
use crate::paths::Location;

/// How many files are worked on ahead at first, so that little is paid for those that are never shown.
const LEAST_BATCH: usize = 8;
/// A disk serves the syncs that wait together with one flush, so they get more threads than there are cores.
const MOST_SYNCING_THREADS: usize = 16;
const SYNCS_PER_THREAD: usize = 4;

/// For work that mostly waits for the disk. After a failure, some items may not be tried.
pub(crate) fn try_each_syncing<T: Sync, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = (items.len() / SYNCS_PER_THREAD).min(MOST_SYNCING_THREADS);
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| items.par_iter().try_for_each(&work)),
        _ => items.iter().try_for_each(work),
    }
}

/// Maps over files, on several threads where there are many.
pub(crate) fn each_mut<T: Send, R: Send>(items: &mut [T], work: impl Fn(usize, &mut T) -> R + Sync) -> Vec<R> {
    let work = |(index, item)| work(index, item);
    match items.len() > LEAST_BATCH {
        true => items.par_iter_mut().enumerate().map(work).collect(),
        false => items.iter_mut().enumerate().map(work).collect(),
    }
}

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
        let batch = |start: usize| {
            let end = locations.len().min(start + (start / 4).max(LEAST_BATCH));
            self.each(&Vec::from_iter(start..end), load)
        };
        let (mut start, mut ready) = (0, batch(0));
        while !ready.is_empty() {
            let current = std::mem::take(&mut ready);
            let next = start + current.len();
            let take_all = || {
                let mut answers = (start..).zip(current).map(|(index, loaded)| take(index, loaded));
                answers.find(|answer| *answer != Ok(true)).unwrap_or(Ok(true))
            };
            let goes_on = if next < locations.len() {
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| ready = batch(next));
                    take_all()
                })
            } else {
                take_all()
            };
            if !goes_on? {
                break;
            }
            start = next;
        }
        Ok(())
    }

    /// Maps over files, on several threads where there are several.
    pub(crate) fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let counted = self.counting(items.len(), work);
        if items.len() > 1 { items.par_iter().map(&counted).collect() } else { items.iter().map(counted).collect() }
    }

    /// `work`, which also reports how many of `total` files are done.
    pub(crate) fn counting<T, R>(&self, total: usize, work: impl Fn(&T) -> R + Sync) -> impl Fn(&T) -> R + Sync {
        let done = AtomicUsize::new(0);
        move |item: &T| {
            let result = work(item);
            self.call.control.report(Progress::Files { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            result
        }
    }
}
