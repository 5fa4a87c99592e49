// Offers `stet mcp` to VS Code's own agent: one server a project, in a trusted workspace.
import { basename } from "node:path";
import { type Disposable, EventEmitter, lm, McpStdioServerDefinition, Uri, workspace } from "vscode";
import { workspaceRoots } from "./roots";
import type { Server } from "./server";

export function offerMcp(server: Server): Disposable[] {
  const changed = new EventEmitter<void>();
  const announce = () => changed.fire();
  const provideMcpServerDefinitions = async () => {
    const program = await server.program();
    if (!program || !workspace.isTrusted) return [];
    const roots = workspaceRoots();
    return roots.map((root) => {
      // VS Code tells servers apart by their labels.
      const isUnique = roots.filter((other) => basename(other) === basename(root)).length === 1;
      const label = roots.length === 1 ? "stet" : `stet (${isUnique ? basename(root) : root})`;
      const definition = new McpStdioServerDefinition(
        label,
        program.command,
        ["mcp", "--root", root],
        {},
        program.version,
      );
      return Object.assign(definition, { cwd: Uri.file(program.cwd) });
    });
  };
  return [
    server.onDidRestart(announce),
    workspace.onDidChangeWorkspaceFolders(announce),
    workspace.onDidGrantWorkspaceTrust(announce),
    lm.registerMcpServerDefinitionProvider("stet", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  ];
}
