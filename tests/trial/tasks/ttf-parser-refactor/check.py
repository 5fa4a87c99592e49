import contextlib
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from support import changed, original, output, read, run_rust, write

CONVERSION = re.compile(r"(.*)\.to_usize\(\)|usize::(?:num_)?from\((.*)\)")
FEATURES = ["std", "opentype-layout", "apple-layout", "variable-fonts", "glyph-names"]


def offsets(code: str) -> list[str]:
    """The second argument of each call, whatever its layout."""
    code = re.sub(r"//.*|(?s:/\*.*?\*/)|\s", "", code).replace(",)", ")")
    found = []
    for call in re.finditer(r"Stream::new_at\([^,]*,", code):
        depth, end = 1, call.end()
        while depth := depth + (code[end] == "(") - (code[end] == ")"):
            end += 1
        found.append(code[call.end() : end])
    return found


def complaints(*features: str) -> str:
    with tempfile.TemporaryDirectory() as out:
        flags = ["--crate-type=lib", "--edition=2018", "--emit=metadata", f"--out-dir={out}", "-Dunused_imports"]
        command = ["rustc", "src/lib.rs", *flags, *(f'--cfg=feature="{name}"' for name in features)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""


assert not any(path.startswith("tests/") for path in changed())
for path in output("git", "ls-tree", "-r", "--name-only", "start", "src").split():
    now = offsets(read(path))
    assert not any(map(CONVERSION.fullmatch, now)), path
    bare = [match[1] or match[2] for match in map(CONVERSION.fullmatch, offsets(original(path))) if match]
    assert not (missing := Counter(bare) - Counter(now)), (path, missing)
for features in [FEATURES, [], ["std", "gvar-alloc"], *([name] for name in FEATURES)]:
    assert not (errors := complaints(*features)), (features, errors)

probe = """
pub fn probe() {
    use crate::num::{f32_bound, i16_bound, NumFrom, TryNumFrom};
    use crate::parser::{Offset, Offset16, Offset32, Stream};
    fn byte(offset: impl Offset) -> Option<Option<u8>> {
        Stream::new_at(&[5, 6, 7], offset).map(|mut s| s.read())
    }
    assert_eq!([byte(1usize), byte(1u16), byte(1u32), byte(Offset16(1)), byte(Offset32(1))], [Some(Some(6)); 5]);
    assert_eq!([byte(3u16), byte(4usize), byte(257u16), byte(65537u32)], [Some(None), None, None, None]);
    assert_eq!((usize::num_from(7u32), usize::num_from('a')), (7, 97));
    assert_eq!((u8::try_num_from(256.0), i16::try_num_from(-2.5), u16::try_num_from(9.0)), (None, Some(-2), Some(9)));
    assert_eq!((i16_bound(1, 9, 3), f32_bound(1.0, 0.0, 3.0)), (3, 1.0));
}
"""
library = read("src/lib.rs")
with tempfile.TemporaryDirectory() as copy:
    shutil.copytree("src", Path(copy, "src"))
    with contextlib.chdir(copy):
        for name in ["NumFrom", "TryNumFrom", "i16_bound", "f32_bound"]:
            write("src/lib.rs", f"{library}\n#[allow(unused_imports)]\nuse parser::{name} as Probe;\n")
            assert complaints(*FEATURES), f"parser still offers {name}"
        write("src/lib.rs", library + probe)
        # An item of the program's own would be ambiguous if the crate's glob brought in another `num`.
        program = "mod own { pub mod num { pub fn main() { ttf_parser::probe() } } }\n"
        run_rust("ttf_parser", "2018", program + "use {own::*, ttf_parser::*}; fn main() { num::main() }")
