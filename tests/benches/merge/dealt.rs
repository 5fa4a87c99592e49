//! A real change's hunks, dealt at random between a person and an agent. The later file is the right result.

use stet_core::{Hunk, Text};
use stet_tests::corpus::{Change, LANGUAGES};

use crate::trial::{Case, Tally, edit};

const DEALS: u64 = 4;

pub fn between_two(changes: &[Change]) {
    Tally::table("Hunks dealt between a person and an agent");
    for (language, extension) in LANGUAGES {
        for (how, by_line) in [("whole hunks", false), ("adjacent lines too", true)] {
            let mut tally = Tally::new(format!("{language}, {how}"));
            for change in changes.iter().filter(|change| change.has_extension(extension)) {
                let hunks =
                    if by_line { change.hunks().iter().flat_map(line_by_line).collect() } else { change.hunks() };
                for (persons, agents) in deals(&hunks) {
                    judge(&mut tally, change, &persons, &agents);
                }
            }
            tally.print();
        }
    }
}

pub fn sent_twice(changes: &[Change]) {
    Tally::table("A script sent again");
    let mut tallies = ["After the person's hunks came on top", "When only some of it is there"].map(Tally::new);
    for change in changes {
        let hunks = change.hunks();
        for (some, others) in deals(&hunks) {
            judge(&mut tallies[0], change, &hunks, &others);
            judge(&mut tallies[1], change, &some, &hunks);
        }
    }
    tallies.iter().for_each(Tally::print);
}

fn judge(tally: &mut Tally, change: &Change, persons: &[Hunk], agents: &[Hunk]) {
    let (base, after) = (Text::new(change.before.as_str()), Text::new(change.after.as_str()));
    let live = edit(change, persons).apply(base.as_str());
    let case = Case { change, base: base.as_str(), edit: &edit(change, agents), live: &live };
    tally.judge(&case, |result| result == after.as_str());
}

/// Distinct ways to give each side some of the hunks.
fn deals(hunks: &[Hunk]) -> Vec<(Vec<Hunk>, Vec<Hunk>)> {
    let mut deals = Vec::new();
    for seed in 0..DEALS {
        let mut random =
            fastrand::Rng::with_seed(seed + DEALS * hunks.iter().map(|hunk| hunk.before.start as u64).sum::<u64>());
        let deal: (Vec<Hunk>, Vec<Hunk>) = hunks.iter().cloned().partition(|_| random.bool());
        if !deal.0.is_empty() && !deal.1.is_empty() && !deals.contains(&deal) {
            deals.push(deal);
        }
    }
    deals
}

/// A hunk that changes as many lines as it leaves, as one hunk a line.
fn line_by_line(hunk: &Hunk) -> Vec<Hunk> {
    if hunk.before.len() != hunk.after.len() {
        return vec![hunk.clone()];
    }
    hunk.before
        .clone()
        .zip(hunk.after.clone())
        .map(|(old, new)| Hunk { before: old..old + 1, after: new..new + 1 })
        .collect()
}
