// The server's commands and the editor extension's messages, as docs/protocol.md defines them.
import type { Range, TextEdit } from "vscode-languageclient";

export interface Buffer {
  uri: string;
  text: string;
  unsaved: boolean;
  /** The line of the cursor. */
  cursor?: number | undefined;
}

/** Lines that an edit takes away and puts elsewhere, in another file if `uri` is given. */
export interface Move {
  first: number;
  count: number;
  to: number;
  uri?: string;
}

export interface DocumentEdit {
  uri: string;
  /** The text that the edits refer to. */
  text: string;
  edits: TextEdit[];
  moves?: Move[];
  save: boolean;
}

export interface ApplyParams {
  deadline: number;
  documents: DocumentEdit[];
}

export type Delivery = { status: "applied" | "stale" } | { status: "declined"; reason: string };

export interface Hunk {
  title: string;
  path: string;
  rows: { sign: " " | "-" | "+"; text: string; words?: [number, number][] }[];
}

export type ReviewHunk = Hunk & { amendable: boolean };

export interface ReviewParams {
  id: number;
  documents: { hunks: ReviewHunk[] }[];
}

export interface ReviewAnswer {
  accepted: boolean[][];
  remarks: { document: number; hunk: number; reason?: string | undefined; text?: string | undefined }[];
}

/** An agent's change that the person has not dismissed. */
export interface Change extends Hunk {
  key: number;
  uri: string;
  kind: "add" | "change" | "delete";
  first: number;
  count: number;
  summary: string;
}

export interface EditedFile {
  uri: string;
  kind: "edit" | "create" | "delete" | "move";
  to?: string;
  /** Its text differs. */
  changed: boolean;
  /** Only a buffer has the edit. */
  unsaved: boolean;
}

export interface Edited {
  id: number;
  root: string;
  author: string;
  files: EditedFile[];
}

/** What the command line prints with `--json`, and without it as `text`. */
export interface Result {
  text: string;
  root?: string;
  refused?: boolean;
  applied?: boolean;
  path?: string;
  blob?: string;
  range?: Range;
  files?: { path: string; blob?: string; lines?: { line: number; text: string }[] }[];
  symbols?: { name: string; signature: string; depth: number; first: number; last: number }[];
  edits?: { id: number; undone: boolean }[];
  changes?: Change[];
  hunks?: Hunk[];
}

interface Changing {
  dryRun?: boolean;
  force?: boolean;
  review?: boolean;
}

/** Of one definition, `old`, and its uses. */
export interface Rename extends Changing {
  old: string;
  new: string;
  path?: string;
  also?: string[];
  only?: boolean;
  root?: string;
}

interface Arguments {
  read: { path: string; places?: string[] };
  outline: { path: string; places?: string[] };
  grep: { pattern: string; paths?: string[]; [option: string]: unknown };
  refs: { symbol: string; also?: string[] };
  ls: { path?: string; hidden?: boolean };
  diff: { path: string; blob: string };
  resolve: { path: string; blob?: string; place: string };
  edit: ({ script: string } | { edits: { path?: string | undefined; [field: string]: unknown }[] }) & Changing;
  vi: { path: string; blob?: string; script: string } & Changing;
  undo: { id?: number };
  log: { count?: number };
  forget: { paths?: string[] };
  show: { id: number };
  changes: { path?: string };
  revert: { keys: number[] };
  dismiss: { keys?: number[] };
}

export type Command = keyof Arguments;
export type Request<C extends Command> = Arguments[C] & { root?: string };
