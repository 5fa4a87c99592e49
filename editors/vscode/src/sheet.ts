// A read-only tab beside the person's work, for a diff, a refusal or the log, with buttons above its lines.
import {
  CodeLens,
  commands,
  type Disposable,
  EventEmitter,
  languages,
  Range,
  Selection,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Layout } from "./hunks";
import { tabsOf, uriOf } from "./tabs";

export interface Button {
  line: number;
  title: string;
  press?: () => unknown;
}

/** "explain" rejects with a reason. */
export type Choice = "accept" | "reject" | "amend" | "explain";

/** `line` is the cursor's, for a decision about one hunk. */
type Decide = (choice: Choice, line?: number) => unknown;

interface Content {
  /** Its extension picks the language: see `languages` in package.json. */
  name: string;
  text: string;
  words?: Layout["words"];
  buttons?: () => Button[];
  decide?: Decide;
  onClose?: () => void;
}

const SCHEME = "stet";
const PRESS = "stet.press";
const sheets = new Map<string, Sheet>();
const buttonsChanged = new EventEmitter<void>();
const textChanged = new EventEmitter<Uri>();
let lastId = 0;

function deciding(): Sheet[] {
  return [...sheets.values()].filter(({ content }) => content.decide);
}

function announce(): void {
  void commands.executeCommand("setContext", "stet.deciding", deciding().length > 0);
}

export class Sheet {
  readonly uri: Uri;
  private shown?: Thenable<unknown>;

  constructor(readonly content: Content) {
    this.uri = Uri.from({ scheme: SCHEME, path: `/${++lastId}/${content.name}` });
  }

  async show(options: { preserveFocus: boolean }): Promise<void> {
    sheets.set(this.uri.toString(), this);
    announce();
    const isBesideAlready = window.activeTextEditor?.document.uri.scheme === SCHEME;
    const viewColumn = isBesideAlready ? ViewColumn.Active : ViewColumn.Beside;
    await (this.shown = window.showTextDocument(this.uri, { ...options, viewColumn, preview: false }));
  }

  /** Also redraws the buttons. */
  goTo(line: number): void {
    for (const editor of window.visibleTextEditors) {
      if (editor.document.uri.toString() !== this.uri.toString()) continue;
      editor.selection = new Selection(line, 0, line, 0);
      editor.revealRange(editor.selection);
    }
    buttonsChanged.fire();
  }

  rewrite(text: string): void {
    this.content.text = text;
    textChanged.fire(this.uri);
  }

  async close(): Promise<void> {
    if (!sheets.delete(this.uri.toString())) return;
    announce();
    await this.shown;
    await window.tabGroups.close(tabsOf(this.uri), true);
    this.content.onClose?.();
  }
}

/** Answers the sheet in the active editor, or else the oldest one that waits. */
export function decide(choice: Choice, scope: "all" | "hunk"): unknown {
  const editor = window.activeTextEditor;
  const active = sheets.get(editor?.document.uri.toString() ?? "");
  if (scope === "hunk") return active?.content.decide?.(choice, editor?.selection.active.line);
  return (active?.content.decide ? active : deciding()[0])?.content.decide?.(choice);
}

export function registerSheets(): Disposable[] {
  const tint = (colour: string, isWholeLine: boolean) =>
    window.createTextEditorDecorationType({
      isWholeLine,
      backgroundColor: new ThemeColor(`diffEditor.${colour}Background`),
    });
  const tints = (["+", "-"] as const).map((sign) => {
    const name = sign === "+" ? "inserted" : "removed";
    return { sign, decoration: tint(`${name}Line`, true), words: tint(`${name}Text`, false) };
  });
  const buttonsOf = (uri: Uri) => sheets.get(uri.toString())?.content.buttons?.() ?? [];
  return [
    ...tints.flatMap(({ decoration, words }) => [decoration, words]),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: textChanged.event,
      provideTextDocumentContent: (uri) => sheets.get(uri.toString())?.content.text ?? "",
    }),
    languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        onDidChangeCodeLenses: buttonsChanged.event,
        provideCodeLenses: ({ uri }) =>
          buttonsOf(uri).map(
            ({ line, title, press }) =>
              new CodeLens(new Range(line, 0, line, 0), { title, command: press ? PRESS : "", arguments: [press] }),
          ),
      },
    ),
    commands.registerCommand(PRESS, (press: () => unknown) => press()),
    window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of editors) {
        const content = sheets.get(editor.document.uri.toString())?.content;
        const lines = content?.decide || content?.words ? content.text.split("\n") : [];
        const isHeader = (text: string) => !content?.words && /^(---|\+\+\+) /.test(text);
        for (const { sign, decoration, words } of tints) {
          const isChange = (text: string) => text.startsWith(sign) && !isHeader(text);
          const ranges = lines.flatMap((text, line) => (isChange(text) ? new Range(line, 0, line, 0) : []));
          editor.setDecorations(decoration, ranges);
          editor.setDecorations(words, content?.words?.[sign] ?? []);
        }
      }
    }),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const tab of closed) {
        const sheet = sheets.get(uriOf(tab) ?? "");
        if (sheet && tabsOf(sheet.uri).length === 0) void sheet.close();
      }
    }),
  ];
}
