import re
from pathlib import Path

from support import cut, read, replace, write

PARSER = "src/parser.rs"
MOVED = ["f32_bound", "NumFrom", "TryNumFrom"]

casts = cut(PARSER, "/// A safe u32 to usize casting.", "/// A slice-like container")
rest, start, bounds = read(PARSER).partition("\n#[inline]\npub fn i16_bound")
write("src/num.rs", f"//! Numeric helpers.\n\nuse core::convert::TryFrom;\n\n{casts.rstrip()}\n{start}{bounds}")
for integer, value in [("usize", "*self"), ("u16", "usize::from(*self)"), ("u32", "usize::num_from(*self)")]:
    rest += f"\nimpl Offset for {integer} {{\n    fn to_usize(&self) -> usize {{\n        {value}\n    }}\n}}\n"
write(PARSER, rest)
replace(PARSER, "{TryFrom, TryInto}", "TryInto")
replace(PARSER, "use core::ops::Range;\n", "use core::ops::Range;\n\nuse crate::num::NumFrom;\n")
replace(
    PARSER,
    "new_at(data: &'a [u8], offset: usize) -> Option<Self> {\n",
    "new_at(data: &'a [u8], offset: impl Offset) -> Option<Self> {\n        let offset = offset.to_usize();\n",
)
replace("src/lib.rs", "mod parser;\n", "mod num;\nmod parser;\n")
for name in ["i16_bound", "f32_bound"]:
    replace("src/lib.rs", f"parser::{name}", f"num::{name}")


def imports(use: re.Match[str]) -> str:
    """Splits an import from `parser`, and drops the traits that its file no longer calls."""
    names = re.findall(r"\w+", use[2])
    calls = {"Offset": "to_usize", "NumFrom": "::num_from"}
    used = [name for name in names if calls.get(name, "") in use.string]
    groups = {"num": [name for name in used if name in MOVED], "parser": [name for name in used if name not in MOVED]}
    if groups["parser"] == names:
        return use[0]
    return "".join(f"{use[1]}{module}::{{{', '.join(group)}}};\n" for module, group in groups.items() if group)


for path in map(str, Path("src").rglob("*.rs")):
    text = re.sub(r"(new_at\([\w.]+, )(?:([\w.]+)\.to_usize\(\)|usize::\w+\(([\w.]+)\))", r"\1\2\3", read(path))
    text = re.sub(r"(new_at\(data, \d+)\)", r"\1usize)", text)
    write(path, re.sub(r"(?m)^(use (?:crate::)?)parser::\{([^}]*)\};\n", imports, text))
