// The server's view of the open documents: their texts, and edits to all of them or none.
//
// A document with no unsaved changes takes an edit only if it can then be saved byte for byte. Otherwise it is kept
// from the server, which writes the file, and VS Code reloads it.
import { setTimeout as sleep } from "node:timers/promises";
import { commands, type Tab, TabInputText, TabInputTextDiff, type TextDocument, window, workspace } from "vscode";
import { change } from "./change";
import type { ApplyParams, Buffer, Delivery } from "./protocol";
import { isReviewing } from "./review";
import { canSaveExactly, fileText, holdsExactly, saveExactly } from "./save";

const ANSWER_HOLDS_MILLISECONDS = 500;
let lastAnswer = 0;

/** Documents that turned an edit down, so that the server's next plan goes to their files. */
const leftToDisk = new WeakSet<TextDocument>();

function documentsByUri(): Map<string, TextDocument> {
  return new Map(workspace.textDocuments.map((document) => [document.uri.toString(), document]));
}

/** Extensions open documents too, which the person never sees. */
function hasTab({ uri }: TextDocument): boolean {
  const shows = ({ input }: Tab) =>
    (input instanceof TabInputText && input.uri.toString() === uri.toString()) ||
    (input instanceof TabInputTextDiff && input.modified.toString() === uri.toString());
  return window.tabGroups.all.some((group) => group.tabs.some(shows));
}

function takesEdits(document: TextDocument): boolean {
  const declined = leftToDisk.delete(document);
  return document.isDirty || (!declined && (isReviewing() ? hasTab(document) : canSaveExactly(document)));
}

export function buffers({ uris }: { uris: string[] }): { buffers: Buffer[]; review: boolean } {
  const open = documentsByUri();
  const held = uris.flatMap((uri) => {
    const document = open.get(uri);
    if (!document || !takesEdits(document)) return [];
    // The server reviews a saved document only if it is given the file's exact text.
    const text = isReviewing() && !document.isDirty ? fileText(document) : document.getText();
    return { uri, text, unsaved: document.isDirty };
  });
  return { buffers: held, review: isReviewing() };
}

export function unsavedUris(): string[] {
  return workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
}

/** A remote window may be gone for hours, and would apply an edit when it came back. */
async function windowAnswers(milliseconds: number): Promise<boolean> {
  // Asking again at each retry would give the next key more time to get in first.
  if (Date.now() - lastAnswer < ANSWER_HOLDS_MILLISECONDS) return true;
  const answered = commands.executeCommand("noop").then(() => (lastAnswer = Date.now()));
  return Boolean(await Promise.race([answered, sleep(Math.max(milliseconds, 0), 0, { ref: false })]));
}

export async function apply({ deadline, documents }: ApplyParams): Promise<Delivery> {
  const isConnected = await windowAnswers((deadline - Date.now()) / 2);
  if (Date.now() > deadline) return { status: "declined", reason: "the edit reached it too late" };

  // Nothing is awaited from here until `change` has named the versions that it expects.
  const open = documentsByUri();
  const changes = documents.flatMap(({ uri, ...edit }) => {
    const document = open.get(uri);
    return document ? { document, ...edit } : [];
  });
  const clean = changes.filter(({ document }) => !document.isDirty);
  const unfit = clean.filter(
    ({ document, edits }) => !(isConnected && canSaveExactly(document) && holdsExactly(document, edits)),
  );
  unfit.forEach(({ document }) => leftToDisk.add(document));
  const current = changes.filter(
    ({ document, text, save }) => document.getText() === text && (document.isDirty || save),
  );
  if (unfit.length > 0 || current.length < documents.length) return { status: "stale" };
  if (!isConnected) return { status: "declined", reason: "its window has unsaved changes and is not answering" };
  if (changes.some(({ edits }) => edits.some(({ newText }) => /\r(?!\n)/.test(newText)))) {
    return { status: "declined", reason: "an unsaved buffer cannot hold a lone CR; ask the user to save the file" };
  }

  const saves = clean.map(({ document, text }) => ({ document, text, version: document.version + 1 }));
  if (!(await change(changes))) return { status: "stale" };
  for (const { document, text, version } of saves) {
    // Whatever the person has typed since is theirs to save.
    if (document.version !== version) continue;
    // The server looks at the file, and tells the agent if the edit isn't there.
    await saveExactly(document, text).catch(() => undefined);
  }
  return { status: "applied" };
}
