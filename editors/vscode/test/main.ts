// Runs every test, or those whose names match the argument, in one window.
import { constants } from "node:os";
import "./setup";
import "./buffers";
import "./commands";
import "./review";
import "./moves";
import "./changes";
import { reset, statusIs, tests } from "./harness";
import { openWindow, page } from "./window";

/** Each failure waits out its time, so a broken build would take an hour. */
const MOST_FAILURES = 4;

async function main(filter = ""): Promise<void> {
  let [passed, failed] = [0, 0];
  const chosen = tests.filter(({ name }) => new RegExp(filter).test(name));
  try {
    await openWindow();
    await statusIs(/arrive in your buffers/);
    for (const { name, run } of chosen) {
      try {
        const start = Date.now();
        await run();
        passed++;
        console.log(`ok   ${name} (${((Date.now() - start) / 1000).toFixed(1)} s)`);
      } catch (error) {
        const picture = `${__dirname}/failure-${++failed}.png`;
        console.log(`FAIL ${name}\n${(error as Error).stack ?? ""}\nThe window: ${picture}`);
        await page.screenshot({ path: picture });
        if (failed === MOST_FAILURES) break;
      }
      await reset();
    }
  } catch (error) {
    console.log(error);
  }
  console.log(`${passed} passed, ${chosen.length - passed} failed`);
  process.exit(passed > 0 && passed === chosen.length ? 0 : 1);
}

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}
// A test starts an agent, and awaits it only after playing the person. It fails then, or has failed already.
process.on("unhandledRejection", () => undefined);
void main(process.argv[2]);
