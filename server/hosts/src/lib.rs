//! The programs that run agents, and which files each lets its agent read and change.
//!
//! A [`Host`] is a row of a table. A [`Policy`] reads that host's own settings, so that stet gives an agent no more
//! than its host would.

mod agent;
pub mod files;
mod host;
mod policy;
mod protected;
mod rule;
pub mod settings;

pub use agent::Agent;
pub use host::{HOSTS, Host};
pub use policy::Policy;
pub use rule::{Access, Denial};
