// Where the person is, for an agent that asks. They may have left the file for the agent's chat since.
import { type Disposable, type TextEditor, window } from "vscode";

const RECENT_MILLISECONDS = 5000;
let lastUse: { editor: TextEditor; time: number } | undefined;
let latest: TextEditor | undefined;
let time = 0;

function touch(editor = window.activeTextEditor): void {
  if (editor?.document.uri.scheme === "file") latest = editor;
  time = Date.now();
}

export function trackSelection(): Disposable[] {
  touch();
  return [
    window.onDidChangeActiveTextEditor(touch),
    window.onDidChangeWindowState(() => touch()),
    // An edit moves selections too, and gives no kind.
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (!kind) return;
      touch(textEditor);
      lastUse = { editor: textEditor, time };
    }),
  ];
}

/**
 * VS Code doesn't say whether an editor has the keyboard, and drops it when another file opens there. Taking it from a
 * terminal would put the person's next words in their code, so it is taken only for an editor that was just in use.
 */
export function isInUse(editor?: TextEditor): boolean {
  return lastUse !== undefined && lastUse.editor === editor && Date.now() - lastUse.time < RECENT_MILLISECONDS;
}

export function selection(): { uri: string; first: number; last: number; text: string; time: number } | null {
  if (!latest || latest.document.isClosed) return null;
  const { document, selection } = latest;
  const { start, end } = selection;
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return { uri: document.uri.toString(), first: start.line, last, text: document.getText(selection), time };
}
