// Applies one hashline patch for each line of JSON on stdin, and answers with one.
import * as hashline from "@oh-my-pi/hashline";
import { blockRangeAt } from "@oh-my-pi/pi-natives";

function blockResolver({ path, text, line }) {
  const block = blockRangeAt({ code: text, path, line });
  return block && { start: block.startLine, end: block.endLine };
}

// A range that is one syntactic block has a shorter form.
function withBlocks(path, text, operations) {
  return operations.replace(/^(PUT|CUT) (\d+)\.=(\d+)/gm, (range, verb, first, last) => {
    const isBlock = first !== last && blockResolver({ path, text, line: Number(first) })?.end === Number(last);
    return isBlock ? `${verb} ${first}*` : range;
  });
}

async function apply({ files, blocks }) {
  const fs = new hashline.InMemoryFilesystem();
  const snapshots = new hashline.InMemorySnapshotStore();
  const reply = { output: "", read: "", receipt: "", results: [] };
  for (const { path, text, operations } of files) {
    await fs.writeText(path, text);
    const header = hashline.formatHashlineHeader(path, snapshots.record(path, text));
    reply.read += `${header}\n${hashline.formatNumberedLines(text)}\n`;
    reply.output += `${header}\n${blocks ? withBlocks(path, text, operations) : operations}`;
  }
  const patcher = new hashline.Patcher({ fs, snapshots, blockResolver });
  const patch = hashline.Patch.parse(reply.output);
  const { sections } = await patcher.apply(patch).catch((error) => {
    reply.refusal = error.message;
    return { sections: [] };
  });
  sections.forEach(({ header, after }, index) => {
    reply.receipt += `${header}\n${hashline.buildCompactDiffPreview(files[index].added).preview}\n`;
    reply.results.push(after);
  });
  return reply;
}

for await (const line of console) {
  if (line) console.log(JSON.stringify(await apply(JSON.parse(line))));
}
