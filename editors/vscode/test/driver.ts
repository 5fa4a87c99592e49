// A second extension, installed only for the tests. It runs the functions that they send it inside VS Code.
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { runInThisContext } from "node:vm";
import * as vscode from "vscode";

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const run = async (body: string) => {
    const { source, args } = JSON.parse(body) as { source: string; args: unknown[] };
    return await (runInThisContext(`(${source})`) as (...args: unknown[]) => unknown)(vscode, ...args);
  };
  const socket = process.env["DRIVER_SOCKET"] ?? "";
  rmSync(socket, { force: true });
  createServer((request, response) => {
    void text(request)
      .then(run)
      .then((value) => JSON.stringify({ value }))
      .catch((error: unknown) => JSON.stringify({ error: String(error) }))
      .then((answer) => response.end(answer));
  }).listen(socket);

  subscriptions.push(
    // A save action of another extension's, as EditorConfig has.
    vscode.workspace.onWillSaveTextDocument((event) => {
      const mark = vscode.TextEdit.insert(new vscode.Position(0, 0), "save hook\n");
      if (event.document.fileName.endsWith(".txt")) event.waitUntil(Promise.resolve([mark]));
    }),
  );
}
