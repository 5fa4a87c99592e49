// What the person sees of an agent's edits afterwards, and what becomes of their files.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Api } from "../src/extension";
import { command, cursor, edit, File, palette, press, set, sheet, stet, test } from "./harness";
import { alpha, eventually, inside, page } from "./window";

async function signsAre(count: number): Promise<void> {
  const signs = page.locator('.glyph-margin-widgets [class*="TextEditorDecorationType"]');
  await eventually(async () => assert.equal(await signs.count(), count));
}

test("changes: signs stay until dismissed, and each change is walked to, shown and taken back", async () => {
  const closed = new File("signs-closed.txt", "one\n");
  const file = await File.open("signs.txt", "a\nb\nc\nd\ne\n");
  await edit(`${await file.header()}\n@@ 2\nB\n@@ after 4\nx\ny\n${await closed.header()}\n@@ 1\nONE\n`);
  await signsAre(3);
  await file.type(0, 0, "mine\n");
  for (const place of ["signs.txt:2:0", "signs.txt:5:0", "signs-closed.txt:0:0", "signs.txt:2:0"]) {
    await page.keyboard.press("Alt+F6");
    await eventually(async () => assert.equal(await cursor(), place));
  }
  await palette("stet: Show Change");
  assert.match(await sheet(), /^-b\n\+B$/m);
  await palette("stet: Take Back Change");
  await file.holds("mine\na\nb\nc\nd\nx\ny\ne\n", "unsaved");
  await signsAre(2);

  await command("stet.changes.focus");
  const row = page.getByRole("treeitem", { name: /6: \+ x/ });
  await page.getByRole("treeitem", { name: /1: ~ ONE/ }).waitFor();
  await row.hover();
  await row.getByRole("button", { name: "Dismiss Change" }).click();
  await signsAre(0);
  await command("workbench.action.closeSidebar");
  await file.holds("mine\na\nb\nc\nd\nx\ny\ne\n", "unsaved");
});

test("changes: the log stays current and shows a diff, and an event follows each edit", async () => {
  const file = await File.open("current.txt", "a\n");
  await palette("stet: Show Edit Log");
  await sheet();
  const event = inside(({ extensions }) => {
    const api = extensions.getExtension("stet.stet")?.exports as Api;
    return new Promise<string[]>((resolve) => api.onDidEdit(({ files }) => resolve(files.map(({ kind }) => kind))));
  });
  await command("noop");
  const [, id = ""] = /edit (\d+)/.exec(await file.edit("@@ 1\nb\n")) ?? [];
  assert.deepEqual(await event, ["edit"]);
  await eventually(async () => assert.match(await sheet(), new RegExp(`^${id} .*current\\.txt`)));
  await press(`Diff ${id}`);
  await eventually(async () => assert.match(await sheet(), /^-a\n\+b$/m));
});

test("changes: a tab follows its file, and a deletion is told", async () => {
  const behind = await File.open("behind-old.txt", "one\n");
  const file = await File.open("old.txt", "one\ntwo\n");
  await file.select(1, 0);
  await page.keyboard.press("End");
  const moves = [`${await behind.header()} behind-new.txt`, `${await file.header()} sub/new.txt`];
  await edit(moves.map((move) => `${move.replace("@@@", "@@@ move")}\n`).join(""));
  const tabs = () => inside(({ window }) => window.tabGroups.activeTabGroup.tabs.map(({ label }) => label).sort());
  await eventually(async () => assert.deepEqual(await tabs(), ["behind-new.txt", "new.txt"]));
  await page.keyboard.type("!");
  await command("workbench.action.files.saveWithoutFormatting");
  await eventually(() => assert.equal(readFileSync(join(alpha, "sub/new.txt"), "utf8"), "one\ntwo!\n"));
  assert.ok(!existsSync(file.path));

  await edit((await stet(["read", "sub/new.txt"])).text.replace(/^@@@(.*)[^]*/, "@@@ delete$1\n"));
  await page.locator(".notification-toast", { hasText: /deleted .*new\.txt/ }).waitFor();
});

test("changes: both are told of an unsaved edit, which one click or a setting saves", async () => {
  const file = await File.open("told.md", "a\n");
  await file.type(0, 1, "b");
  assert.match(await file.edit("@@ after 1\nc\n"), /tests will see the old text/);
  await page.locator(".notification-toast").getByRole("button", { name: "Save", exact: true }).click();
  await eventually(() => assert.equal(file.disk, "ab\nc\n"));

  await set("stet.save", true);
  await file.type(0, 2, " ");
  const receipt = await file.edit("@@ after 2\nd\n").finally(() => set("stet.save", undefined));
  assert.doesNotMatch(receipt, /old text/);
  assert.equal(file.disk, "ab \nc\nd\n");
});

test("changes: an agent reads the selection", async () => {
  const file = await File.open("selected.txt", "one\ntwo words\nthree\n");
  await file.select(1, 4);
  await page.keyboard.press("Shift+End");
  await eventually(async () => assert.match((await stet(["read", "@selection"])).text, /selected `words`/));
  await file.select(0, 0, 2, 0);
  const { text } = await stet(["read", "@selection"]);
  assert.deepEqual(text.match(/^\d+\t.*/gm), ["1\tone", "2\ttwo words"]);
});
