from calls import FILES, OLD_CALL
from support import read, replace, write

for path in FILES:
    write(path, OLD_CALL.sub(r"\1(\2..=\3)", read(path)))
byte = "u8::try_from(c).unwrap()"
replace("src/hir/translate.rs", f"{byte},\n                    {byte},", f"{byte}..={byte},")
for name, bound in [("ClassUnicodeRange", "char"), ("ClassBytesRange", "u8")]:
    replace(
        "src/hir/mod.rs",
        f"new(start: {bound}, end: {bound}) -> {name} {{\n",
        f"new(range: core::ops::RangeInclusive<{bound}>) -> {name} {{\n        let (start, end) = range.into_inner();\n",
    )
