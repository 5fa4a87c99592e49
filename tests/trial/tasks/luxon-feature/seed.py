import shutil

from support import write

# A checkout has only the sources.
shutil.rmtree("build")
write(
    "smoke.mjs",
    """\
import assert from "node:assert";
import { DateTime, Interval } from "./src/luxon.js";

const day = DateTime.utc(2024, 5, 17);
assert.equal(day.startOf("quarter").toFormat("yyyy-MM-dd q"), "2024-04-01 2");
assert.equal(Interval.after(day, { months: 2 }).count("quarters"), 2);
console.log("ok");
""",
)
