// How a command tells the person what came of it.
import { window } from "vscode";
import type { Result } from "./protocol";
import { Sheet } from "./sheet";

class Refusal extends Error {}

export function unlessRefused(result: Result): Result {
  if (result.refused) throw new Refusal(result.text);
  return result;
}

export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Refusal)
      await new Sheet({ name: "refused.stet", text: message }).show({ preserveFocus: true });
    else void window.showErrorMessage(`stet: ${message}`);
  }
}

export function say(message: string): void {
  window.setStatusBarMessage(`stet: ${message}`, 5000);
}

export function reportChange(result: Result): void {
  const paths = (unlessRefused(result).files ?? []).map(({ path }) => path);
  say(`changed ${paths.length > 2 ? `${paths.length} files` : paths.join(" and ") || "nothing"}`);
}
