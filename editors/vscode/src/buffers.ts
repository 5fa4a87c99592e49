// The server's view of the open documents: their texts, and edits to all of them or none.
//
// A document with no unsaved changes takes an edit only if it can then be saved byte for byte. Otherwise it is kept
// from the server, which writes the file, and VS Code reloads it.
import { setTimeout as sleep } from "node:timers/promises";
import { commands, type TextDocument, window, workspace } from "vscode";
import { change } from "./change";
import type { ApplyParams, Buffer, Delivery } from "./protocol";
import { isReviewing } from "./review";
import { canSaveExactly, holdsExactly, saveExactly, saveWithTyping } from "./save";
import { isActive, isUnsaved, tabsOf, uriOf } from "./tabs";

const READ_PATIENCE_MILLISECONDS = 1000;
const ANSWER_HOLDS_MILLISECONDS = 500;
let lastAnswer = 0;

/** Documents that turned an edit down, so that the server's next plan goes to their files. */
const leftToDisk = new WeakSet<TextDocument>();

function documentsByUri(): Map<string, TextDocument> {
  return new Map(workspace.textDocuments.map((document) => [document.uri.toString(), document]));
}

/** Once it has answered, all that happened in it before has arrived here. */
async function windowAnswers(milliseconds: number): Promise<boolean> {
  const answered = commands.executeCommand("noop").then(() => (lastAnswer = Date.now()));
  return Boolean(await Promise.race([answered, sleep(Math.max(milliseconds, 0), 0, { ref: false })]));
}

function held(document: TextDocument): Buffer[] {
  const uri = document.uri.toString();
  const declined = leftToDisk.delete(document);
  const editor = window.activeTextEditor;
  const cursor = editor?.document === document ? editor.selection.active.line : undefined;
  if (isUnsaved(document)) return [{ uri, text: document.getText(), unsaved: true, cursor }];
  // Extensions open documents too, which the person never sees.
  if (declined || tabsOf(document.uri).length === 0) return [];
  return canSaveExactly(document) ? [{ uri, text: document.getText(), unsaved: false, cursor }] : [];
}

export async function buffers({ uris }: { uris: string[] }): Promise<{ buffers: Buffer[]; review: boolean }> {
  const wanted = () => {
    const open = documentsByUri();
    return uris.flatMap((uri) => open.get(uri) ?? []);
  };
  // A document's first change arrives before the news that it is unsaved.
  if (wanted().some((document) => isActive(document) && !isUnsaved(document) && !canSaveExactly(document))) {
    await windowAnswers(READ_PATIENCE_MILLISECONDS);
  }
  return { buffers: wanted().flatMap(held), review: isReviewing() };
}

export function unsavedUris(): string[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => (tab.isDirty && uriOf(tab)) || []));
}

export async function apply({ deadline, documents }: ApplyParams): Promise<Delivery> {
  // A remote window may be gone for hours, and would apply the edit when it came back. Asking again at each retry
  // would only give the next key more time to get in first.
  const isConnected =
    Date.now() - lastAnswer < ANSWER_HOLDS_MILLISECONDS || (await windowAnswers((deadline - Date.now()) / 2));
  if (Date.now() > deadline) return { status: "declined", reason: "the edit reached it too late" };

  // Nothing is awaited from here until `change` has named the versions that it expects.
  const open = documentsByUri();
  const changes = documents.flatMap(({ uri, ...edit }) => {
    const document = open.get(uri);
    return document ? { document, ...edit } : [];
  });
  const clean = changes.filter(({ document }) => !isUnsaved(document));
  const unfit = clean.filter(
    ({ document, edits }) => !(isConnected && canSaveExactly(document) && holdsExactly(document, edits)),
  );
  unfit.forEach(({ document }) => leftToDisk.add(document));
  const current = changes.filter(
    ({ document, text, save }) => document.getText() === text && (isUnsaved(document) || save),
  );
  if (unfit.length > 0 || current.length < documents.length) return { status: "stale" };
  if (!isConnected) return { status: "declined", reason: "its window has unsaved changes and is not answering" };
  if (changes.some(({ edits }) => edits.some(({ newText }) => /\r(?!\n)/.test(newText)))) {
    return { status: "declined", reason: "an unsaved buffer cannot hold a lone CR; ask the user to save the file" };
  }

  const saves = clean.map(({ document, text }) => ({ document, text, version: document.version + 1 }));
  const typedIn = changes.filter((each) => !clean.includes(each));
  const follow = await change(changes);
  if (!follow) return { status: "stale" };
  // A save works on the active tab, so it comes before any change of tab.
  const leaves = changes.some(({ moves = [] }) => moves.some(({ uri }) => uri));
  if (!leaves) void follow();
  for (const { document, text, version } of saves) {
    // Whatever the person has typed since is theirs to save.
    if (document.version !== version) continue;
    // The server looks at the file, and tells the agent if the edit isn't there.
    await saveExactly(document, text).catch(() => undefined);
  }
  for (const { document } of workspace.getConfiguration("stet").get<boolean>("save") ? typedIn : []) {
    await saveWithTyping(document).catch(() => undefined);
  }
  if (leaves) await follow();
  return { status: "applied" };
}
