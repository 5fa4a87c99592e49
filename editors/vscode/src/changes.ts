// Agents' changes in the gutter and in a tree. The server keeps them; this shows them, and acts on one.
import { isDeepStrictEqual } from "node:util";
import {
  commands,
  type Disposable,
  EventEmitter,
  OverviewRulerLane,
  Range,
  type TextEditor,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from "vscode";
import { layOut } from "./hunks";
import type { Change } from "./protocol";
import { reportChange, say } from "./report";
import type { Server } from "./server";
import { Sheet } from "./sheet";

const TYPING_PAUSE_MILLISECONDS = 300;
const BAR = '<rect x="9" width="4" height="16"/>';
const LOOKS = {
  add: { colour: "#2ea043", shape: BAR },
  change: { colour: "#a371f7", shape: BAR },
  delete: { colour: "#f85149", shape: '<path d="M4 10 13 16H4z"/>' },
};

/** A file's URI, or one of its changes. */
export type Node = string | Change;

/** A deletion shows on the line above it. */
function rangeOf({ first, count }: Change): Range {
  const last = Math.max(first + count - 1, 0);
  return new Range(Math.min(first, last), 0, last, 0);
}

function isIn(uri: Uri): (change: Change) => boolean {
  return (change) => Uri.parse(change.uri).toString() === uri.toString();
}

async function reveal(change: Change): Promise<void> {
  const { start } = rangeOf(change);
  await window.showTextDocument(Uri.parse(change.uri), { selection: new Range(start, start) });
}

export class Changes implements TreeDataProvider<Node> {
  private all: Change[] = [];
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly signs = Object.entries(LOOKS).map(([kind, { colour, shape }]) => {
    const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="${colour}">${shape}</svg>`;
    const decoration = window.createTextEditorDecorationType({
      gutterIconPath: Uri.parse(`data:image/svg+xml;base64,${btoa(icon)}`),
      gutterIconSize: "cover",
      overviewRulerColor: colour,
      overviewRulerLane: OverviewRulerLane.Left,
    });
    return { kind, decoration };
  });

  constructor(private readonly server: Server) {}

  register(): Disposable[] {
    const pauses = new Map<string, NodeJS.Timeout>();
    const quietly = (uri?: Uri) => void this.refresh(uri).catch(() => undefined);
    return [
      ...this.signs.map(({ decoration }) => decoration),
      window.registerTreeDataProvider("stet.changes", this),
      commands.registerCommand("stet.revealChange", reveal),
      this.server.onDidEdit(() => quietly()),
      this.server.onDidRestart(() => quietly()),
      window.onDidChangeVisibleTextEditors((editors) => editors.forEach((editor) => this.draw(editor))),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("stet.signs") && quietly()),
      // VS Code keeps the signs in place while the person types, and the server corrects them in each pause.
      workspace.onDidChangeTextDocument(({ document: { uri } }) => {
        clearTimeout(pauses.get(uri.toString()));
        if (this.all.some(isIn(uri))) pauses.set(uri.toString(), setTimeout(quietly, TYPING_PAUSE_MILLISECONDS, uri));
      }),
    ];
  }

  getChildren(node?: Node): Node[] {
    return node ? this.all.filter(({ uri }) => uri === node) : [...new Set(this.all.map(({ uri }) => uri))].sort();
  }

  getTreeItem(node: Node): TreeItem {
    if (typeof node === "string") {
      return Object.assign(new TreeItem(Uri.parse(node), TreeItemCollapsibleState.Expanded), { description: true });
    }
    const command = { title: "Go to Change", command: "stet.revealChange", arguments: [node] };
    return Object.assign(new TreeItem(`${rangeOf(node).start.line + 1}: ${node.summary}`), { command });
  }

  /** Goes to the next or the previous change, on through the other files and round the end. */
  async jump(direction: 1 | -1): Promise<void> {
    await this.refresh();
    const editor = window.activeTextEditor;
    const ordered = direction === 1 ? this.all : this.all.toReversed();
    const isHere = editor ? isIn(editor.document.uri) : () => false;
    const isAhead = (change: Change) =>
      (rangeOf(change).start.line - (editor?.selection.active.line ?? 0)) * direction > 0;
    const next =
      ordered.find((change) => isHere(change) && isAhead(change)) ??
      ordered[(ordered.findLastIndex(isHere) + 1) % ordered.length];
    if (next) await reveal(next);
    else say("there are no agents' changes");
  }

  async show(node?: Node): Promise<void> {
    await new Sheet({ name: "change.stet-diff", ...layOut(await this.meant(node)) }).show({ preserveFocus: true });
  }

  async revert(node?: Node): Promise<void> {
    reportChange(await this.server.run("revert", { keys: (await this.meant(node)).map(({ key }) => key) }));
  }

  async dismiss(node?: Node): Promise<void> {
    await this.server.run("dismiss", { keys: (await this.meant(node)).map(({ key }) => key) });
    await this.refresh();
  }

  async dismissAll(): Promise<void> {
    await this.server.run("dismiss", {});
    await this.refresh();
  }

  /** The changes of a tree's item, or else those at the cursor. */
  private async meant(node?: Node): Promise<Change[]> {
    if (typeof node === "string") return this.all.filter(({ uri }) => uri === node);
    if (node && "key" in node) return [node];
    const editor = window.activeTextEditor;
    if (!editor) throw new Error("open a file first");
    await this.refresh(editor.document.uri);
    const lines = new Range(editor.selection.start.line, 0, editor.selection.end.line, 0);
    const found = this.all.filter(isIn(editor.document.uri)).filter((change) => rangeOf(change).intersection(lines));
    if (found.length === 0) throw new Error("there is no agent's change here");
    return found;
  }

  private async refresh(only?: Uri): Promise<void> {
    const { changes = [] } = await this.server.run("changes", only ? { path: only.toString() } : {});
    const others = only ? this.all.filter((change) => !isIn(only)(change)) : [];
    const all = [...others, ...changes].sort((a, b) => a.uri.localeCompare(b.uri) || a.first - b.first);
    // A click on an item is lost while the tree is built again, so it is not built for nothing.
    if (!isDeepStrictEqual(all, this.all)) {
      this.all = all;
      this.changed.fire();
    }
    void commands.executeCommand("setContext", "stet.hasChanges", this.all.length > 0);
    window.visibleTextEditors.forEach((editor) => this.draw(editor));
  }

  private draw(editor: TextEditor): void {
    const isWanted = workspace.getConfiguration("stet").get<boolean>("signs");
    const own = isWanted ? this.all.filter(isIn(editor.document.uri)) : [];
    for (const { kind, decoration } of this.signs) {
      editor.setDecorations(decoration, own.filter((change) => change.kind === kind).map(rangeOf));
    }
  }
}
