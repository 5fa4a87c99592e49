// Review mode.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { command, edit, File, noSheet, palette, press, set, sheet, statusIs, stet, test } from "./harness";
import { alpha, env, eventually, inside, page, STET } from "./window";

test("review: hunks are decided one by one while the person types, and the receipt says what was rejected", async () => {
  await palette("stet: Toggle Review Mode");
  await statusIs(/stet: review.*wait for your review/);
  const file = await File.open("hunks.txt", "a\n-\nb\n-\nc\n");
  await file.type(4, 1, "1");
  const receipt = file.edit("@@ 1\nwanted\n@@ 3\nunwanted\n");
  assert.match(await sheet(), /^-a\n\+wanted\n[^]*^-b\n\+unwanted$/m);
  await page.keyboard.type("yn");
  await file.holds("a\n-\nb\n-\nc1yn\n", "unsaved");
  await press("Reject", 1);
  await page.getByText("Rejected").waitFor();
  await press("Accept");
  assert.match(await receipt, /rejected.*unwanted/);
  await file.holds("wanted\n-\nb\n-\nc1yn\n", "unsaved");
  await noSheet();
});

test("review: keys decide hunks across files, and clean files keep their bytes", async () => {
  await set("stet.review", true);
  const mixed = await File.open("review-mixed.txt", "a \r\nb\nc\r\n");
  const open = await File.open("review-open.txt", "a \nb");
  const receipt = edit(`${await mixed.header()}\n@@ 1 s/a/A/\n@@ 3 s/c/C/\n${await open.header()}\n@@ after 2\nc\n`);
  assert.match(await sheet(), /^\+c$/m);
  await command("workbench.action.focusSecondEditorGroup");
  await page.keyboard.type("nyy");
  assert.doesNotMatch(await receipt, /not on disk/);
  assert.deepEqual([mixed.disk, open.disk], ["a \r\nb\nC\r\n", "a \nb\nc"]);
  await open.holds("a \nb\nc", "saved");
});

test("review: closing the tab rejects the edit, and so does the agent's leaving", async () => {
  await set("stet.review", true);
  const file = await File.open("closing.txt", "a\n");
  const script = `${await file.header()}\n@@ 1\nb\n`;
  const reply = stet(["edit"], script);
  await sheet();
  await inside(({ window }) => window.tabGroups.close(window.tabGroups.all.slice(1)));
  const { status, text } = await reply;
  assert.equal(status, 1);
  assert.match(text, /rejected/);

  const agent = spawn(STET, ["edit"], { cwd: alpha, env });
  agent.stdin.end(script);
  await sheet();
  agent.kill();
  await noSheet();
  await file.holds("a\n", "saved");
});

test("review: a forwarded edit is reviewed too", async () => {
  await set("stet.review", true);
  const file = await File.open("forward-review.txt", "a\n");
  const forwarded = command("stet.forwardEdit", "@@@ forward-review.txt\n@@ s/a/b/\n");
  await sheet();
  assert.equal(file.disk, "a\n");
  await press("Accept all");
  await forwarded;
  assert.equal(file.disk, "b\n");
});

test("review: it covers closed, new and deleted files, and a key after a click takes the next hunk", async () => {
  await set("stet.review", true);
  await File.open("bystander.txt", "");
  const [closed, doomed] = [new File("review-closed.txt", "a\n"), new File("review-doomed.txt", "a\n")];
  const deletion = (await doomed.header()).replace("@@@", "@@@ delete");
  const receipt = edit(`${await closed.header()}\n@@ 1\nb\n@@@ create review-new.txt\nnew\n${deletion}\n`);
  assert.match(await sheet(), /review-new\.txt: created\n\+new\n@@ review-doomed\.txt: deleted\n-a/);
  await press("Accept");
  await command("workbench.action.focusSecondEditorGroup");
  await page.keyboard.type("nn");
  assert.match(await receipt, /rejected the new file review-new\.txt\n.*rejected deleting review-doomed\.txt/);
  assert.deepEqual([closed.disk, doomed.disk, existsSync(join(alpha, "review-new.txt"))], ["b\n", "a\n", false]);
});

test("review: hunks have their language's colours, and an amendment and a reason reach the agent", async () => {
  await set("stet.review", true);
  const file = await File.open("amended.py", "def f():\n    return tax\n\n\n\n\nx = 1\n");
  const receipt = file.edit("@@ 2 s/tax/vat/\n@@ 7 s/1/2/\n");
  await sheet();
  const view = page.locator('.monaco-editor[data-uri^="stet:"]');
  const colour = (text: string) =>
    view.locator(".view-line span span", { hasText: text }).first().getAttribute("class");
  await eventually(async () => assert.notEqual(await colour("return"), await colour("vat")));
  await command("workbench.action.focusSecondEditorGroup");
  await page.keyboard.type("e");
  await page.getByText("Accept this text").waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type("_rate");
  await page.keyboard.press("Control+s");
  await page.locator(".codelens-decoration", { hasText: "Amended" }).waitFor();
  await page.keyboard.press("Shift+N");
  await page.locator(".quick-input-box input").fill("one is right");
  await page.keyboard.press("Enter");
  assert.match(await receipt, /amended `return vat` at amended\.py:2 to:\n {4}return vat_rate\n.*says: one is right/);
  assert.equal(file.disk, "def f():\n    return vat_rate\n\n\n\n\nx = 1\n");
});
