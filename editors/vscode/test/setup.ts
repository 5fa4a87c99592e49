// Trust, the program's path, folders, the MCP server and symbols.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DocumentSymbol, SymbolInformation } from "vscode";
import { command, File, palette, pick, set, statusIs, stet, test } from "./harness";
import { alpha, beta, eventually, inside, page, scratch, workspaceProgramRan } from "./window";

async function trust(): Promise<void> {
  if (await inside(({ workspace }) => workspace.isTrusted)) return;
  await command("workbench.trust.manage");
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await eventually(() => assert.ok(existsSync(workspaceProgramRan)));
  await set("stet.path", undefined, true);
  await command("stet.restart");
}

test("an untrusted workspace works, but chooses the program only once it is trusted", async () => {
  assert.equal(await inside(({ workspace }) => workspace.isTrusted), false);
  const file = await File.open("untrusted.txt", "one\n");
  await file.type(0, 3, "!");
  await file.edit("@@ after 1\ntwo\n");
  await file.holds("one!\ntwo\n", "unsaved");

  await set("stet.path", "tools/stet");
  await statusIs(/needs a trusted workspace/);
  assert.ok(!existsSync(workspaceProgramRan));
  await set("stet.path", undefined);
  await trust();
  await eventually(async () => assert.match((await stet(["read", file.name])).text, /two/));
  await file.edit("@@ after 2\nthree\n");
  await file.holds("one!\ntwo\nthree\n", "unsaved");
});

test("a missing program is named, with the way to mend it", async () => {
  await set("stet.path", join(scratch, "nowhere/stet"));
  const message = /nowhere\/stet" was not found\. Put stet on PATH, or give its path in the setting stet\.path/;
  await statusIs(message);
  await page.locator(".notification-toast", { hasText: message }).getByText("Open Settings").waitFor();
  await set("stet.path", undefined);
  await statusIs(/stet \d.*arrive in your buffers/);
});

test("each folder of a workspace has its own paths and its own undo", async () => {
  const [first, second] = [await File.open("twin.txt", "alpha\n"), await File.open("twin.txt", "beta\n", beta)];
  await second.type(0, 4, "!");
  await second.edit("@@ after 1\nb\n");
  await first.edit("@@ after 1\na\n");
  await second.holds("beta!\nb\n", "unsaved");
  await palette("stet: Undo Last Edit");
  await second.holds("beta!\n", "unsaved");
  assert.equal(first.disk, "alpha\na\n");
});

test("VS Code's own agent gets an MCP server for each folder, which sees unsaved text", async () => {
  await trust();
  const file = await File.open("agent.txt", "saved\n", beta);
  await file.type(0, 0, "un");
  await command("workbench.action.quickOpen", ">MCP: List Servers");
  await pick("MCP: List Servers");
  await page.locator(".quick-input-list").getByText("stet (alpha)").waitFor();
  await pick("stet (beta)");
  await pick("Start Server");
  const tool = await eventually(async () => {
    const names = await inside(({ lm }) => lm.tools.map(({ name }) => name));
    return names.find((name) => /stet.*_read$/.test(name)) ?? assert.fail(names.join());
  });
  const reply = await inside(async ({ lm }, tool) => {
    const { content } = await lm.invokeTool(tool, { input: { paths: ["agent.txt"] }, toolInvocationToken: undefined });
    return (content[0] as { value: string }).value;
  }, tool);
  assert.match(reply, /^1\tunsaved$/m);
  await command("workbench.action.closePanel");
});

test("symbols are stet's only where the setting asks, so none is doubled", async () => {
  const symbols = (path: string) =>
    inside(async ({ commands, Uri }, path) => {
      const found = await commands.executeCommand<DocumentSymbol[] | undefined>(
        "vscode.executeDocumentSymbolProvider",
        Uri.file(path),
      );
      return (found ?? []).map(({ name }) => name);
    }, path);
  const search = () =>
    inside(async ({ commands }) => {
      const found = await commands.executeCommand<SymbolInformation[]>(
        "vscode.executeWorkspaceSymbolProvider",
        "lonely",
      );
      return found.map(({ name }) => name);
    });
  await set("[python]", { "stet.symbols": true });
  const covered = await File.open("covered.json", '{ "key": 1 }\n');
  await eventually(async () => assert.deepEqual(await symbols(covered.path), ["key"]));
  await File.open("bare.py", "def lonely():\n    pass\n");
  assert.deepEqual(await symbols(join(alpha, "bare.py")), ["lonely"]);
  assert.deepEqual(await search(), []);
  await set("stet.symbols", true);
  assert.deepEqual(await search(), ["lonely"]);
  await set("stet.symbols", undefined);
  await set("[python]", undefined);
});
