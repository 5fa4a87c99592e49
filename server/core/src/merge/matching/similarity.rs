//! How alike two stretches of code are: the share of their words that they have in common.
//!
//! `f(a)` and `f(b)` score 0.5, and `f(a)` and `g(b)` nothing.

use std::cmp::Ordering;
use std::ops::Range;

use crate::merge::version::Version;

/// The least score of two versions of one statement.
pub const ALIKE: f32 = 0.5;
/// The least score of a block that has moved or has another name.
pub const NEARLY_EQUAL: f32 = 0.75;

/// Sorted token ids.
pub struct Bag(Vec<u64>);

impl Bag {
    pub fn of(version: &Version, tokens: Range<usize>) -> Self {
        let mut ids: Vec<u64> = version.words(tokens).map(|at| version.tokens[at].id).collect();
        ids.sort_unstable();
        Self(ids)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn common(&self, other: &Self) -> usize {
        let (mut here, mut there, mut common) = (0, 0, 0);
        while let (Some(one), Some(another)) = (self.0.get(here), other.0.get(there)) {
            let order = one.cmp(another);
            here += usize::from(order != Ordering::Greater);
            there += usize::from(order != Ordering::Less);
            common += usize::from(order == Ordering::Equal);
        }
        common
    }

    /// From 0 to 1. Any score under [`ALIKE`] may be given as 0.
    pub fn score(&self, other: &Self) -> f32 {
        if self.len().min(other.len()) * 3 < self.len().max(other.len()) {
            return 0.0;
        }
        2.0 * self.common(other) as f32 / (self.len() + other.len()).max(1) as f32
    }
}
