// An agent in a shell edits files that the person has open.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { command, edit, File, statusIs, stet, test } from "./harness";
import { eventually, inside, page, scratch, write } from "./window";

const UNSAVED = /not on disk/;

test("an edit on an older blob merges with unsaved typing, and one undo takes back only the agent's", async () => {
  const before = "def a():\n    return 1\n\n\ndef b():\n    return 2\n";
  const file = await File.open("merge.py", before);
  const header = await file.header();
  await file.type(0, 0, "# mine\n");
  await file.type(2, 12, "0");
  assert.match(await edit(`${header}\n@@ 6 s/2/22/\n@@ after 6\n# theirs\n`), UNSAVED);
  const typed = "# mine\ndef a():\n    return 10\n\n\ndef b():\n    return 2\n";
  const both = "# mine\ndef a():\n    return 10\n\n\ndef b():\n    return 22\n# theirs\n";
  await file.holds(both, "unsaved");
  assert.equal(file.disk, before);

  await page.keyboard.type("0");
  await file.holds(both.replace("10", "100"), "unsaved");
  await page.keyboard.press("Control+z");
  await file.holds(both, "unsaved");
  await page.keyboard.press("Control+z");
  await file.holds(typed, "unsaved");
  assert.equal(file.disk, before);
});

test("a clean buffer takes the edit, keeps its cursor and is saved", async () => {
  const file = await File.open("clean.txt", "one\ntwo\nthree\n");
  await file.select(1, 2);
  assert.doesNotMatch(await file.edit("@@ before 1\nzero\n@@ 3\nTHREE\n"), UNSAVED);
  assert.equal(file.disk, "zero\none\ntwo\nTHREE\n");
  assert.deepEqual(await file.buffer(), { text: file.disk, unsaved: false });
  await page.keyboard.type("_");
  await file.holds("zero\none\ntw_o\nTHREE\n", "unsaved");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await file.holds("one\ntwo\nthree\n", "unsaved");
});

test("no save action runs, in the active tab or behind it", async () => {
  const behind = await File.open("behind.txt", "a  \nb");
  const active = await File.open("active.txt", "a  \nb");
  const receipt = await edit(`${await behind.header()}\n@@ 2 s/b/c/\n${await active.header()}\n@@ 2 s/b/c/\n`);
  assert.doesNotMatch(receipt, UNSAVED);
  for (const file of [behind, active]) {
    assert.equal(file.disk, "a  \nc");
    await file.holds("a  \nc", "saved");
  }
  // They do run when the person saves.
  await page.keyboard.press("Control+s");
  await eventually(() => assert.equal(active.disk, "save hook\na\nc\n"));
  // A reload is an undo step too.
  await behind.show();
  await page.keyboard.press("Control+z");
  await behind.holds("a  \nb", "unsaved");
});

const SHAPES = [
  ["CRLF", "crlf.txt", "a\r\nb\r\n", "@@ after 1\nx\ny\n@@ 2 s/b/c/\n", "a\r\nx\r\ny\r\nc\r\n"],
  ["a BOM", "bom.txt", "\uFEFFa\nb\n", "@@ before 1\nx\n@@ 2 s/b/é/\n", "\uFEFFx\na\né\n"],
  ["mixed endings", "mixed.txt", "a\r\nb\nc\r\nd\n", "@@ 3 s/c/C/\n@@ after 2\nx\n", "a\r\nb\nx\nC\r\nd\n"],
  ["emoji", "emoji.txt", "👩‍👩‍👧 😀 a\n😀\n", "@@ 1 s/a/b/\n@@ 2 s/😀/😁/\n", "👩‍👩‍👧 😀 b\n😁\n"],
  ["an empty file", "empty.txt", "", "@@ after 0\nx\n", "x\n"],
  ["no final newline", "open.txt", "a\nb", "@@ after 2\nc\n", "a\nb\nc"],
  ["a path with spaces and brackets", "my [id] (é)/a #1 100%.txt", "a\n", "@@ 1\nb\n", "b\n"],
] as const;

/** VS Code hides a BOM, and gives every line one ending. */
const lines = (text = "") => text.replace("\uFEFF", "").split(/\r?\n/);

for (const [shape, name, before, directives, after] of SHAPES) {
  test(`${shape}: saved exactly when clean, and kept off the disk when unsaved`, async () => {
    const file = await File.open(name, before);
    assert.doesNotMatch(await file.edit(directives), UNSAVED);
    assert.equal(file.disk, after);
    await eventually(async () => assert.deepEqual(lines((await file.buffer()).text), lines(after)));
    assert.equal((await file.buffer()).unsaved, false);

    const unsaved = await File.open(`unsaved ${name}`, before);
    const header = await unsaved.header();
    await unsaved.type(0, 0, "_");
    await page.keyboard.press("Backspace");
    await eventually(async () => assert.deepEqual(lines((await unsaved.buffer()).text), lines(before)));
    assert.match(await edit(`${header}\n${directives}`), UNSAVED);
    assert.deepEqual(lines((await unsaved.buffer()).text), lines(after));
    assert.equal(unsaved.disk, before);
  });
}

test("a lone CR and bytes that are not UTF-8 survive", async () => {
  for (const [name, odd] of Object.entries({ "cr.txt": "a\rb", "latin.txt": "caf\xe9" })) {
    const file = await File.open(name, Buffer.from(`${odd}\nold\n`, "latin1"));
    await file.edit("@@ 2\nnew\n");
    assert.equal(readFileSync(file.path, "latin1"), `${odd}\nnew\n`);
  }
  const file = await File.open("new-cr.txt", "old\n");
  await file.edit("@@ 1\na\rb\n");
  assert.equal(file.disk, "a\rb\n");

  const unsaved = await File.open("unsaved-cr.txt", "old\n");
  await unsaved.type(0, 3, "!");
  assert.match((await stet(["edit"], `${await unsaved.header()}\n@@ 1\na\rb\n`)).text, /cannot hold a lone CR/);
  await unsaved.holds("old!\n", "unsaved");
});

test("a newer file on disk is never saved over", async () => {
  // VS Code is told not to watch this folder, so the buffer stays behind.
  const file = await File.open("unwatched/newer.txt", "one\ntwo\n");
  const header = await file.header();
  write(file.path, "ONE\ntwo\n");
  await edit(`${header}\n@@ after 2\nthree\n`);
  assert.equal(file.disk, "ONE\ntwo\nthree\n");
});

test("a key that is pressed during a save counts as unsaved", async () => {
  const file = await File.open("racing.txt", "a\n");
  await file.type(0, 1, "b");
  await inside(({ commands }) =>
    Promise.all([
      commands.executeCommand("workbench.action.files.saveWithoutFormatting"),
      commands.executeCommand("type", { text: "c" }),
    ]),
  );
  await edit("@@@ racing.txt\n@@ s/abc/abcd/\n");
  assert.equal((await file.buffer()).text, "abcd\n");
});

test("a read-only editor's file is edited on disk", async () => {
  const file = await File.open("viewed.txt", "one\n");
  await command("workbench.action.files.setActiveEditorReadonlyInSession");
  assert.doesNotMatch(await file.edit("@@ after 1\ntwo\n"), UNSAVED);
  assert.equal(file.disk, "one\ntwo\n");
  await file.holds("one\ntwo\n", "saved");
});

test("a script over unsaved, clean and closed files changes all or none", async () => {
  const closed = new File("closed.txt", "x\n");
  const unsaved = await File.open("dirty.txt", "x\ny\n");
  const headers = [await closed.header(), await unsaved.header()];
  await unsaved.type(1, 1, "es");
  const clean = await File.open("tidy.txt", "x\n");
  const script = [...headers, await clean.header()].map((header) => `${header}\n@@ 1\nz\n`).join("");

  assert.equal((await stet(["edit"], `${script}${headers[1] ?? ""}\n@@ 2\nno\n`)).status, 1);
  assert.deepEqual([closed.disk, clean.disk, (await unsaved.buffer()).text], ["x\n", "x\n", "x\nyes\n"]);
  await edit(script);
  assert.deepEqual([closed.disk, clean.disk, unsaved.disk], ["z\n", "z\n", "x\ny\n"]);
  await unsaved.holds("z\nyes\n", "unsaved");
});

test("the indent of a line just opened stays, in the active tab and behind it", async () => {
  const file = await File.open("indent.py", "def a():\n    x = 1\n");
  await file.type(1, 9, "\n");
  await file.edit("@@ 2 s/1/2/\n");
  await page.keyboard.type("y\n");
  await File.open("elsewhere.txt", "");
  await file.edit("@@ 2 s/2/3/\n");
  await file.holds("def a():\n    x = 3\n    y\n    \n", "unsaved");
});

test("typing at the end of a file stays on its line when the agent adds one", async () => {
  const file = await File.open("tail.txt", "a");
  await file.type(0, 1, "b");
  await file.edit("@@ after 1\nnew\n");
  await command("noop");
  await page.keyboard.type("c");
  await file.holds("abc\nnew", "unsaved");
});

test("edits during steady typing lose no key, and each lands once", async () => {
  const EDITS = 25;
  const before = "\n-\ntop\n-\nend\n";
  const file = await File.open("steady.txt", before);
  await file.type(0, 0, "0");
  const agent = { isDone: false, waitingSince: Date.now() };
  let typed = "0";
  // Each Enter moves the agent's lines, so an edit that missed a key would land in the wrong place.
  const typing = (async () => {
    for (let count = 1; !agent.isDone; count++) {
      const key = count % 2 === 1 ? "\n" : String(count % 10);
      // An edit needs a gap between two keys. Widening the gaps while it waits finds the narrowest on any machine.
      await page.keyboard.type(key, { delay: (Date.now() - agent.waitingSince) / 3 });
      typed += key;
    }
  })();
  const applied: string[] = [];
  try {
    for (let count = 0; count < EDITS; count++) {
      agent.waitingSince = Date.now();
      const { status, text } = await stet(["edit"], `@@@ ${file.name}\n@@ s/end/agent ${count};end/\n`);
      if (status === 0) applied.push(`agent ${count};`);
      else assert.match(text, /kept changing/);
    }
  } finally {
    agent.isDone = true;
    await typing;
  }
  assert.ok(applied.length > EDITS / 2, `only ${applied.length} edits landed`);
  await file.holds(typed + before.replace("end", `${applied.join("")}end`), "unsaved");
  assert.equal(file.disk, before);
});

test("a frozen window takes no edit later, and holds up only unsaved files", async () => {
  const unsaved = await File.open("frozen.txt", "a\n");
  await unsaved.type(0, 1, "b");
  const clean = await File.open("thawed.txt", "a\n");
  const debug = await page.context().newCDPSession(page);
  await debug.send("Debugger.enable");
  const paused = new Promise((resolve) => debug.once("Debugger.paused", resolve));
  await debug.send("Debugger.pause");
  void inside(({ commands }) => commands.executeCommand("noop"));
  await paused;
  try {
    const { status, text } = await stet(["edit"], `${await unsaved.header()}\n@@ after 1\nlate\n`);
    assert.equal(status, 1, text);
    await clean.edit("@@ after 1\nb\n");
    assert.equal(clean.disk, "a\nb\n");
  } finally {
    await debug.detach();
  }
  await clean.holds("a\nb\n", "saved");
  await unsaved.holds("ab\n", "unsaved");
});

test("while another extension hangs the host, saved files can be read and unsaved ones are refused", async () => {
  const saved = await File.open("hung-saved.txt", "a\n");
  const unsaved = await File.open("hung-unsaved.txt", "a\n");
  await unsaved.type(0, 1, "b");
  await unsaved.header();
  const gate = join(scratch, "gate");
  execFileSync("mkfifo", [gate]);
  const hung = inside((_, gate) => process.getBuiltinModule("fs").readFileSync(gate).length, gate);
  const writer = await open(gate, "w");
  const replies = await Promise.all([saved, unsaved].map(({ name }) => stet(["read", name])));
  await writer.close();
  await hung;
  assert.deepEqual(
    replies.map(({ status }) => status),
    [0, 1],
  );
});

test("unsaved text in a background tab is still the live text after the window reloads", async () => {
  const file = await File.open("restored.txt", "a\n");
  await file.type(0, 1, "b");
  await File.open("in-front.txt", "a\n");
  // A browser asks before it leaves unsaved text that has no backup yet.
  page.on("dialog", (dialog) => void dialog.dismiss());
  const host = () => inside(() => process.pid);
  const before = await host();
  await eventually(() => page.reload({ timeout: 2000, waitUntil: "commit" }));
  await eventually(async () => assert.notEqual(await host(), before));
  await statusIs(/arrive in your buffers/);
  await eventually(async () => assert.match((await stet(["read", file.name])).text, /^1\tab$/m));
  assert.match(await file.edit("@@ after 1\nc\n"), UNSAVED);
  await file.holds("ab\nc\n", "unsaved");
});
