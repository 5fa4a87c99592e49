// Finding the stet program. Nothing in an untrusted workspace has a say in it.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";

export interface Program {
  command: string;
  /** Never the workspace: Windows, and a relative entry in PATH, look for programs in the current folder. */
  cwd: string;
  version: string;
}

function locate(setting: string): string {
  if (isAbsolute(setting) || basename(setting) === setting) return setting;
  if (/^~[/\\]/.test(setting)) return join(homedir(), setting.slice(2));
  const folder = workspace.workspaceFolders?.[0];
  if (folder && workspace.isTrusted) return join(folder.uri.fsPath, setting);
  throw new Error(`the setting stet.path is relative ("${setting}"), which needs a trusted workspace`);
}

export async function findProgram(): Promise<Program> {
  // VS Code leaves out the workspace's own value until it is trusted: see `restrictedConfigurations`.
  const command = locate(workspace.getConfiguration("stet").get<string>("path") || "stet");
  const cwd = homedir();
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: 30_000 });
    return { command, cwd, version: stdout.trim() };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const problem = code === "ENOENT" ? "was not found" : `did not run (${message.trim()})`;
    throw new Error(`"${command}" ${problem}. Put stet on PATH, or give its path in the setting stet.path.`, {
      cause: error,
    });
  }
}
