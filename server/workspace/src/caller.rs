//! Who is calling: a person or an agent, which one, and inside which host.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Caller {
    /// Owns seen lines, vi state and logged edits. Empty for a person at a terminal.
    pub id: String,
    pub is_agent: bool,
    /// The program that runs the agent, if stet knows it.
    pub host: Option<AgentHost>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AgentHost {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
    Cline,
    Windsurf,
    Zed,
}

/// How a host shows itself.
struct Signs {
    host: AgentHost,
    name: &'static str,
    /// Parts of its MCP `clientInfo.name`, in lower case.
    clients: &'static [&'static str],
    /// Variables that it sets in its agent's shell, and not in a person's.
    markers: &'static [&'static str],
    /// Those whose value tells one of its sessions from another.
    sessions: &'static [&'static str],
}

/// Hosts that are often started by another agent come first, since they inherit its variables.
#[rustfmt::skip]
const HOSTS: [Signs; 9] = [
    Signs { host: AgentHost::Codex, name: "codex", clients: &["codex"], markers: &["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"], sessions: &["CODEX_THREAD_ID"] },
    Signs { host: AgentHost::Gemini, name: "gemini", clients: &["gemini"], markers: &["GEMINI_CLI"], sessions: &[] },
    Signs { host: AgentHost::Opencode, name: "opencode", clients: &["opencode"], markers: &["OPENCODE"], sessions: &["OPENCODE_PID"] },
    Signs { host: AgentHost::Claude, name: "claude", clients: &["claude"], markers: &["CLAUDE_CODE_CHILD_SESSION"], sessions: &["CLAUDE_CODE_SESSION_ID"] },
    Signs { host: AgentHost::Cursor, name: "cursor", clients: &["cursor"], markers: &["CURSOR_AGENT"], sessions: &[] },
    Signs { host: AgentHost::Copilot, name: "copilot", clients: &["copilot", "visual studio code"], markers: &["COPILOT_CLI"], sessions: &["COPILOT_AGENT_SESSION_ID"] },
    Signs { host: AgentHost::Cline, name: "cline", clients: &["cline"], markers: &["CLINE_ACTIVE"], sessions: &[] },
    Signs { host: AgentHost::Windsurf, name: "windsurf", clients: &["windsurf"], markers: &[], sessions: &[] },
    Signs { host: AgentHost::Zed, name: "zed", clients: &["zed"], markers: &[], sessions: &[] },
];

const NAMING_VARIABLE: &str = "STET_CALLER";

impl Caller {
    /// The caller of a command: an agent if the environment names one, and else a person.
    pub fn of_shell() -> Self {
        let signs = Signs::in_environment();
        let session = |signs: &Signs| match signs.session() {
            Some(session) => format!("{}:{session}", signs.name),
            None => signs.name.to_owned(),
        };
        let id = variable(NAMING_VARIABLE).or(signs.map(session));
        Self { is_agent: id.is_some(), id: id.unwrap_or_default(), host: signs.map(|signs| signs.host) }
    }

    /// The agent at the other end of this process's MCP connection. `client` is its `clientInfo.name`.
    pub fn of_mcp(client: &str, connection: &str) -> Self {
        let client = client.to_lowercase();
        let signs = HOSTS.iter().find(|signs| signs.is_client(&client)).or_else(Signs::in_environment);
        let id = format!("{}:{connection}", signs.map_or("mcp", |signs| signs.name));
        Self { id, is_agent: true, host: signs.map(|signs| signs.host) }
    }

    /// A person in an editor.
    pub fn of_editor(session: &str) -> Self {
        Self { id: format!("editor:{session}"), is_agent: false, host: None }
    }

    pub fn is_editor(&self) -> bool {
        !self.is_agent && !self.id.is_empty()
    }

    /// Every variable that can make a command an agent's.
    pub fn variables() -> impl Iterator<Item = &'static str> {
        HOSTS.iter().flat_map(Signs::variables).chain([NAMING_VARIABLE])
    }
}

impl Signs {
    fn in_environment() -> Option<&'static Self> {
        HOSTS.iter().find(|signs| signs.variables().any(|name| variable(name).is_some()))
    }

    fn variables(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.markers.iter().chain(self.sessions).copied()
    }

    fn session(&self) -> Option<String> {
        self.sessions.iter().find_map(|name| variable(name))
    }

    /// A part must start a word: `zed` is not in `customized`.
    fn is_client(&self, client: &str) -> bool {
        let mut starts = self.clients.iter().flat_map(|part| client.match_indices(part));
        starts.any(|(at, _)| !client[..at].ends_with(char::is_alphabetic))
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
