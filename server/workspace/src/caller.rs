//! Who is calling: a person or an agent, which one, and inside which host.

use serde_json::Value;
use stet_hosts::{Agent, Host};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Caller {
    /// Owns seen lines, vi state and logged edits. Empty for a person at a terminal.
    pub id: String,
    pub is_agent: bool,
    /// For an agent, whose rules it is under.
    pub agent: Agent,
}

const NAMING_VARIABLE: &str = "STET_CALLER";

impl Caller {
    /// The caller of a command: an agent if the environment names one, and else a person.
    pub fn of_shell() -> Self {
        let mut hosts = Host::in_environment();
        let session = |host: &&Host| match variable(host.session) {
            Some(session) => format!("{}:{session}", host.name),
            None => host.name.to_owned(),
        };
        let named = variable(NAMING_VARIABLE);
        // A name can add a host's rules, but never sheds any.
        let named_host = named.as_deref().and_then(|name| Host::named(name.split(':').next()?));
        let id = named.or(hosts.first().map(session));
        hosts.extend(named_host.filter(|host| !hosts.contains(host)));
        Self { is_agent: id.is_some(), id: id.unwrap_or_default(), agent: Agent { hosts, ..Agent::default() } }
    }

    /// The agent at the other end of this process's MCP connection. `client` is its `clientInfo.name`, and `host_rules` the
    /// rules that its host sent with the call. If its `session` is known, it is the same caller as in its shell.
    pub fn of_mcp(client: &str, session: Option<&str>, connection: impl FnOnce() -> String, host_rules: Value) -> Self {
        let host = Host::of_client(client);
        let hosts = host.map_or_else(Host::in_environment, |host| vec![host]);
        let session = session.map(str::to_owned).or_else(|| variable(host?.session));
        let name = hosts.first().map_or("mcp", |host| host.name);
        let id = variable(NAMING_VARIABLE).unwrap_or_else(|| format!("{name}:{}", session.unwrap_or_else(connection)));
        Self { id, is_agent: true, agent: Agent { hosts, host_rules, over_mcp: true } }
    }

    /// A person in an editor.
    pub fn of_editor(session: &str) -> Self {
        Self { id: format!("editor:{session}"), ..Self::default() }
    }

    pub fn is_editor(&self) -> bool {
        !self.is_agent && !self.id.is_empty()
    }

    /// The program that runs the agent, if stet knows it.
    pub fn host(&self) -> Option<&'static Host> {
        self.agent.hosts.first().copied()
    }
}

fn variable(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| std::env::var(name).ok().filter(|value| !value.is_empty()))?
}
