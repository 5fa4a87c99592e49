// Changing documents as one undo step, exactly as asked, unless the person has typed first.
import { Range, Selection, type TextDocument, ThemeColor, window, workspace, WorkspaceEdit } from "vscode";
import type { TextEdit } from "vscode-languageclient";
import { hold } from "./follow";
import type { Move } from "./protocol";

const HIGHLIGHT_MILLISECONDS = 1500;

/**
 * VS Code works an unlabelled edit to the active editor out afresh in a worker. On the way it forgets the version
 * that the edit was for, so a key pressed meanwhile shifts the text under it.
 */
const LABEL = { label: "stet", needsConfirmation: false };

interface Change {
  document: TextDocument;
  edits: TextEdit[];
  moves?: Move[];
}

/** The ends of blank lines that no edit touches: outside the active editor, VS Code would strip a fresh auto-indent. */
function bareIndents({ document, edits }: Change): Range[] {
  if (document === window.activeTextEditor?.document) return [];
  const found = [];
  let next = 0;
  for (let line = 0; line < document.lineCount; line++) {
    while ((edits[next]?.range.end.line ?? Infinity) < line) next++;
    if ((edits[next]?.range.start.line ?? Infinity) <= line) continue;
    const { text, range, isEmptyOrWhitespace } = document.lineAt(line);
    if (text && isEmptyOrWhitespace) found.push(range.with(range.end.translate(0, -1)));
  }
  return found;
}

/** A line added after an unended last one is inserted at the cursor of someone typing there, and would take it along. */
function cursorKeeper({ document, edits }: Change): () => void {
  const { range, newText = "" } = edits.at(-1) ?? {};
  const { version } = document;
  const end = document.lineAt(document.lineCount - 1).range.end;
  const appends = range?.start.line === end.line && range.start.character === end.character && /^\r?\n/.test(newText);
  const editors = window.visibleTextEditors.filter(
    (editor) => appends && editor.document === document && editor.selection.start.isEqual(end),
  );
  return () => {
    for (const editor of document.version === version + 1 ? editors : []) {
      const cursor = document.lineAt(document.lineCount - newText.split("\n").length).range.end;
      editor.selection = new Selection(cursor, cursor);
    }
  };
}

function highlight({ document, edits }: Change): void {
  let shift = 0;
  const lines = edits.flatMap(({ range: { start, end }, newText }) => {
    const first = start.line + shift;
    const breaks = newText.split("\n").length - 1;
    shift += breaks - (end.line - start.line);
    return newText ? new Range(first, 0, first + breaks - Number(newText.endsWith("\n")), 0) : [];
  });
  const backgroundColor = new ThemeColor("diffEditor.insertedLineBackground");
  const decoration = window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor });
  for (const editor of window.visibleTextEditors) {
    if (editor.document === document) editor.setDecorations(decoration, lines);
  }
  setTimeout(() => decoration.dispose(), HIGHLIGHT_MILLISECONDS);
}

/**
 * Gives the step that takes cursors after moved text. Gives nothing, and changes nothing, if the window holds a later
 * version of any document than this process does.
 */
export async function change(changes: Change[]): Promise<(() => Promise<unknown>) | undefined> {
  const all = new WorkspaceEdit();
  for (const each of changes) {
    const { document, edits } = each;
    for (const { range, newText } of edits) {
      const { start, end } = range;
      all.replace(document.uri, new Range(start.line, start.character, end.line, end.character), newText, LABEL);
    }
    for (const range of bareIndents(each)) all.replace(document.uri, range, document.getText(range), LABEL);
  }
  const keepers = changes.map(cursorKeeper);
  const followers = changes.map(({ document, moves = [] }) => hold(document, moves));
  if (!(await workspace.applyEdit(all))) return undefined;
  for (const keep of keepers) keep();
  changes.forEach(highlight);
  return () => Promise.all(followers.map((follow) => follow()));
}
