// Saving a document so that only the edited bytes change.
//
// `TextDocument.save` runs formatters, whitespace trimming and other extensions' hooks. The one way round them is a
// command that works on the active tab.
import { accessSync, constants, readFileSync } from "node:fs";
import { commands, EndOfLine, type TextDocument, workspace } from "vscode";
import type { TextEdit } from "vscode-languageclient";
import { isActive, isUnsaved } from "./tabs";

/** The encodings that can hold any text, each with its BOM. */
const MARKS: Partial<Record<string, string>> = { utf8: "", utf8bom: "\uFEFF" };

function mayOverwrite({ encoding, fileName }: TextDocument, text: string): boolean {
  const mark = MARKS[encoding];
  try {
    accessSync(fileName, constants.W_OK);
    return mark !== undefined && readFileSync(fileName).equals(Buffer.from(mark + text));
  } catch {
    return false;
  }
}

/** False too for a file that has moved on, or whose line endings VS Code has evened out. */
export function canSaveExactly(document: TextDocument): boolean {
  return isActive(document) && mayOverwrite(document, document.getText());
}

/** Whether the document would keep the line endings that these edits bring. */
export function holdsExactly(document: TextDocument, edits: TextEdit[]): boolean {
  const ending = document.eol === EndOfLine.CRLF ? "\r\n" : "\n";
  return edits.every(({ newText }) => !/[\r\n]/.test(newText.replaceAll(ending, "")));
}

/** `before` is what the file must still hold: VS Code itself misses a newer file of the same size. */
export async function saveExactly(document: TextDocument, before: string): Promise<void> {
  if (!mayOverwrite(document, before)) return;
  if (!isUnsaved(document)) {
    // A read-only editor takes an edit, but neither counts it as unsaved nor saves it.
    await workspace.fs.writeFile(document.uri, Buffer.from((MARKS[document.encoding] ?? "") + document.getText()));
  } else if (isActive(document)) {
    await commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  }
}

/** For a document that has the person's changes too. VS Code itself declines if the file is newer. */
export async function saveWithTyping(document: TextDocument): Promise<void> {
  // A save action would trim the space that they have just typed.
  if (isActive(document)) await commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  else await document.save();
}
