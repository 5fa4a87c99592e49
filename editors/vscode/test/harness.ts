// What the tests share: their list, the person at the keyboard, and the agent in a shell.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { alpha, env, eventually, inside, page, STET, write } from "./window";

export const tests: { name: string; run: () => Promise<void> }[] = [];

export function test(name: string, run: () => Promise<void>): void {
  tests.push({ name, run });
}

export function stet(args: string[], input = "", cwd = alpha): Promise<{ status: number | null; text: string }> {
  return new Promise((resolve) => {
    const child = execFile(STET, args, { cwd, env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, text: stdout + stderr }),
    );
    child.stdin?.on("error", () => undefined).end(input);
  });
}

/** The reply to a script that must be applied. */
export async function edit(script: string, cwd = alpha): Promise<string> {
  const { status, text } = await stet(["edit"], script, cwd);
  assert.equal(status, 0, text);
  return text;
}

/** Runs a command of VS Code's to its end. */
export async function command(name: string, ...args: unknown[]): Promise<void> {
  await inside(({ commands }, name, args) => commands.executeCommand(name, ...args).then(() => null), name, args);
}

/** Runs a command as a person does, by its title. */
export async function palette(title: string): Promise<void> {
  await command("workbench.action.quickOpen", `>${title}`);
  await pick(title);
}

export async function pick(text: string): Promise<void> {
  await page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
}

export async function set(name: string, value: unknown, inWorkspace = false): Promise<void> {
  await inside(
    ({ workspace }, name, value, inWorkspace) =>
      workspace.getConfiguration().update(name, value ?? undefined, !inWorkspace),
    name,
    value,
    inWorkspace,
  );
}

/** The active file's name, and the cursor's line and column from 0. */
export function cursor(): Promise<string> {
  return inside(({ window }) => {
    const { document, selection } = window.activeTextEditor ?? {};
    return [document?.fileName.split("/").at(-1), selection?.active.line, selection?.active.character].join(":");
  });
}

export async function statusIs(label: RegExp): Promise<void> {
  const item = page.locator('[id="stet.stet.status"]');
  await eventually(async () => assert.match((await item.getAttribute("aria-label")) ?? "", label));
}

/** The text of the tab that stet has open, once there is one. */
export function sheet(): Promise<string> {
  return eventually(async () => {
    const text = await inside(({ window }) =>
      window.visibleTextEditors.find(({ document }) => document.uri.scheme === "stet")?.document.getText(),
    );
    assert.ok(text !== undefined, "no tab of stet's is showing");
    return text;
  });
}

export async function noSheet(): Promise<void> {
  await page.locator('.monaco-editor[data-uri^="stet:"]').waitFor({ state: "detached" });
}

/** VS Code redraws a new tab's buttons, and drops a click that lands meanwhile. So this clicks again if nothing came of one. */
export async function press(button: string, index = 0): Promise<void> {
  const lenses = page.locator(".codelens-decoration");
  const target = lenses.getByText(button, { exact: true }).nth(index);
  const tabs = page.locator('.monaco-editor[data-uri^="stet:"]');
  const state = async () => {
    const uris = await Promise.all(
      (await tabs.all()).map((tab) => tab.getAttribute("data-uri", { timeout: 500 })),
    ).catch(() => []);
    return JSON.stringify([await lenses.allTextContents(), uris]);
  };
  await target.waitFor();
  const before = await state();
  for (let clicks = 0; clicks < 3; clicks++) {
    await target.click();
    const deadline = Date.now() + 5000;
    while (Date.now() < deadline) {
      if ((await state()) !== before) return;
      await page.waitForTimeout(20);
    }
  }
}

export class File {
  readonly path: string;

  constructor(
    readonly name: string,
    content: string | Buffer,
    readonly root = alpha,
  ) {
    this.path = write(join(root, name), content);
  }

  /** A new file in the active editor, which the server has heard of. */
  static async open(name: string, content: string | Buffer, root = alpha): Promise<File> {
    const file = new File(name, content, root);
    await file.show();
    await inside(({ extensions }) => (extensions.getExtension("stet.stet")?.exports as { log(): unknown }).log());
    return file;
  }

  get disk(): string {
    return readFileSync(this.path, "utf8");
  }

  async show(): Promise<void> {
    await inside(
      ({ window, Uri, ViewColumn }, path) =>
        window.showTextDocument(Uri.file(path), { viewColumn: ViewColumn.One }).then(() => null),
      this.path,
    );
  }

  /** Reads it as an agent does, and gives the line that starts its script. */
  async header(): Promise<string> {
    const { status, text } = await stet(["read", this.name], "", this.root);
    assert.equal(status, 0, text);
    return text.slice(0, text.indexOf("\n"));
  }

  async edit(directives: string): Promise<string> {
    return edit(`${await this.header()}\n${directives}`, this.root);
  }

  /** Lines and columns count from 0. */
  async select(line: number, column: number, toLine = line, toColumn = column): Promise<void> {
    await this.show();
    const selection = { selectionStartLineNumber: line + 1, selectionStartColumn: column + 1 };
    await command("setSelection", {
      selection: { ...selection, positionLineNumber: toLine + 1, positionColumn: toColumn + 1 },
    });
  }

  /** Types with real keys, and waits for them to arrive. */
  async type(line: number, column: number, keys: string): Promise<void> {
    await this.select(line, column);
    await page.keyboard.type(keys);
    await command("noop");
  }

  buffer(): Promise<{ text?: string; unsaved?: boolean }> {
    return inside(({ workspace }, path) => {
      const document = workspace.textDocuments.find(({ fileName }) => fileName === path);
      return { text: document?.getText(), unsaved: document?.isDirty };
    }, this.path);
  }

  async holds(text: string, state: "saved" | "unsaved"): Promise<void> {
    await eventually(async () => assert.deepEqual(await this.buffer(), { text, unsaved: state === "unsaved" }));
  }
}

/** Throws away whatever a test left open. */
export async function reset(): Promise<void> {
  await inside(async ({ commands, window }) => {
    await commands.executeCommand("workbench.action.closeQuickOpen");
    await commands.executeCommand("notifications.clearAll");
    await commands.executeCommand("stet.dismissAll");
    for (let left = window.tabGroups.all.flatMap(({ tabs }) => tabs).length; left > 0; left--) {
      await commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
  });
  const isReviewing = await inside(({ workspace }) => workspace.getConfiguration("stet").get("review"));
  if (isReviewing) await set("stet.review", undefined);
}
