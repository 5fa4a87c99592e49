// Which project a command is about. The log and its undo belong to a root, so this agrees with the command line.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Uri, window, workspace } from "vscode";

function workTree(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : workTree(dirname(folder));
}

/** The root that `stet` would choose in a terminal opened in this folder. */
function rootIn(folder: string): string {
  return workTree(folder) ?? folder;
}

export function rootOf(file: Uri): string {
  return rootIn(workspace.getWorkspaceFolder(file)?.uri.fsPath ?? dirname(file.fsPath));
}

export function workspaceRoots(): string[] {
  const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
  return [...new Set(folders.map(({ uri }) => rootIn(uri.fsPath)))];
}

/** For a program's request: the root of the folder that holds its file, else of the first folder. */
export function defaultRoot({ path, edits }: { path?: string; edits?: { path: string }[] } = {}): string | undefined {
  const name = path ?? edits?.[0]?.path ?? "";
  const file = name.startsWith("file:") ? Uri.parse(name) : isAbsolute(name) ? Uri.file(name) : undefined;
  return file && workspace.getWorkspaceFolder(file) ? rootOf(file) : workspaceRoots()[0];
}

/** The active file's root, else the only one, else the person's choice. */
export async function currentRoot(): Promise<string | undefined> {
  const roots = workspaceRoots();
  const file = window.activeTextEditor?.document.uri;
  if (file?.scheme === "file" && (workspace.getWorkspaceFolder(file) || roots.length === 0)) return rootOf(file);
  if (roots.length === 0) throw new Error("open a folder first");
  return roots.length === 1 ? roots[0] : window.showQuickPick(roots, { placeHolder: "Which project?" });
}
