// The commands in the palette, the API for other extensions, and the colours.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Api } from "../src/extension";
import type { Result } from "../src/protocol";
import { command, File, noSheet, palette, pick, press, sheet, test } from "./harness";
import { beta, eventually, inside, page } from "./window";

const SAMPLE = "class Parser:\n    def parse(self):\n        return 1\n\n    def reset(self):\n        pass\n";

test("the outline jumps to a symbol of the unsaved text", async () => {
  const file = await File.open("outline.py", SAMPLE);
  await file.type(0, 0, "\n\n");
  await page.locator('[id="stet.stet.status"]').click();
  await pick("Go to Symbol in Outline");
  await pick("def reset");
  await eventually(async () => {
    const cursor = await inside(({ window }) => window.activeTextEditor?.selection.active);
    assert.deepEqual(cursor, { line: 6, character: 4 });
  });
});

test("a script shows its diff, and changes nothing until it is applied", async () => {
  const target = new File("target.py", SAMPLE);
  await File.open("change.stet", "@@@ target.py\n@@ rename reset clear\n");
  await palette("stet: Run Edit Script");
  assert.match(await sheet(), /^- {4}def reset\(self\):\n\+ {4}def clear\(self\):$/m);
  await press("Cancel");
  await noSheet();
  assert.equal(target.disk, SAMPLE);
  await palette("stet: Run Edit Script");
  await press("Apply");
  await eventually(() => assert.equal(target.disk, SAMPLE.replace("reset", "clear")));
});

test("a selection runs alone, and a refusal is shown", async () => {
  const target = new File("part.txt", "a\n", beta);
  const notes = await File.open("notes.txt", "prose\n@@@ part.txt\n@@ s/a/b/\nmore prose\n", beta);
  await command("stet.edit");
  assert.match(await sheet(), /nothing changed/i);
  await inside(({ window }) => window.tabGroups.close(window.tabGroups.all.slice(1)));
  await notes.select(1, 0, 3, 0);
  await command("stet.edit");
  await page.getByRole("button", { name: "Accept All" }).click();
  await eventually(() => assert.equal(target.disk, "b\n"));
});

test("a preview that has gone out of date is shown again, not applied", async () => {
  const target = await File.open("moving.txt", "a\nb\n");
  await File.open("moving.stet", "@@@ moving.txt live\n@@ delete 1\n");
  await command("stet.edit");
  assert.match(await sheet(), /^-a$/m);
  await page.getByText("Cancel", { exact: true }).waitFor();
  await target.type(0, 0, "mine\n");
  await press("Apply");
  await eventually(async () => assert.match(await sheet(), /^-mine$/m));
  await target.holds("mine\na\nb\n", "unsaved");
});

test("vi keys run from the cursor", async () => {
  const file = await File.open("keys.txt", "one two\n😀 two three\n");
  await file.select(1, 3);
  await palette("stet: Run Vi Keys");
  await page.getByPlaceholder(":%s/old/new/g").fill("cw 2");
  await page.keyboard.press("Enter");
  await press("Apply");
  await file.holds("one two\n😀 2 three\n", "saved");
});

test("the log takes back an earlier edit", async () => {
  const file = await File.open("logged.txt", "a\n-\nb\n");
  await file.edit("@@ 1\nA\n");
  await file.edit("@@ 3\nB\n");
  await palette("stet: Show Edit Log");
  const [, id = ""] = /^\d+ .*logged\.txt.*\n(\d+) .*logged\.txt/.exec(await sheet()) ?? [];
  await press(`Undo ${id}`);
  await file.holds("a\n-\nB\n", "saved");
});

test("a copied reference is all that an agent needs", async () => {
  const file = await File.open("my reference.py", SAMPLE);
  await file.type(2, 16, "0");
  await file.select(1, 0, 3, 0);
  await command("stet.copyReference");
  const copied = await inside(({ env }) => env.clipboard.readText());
  assert.match(copied, /^@@@ "my reference\.py" [0-9a-f]{7}\n/);
  assert.deepEqual(copied.match(/^\d+\t.*/gm), ["2\t    def parse(self):", "3\t        return 10"]);
});

test("another extension forwards an edit, by command and by the API", async () => {
  const file = await File.open("forwarded.txt", "a\n", beta);
  await file.type(0, 1, "b");
  const results = await inside(
    async ({ commands, extensions }, path, root) => {
      const api = extensions.getExtension("stet.stet")?.exports as Api;
      const { blob } = await api.read({ path });
      const script = `@@@ forwarded.txt ${blob ?? ""}\n@@ after 1\nc\n`;
      const results = [
        await commands.executeCommand<Result>("stet.forwardEdit", { script, root }),
        await api.edit({ edits: [{ path, old: "c", new: "d" }] }),
        await commands.executeCommand<Result>("stet.forwardEdit", "nonsense"),
      ];
      return results.map(({ applied, refused }) => [applied, refused === true]);
    },
    file.path,
    beta,
  );
  assert.deepEqual(results, [
    [true, false],
    [true, false],
    [false, true],
  ]);
  await file.holds("ab\nd\n", "unsaved");
});

test("the API searches, finds uses and renames by meaning", async () => {
  const file = await File.open("meaning.py", "def lone():\n    pass\n\n\ndef user(lone):\n    return lone\n\n", beta);
  await file.type(7, 0, "x = lone");
  const texts = await inside(async ({ extensions }, root) => {
    const api = extensions.getExtension("stet.stet")?.exports as Api;
    const found = [await api.grep({ pattern: "x = l", root }), await api.refs({ symbol: "meaning.py:lone", root })];
    await api.rename({ path: "meaning.py", old: "lone", new: "only", root });
    return found.map(({ text }) => text);
  }, beta);
  for (const text of texts) assert.match(text, /^8\tx = lone$/m);
  await file.holds("def only():\n    pass\n\n\ndef user(lone):\n    return lone\n\nx = only", "unsaved");
});

test("the manual's examples edit an unsaved buffer", async () => {
  const sample = readFileSync("../../server/stet/src/demo/sample.py", "utf8");
  const file = await File.open("cart.py", sample);
  await file.type(1, 0, "pass");
  for (const [, example = ""] of readFileSync("../../docs/vscode.md", "utf8").matchAll(/^```ts\n(.*?)^```/gms)) {
    const result = await inside((vscode, source) => {
      const run = (0, eval)(`async (vscode) => { ${source}\nreturn result; }`) as (api: unknown) => Promise<Result>;
      return run(vscode);
    }, example);
    assert.ok(result.applied, `${example}${result.text}`);
  }
  const kept = sample.slice(0, sample.indexOf("\n    def dump"));
  await file.holds(kept.replace("\n\n", "\npass\n").replaceAll("items", "goods"), "unsaved");
});

test("a script's directives are coloured, and its text is not", async () => {
  await File.open(
    "colours.stet",
    "@@@ a.py 3f9a1c2\n@@ after 12 <<END\n@@ text\nEND\n@@ Parser s/old/new/\n@@ 3\nplain\n",
  );
  const colour = (text: string) =>
    page
      .locator(".view-line span span")
      .getByText(new RegExp(`^\\s*${text}\\s*$`))
      .first()
      .getAttribute("class");
  await eventually(async () => {
    const kinds = await Promise.all(["plain", "@@@", "a.py", "12", "Parser", "old"].map(colour));
    assert.equal(new Set(kinds).size, kinds.length, kinds.join());
    assert.equal(await colour("@@\\stext"), kinds[0]);
  });
});
