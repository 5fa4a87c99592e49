// The log of edits, in a sheet that stays current.
import { layOut } from "./hunks";
import { reportChange, reporting, unlessRefused } from "./report";
import { currentRoot } from "./roots";
import type { Server } from "./server";
import { Sheet } from "./sheet";

const COUNT = 200;

export async function log(server: Server): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const fetch = async () => unlessRefused(await server.run("log", { root, count: COUNT }));
  const show = async (id: number) => {
    const { hunks = [] } = unlessRefused(await server.run("show", { root, id }));
    await new Sheet({ name: `edit ${id}.stet-diff`, ...layOut(hunks) }).show({ preserveFocus: false });
  };
  const undo = async (id: number) => reportChange(await server.run("undo", { root, id }));

  let listed = await fetch();
  const buttons = () =>
    (listed.edits ?? []).flatMap(({ id, undone }, line) => [
      { line, title: `Diff ${id}`, press: () => reporting(() => show(id)) },
      ...(undone ? [] : [{ line, title: `Undo ${id}`, press: () => reporting(() => undo(id)) }]),
    ]);
  const updates = server.onDidEdit(() => reporting(async () => sheet.rewrite((listed = await fetch()).text)));
  const sheet = new Sheet({ name: "edits.log", text: listed.text, buttons, onClose: () => void updates.dispose() });
  await sheet.show({ preserveFocus: false });
}
