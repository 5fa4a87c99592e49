//! Whether code from outside the project may use a symbol by its name. Such uses can be neither seen nor renamed.
//!
//! That code has to get hold of the symbol first, and there are three ways:
//!
//! ```text
//! class Links(HTMLParser): def feed …        it is a base of its type     members
//! sort.Sort(byName(rows))                    it is given a value of that  escapes
//! new Proxy(state, { get() {} })             it is given its literal      keys
//! ```
//!
//! Where it plainly does use the name, that is an obstacle to a rename. Where it only may, that is an [`Exposure`]. So is
//! a name that the project's own code looks up at run time, whose uses are as hidden.

pub mod escapes;
mod exposure;
pub mod keys;
mod library;
pub mod lookups;
mod members;
mod origins;

pub use exposure::{Exposure, Through};
pub use members::{Foreign, IMPOSED, may_be_inherited};
