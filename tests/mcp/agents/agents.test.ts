// Real agents, set up by `stet init`, with a scripted model in the place of a real one.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { claude, codex, copilot, gemini, type Host, opencode } from "./hosts.js";
import { CART, Machine, SECRET } from "./machine.js";
import type { Script, ToolCall } from "./model.js";

const RENAMED = CART.replace("dump", "show");
const RENAME = "@@ 2 s/dump/show/";

function header(reply: string): string {
  const found = /@@@ \S*cart\.py [0-9a-f]{7}/.exec(reply);
  assert(found, `no header in:\n${reply}`);
  return found[0];
}

function* builtInEdit(host: Host, machine: Machine): Generator<ToolCall, string, string> {
  let reply = "";
  for (const call of host.edit(machine.path("cart.py"), "class Cart:", "class Basket:")) reply = yield call;
  return reply;
}

for (const host of [claude, codex, gemini, opencode, copilot]) {
  await test(`${host.name}: reads, merges an edit, is refused a denied file, and is steered by the hook`, async () => {
    const [denied, rule] = host.denial;
    const machine = new Machine(host, denied);
    machine.environment.STET_HOME = machine.path("~/moved-store");
    function* script(): Script {
      assert.match(yield* builtInEdit(host, machine), /Edit with stet/);
      const read = header(yield host.stet("read", { paths: ["cart.py"] }));
      machine.write({ "cart.py": `# Mine\n${CART}` });
      assert.match(yield host.stet("edit", { script: `${read}\n${RENAME}` }), /done: edit 1/);
      assert.match(yield host.stet("read", { paths: ["private/notes.txt"] }), rule);
      assert.match(yield host.stet("grep", { pattern: "made-up|Mine" }), /# Mine/);
      assert.match(yield host.shell("stet read private/notes.txt"), rule);
      assert.match(yield host.stet("edit", { script: "@@@ create .claude/hooks/x.sh\ntrue" }), /rights and hooks/);
    }
    const flags = [...host.builtIns, ...(host.approval ?? [])];
    const requests = await machine.run(`stet init ${host.name} --hooks --allow`, flags, script());
    assert.equal(machine.read("cart.py"), `# Mine\n${RENAMED}`);
    assert.match(requests[0] ?? "", /@@@ create/, "the first turn has the script's syntax");
    assert.match(requests[0] ?? "", /stet guide/, "and the rules");
    assert(!requests.some((request) => request.includes(SECRET) || request.includes("host_rules")));
    assert.match(machine.shell("stet log"), /cart\.py/, "the agent's store is the person's");
  });

  await test(`${host.name}: a committed hook blocks nothing where stet is not installed`, async () => {
    const machine = new Machine(host);
    const hooks = `stet init ${host.name} --hooks && grep -rl 'stet hook\\|const program' . | xargs sed -i 's/"stet\\( hook\\|";\\)/"missing-stet\\1/'`;
    function* script(): Script {
      yield* builtInEdit(host, machine);
    }
    await machine.run(hooks, host.builtIns, script());
    assert.match(machine.read("cart.py"), /Basket/);
  });
}

for (const [host, attempts] of [[claude, 1], [codex, 1], [gemini, 2], [copilot, 2]] as const) {
  await test(`${host.name}: with stet's tools not approved, the built-in edit still works`, async () => {
    const machine = new Machine(host);
    function* script(): Script {
      for (let attempt = 0; attempt < attempts; attempt++) yield* builtInEdit(host, machine);
    }
    await machine.run(`stet init ${host.name} --hooks`, host.builtIns, script());
    assert.match(machine.read("cart.py"), /Basket/);
  });
}

for (const host of [claude, codex]) {
  await test(`${host.name}: the shell route works inside the sandbox`, async () => {
    const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };
    const machine = new Machine(host, host === claude ? { ".claude/settings.json": { sandbox } } : {});
    function* script(): Script {
      assert.match(yield host.shell("touch ~/outside"), /Read-only file system|Permission denied/);
      const read = header(yield host.shell("stet read cart.py"));
      assert.match(yield host.shell(`stet edit <<'STET'\n${read}\n${RENAME}\nSTET`), /done: edit/);
      const report = yield host.shell("stet doctor");
      assert.match(report, /ok +root/);
      assert.doesNotMatch(report, /FAULT/);
    }
    await machine.run(`stet init ${host.name}`, host.builtIns, script());
    assert.equal(machine.read("cart.py"), RENAMED);
  });
}

for (const hooks of ["", "--hooks"]) {
  await test(`claude: a subagent edits its own work tree ${hooks ? "with" : "without"} the hook`, async () => {
    const machine = new Machine(claude);
    function* script(): Script {
      yield { name: "Agent", input: { description: "Edit", prompt: "go", isolation: "worktree", run_in_background: false } };
      const root = (yield claude.shell("pwd")).trim();
      if (!hooks) assert.match(yield claude.stet("edit", { script: "@@@ *.py\n@@ s/dump/show/" }), /Add the argument `root`/);
      const extra = hooks ? {} : { root };
      const read = header(yield claude.stet("read", { paths: ["cart.py"], ...extra }));
      assert.match(yield claude.stet("edit", { script: `${read}\n${RENAME}`, ...extra }), /done: edit/);
      assert.match(yield claude.shell("cat cart.py"), /def show/);
      yield null;
      assert.match(yield claude.stet("read", { paths: ["cart.py"] }), /def dump/);
    }
    const commit = "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm start";
    await machine.run(`stet init claude --allow ${hooks} && ${commit}`, claude.builtIns, script());
    assert.equal(machine.read("cart.py"), CART);
  });
}

await test("claude: a formatter on Edit runs after stet's edit, and a folder's own rules are pointed to", async () => {
  const command = `node -p 'JSON.parse(fs.readFileSync(0)).tool_input.file_path' | xargs sed -i s/show/formatted/`;
  const machine = new Machine(claude, {
    ".claude/settings.json": { hooks: { PostToolUse: [{ matcher: "Edit|Write", hooks: [{ type: "command", command }] }] } },
    "shop/cart.py": CART,
    "shop/CLAUDE.md": "Use tabs.\n",
  });
  function* script(): Script {
    const read = yield claude.stet("read", { paths: ["shop/cart.py"] });
    assert.match(read, /shop\/CLAUDE\.md/);
    yield claude.stet("edit", { script: `${header(read)}\n${RENAME}` });
  }
  await machine.run("stet init claude --hooks --allow", [], script());
  assert.match(machine.read("shop/cart.py"), /def formatted/);
});

await test("codex: a read-only sandbox holds for stet's tools, and the rules outlast a long AGENTS.md", async () => {
  const machine = new Machine(codex, { "AGENTS.md": "Be brief.\n".repeat(4000) });
  function* script(): Script {
    assert.match(yield codex.stet("edit", { script: "@@@ create new.py\npass" }), /`\/ = read` in Codex's sandbox/);
  }
  const [first] = await machine.run("stet init codex --allow", ["--sandbox", "read-only"], script());
  assert.match(first ?? "", /stet guide/);
  assert(!existsSync(machine.path("new.py")));
});

await test("opencode: the Plan agent can't edit, and .env is not handed over", async () => {
  const machine = new Machine(opencode, { ".env": `KEY=${SECRET}\n` });
  function* script(): Script {
    const edit = `${header(yield opencode.stet("read", { paths: ["cart.py"] }))}\n${RENAME}`;
    assert.match(yield opencode.stet("edit", { script: edit }), /`edit: \*: deny`/);
    assert.match(yield opencode.shell(`stet edit <<'STET'\n${edit}\nSTET`), /`edit: \*: deny`/);
    assert.match(yield opencode.stet("read", { paths: [".env"] }), /needs the user's approval/);
  }
  await machine.run("stet init opencode", ["--agent", "plan"], script());
  assert.equal(machine.read("cart.py"), CART);
});

for (const host of [claude, codex, gemini, opencode, copilot]) {
  await test(`${host.name}: a global set-up works, with a reply that fills the budget`, async () => {
    const lines = Array.from({ length: 3000 }, (_, index) => `Line ${String(index + 1)} of some long notes.\n`);
    const machine = new Machine(host, { "long.txt": lines.join("") });
    function* script(): Script {
      const reply = yield host.stet("read", { paths: ["long.txt:1-3000"] });
      const numbers = Array.from(reply.matchAll(/^\d+\tLine (\d+) /gm), (found) => Number(found[1]));
      assert(numbers.length > 400 && numbers.at(-1) === numbers.length, `the host cut it:\n${reply.slice(0, 500)}`);
    }
    await machine.run(`stet init ${host.name} --global --allow`, host.approval ?? [], script());
  });
}
