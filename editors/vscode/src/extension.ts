// stet for VS Code: the entry point, and the API for other extensions.
import { commands, type Event, type ExtensionContext, window, workspace } from "vscode";
import { registerAmendments } from "./amend";
import { Changes } from "./changes";
import { registerCommands } from "./commands";
import { forgetSaved } from "./files";
import { offerMcp } from "./mcp";
import type { Command, Edited, Rename, Request, Result } from "./protocol";
import { defaultRoot } from "./roots";
import { trackSelection } from "./selection";
import { Server } from "./server";
import { registerSheets } from "./sheet";

/** A refusal is a result. A promise is rejected only for a malformed request, or if there is no server. */
export type Api = { [C in Command]: (request: Request<C>) => Promise<Result> } & {
  rename: (request: Rename) => Promise<Result>;
  onDidEdit: Event<Edited>;
};

let running: Server | undefined;

function apiOf(server: Server): Api {
  const method =
    <C extends Command>(command: C, defaults: { review?: true } = {}) =>
    (request: Request<C>) =>
      server.run(command, { root: defaultRoot(request as object), ...defaults, ...request });
  const edit = method("edit", { review: true });
  return {
    read: method("read"),
    outline: method("outline"),
    grep: method("grep"),
    refs: method("refs"),
    ls: method("ls"),
    diff: method("diff"),
    resolve: method("resolve"),
    edit,
    rename: ({ path, old, new: name, also, only, ...rest }) =>
      edit({ edits: [{ op: "renameSymbol", path, old, new: name, also, only }], ...rest }),
    vi: method("vi", { review: true }),
    undo: method("undo"),
    log: method("log"),
    forget: method("forget"),
    show: method("show"),
    changes: method("changes"),
    revert: method("revert"),
    dismiss: method("dismiss"),
    onDidEdit: server.onDidEdit,
  };
}

export function activate({ subscriptions }: ExtensionContext): Api {
  const server = (running = new Server());
  const api = apiOf(server);
  const changes = new Changes(server);
  subscriptions.push(
    server,
    ...registerSheets(),
    ...registerAmendments(),
    ...trackSelection(),
    ...changes.register(),
    ...registerCommands(server, changes),
    ...offerMcp(server),
    commands.registerCommand("stet.forwardEdit", (request: string | Request<"edit">) =>
      api.edit(typeof request === "string" ? { script: request } : request),
    ),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("stet.path")) void server.restart();
      if (!event.affectsConfiguration("stet.review")) return;
      server.reportReviewMode();
      server.showStatus();
    }),
    window.tabGroups.onDidChangeTabs(() => {
      server.reportUnsaved();
      forgetSaved();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  void server.restart();
  return api;
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
