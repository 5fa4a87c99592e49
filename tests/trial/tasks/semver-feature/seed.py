import shutil
from pathlib import Path

from support import write

# Without its optional dependency, the crate builds offline in a second.
Path("build.rs").unlink()
shutil.rmtree("benches")
write(
    "Cargo.toml",
    """\
[package]
name = "semver"
version = "1.0.23"
edition = "2018"

[features]
default = ["std"]
std = []

[lints.rust]
unexpected_cfgs = "allow"
""",
)
