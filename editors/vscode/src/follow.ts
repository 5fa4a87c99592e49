// Keeps cursors, selections and folds with their text when an edit moves it.
//
// The server leaves the lines at the main cursor where they are, and moves the rest round them. So what is set here,
// a moment after the edit, is never where the next key of that document goes.
import { commands, Position, Selection, type TextDocument, type TextEditor, Uri, window, workspace } from "vscode";
import type { Move } from "./protocol";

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
  await window.showTextDocument(document, { viewColumn: editor.viewColumn, selection, preserveFocus: true });
}

function holdEditor(editor: TextEditor, moves: Move[]): () => Promise<void> {
  const { document, selections, visibleRanges } = editor;
  const held = selections.map(({ anchor, active }) => ({
    anchor: target(document, moves, anchor),
    active: target(document, moves, active),
    span: anchor.line - active.line,
  }));
  // VS Code tells of a closed fold only as a gap in what it shows.
  const folds = visibleRanges.slice(0, -1).flatMap(({ end }) => target(document, moves, end) ?? []);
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
    const selectionLines = folds.flatMap(({ line, uri }) => (uri ? [] : line));
    if (isActive && selectionLines.length > 0)
      await commands.executeCommand("editor.fold", { selectionLines, levels: 1 });
  };
}

/** Call this before the edit, and what it returns afterwards. */
export function hold(document: TextDocument, moves: Move[]): () => Promise<unknown> {
  const { version } = document;
  const editors = window.visibleTextEditors.filter((editor) => editor.document === document && moves.length > 0);
  const steps = editors.map((editor) => holdEditor(editor, moves));
  return () => Promise.allSettled(document.version === version + 1 ? steps.map((step) => step()) : []);
}
