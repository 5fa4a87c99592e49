import shutil

from support import cut, write

# Without its development dependencies, the crate builds offline in a second.
cut("src/lib.rs", "#[cfg(test)]\n#[macro_use]", "use std::cmp;")
shutil.rmtree("tests")
write(
    "Cargo.toml",
    """\
[package]
name = "glob"
version = "0.3.1"
edition = "2015"

[lints.rust]
bare_trait_objects = "allow"
deprecated = "allow"
""",
)
