// Hunks as the text of a sheet. The grammar that build.mjs writes gives each the colours of its file's language.
import { Range } from "vscode";
import type { Hunk } from "./protocol";

export interface Layout {
  text: string;
  /** The line of each hunk's title. */
  starts: number[];
  words: Record<"+" | "-", Range[]>;
}

export function layOut(hunks: Hunk[]): Layout {
  const lines: string[] = [];
  const words: Layout["words"] = { "+": [], "-": [] };
  // A lone CR would start a line, and put the buttons beside the wrong hunks.
  const add = (line: string) => lines.push(line.replaceAll("\r", "␍").replaceAll("\n", "␊")) - 1;
  const starts = hunks.map(({ title, rows }) => {
    const start = add(`@@ ${title}`);
    for (const { sign, text, words: changed = [] } of rows) {
      const line = add(sign + text);
      for (const [from, to] of changed) if (sign !== " ") words[sign].push(new Range(line, from + 1, line, to + 1));
    }
    return start;
  });
  return { text: lines.join("\n"), starts, words };
}
