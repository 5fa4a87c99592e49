// An agent moves the text that the person is in.
import assert from "node:assert/strict";
import { command, cursor, edit, File, stet, test } from "./harness";
import { eventually, inside, page } from "./window";

const FIRST = "def first(a):\n    a += 1\n    return a\n";
const SECOND = "def second(b):\n    b -= 1\n    return b\n";
const END = "\n\nfirst(1)\n";

test("moves: typing, a selection and a fold stay with their functions", async () => {
  const file = await File.open("moved.py", `${FIRST}\n\n${SECOND}${END}`);
  const shown = () => inside(({ window }) => window.activeTextEditor?.visibleRanges.map(({ end }) => end.line));
  await eventually(async () => {
    await command("editor.fold", { selectionLines: [5] });
    assert.equal((await shown())?.[0], 5);
  });
  await file.type(1, 10, "0");
  await file.edit("@@ move first after second\n");
  await page.keyboard.type("0");
  await file.holds(`${SECOND}\n\n${FIRST.replace("1", "100")}${END}`, "unsaved");
  await eventually(async () => assert.equal((await shown())?.[0], 0));

  await page.keyboard.press("Control+Shift+ArrowLeft");
  await file.edit("@@ move first before second\n");
  await page.keyboard.type("7");
  await file.holds(`${FIRST.replace("1", "7")}\n\n${SECOND}${END}`, "unsaved");
});

test("moves: the cursor follows a function into another file", async () => {
  const target = new File("arrives.py", "import os\n");
  const file = await File.open("leaves.py", `${FIRST}\n\n${SECOND}`);
  await file.select(6, 9);
  await page.keyboard.press("End");
  await edit(`${await target.header()}\n@@ move ${(await file.header()).slice(4)} second after $\n`);
  await eventually(async () => assert.match(await cursor(), /^arrives\.py/));
  await page.keyboard.type("0");
  await target.holds(target.disk.replace("1", "10"), "unsaved");
  assert.equal(file.disk, FIRST);
});

test("moves: steady typing stays in its line while an agent inserts, deletes and moves", async () => {
  let seed = Number(process.env["STET_SEED"] ?? 1);
  const random = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
  const others = Array.from({ length: 12 }, (_, index) => `other ${index}`);
  const file = await File.open("shuffled.txt", ["head", "typed:", ...others, ""].join("\n"));
  await file.select(1, 6);
  let [typed, at] = ["", 0];
  for (let round = 0; round < 15; round++) {
    const header = await file.header();
    const index = random(others.length);
    const line = index + (index >= at ? 3 : 1);
    const kind = random(4);
    const directive =
      [`after ${line}\nagent ${round}`, `delete ${line}`][kind] ?? `move ${at + 1}-${at + 2} after ${line}`;
    const agent = stet(["edit"], `${header}\n@@ ${directive}\n`);
    // These keys race the edit. A move of the line that they change may be refused.
    for (let left = round % 3; left > 0; left--) {
      await page.keyboard.type("x", { delay: random(60) });
      typed += "x";
    }
    const { status, text } = await agent;
    assert.ok(status === 0 || (kind > 1 && round % 3 > 0), text);
    if (kind === 0) others.splice(index + 1, 0, `agent ${round}`);
    else if (kind === 1) others.splice(index, 1);
    if (kind < 2) at += index < at ? 1 - 2 * kind : 0;
    else if (status === 0) at = index + 1;
    await page.keyboard.type(String(round % 10));
    typed += String(round % 10);
    await file.holds([...others.toSpliced(at, 0, "head", `typed:${typed}`), ""].join("\n"), "unsaved");
  }
});
