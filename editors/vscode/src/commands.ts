// The commands in the palette.
import { commands, type Disposable, env, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import type { Result } from "./protocol";
import { toggleReview } from "./review";
import { currentRoot, rootOf } from "./roots";
import type { Server } from "./server";
import { decide, Sheet } from "./sheet";

class Refusal extends Error {}

function unlessRefused(result: Result): Result {
  if (result.refused) throw new Refusal(result.text);
  return result;
}

async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Refusal)
      await new Sheet({ name: "refused.stet", text: message }).show({ preserveFocus: true });
    else void window.showErrorMessage(`stet: ${message}`);
  }
}

function say(message: string): void {
  window.setStatusBarMessage(`stet: ${message}`, 5000);
}

function reportChange(result: Result): void {
  const paths = (unlessRefused(result).files ?? []).map(({ path }) => path);
  say(`changed ${paths.length > 2 ? `${paths.length} files` : paths.join(" and ") || "nothing"}`);
}

function activeFile(): { editor: TextEditor; file: { path: string; root: string } } {
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("the active editor is not a file");
  return { editor, file: { path: editor.document.fileName, root: rootOf(editor.document.uri) } };
}

/** Shows the diff, and applies it on request. If it has become another diff by then, that is shown instead. */
async function preview(run: (dryRun: boolean) => Promise<Result>, approved?: string): Promise<void> {
  const { text } = unlessRefused(await run(true));
  if (text === approved) {
    reportChange(await run(false));
    return;
  }
  if (approved !== undefined) void window.showWarningMessage("stet: the text has changed, and so has the preview");
  let isWanted = false;
  const finish = (accepted: boolean) => {
    isWanted = accepted;
    void sheet.close();
  };
  const sheet = new Sheet({
    name: "edit.stet-preview",
    text,
    decide: finish,
    buttons: () => [
      { line: 0, title: "Apply", press: () => finish(true) },
      { line: 0, title: "Cancel", press: () => finish(false) },
    ],
    onClose: () => {
      if (isWanted) void reporting(() => preview(run, text));
    },
  });
  await sheet.show({ preserveFocus: false });
}

async function outline(server: Server): Promise<void> {
  const { editor, file } = activeFile();
  const { symbols = [] } = unlessRefused(await server.run("outline", file));
  const items = symbols.map(({ signature, depth, first, last }) => ({
    label: "\u2003".repeat(depth) + signature.replaceAll("$(", "\\$("),
    description: `${first}-${last}`,
    line: first - 1,
  }));
  const placeHolder = items.length > 0 ? "Go to symbol" : "No symbols in this file";
  const chosen = await window.showQuickPick(items, { placeHolder });
  if (!chosen) return;
  const column = editor.document.lineAt(chosen.line).firstNonWhitespaceCharacterIndex;
  editor.selection = new Selection(chosen.line, column, chosen.line, column);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

async function edit(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) throw new Error("open an edit script first");
  const script = editor.document.getText(editor.selection.isEmpty ? undefined : editor.selection);
  const root = await currentRoot();
  if (root) await preview((dryRun) => server.run("edit", { root, script, dryRun }));
}

async function vi(server: Server): Promise<void> {
  const { editor, file } = activeFile();
  const keys = await window.showInputBox({ prompt: "Vi keys, run from the cursor", placeHolder: ":%s/old/new/g" });
  if (!keys) return;
  // The server has a cursor of its own; start it where the person's is.
  const { line, character } = editor.selection.active;
  const { text } = editor.document.lineAt(line);
  const starts = Array.from(new Intl.Segmenter().segment(text), ({ index }) => index);
  const column = starts.filter((start) => start > 0 && start <= character).length;
  const isPastEnd = line === editor.document.lineCount - 1 && text === "";
  const script = `${isPastEnd ? "" : line + 1}G0${column > 0 ? `${column}l` : ""}\n${keys}`;
  await preview((dryRun) => server.run("vi", { ...file, blob: "live", script, dryRun }));
}

async function undo(server: Server): Promise<void> {
  const root = await currentRoot();
  if (root) reportChange(await server.run("undo", { root }));
}

async function log(server: Server): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const { text, edits = [] } = unlessRefused(await server.run("log", { root }));
  const takeBack = async (id: number) => {
    await sheet.close();
    reportChange(await server.run("undo", { root, id }));
  };
  const buttons = edits.flatMap(({ id, undone }, line) =>
    undone ? [] : { line, title: `Undo ${id}`, press: () => reporting(() => takeBack(id)) },
  );
  const sheet = new Sheet({ name: "edits.log", text, buttons: () => buttons });
  await sheet.show({ preserveFocus: false });
}

async function copyReference(server: Server): Promise<void> {
  const { editor, file } = activeFile();
  const { start, end } = editor.selection;
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const place = last > start.line + 1 ? `${start.line + 1}-${last}` : `${last}`;
  const { text, path = file.path } = unlessRefused(await server.run("read", { ...file, places: [place] }));
  await env.clipboard.writeText(text);
  say(`copied ${path}:${place}`);
}

export function registerCommands(server: Server): Disposable[] {
  const actions: Record<string, (server: Server) => unknown> = {
    outline,
    edit,
    vi,
    undo,
    log,
    copyReference,
    toggleReview,
    restart: () => server.restart(),
    accept: () => decide(true, "all"),
    reject: () => decide(false, "all"),
    acceptHunk: () => decide(true, "hunk"),
    rejectHunk: () => decide(false, "hunk"),
  };
  return Object.entries(actions).map(([name, action]) =>
    commands.registerCommand(`stet.${name}`, () => reporting(() => action(server))),
  );
}
