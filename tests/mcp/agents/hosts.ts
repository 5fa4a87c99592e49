// How to start each agent against the scripted model, and what its tools are called.

import type { ToolCall } from "./model.js";

export interface Host {
  /** As `stet init` takes it. */
  name: string;
  command: string[];
  /** Files of a user who has signed in and trusts the project. */
  home: (project: string, url: string) => Record<string, string | object>;
  environment: (url: string) => Record<string, string>;
  /** Files that keep `private/` from the agent, and how stet's refusal names the rule. */
  denial: [Record<string, string | object>, RegExp];
  /** Flags that approve its own edit and shell tools, and so do not approve stet's. */
  builtIns: string[];
  /** Flags for the approval that `stet init --allow` can't write. */
  approval?: string[];
  stet: (tool: string, input: object) => ToolCall;
  shell: (command: string) => ToolCall;
  /** The calls that replace a whole line with its own tool. */
  edit: (path: string, old: string, replacement: string) => ToolCall[];
}

export const claude: Host = {
  name: "claude",
  command: ["claude", "-p", "go"],
  home: (project) => ({
    "~/.claude.json": { hasCompletedOnboarding: true, projects: { [project]: { hasTrustDialogAccepted: true } } },
    "~/.claude/settings.json": { enabledMcpjsonServers: ["stet"] },
  }),
  environment: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // As with Anthropic's own API.
    ENABLE_TOOL_SEARCH: "true",
  }),
  denial: [{ ".claude/settings.json": { permissions: { deny: ["Read(./private/**)"] } } }, /`Read\(\.\/private\/\*\*\)` in \.claude/],
  builtIns: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  stet: (tool, input) => ({ name: `mcp__stet__${tool}`, input }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  edit: (file_path, old_string, new_string) => [
    { name: "Read", input: { file_path } },
    { name: "Edit", input: { file_path, old_string, new_string } },
  ],
};

const inJavaScript = (tool: string, input: object | string): ToolCall => ({
  name: "exec",
  input: `const result = await tools.${tool}(${JSON.stringify(input)}); text(result.output ?? result);`,
});

export const codex: Host = {
  name: "codex",
  command: ["codex", "exec", "--dangerously-bypass-hook-trust", "go"],
  home: (project, url) => ({
    "~/.codex/config.toml": `
      model_provider = "scripted"
      analytics.enabled = false
      model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }
      projects."${project}".trust_level = "trusted"
      # A real home is not in /tmp.
      sandbox_workspace_write.exclude_slash_tmp = true
    `,
  }),
  environment: () => ({}),
  denial: [
    {
      ".codex/config.toml": `default_permissions = "own"
        [permissions.own]
        extends = ":workspace"
        filesystem.":workspace_roots".private = "deny"\n`,
    },
    /private = deny` in Codex's|Permission denied/,
  ],
  builtIns: [],
  stet: (name, input) => ({ name, namespace: "mcp__stet", input }),
  shell: (cmd) => inJavaScript("exec_command", { cmd, login: false, yield_time_ms: 30_000 }),
  edit: (path, old, replacement) => [
    inJavaScript("apply_patch", `*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}\n+${replacement}\n*** End Patch`),
  ],
};

export const gemini: Host = {
  name: "gemini",
  command: ["gemini", "-m", "gemini-2.5-pro", "-p", "go"],
  home: (project) => ({
    "~/.gemini/trustedFolders.json": { [project]: "TRUST_FOLDER" },
    "~/.gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    },
  }),
  environment: (url) => ({ GEMINI_API_KEY: "scripted", GOOGLE_GEMINI_BASE_URL: url }),
  denial: [{ ".geminiignore": "private/\n" }, /`private\/` in \.geminiignore/],
  builtIns: ["--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command"],
  stet: (tool, input) => ({ name: `mcp_stet_${tool}`, input: { ...input, wait_for_previous: true } }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  edit: (file_path, old_string, new_string) => [
    { name: "replace", input: { file_path, old_string, new_string, instruction: "Rename." } },
  ],
};

export const opencode: Host = {
  name: "opencode",
  command: ["opencode", "run", "go"],
  home: (_, url) => ({
    "~/.config/opencode/opencode.json": {
      model: "anthropic/claude-sonnet-4-5",
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "scripted" } } },
    },
  }),
  environment: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    npm_config_offline: "true",
  }),
  denial: [{ "opencode.json": { permission: { read: { "private/*": "deny" } } } }, /`read: private\/\*: deny` in/],
  builtIns: [],
  stet: (tool, input) => ({ name: `stet_${tool}`, input }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
  edit: (filePath, oldString, newString) => [{ name: "edit", input: { filePath, oldString, newString } }],
};

export const copilot: Host = {
  name: "copilot-cli",
  command: ["copilot", "-p", "go"],
  home: (project) => ({ "~/.copilot/config.json": { trustedFolders: [project] } }),
  environment: (url) => ({
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "claude-sonnet-4.5",
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_API_KEY: "scripted",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: "anthropic",
  }),
  denial: [{ ".stetignore": "private/\n" }, /`private\/` in \.stetignore/],
  builtIns: ["--allow-tool", "write", "--allow-tool", "shell"],
  approval: ["--allow-tool", "stet"],
  stet: (tool, input) => ({ name: `stet-${tool}`, input }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
  edit: (path, old_str, new_str) => [{ name: "edit", input: { path, old_str, new_str } }],
};
