// Keeps cursors, selections and folds with their text when an edit moves it.
//
// The server leaves the lines at the main cursor where they are, and moves the rest round them. So what is set here,
// a moment after the edit, is never where the next key of that document goes.
import { setTimeout as sleep } from "node:timers/promises";
import { commands, Position, Selection, type TextDocument, type TextEditor, Uri, window, workspace } from "vscode";
import type { Move } from "./protocol";
import { isInUse } from "./selection";

const FOLD_ATTEMPTS = 5;
const FOLD_PAUSE_MILLISECONDS = 400;

/** A place in moved text. It is measured from its line's end, since the indentation may change. */
interface Target {
  line: number;
  fromEnd: number;
  uri?: string | undefined;
}

function target(document: TextDocument, moves: Move[], { line, character }: Position): Target | undefined {
  const move = moves.find(({ first, count }) => first <= line && line < first + count);
  const fromEnd = document.lineAt(line).text.length - character;
  return move && { line: line - move.first + move.to, fromEnd, uri: move.uri };
}

function position(document: TextDocument, { line, fromEnd }: Target): Position {
  const { lineNumber, text } = document.lineAt(Math.min(line, document.lineCount - 1));
  return new Position(lineNumber, Math.max(text.length - fromEnd, 0));
}

async function goToFile(editor: TextEditor, uri: string, active: Target, anchor?: Target): Promise<void> {
  const document = await workspace.openTextDocument(Uri.parse(uri));
  const selection = new Selection(
    position(document, anchor?.uri === uri ? anchor : active),
    position(document, active),
  );
  await window.showTextDocument(document, {
    viewColumn: editor.viewColumn,
    selection,
    preserveFocus: !isInUse(editor),
  });
}

/** VS Code tells of a closed fold only as a gap in what it shows. */
function foldedLines({ visibleRanges }: TextEditor): Position[] {
  return visibleRanges.slice(0, -1).map(({ end }) => end);
}

/** A key makes VS Code drop the folds that it was working out, and this request with them. */
async function fold(editor: TextEditor, lines: number[]): Promise<void> {
  const { lineCount } = editor.document;
  for (let attempt = 0; attempt < FOLD_ATTEMPTS; attempt++) {
    const selectionLines = lines.filter((line) => !foldedLines(editor).some((folded) => folded.line === line));
    if (selectionLines.length === 0 || editor !== window.activeTextEditor || editor.document.lineCount !== lineCount)
      return;
    await commands.executeCommand("editor.fold", { selectionLines, levels: 1 });
    await sleep(FOLD_PAUSE_MILLISECONDS);
  }
}

function holdEditor(editor: TextEditor, moves: Move[]): () => Promise<void> {
  const { document, selections } = editor;
  const held = selections.map(({ anchor, active }) => ({
    anchor: target(document, moves, anchor),
    active: target(document, moves, active),
    span: anchor.line - active.line,
  }));
  const folds = foldedLines(editor).flatMap((start) => target(document, moves, start) ?? []);
  return async () => {
    const isActive = editor === window.activeTextEditor;
    const [main] = held;
    if (main?.active?.uri && isActive) return goToFile(editor, main.active.uri, main.active, main.anchor);
    if (held.some(({ anchor, active }) => anchor ?? active)) {
      editor.selections = editor.selections.map((now, index) => {
        const { anchor, active, span } = held[index] ?? {};
        const place = (end: Target | undefined, left: Position) => (end && !end.uri ? position(document, end) : left);
        const [from, to] = [place(anchor, now.anchor), place(active, now.active)];
        // With one end moved and the other left behind, it would take in text that the person never chose.
        return new Selection((anchor ?? active) && from.line - to.line !== span ? to : from, to);
      });
    }
    void fold(
      editor,
      folds.flatMap(({ line, uri }) => (uri ? [] : line)),
    );
  };
}

/** Call this before the edit, and what it returns afterwards. */
export function hold(document: TextDocument, moves: Move[]): () => Promise<unknown> {
  const { version } = document;
  const editors = window.visibleTextEditors.filter((editor) => editor.document === document && moves.length > 0);
  const steps = editors.map((editor) => holdEditor(editor, moves));
  return () => Promise.allSettled(document.version === version + 1 ? steps.map((step) => step()) : []);
}
