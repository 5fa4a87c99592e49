//! Reasons to think that a well-formed directive is not what its sender meant.

pub mod bytes;
pub mod numbers;
pub mod repeats;
pub mod slips;
pub mod unseen;
