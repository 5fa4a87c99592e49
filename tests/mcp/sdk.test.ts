// `stet mcp`, driven by the official SDK. tests/tests/mcp.rs runs this, with STET_BIN set.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const APP = "def one():\n    return 1\n\n\ndef two():\n    return 2\n";

class Scratch {
  readonly folder = mkdtempSync(join(tmpdir(), "stet-mcp-"));
  private client = new Client({ name: "stet-tests", version: "0" });

  constructor(context: TestContext, files: Record<string, string>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
    context.after(async () => {
      await this.client.close();
      rmSync(this.folder, { recursive: true });
    });
  }

  path(path: string): string {
    return join(this.folder, path);
  }

  text(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  async connect(folder: string, roots?: () => string[] | Promise<string[]>, args: string[] = []): Promise<Client> {
    if (roots) {
      this.client.registerCapabilities({ roots: {} });
      this.client.setRequestHandler(ListRootsRequestSchema, async () => ({
        roots: (await roots()).map((root) => ({ uri: pathToFileURL(this.path(root)).href })),
      }));
    }
    const command = process.env.STET_BIN ?? "stet";
    const env = { STET_HOME: this.path("store") };
    await this.client.connect(new StdioClientTransport({ command, args: ["mcp", ...args], cwd: this.path(folder), env }));
    return this.client;
  }

  async call(name: string, input: Record<string, unknown>, isError = false): Promise<string> {
    const result = CallToolResultSchema.parse(await this.client.callTool({ name, arguments: input }));
    const [content] = result.content;
    assert.ok(content?.type === "text");
    assert.equal(result.isError ?? false, isError, content.text);
    assert.equal(result.structuredContent, undefined);
    return content.text;
  }

  async header(path: string): Promise<string> {
    return found(/^@@@ .*/m, await this.call("read", { paths: [path] }));
  }
}

function found(pattern: RegExp, text: string): string {
  const match = pattern.exec(text);
  assert.ok(match, `no ${pattern.source} in:\n${text.slice(-500)}`);
  return match[0];
}

await test("lists the tools, with their hints", async (context) => {
  const client = await new Scratch(context, { "p/app.py": APP }).connect("p");
  const { tools } = await client.listTools();
  const hinted = (hint: "readOnlyHint" | "destructiveHint") =>
    tools.filter((tool) => tool.annotations?.[hint]).map((tool) => tool.name);
  assert.deepEqual(hinted("readOnlyHint"), ["read", "outline", "grep", "refs", "ls"]);
  assert.deepEqual(hinted("destructiveHint"), ["edit", "vi", "undo"]);
});

await test("reads, is refused, retries and undoes", async (context) => {
  const scratch = new Scratch(context, { "p/app.py": APP });
  await scratch.connect("p");
  const header = await scratch.header("app.py");
  const refusal = await scratch.call("edit", { script: `${header}\n@@ 2\n    return 10\n@@ 6 s/3/20/\n` }, true);
  assert.equal(scratch.text("p/app.py"), APP);
  await scratch.call("edit", { script: `${found(/^@@@ retry .*/m, refusal)}\n${header}\n@@ 6 s/2/20/` });
  assert.equal(scratch.text("p/app.py"), APP.replace("1", "10").replace("2", "20"));
  await scratch.call("undo", {});
  assert.equal(scratch.text("p/app.py"), APP);
});

await test("pages through a 1 MB file and edits both its ends", async (context) => {
  const lines = Array.from({ length: 30_000 }, (_, index) => `value_${String(index)} = "é${"x".repeat(20)}"`);
  const scratch = new Scratch(context, { "p/big.py": lines.join("\n") + "\n" });
  assert.ok(scratch.text("p/big.py").length > 1_000_000);
  await scratch.connect("p");
  const seen: string[] = [];
  let page = "";
  for (let next = "big.py:1-"; seen.length < lines.length; ) {
    page = await scratch.call("read", { paths: [next] });
    assert.ok(Buffer.byteLength(page) <= 32_000);
    seen.push(...(page.match(/(?<=^\d+\t).*/gm) ?? assert.fail(page)));
    if (seen.length < lines.length) next = found(/big\.py:\d+-\d*/, page);
  }
  assert.deepEqual(seen, lines);
  await scratch.call("edit", { script: `${found(/^@@@ .*/, page)}\n@@ 1\nfirst = 1\n@@ 30000\nlast = 1\n` });
  assert.equal(scratch.text("p/big.py"), ["first = 1", ...lines.slice(1, -1), "last = 1\n"].join("\n"));
});

await test("parallel edits of one file all land", async (context) => {
  const numbers = Array.from({ length: 20 }, (_, index) => String(index + 1));
  const scratch = new Scratch(context, { "p/a.txt": numbers.map((number) => `old ${number}\n`).join("") });
  await scratch.connect("p", () => ["p"]);
  const header = await scratch.header("a.txt");
  await Promise.all(numbers.map((number) => scratch.call("edit", { script: `${header}\n@@ ${number}\nnew\n${number}\n` })));
  assert.equal(scratch.text("p/a.txt"), numbers.map((number) => `new\n${number}\n`).join(""));
});

await test("an edit cancelled before it starts never runs", async (context) => {
  const scratch = new Scratch(context, { "p/app.py": APP });
  const cancel = new AbortController();
  const client = await scratch.connect("p", async () => {
    cancel.abort();
    await client.ping();
    return ["p"];
  });
  const edit = { name: "edit", arguments: { script: "@@@ app.py\n@@ rename one uno\n" } };
  await assert.rejects(client.callTool(edit, undefined, { signal: cancel.signal }));
  assert.match(await scratch.call("read", { paths: ["app.py"] }), /def one/);
});

await test("follows the client's roots, unless --root is given", async (context) => {
  const files = { "a é%/f.txt": "first\n", "b/f.txt": "second\n", "c/f.txt": "third\n" };
  const [following, fixed] = [new Scratch(context, files), new Scratch(context, files)];
  let roots = ["a é%"];
  await following.connect("c", () => roots);
  await fixed.connect("c", () => roots, ["--root", fixed.path("b")]);
  assert.match(await following.call("read", { paths: ["f.txt"] }), /first/);
  assert.match(await fixed.call("read", { paths: ["f.txt"] }), /second/);
  roots = ["b", "c"];
  assert.match(await following.call("read", { paths: ["f.txt"] }), /third/);
  roots = ["gone"];
  await following.call("read", { paths: ["f.txt"] }, true);
});

for (const [tree, folder, root] of [
  ["tree", "tree", "main"],
  ["tree", "main", "tree"],
  ["main/trees/a", "main/trees/a", "main"],
  ["main/trees/a", "main/trees/a", undefined],
] as const) {
  await test(`edits the linked work tree, started in ${folder} with root ${root ?? "unset"}`, async (context) => {
    const scratch = new Scratch(context, { "main/app.py": APP });
    const identity = ["-c", "user.name=stet", "-c", "user.email=stet@example.invalid"];
    for (const step of [["init"], ["add", "."], ["commit", "-m", "Start"], ["worktree", "add", scratch.path(tree)]]) {
      const env = { PATH: process.env.PATH, HOME: scratch.folder };
      execFileSync("git", [...identity, ...step], { cwd: scratch.path("main"), env, stdio: "pipe" });
    }
    await scratch.connect(folder, root && (() => [root]));
    await scratch.call("edit", { script: "@@@ app.py\n@@ rename one uno\n" });
    assert.equal(scratch.text(`${tree}/app.py`), APP.replace("one", "uno"));
    assert.equal(scratch.text("main/app.py"), APP);
  });
}
