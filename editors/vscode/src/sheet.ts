// A read-only tab beside the person's work, for a diff, a refusal or the log, with buttons above its lines.
import {
  CodeLens,
  commands,
  type DecorationRenderOptions,
  type Disposable,
  EventEmitter,
  languages,
  Range,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { tabsOf, uriOf } from "./tabs";

export interface Button {
  line: number;
  title: string;
  press?: () => unknown;
}

/** `line` is the cursor's, for a decision about one hunk. */
type Decide = (accepted: boolean, line?: number) => void;

interface Content {
  /** Its extension picks the language: see `languages` in package.json. */
  name: string;
  text: string;
  buttons?: () => Button[];
  decide?: Decide;
  onClose?: () => void;
}

const SCHEME = "stet";
const PRESS = "stet.press";
const sheets = new Map<string, Sheet>();
const buttonsChanged = new EventEmitter<void>();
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

  refresh(): void {
    buttonsChanged.fire();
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
export function decide(accepted: boolean, scope: "all" | "hunk"): void {
  const editor = window.activeTextEditor;
  const active = sheets.get(editor?.document.uri.toString() ?? "");
  if (scope === "hunk") active?.content.decide?.(accepted, editor?.selection.active.line);
  else (active?.content.decide ? active : deciding()[0])?.content.decide?.(accepted);
}

export function registerSheets(): Disposable[] {
  const tints = Object.entries({ "+": "inserted", "-": "removed" }).map(([sign, name]) => {
    const backgroundColor = new ThemeColor(`diffEditor.${name}LineBackground`);
    const style: DecorationRenderOptions = { isWholeLine: true, backgroundColor };
    return { sign, decoration: window.createTextEditorDecorationType(style) };
  });
  const buttonsOf = (uri: Uri) => sheets.get(uri.toString())?.content.buttons?.() ?? [];
  return [
    ...tints.map(({ decoration }) => decoration),
    workspace.registerTextDocumentContentProvider(SCHEME, {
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
        const lines = content?.decide ? content.text.split("\n") : [];
        for (const { sign, decoration } of tints) {
          const isChange = (text: string) => text.startsWith(sign) && !text.startsWith(`${sign.repeat(3)} `);
          const ranges = lines.flatMap((text, line) => (isChange(text) ? new Range(line, 0, line, 0) : []));
          editor.setDecorations(decoration, ranges);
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
