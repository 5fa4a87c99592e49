// What follows an edit that has landed: tabs go with moved files, and the person hears what they must know.
import { commands, Range, type TextDocument, Uri, window, workspace, WorkspaceEdit } from "vscode";
import type { Edited, EditedFile } from "./protocol";
import { isInUse } from "./selection";
import { isUnsaved, tabsOf } from "./tabs";

/** Documents that hold an agent's edit which the disk lacks. */
const waiting = new Set<TextDocument>();

function documentAt(uri: string): TextDocument | undefined {
  return workspace.textDocuments.find((document) => document.uri.toString() === Uri.parse(uri).toString());
}

function nameOf(uri: string): string {
  // A notification would take `[a](b)` in a name for a link.
  return workspace.asRelativePath(Uri.parse(uri)).replaceAll("](", "] (");
}

export function forgetSaved(): void {
  for (const document of waiting) if (document.isClosed || !isUnsaved(document)) waiting.delete(document);
}

/** Saves them as the person's own save does. */
export async function saveEdited(): Promise<void> {
  forgetSaved();
  await Promise.all([...waiting].map((document) => document.save()));
}

async function offerToSave(uris: string[]): Promise<void> {
  const names = uris.length === 1 ? uris.map(nameOf).join() : `${uris.length} files`;
  const message = `stet: an agent's edit is not on disk. Its tests see the old ${names} until you save.`;
  const chosen = await window.showWarningMessage(message, "Save", "Always Save");
  if (chosen === "Always Save") await workspace.getConfiguration("stet").update("save", true, true);
  if (chosen) await saveEdited();
}

/** Makes in `to` the change from `before` to `after`. Keys that have gone into `to` since come later in the text. */
async function carry(before: string, after: string, to: TextDocument): Promise<void> {
  let [head, tail] = [0, 0];
  const most = Math.min(before.length, after.length);
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const edit = new WorkspaceEdit();
  const range = new Range(to.positionAt(head), to.positionAt(before.length - tail));
  edit.replace(to.uri, range, after.slice(head, after.length - tail));
  if (before !== after) await workspace.applyEdit(edit);
}

/** A file moves only while it has no unsaved changes, but the person may start to type in its old tab meanwhile. */
async function followMove(old: TextDocument, { to = "", changed }: EditedFile): Promise<void> {
  const moved = await workspace.openTextDocument(Uri.parse(to));
  let carried = moved.getText();
  const catchUp = async () => {
    if (!changed && isUnsaved(old)) await carry(carried, (carried = old.getText()), moved);
  };
  await catchUp();
  for (const { group, isActive, isPreview } of tabsOf(old.uri)) {
    const { viewColumn } = group;
    const editor = window.visibleTextEditors.find((each) => each.document === old && each.viewColumn === viewColumn);
    const options = { viewColumn, selection: editor?.selection, preview: isPreview, background: !isActive };
    await commands.executeCommand("vscode.open", moved.uri, { ...options, preserveFocus: !isInUse(editor) });
  }
  await catchUp();
  if (isUnsaved(old)) {
    const advice = changed ? "Copy your last keys there, and close" : "Your last keys are there too: close";
    void window.showWarningMessage(`stet: this file is now ${nameOf(to)}. ${advice} its old tab without saving.`);
  } else {
    await window.tabGroups.close(tabsOf(old.uri), true);
  }
}

export async function followEdit({ author, files }: Edited): Promise<void> {
  forgetSaved();
  const unsaved: string[] = [];
  for (const file of files) {
    const document = documentAt(file.uri);
    if (!document || tabsOf(document.uri).length === 0) continue;
    if (file.kind === "move") {
      await followMove(document, file);
    } else if (file.kind === "delete") {
      void window.showWarningMessage(`stet: ${author} deleted ${nameOf(file.uri)}. Saving would bring it back.`);
    } else if (file.unsaved && isUnsaved(document) && !waiting.has(document)) {
      waiting.add(document);
      unsaved.push(file.uri);
    }
  }
  if (unsaved.length > 0) void offerToSave(unsaved);
}
