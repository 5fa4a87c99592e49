// The server's commands and the editor extension's messages, as docs/protocol.md defines them.
import type { Range, TextEdit } from "vscode-languageclient";

export interface Buffer {
  uri: string;
  text: string;
  unsaved: boolean;
}

export interface DocumentEdit {
  uri: string;
  /** The text that the edits refer to. */
  text: string;
  edits: TextEdit[];
  save: boolean;
}

export interface ApplyParams {
  deadline: number;
  documents: DocumentEdit[];
}

export type Delivery = { status: "applied" | "stale" } | { status: "declined"; reason: string };

export interface ReviewParams {
  id: number;
  documents: { uri: string; text: string; hunks: TextEdit[] }[];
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
  files?: { path: string }[];
  symbols?: { name: string; signature: string; depth: number; first: number; last: number }[];
  edits?: { id: number; undone: boolean }[];
}

interface Changing {
  dryRun?: boolean;
  force?: boolean;
  review?: boolean;
}

interface Arguments {
  read: { path: string; places?: string[] };
  outline: { path: string; places?: string[] };
  resolve: { path: string; blob?: string; place: string };
  edit: ({ script: string } | { edits: { path: string; [field: string]: unknown }[] }) & Changing;
  vi: { path: string; blob?: string; script: string } & Changing;
  undo: { id?: number };
  log: object;
}

export type Command = keyof Arguments;
export type Request<C extends Command> = Arguments[C] & { root?: string };
