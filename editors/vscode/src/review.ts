// Review mode: an incoming edit as a diff, whose hunks are accepted, amended or rejected.
import { ConfigurationTarget, window, workspace } from "vscode";
import { amend } from "./amend";
import { layOut } from "./hunks";
import type { ReviewAnswer, ReviewHunk, ReviewParams } from "./protocol";
import { type Button, type Choice, Sheet } from "./sheet";

interface Verdict {
  accepted: boolean;
  reason?: string;
  text?: string;
}

interface Item {
  document: number;
  index: number;
  hunk: ReviewHunk;
  /** Where its title is in the sheet. */
  line: number;
  verdict?: Verdict | undefined;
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

/** What is undecided is rejected. */
function answer({ documents }: ReviewParams, items: Item[]): ReviewAnswer {
  const accepted = documents.map((): boolean[] => []);
  for (const { document, verdict } of items) accepted[document]?.push(verdict?.accepted === true);
  const remarks = items.flatMap(({ document, index, verdict: { reason, text } = {} }) =>
    (reason ?? text) === undefined ? [] : { document, hunk: index, reason, text },
  );
  return { accepted, remarks };
}

function label({ accepted, reason, text }: Verdict): string {
  if (accepted) return text === undefined ? "$(check) Accepted" : "$(edit) Amended";
  return `$(close) Rejected${reason ? `: ${reason}` : ""}`;
}

export function review(params: ReviewParams): Promise<ReviewAnswer> {
  const listed = params.documents.flatMap(({ hunks }, document) =>
    hunks.map((hunk, index) => ({ document, index, hunk })),
  );
  const layout = layOut(listed.map(({ hunk }) => hunk));
  const items: Item[] = listed.map((each, index) => ({ ...each, line: layout.starts[index] ?? 0 }));
  const undecided = () => items.filter(({ verdict }) => !verdict);

  /** The first undecided hunk from the one at `line` on, so that a key never turns over a decision. */
  function pending(line: number): Item | undefined {
    const start = items.findLast((item) => item.line <= line)?.line ?? 0;
    return undecided().find((item) => item.line >= start) ?? undecided()[0];
  }

  function settle(chosen: Item[], verdict?: Verdict): boolean {
    for (const item of chosen) item.verdict = verdict;
    const sheet = reviews.get(params.id);
    const next = pending(chosen[0]?.line ?? 0);
    if (!sheet) void window.showWarningMessage("stet: that review has ended");
    else if (next) sheet.goTo(next.line);
    else void sheet.close();
    return sheet !== undefined;
  }

  async function choose(choice: Choice, chosen: Item[]): Promise<void> {
    const [first] = chosen;
    if (choice === "accept" || choice === "reject") {
      settle(chosen, { accepted: choice === "accept" });
    } else if (choice === "explain") {
      const reason = await window.showInputBox({ prompt: "Tell the agent why", ignoreFocusOut: true });
      if (reason !== undefined) settle(chosen, { accepted: false, ...(reason && { reason }) });
    } else if (first?.hunk.amendable) {
      const lines = first.hunk.rows.flatMap(({ sign, text }) => (sign === "+" ? `${text}\n` : []));
      await amend(first.hunk.path, lines.join(""), (text) => settle([first], { accepted: true, text }));
    }
  }

  function buttons(item: Item): Button[] {
    const { line, verdict, hunk } = item;
    if (verdict)
      return [
        { line, title: label(verdict) },
        { line, title: "Change", press: () => settle([item]) },
      ];
    const button = (title: string, choice: Choice) => ({ line, title, press: () => choose(choice, [item]) });
    const amending = hunk.amendable ? [button("Amend", "amend")] : [];
    return [button("Accept", "accept"), ...amending, button("Reject", "reject"), button("Say why", "explain")];
  }

  return new Promise((resolve, reject) => {
    const sheet = new Sheet({
      name: "edit.stet-review",
      ...layout,
      decide: (choice, line) => choose(choice, line === undefined ? undecided() : [pending(line) ?? []].flat()),
      buttons: () => [
        { line: 0, title: "Accept all", press: () => choose("accept", undecided()) },
        { line: 0, title: "Reject all", press: () => choose("reject", undecided()) },
        ...items.flatMap(buttons),
      ],
      onClose: () => {
        reviews.delete(params.id);
        resolve(answer(params, items));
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
