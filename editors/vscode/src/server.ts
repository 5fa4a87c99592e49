// This window's one `stet lsp`: starting it, its status item, and running its commands.
import {
  commands,
  type Disposable,
  EventEmitter,
  StatusBarAlignment,
  type TextDocument,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { apply, buffers, unsavedUris } from "./buffers";
import { followEdit } from "./files";
import { findProgram, type Program } from "./program";
import type { Command, Edited, Request, Result } from "./protocol";
import { endReviews, isReviewing, review } from "./review";
import { selection } from "./selection";

function wantsSymbols(document?: TextDocument): boolean {
  return workspace.getConfiguration("stet", document).get("symbols", false);
}

export class Server implements Disposable {
  private readonly log = window.createOutputChannel("stet", { log: true });
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  private readonly restarted = new EventEmitter<void>();
  readonly onDidRestart = this.restarted.event;
  private readonly edited = new EventEmitter<Edited>();
  readonly onDidEdit = this.edited.event;
  private client?: LanguageClient;
  private found?: Program;
  private reported?: string;
  private problem = "the server is starting";
  /** Starts and stops take turns. */
  private settled = Promise.resolve();

  constructor() {
    this.item.name = "stet";
    this.item.command = { command: "workbench.action.quickOpen", arguments: [">stet: "], title: "Commands" };
    this.item.show();
  }

  restart(): Promise<void> {
    return (this.settled = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.settled = this.settled.then(async () => {
      const { client } = this;
      this.client = undefined;
      await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
    }));
  }

  async program(): Promise<Program | undefined> {
    await this.settled;
    return this.found;
  }

  async run<C extends Command>(command: C, request: Request<C>): Promise<Result> {
    await this.settled;
    if (!this.client || this.client.state === State.Stopped) throw new Error(this.problem);
    const params = { command: `stet.${command}`, arguments: [request] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params)) as Result;
  }

  /** Lets agents go on reading saved files if another extension hangs this process. */
  reportUnsaved(): void {
    const uris = unsavedUris();
    if (!this.client?.isRunning() || uris.join() === this.reported) return;
    this.reported = uris.join();
    void this.client.sendNotification("stet/unsaved", { uris });
  }

  /** Lets agents know that their edits to closed files need a review too. */
  reportReviewMode(): void {
    if (this.client?.isRunning()) void this.client.sendNotification("stet/reviewMode", { on: isReviewing() });
  }

  showStatus(): void {
    const bridge = this.client?.initializeResult?.capabilities.experimental as
      { bridge: { error?: string } } | undefined;
    const problem = this.client?.isRunning() ? bridge?.bridge.error : this.problem;
    const mode = isReviewing() ? "wait for your review" : "arrive in your buffers";
    this.item.text = problem ? "$(warning) stet" : isReviewing() ? "$(eye) stet: review" : "$(check) stet";
    this.item.tooltip = problem ?? `${this.found?.version ?? "stet"}: agents' edits ${mode}`;
    this.item.backgroundColor = problem ? new ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  dispose(): void {
    this.restarted.dispose();
    this.edited.dispose();
    this.item.dispose();
    this.log.dispose();
  }

  private async start(): Promise<void> {
    this.found = undefined;
    try {
      this.found = await findProgram();
      this.problem = 'the server is not running; try "stet: Restart Server"';
      this.client = this.connect(this.found);
      await this.client.start();
      this.reportUnsaved();
      this.reportReviewMode();
    } catch (error) {
      this.problem = (error as Error).message;
      void window.showErrorMessage(`stet: ${this.problem}`, "Open Settings").then((chosen) => {
        if (chosen) void commands.executeCommand("workbench.action.openSettings", "stet.path");
      });
    }
    this.showStatus();
    this.restarted.fire();
  }

  private connect({ command, cwd }: Program): LanguageClient {
    const client = new LanguageClient(
      "stet",
      { command, args: ["lsp"], options: { cwd } },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { editor: true, edited: true, commands: false },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          provideDocumentSymbols: (document, token, next) => (wantsSymbols(document) ? next(document, token) : null),
          provideWorkspaceSymbols: (query, token, next) => (wantsSymbols() ? next(query, token) : null),
        },
      },
    );
    client.onRequest("stet/buffers", buffers);
    client.onRequest("stet/apply", apply);
    client.onRequest("stet/review", review);
    client.onRequest("stet/selection", selection);
    // Edits are followed in their order, since one may move the file that the next one changes.
    let followed = Promise.resolve();
    client.onNotification("stet/edited", (edit: Edited) => {
      followed = followed
        .then(() => followEdit(edit))
        .catch((error: unknown) => this.log.warn(String(error)))
        .then(() => this.edited.fire(edit));
    });
    client.onNotification("stet/endReview", ({ id }: { id: number }) => endReviews(id));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) endReviews();
      this.reported = undefined;
      // The client restarts a server that has crashed.
      if (newState === State.Running) this.reportReviewMode();
      if (newState !== State.Starting && client === this.client) this.showStatus();
    });
    return client;
  }
}
