// Review mode: an incoming edit as a diff, accepted or rejected by hunk.
import { ConfigurationTarget, Selection, Uri, window, workspace } from "vscode";
import type { ReviewParams } from "./protocol";
import { type Button, Sheet } from "./sheet";

const CONTEXT = 2;

interface Hunk {
  document: number;
  /** Where its header is in the sheet. */
  line: number;
  accepted?: boolean;
}

const reviews = new Map<number, Sheet>();

export function isReviewing(): boolean {
  return workspace.getConfiguration("stet").get("review", false);
}

export async function toggleReview(): Promise<void> {
  const settings = workspace.getConfiguration("stet");
  const isLocal = workspace.isTrusted && settings.inspect("review")?.workspaceValue !== undefined;
  await settings.update("review", !isReviewing(), ConfigurationTarget[isLocal ? "Workspace" : "Global"]);
}

function linesOf(text: string): string[] {
  // In the sheet a lone CR would start a line, and put the buttons beside the wrong hunks.
  return text.match(/[^\n]*\n|[^\n]+/g)?.map((line) => line.replace(/\r?\n$/, "").replaceAll("\r", "␍")) ?? [];
}

function render({ documents }: ReviewParams): { text: string; hunks: Hunk[] } {
  const lines: string[] = [];
  const hunks: Hunk[] = [];
  const add = (sign: string, source: string[]) => source.forEach((line) => lines.push(sign + line));
  documents.forEach(({ uri, text, hunks: edits }, document) => {
    const old = linesOf(text);
    const spans = edits.map(({ range: { start, end }, newText }) => {
      // At the end of a file with no final newline, a hunk starts or ends within a line.
      const head = (old[start.line] ?? "").slice(0, start.character);
      const tail = end.character > 0 ? (old[end.line] ?? "").slice(end.character) : "";
      return { from: start.line, to: end.line + Number(end.character > 0), added: linesOf(head + newText + tail) };
    });
    lines.push(`=== ${JSON.stringify(workspace.asRelativePath(Uri.parse(uri))).slice(1, -1)}`);
    spans.forEach(({ from, to, added }, index) => {
      hunks.push({ document, line: lines.length });
      lines.push(`@@ line ${from + 1} @@`);
      add(" ", old.slice(Math.max(from - CONTEXT, spans[index - 1]?.to ?? 0), from));
      add("-", old.slice(from, to));
      add("+", added);
      add(" ", old.slice(to, Math.min(to + CONTEXT, spans[index + 1]?.from ?? Infinity)));
    });
  });
  return { text: lines.join("\n"), hunks };
}

function goTo({ line }: Hunk): void {
  const editor = window.activeTextEditor;
  if (!editor) return;
  editor.selection = new Selection(line, 0, line, 0);
  editor.revealRange(editor.selection);
}

export function review(params: ReviewParams): Promise<{ accepted: boolean[][] }> {
  const { text, hunks } = render(params);
  const undecided = () => hunks.filter(({ accepted }) => accepted === undefined);

  function settle(chosen: Hunk[], accepted: boolean | undefined): void {
    for (const hunk of chosen) hunk.accepted = accepted;
    const sheet = reviews.get(params.id);
    if (undecided().length > 0) sheet?.refresh();
    else void sheet?.close();
  }

  function decide(accepted: boolean, cursor?: number): void {
    const chosen = cursor === undefined ? undecided() : [hunks.findLast(({ line }) => line <= cursor) ?? hunks[0]];
    settle(
      chosen.filter((hunk) => hunk !== undefined),
      accepted,
    );
    const next = undecided().find(({ line }) => line > (cursor ?? 0)) ?? undecided()[0];
    if (next) goTo(next);
  }

  function buttons(hunk: Hunk): Button[] {
    const button = (title: string, verdict?: boolean) => ({
      line: hunk.line,
      title,
      press: () => settle([hunk], verdict),
    });
    if (hunk.accepted === undefined) return [button("Accept", true), button("Reject", false)];
    return [{ line: hunk.line, title: hunk.accepted ? "$(check) Accepted" : "$(close) Rejected" }, button("Change")];
  }

  return new Promise((resolve, reject) => {
    const sheet = new Sheet({
      name: "edit.stet-review",
      text,
      decide,
      buttons: () => [
        { line: 0, title: "Accept all", press: () => decide(true) },
        { line: 0, title: "Reject all", press: () => decide(false) },
        ...hunks.flatMap(buttons),
      ],
      onClose: () => {
        reviews.delete(params.id);
        const accepted = params.documents.map((): boolean[] => []);
        for (const hunk of hunks) accepted[hunk.document]?.push(hunk.accepted === true);
        resolve({ accepted });
      },
    });
    reviews.set(params.id, sheet);
    // The person may be typing, and their next key must not be taken for a verdict.
    sheet.show({ preserveFocus: true }).catch(reject);
  });
}

/** Closes one review, or all. */
export function endReviews(only?: number): void {
  for (const [id, sheet] of reviews) {
    if (id === (only ?? id)) void sheet.close();
  }
}
