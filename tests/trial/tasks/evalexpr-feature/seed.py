import shutil
from pathlib import Path

from support import read, replace, write

# Some files were published with CRLF and some with LF.
for source in Path().rglob("*.rs"):
    write(str(source), read(str(source)))

# Without its optional and test dependencies, the crate builds offline with the installed toolchain.
for path in ["rust-toolchain.toml", "Cargo.lock", "tests/rand.rs", "tests/regex.rs", "tests/serde.rs"]:
    Path(path).unlink()
shutil.rmtree("benches")
replace("src/lib.rs", "#[cfg(test)]\nextern crate ron;\n", "")
write(
    "Cargo.toml",
    """\
[package]
name = "evalexpr"
version = "11.3.1"
edition = "2018"

[lints.rust]
unexpected_cfgs = "allow"
""",
)
