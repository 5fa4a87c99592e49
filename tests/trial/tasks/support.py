"""What the tasks' seeds, checks and solutions share. They run in the project's root."""

import subprocess
import tempfile
from pathlib import Path


def read(path: str) -> str:
    return Path(path).read_text()


def write(path: str, text: str) -> None:
    Path(path).write_text(text)


def replace(path: str, old: str, new: str) -> None:
    assert old in read(path), f"{old!r} is not in {path}"
    write(path, read(path).replace(old, new))


def cut(path: str, start: str, end: str) -> str:
    """Removes and returns the text from `start` up to `end`."""
    text = read(path)
    first = text.index(start)
    last = text.index(end, first)
    write(path, text[:first] + text[last:])
    return text[first:last]


def output(*command: str, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def original(path: str) -> str:
    return output("git", "show", f"start:{path}")


def changed() -> set[str]:
    tracked = output("git", "diff", "--name-only", "start")
    return set((tracked + output("git", "ls-files", "--others", "--exclude-standard")).split())


def run_rust(crate: str, edition: str, program: str, *flags: str) -> None:
    """Builds the project's library, and runs a program against it."""
    with tempfile.TemporaryDirectory() as out:
        library = ["--crate-type=lib", f"--crate-name={crate}", f"--edition={edition}", f"--out-dir={out}"]
        output("rustc", "src/lib.rs", *library, *flags)
        output("rustc", "-", "--edition=2021", f"--extern={crate}={out}/lib{crate}.rlib", f"-o{out}/run", stdin=program)
        output(f"{out}/run")
