// An editable tab for one hunk's new text. It has a file system of its own, so that closing it asks for no file name.
import { basename } from "node:path";
import {
  CodeLens,
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileSystemError,
  FileType,
  languages,
  Range,
  Uri,
  window,
  workspace,
} from "vscode";
import { tabsOf } from "./tabs";

/** False if it is too late. The tab then stays, with the person's text in it. */
type Accept = (text: string) => boolean;

const SCHEME = "stet-amend";
const drafts = new Map<string, { content: Uint8Array; accept: Accept }>();
let lastId = 0;

export async function amend(path: string, text: string, accept: Accept): Promise<void> {
  const uri = Uri.from({ scheme: SCHEME, path: `/${++lastId}/${basename(path)}` });
  drafts.set(uri.toString(), { content: Buffer.from(text), accept });
  await window.showTextDocument(uri, { preview: false });
}

/** Takes the text before it is saved, since a formatter would treat the hunk as a whole file. */
export async function acceptAmendment(): Promise<void> {
  const document = window.activeTextEditor?.document;
  const draft = drafts.get(document?.uri.toString() ?? "");
  if (!document || !draft) return;
  if (!draft.accept(document.getText())) return;
  await document.save();
  await window.tabGroups.close(tabsOf(document.uri));
  drafts.delete(document.uri.toString());
}

export function registerAmendments(): Disposable[] {
  const draftAt = (uri: Uri) => {
    const draft = drafts.get(uri.toString());
    if (!draft) throw FileSystemError.FileNotFound(uri);
    return draft;
  };
  const refuse = (uri: Uri) => {
    throw FileSystemError.NoPermissions(uri);
  };
  const button = { title: "Accept this text", command: "stet.acceptAmendment" };
  return [
    workspace.registerFileSystemProvider(SCHEME, {
      onDidChangeFile: new EventEmitter<FileChangeEvent[]>().event,
      watch: () => Disposable.from(),
      stat: (uri) => ({ type: FileType.File, ctime: 0, mtime: 0, size: draftAt(uri).content.length }),
      readFile: (uri) => draftAt(uri).content,
      writeFile: (uri, content) => void (draftAt(uri).content = content),
      readDirectory: refuse,
      createDirectory: refuse,
      delete: refuse,
      rename: refuse,
    }),
    languages.registerCodeLensProvider(
      { scheme: SCHEME },
      { provideCodeLenses: () => [new CodeLens(new Range(0, 0, 0, 0), button)] },
    ),
  ];
}
