// One code-server and one browser, in a scratch home, on an untrusted workspace of two folders.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import type * as vscode from "vscode";

export const PATIENCE = 60_000;
export const STET = process.env["STET_BIN"] ?? "stet";
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), "stet-")));
export const alpha = join(scratch, "alpha");
export const beta = join(scratch, "beta");
/** The workspace names a program of its own, which creates this file. */
export const workspaceProgramRan = join(scratch, "ran");
export let page: Page;

const socket = join(scratch, "driver");
export const env = {
  PATH: process.env["PATH"],
  SHELL: "/bin/sh",
  HOME: scratch,
  STET_HOME: join(scratch, "store"),
  DRIVER_SOCKET: socket,
};

const SETTINGS = {
  // code-server saves by itself, which would hide faults.
  "files.autoSave": "off",
  // None of these may run when stet saves.
  "files.trimTrailingWhitespace": true,
  "files.insertFinalNewline": true,
  "editor.formatOnSave": true,
  // What is typed is what arrives.
  "editor.quickSuggestions": { other: "off" },
  "editor.suggestOnTriggerCharacters": false,
  // Painting is most of the tests' work.
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "breadcrumbs.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "files.watcherExclude": { "**/unwatched/**": true },
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

let server: ReturnType<typeof spawn> | undefined;

export function write(path: string, content: string | Buffer, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** Tries a check until it passes, and fails as it last did. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const end = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await sleep(40);
  }
}

/** Runs a function in VS Code's extension host. It is sent as source, so it can use nothing but its arguments. */
export async function inside<A extends unknown[], T>(
  action: (api: typeof vscode, ...args: A) => T | Thenable<T>,
  ...args: A
): Promise<T> {
  const sent = request({ socketPath: socket, method: "POST", agent: false, signal: AbortSignal.timeout(PATIENCE) });
  sent.end(JSON.stringify({ source: action.toString(), args }));
  const [response] = (await once(sent, "response")) as [NodeJS.ReadableStream];
  const { value, error } = (await json(response)) as { value: T; error?: string };
  if (error) throw new Error(error);
  return value;
}

function layOut(): string {
  for (const folder of [alpha, beta]) mkdirSync(join(folder, ".git"), { recursive: true });
  // VS Code takes its PATH from a login shell.
  write(join(scratch, ".profile"), 'PATH="$HOME/bin:$PATH"\n');
  write(join(scratch, "bin/stet"), '#!/bin/sh\nexec "$STET_BIN" "$@"\n', 0o755);
  const own = write(join(alpha, "tools/stet"), '#!/bin/sh\ntouch "$HOME/ran"\nexec "$STET_BIN" "$@"\n', 0o755);
  write(join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
  const manifest = {
    name: "driver",
    publisher: "test",
    version: "0.0.0",
    engines: { vscode: "^1.101.0" },
    main: "driver.js",
    activationEvents: ["*"],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  const driver = dirname(write(join(scratch, "extensions/test.driver/package.json"), JSON.stringify(manifest)));
  copyFileSync(join(__dirname, "driver.js"), join(driver, "driver.js"));
  const workspace = { folders: [{ path: alpha }, { path: beta }], settings: { "stet.path": own } };
  return write(join(scratch, "sample.code-workspace"), JSON.stringify(workspace));
}

export async function openWindow(): Promise<void> {
  const workspace = layOut();
  const options = { env: { ...env, STET_BIN: STET, EXTENSIONS_GALLERY: "{}" }, cwd: scratch };
  const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
  execFileSync("code-server", [...folders, "--install-extension", join(process.cwd(), "stet.vsix")], options);

  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
  server = spawn("code-server", [...folders, ...flags, "--disable-proxy"], { ...options, detached: true });
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream?.on("data", (data: Buffer) => (output += String(data)));

  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const permissions = ["clipboard-read", "clipboard-write"];
  page = await browser.newPage({ viewport: { width: 1200, height: 640 }, permissions, reducedMotion: "reduce" });
  page.setDefaultTimeout(PATIENCE);
  const address = await eventually(() => {
    const [found] = /http:\/\/127\.0\.0\.1:\d+/.exec(output) ?? [];
    if (!found) throw new Error(`code-server did not start:\n${output}`);
    return found;
  });
  await page.goto(`${address}/?workspace=${encodeURIComponent(workspace)}`);
  await eventually(() => inside(({ commands }) => commands.executeCommand("workbench.action.closeSidebar")));
}

// However the run ends, nothing is left behind. Playwright does the same for its browser.
process.on("exit", () => {
  if (server?.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
});
