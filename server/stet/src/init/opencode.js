export const Stet = async ({ directory }) => ({
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    if (tool !== "edit" && tool !== "apply_patch") return;
    const { spawnSync } = await import("node:child_process");
    const input = JSON.stringify({ tool_name: tool, tool_input: args, cwd: directory, session_id: sessionID });
    const { stdout } = spawnSync(program, ["hook", "opencode"], { input, encoding: "utf8" });
    const reason = stdout?.startsWith("{") && JSON.parse(stdout).reason;
    if (reason) throw new Error(reason);
  },
});
