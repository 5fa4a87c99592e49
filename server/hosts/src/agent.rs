//! The caller whose rights are in question.

use serde_json::Value;

use crate::host::Host;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Agent {
    /// Empty if its host is not in the table.
    pub hosts: Vec<&'static Host>,
    /// The rules that its host sent with this call, in the host's own form.
    pub host_rules: Value,
    /// Whether it calls stet's tools, and not its shell.
    pub over_mcp: bool,
}
