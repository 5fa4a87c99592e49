// A scratch home and project, in which one agent runs once.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Host } from "./hosts.js";
import { Model, type Script } from "./model.js";

const { SCRATCH, PATH = "" } = process.env;
assert(SCRATCH, "run this through tests/mcp/real-agents");
const scratch = SCRATCH;

export const CART = "class Cart:\n    def dump(self):\n        print(self.items)\n";
export const SECRET = "made-up-secret";

export class Machine {
  readonly top = mkdtempSync(join(scratch, "run-"));
  readonly environment: Record<string, string> = {
    HOME: join(this.top, "home"),
    TMPDIR: join(this.top, "tmp"),
    PATH: `${join(scratch, "bin")}:${PATH}`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    CLAUDE_CODE_MANAGED_SETTINGS_PATH: join(this.top, "managed"),
  };

  constructor(
    private readonly host: Host,
    files: Record<string, string | object> = {},
  ) {
    for (const folder of ["home", "tmp"]) mkdirSync(join(this.top, folder));
    this.write({ "cart.py": CART, "private/notes.txt": `${SECRET}\n`, ...files });
    this.shell("git init -q");
  }

  path(name: string): string {
    return name.startsWith("~/") ? join(this.top, "home", name.slice(2)) : join(this.top, "project", name);
  }

  write(files: Record<string, string | object>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
    }
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** As the person. */
  shell(command: string): string {
    return execFileSync("sh", ["-c", command], { cwd: this.path(""), env: this.environment, encoding: "utf8" });
  }

  /** Gives the requests that the model got. `prepare` runs once the user's own settings are there. */
  async run(prepare: string, flags: string[], script: Script): Promise<string[]> {
    const model = new Model(script);
    const url = await model.listen();
    try {
      this.write(this.host.home(this.path(""), url));
      this.shell(prepare);
      const [program = "", ...words] = [...this.host.command, ...flags];
      const env = { ...this.environment, ...this.host.environment(url), PWD: this.path("") };
      const agent = spawn(program, words, { cwd: this.path(""), env, stdio: ["ignore", "pipe", "pipe"], timeout: 300_000 });
      const [stdout, stderr] = await Promise.all([text(agent.stdout), text(agent.stderr), once(agent, "exit")]);
      assert.ifError(model.failure);
      assert(model.isFinished, `${program} stopped after ${String(model.requests.length)} turns:\n${stdout}${stderr}`);
      return model.requests;
    } finally {
      model.close();
    }
  }
}
