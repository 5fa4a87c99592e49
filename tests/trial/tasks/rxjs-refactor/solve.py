import re
from pathlib import Path

from support import cut, read, replace, write

UTIL = "src/internal/util"
OLD_CALL = "executeSchedule("


def arguments(text: str, start: int) -> tuple[list[str], int]:
    """The arguments of the call whose bracket opens before `start`, and where it ends."""
    found, depth = [], 0
    for token in re.compile(r"//.*|[][(){},]").finditer(text, start):
        if depth == 0 and token[0] in ",)":
            found.append(text[start : token.start()].strip())
            start = token.end()
            if token[0] == ")":
                break
        else:
            depth += (token[0] in "([{") - (token[0] in ")]}")
    return found, start


pop = cut(f"{UTIL}/args.ts", "export function popScheduler", "export function popNumber")
cut(f"{UTIL}/args.ts", "import { SchedulerLike }", "import { isFunction }")
replace(f"{UTIL}/args.ts", "import { isScheduler } from './isScheduler';\n", "")
replace(f"{UTIL}/args.ts", "function last<", "export function last<")
write(
    f"{UTIL}/scheduling.ts",
    f"""\
import {{ Subscription }} from '../Subscription';
import {{ last }} from './args';
{read(f"{UTIL}/isScheduler.ts")}
{pop}\
export function scheduleOnce(parent: Subscription, scheduler: SchedulerLike, delay: number, work: () => void): Subscription {{
  const action = scheduler.schedule(function () {{
    work();
    this.unsubscribe();
  }}, delay);
  parent.add(action);
  return action;
}}

export function scheduleRepeating(parent: Subscription, scheduler: SchedulerLike, delay: number, work: () => void): void {{
  const action = scheduler.schedule(function () {{
    work();
    parent.add(this.schedule(null, delay));
  }}, delay);
  parent.add(action);
}}
""",
)
for module in ["isScheduler", "executeSchedule"]:
    Path(f"{UTIL}/{module}.ts").unlink()

for path in Path("src").rglob("*.ts"):
    text = old = path.read_text()
    # From the last to the first, so that an inner call is done before the one around it.
    while (start := text.rfind(OLD_CALL)) >= 0:
        (parent, scheduler, work, *rest), end = arguments(text, start + len(OLD_CALL))
        name = "scheduleRepeating" if rest[1:] else "scheduleOnce"
        text = f"{text[:start]}{name}({parent}, {scheduler}, {rest[0] if rest else 0}, {work}){text[end:]}"
    used = ", ".join(name for name in ["scheduleOnce", "scheduleRepeating"] if f"{name}(" in text)
    text = text.replace("{ executeSchedule }", f"{{ {used} }}")
    text = re.sub(r"/util/(executeSchedule|isScheduler)'", "/util/scheduling'", text)
    text = re.sub(r", popScheduler (} from '../util/args';\n)", r" \1import { popScheduler \1", text)
    text = text.replace("{ popScheduler } from '../util/args'", "{ popScheduler } from '../util/scheduling'")
    if text != old:
        path.write_text(text)
