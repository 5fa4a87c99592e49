"""Pinned packages, fetched once with their registries' own clients."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

CACHE = Path(os.environ.get("STET_TOOLS", Path.home() / ".cache/stet-tools"), "trial")


@dataclass(frozen=True)
class Package:
    registry: Literal["pypi", "npm", "crates"]
    name: str
    version: str
    #: Wheels that it imports, which stay outside the project.
    needs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def folder(self) -> Path:
        """The unpacked files. They are shared: copy what you mean to change."""
        folder = CACHE / f"{self.registry}-{self.name}-{self.version}"
        if not folder.is_dir():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                unpacked = Path(scratch, "unpacked")
                unpacked.mkdir()
                self._download(unpacked)
                shutil.move(unpacked, folder)
        return folder

    def python_path(self) -> list[str]:
        return [str(Package("pypi", *release.split("==")).folder()) for release in self.needs]  # type: ignore[arg-type]

    def _download(self, into: Path) -> None:
        def run(*command: str) -> str:
            return subprocess.run(command, cwd=into.parent, check=True, stdout=subprocess.PIPE, text=True).stdout

        if self.registry == "pypi":
            pip = ["-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--only-binary=:all:"]
            run(sys.executable, *pip, "--root-user-action=ignore", f"--target={into}", f"{self.name}=={self.version}")
            return
        if self.registry == "npm":
            archive = run("npm", "pack", "--silent", "--ignore-scripts", f"{self.name}@{self.version}").strip()
        else:
            # Unlike `cargo fetch`, this downloads the one crate and none of its dependencies.
            run("cargo", "info", "-q", f"{self.name}@{self.version}")
            home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
            archive = str(next(home.glob(f"registry/cache/*/{self.name}-{self.version}.crate")))
        run("tar", "-xzf", archive, "-C", str(into), "--strip-components=1")
