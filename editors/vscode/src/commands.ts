// The commands in the palette.
import { commands, type Disposable, env, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import { acceptAmendment } from "./amend";
import type { Changes, Node } from "./changes";
import { saveEdited } from "./files";
import { log } from "./log";
import type { Result } from "./protocol";
import { reportChange, reporting, say, unlessRefused } from "./report";
import { toggleReview } from "./review";
import { currentRoot, rootOf } from "./roots";
import type { Server } from "./server";
import { decide, Sheet } from "./sheet";

function activeFile(): { editor: TextEditor; file: { path: string; root: string } } {
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("the active editor is not a file");
  return { editor, file: { path: editor.document.fileName, root: rootOf(editor.document.uri) } };
}

/** For a command that exchanges line numbers with the server, which counts those of a notebook's cells. */
function activeLines(): ReturnType<typeof activeFile> {
  const active = activeFile();
  if (active.file.path.endsWith(".ipynb")) throw new Error("this does not work in a notebook's JSON");
  return active;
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
    decide: (choice) => finish(choice === "accept"),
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
  const { editor, file } = activeLines();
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

async function copyReference(server: Server): Promise<void> {
  const { editor, file } = activeLines();
  const { start, end } = editor.selection;
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const place = last > start.line + 1 ? `${start.line + 1}-${last}` : `${last}`;
  const { text, path = file.path } = unlessRefused(await server.run("read", { ...file, places: [place] }));
  await env.clipboard.writeText(text);
  say(`copied ${path}:${place}`);
}

export function registerCommands(server: Server, changes: Changes): Disposable[] {
  const actions: Record<string, (server: Server, node?: Node) => unknown> = {
    outline,
    edit,
    vi,
    undo,
    log,
    copyReference,
    toggleReview,
    restart: () => server.restart(),
    accept: () => decide("accept", "all"),
    reject: () => decide("reject", "all"),
    acceptHunk: () => decide("accept", "hunk"),
    rejectHunk: () => decide("reject", "hunk"),
    amendHunk: () => decide("amend", "hunk"),
    explainHunk: () => decide("explain", "hunk"),
    acceptAmendment,
    saveEdited,
    nextChange: () => changes.jump(1),
    previousChange: () => changes.jump(-1),
    showChange: (_, node) => changes.show(node),
    revertChange: (_, node) => changes.revert(node),
    dismissChange: (_, node) => changes.dismiss(node),
    dismissAll: () => changes.dismissAll(),
  };
  return Object.entries(actions).map(([name, action]) =>
    commands.registerCommand(`stet.${name}`, (node?: Node) => reporting(() => action(server, node))),
  );
}
