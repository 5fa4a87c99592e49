import shutil
from pathlib import Path

from support import cut

# Without its examples and their dependencies, the crate builds offline.
shutil.rmtree("examples")
Path("Cargo.lock").unlink()
cut("Cargo.toml", "[dev-dependencies.", "[features]")
