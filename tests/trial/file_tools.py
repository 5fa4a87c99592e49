#!/usr/bin/env python3
"""`Read`, `Edit` and `Write`, by the name it is run under: stand-ins for an agent's built-in file tools."""

import sys
from pathlib import Path

DIVIDER = "=======\n"
READ_SO_FAR = Path(__file__).resolve().parent / "read.txt"


def note_read(path: Path) -> None:
    with READ_SO_FAR.open("a") as paths:
        print(path.resolve(), file=paths)


def require_read(path: Path) -> None:
    if not READ_SO_FAR.exists() or str(path.resolve()) not in READ_SO_FAR.read_text().splitlines():
        sys.exit(f"Read {path} before changing it.")


def read(path: Path, offset: str = "1", limit: str = "2000") -> None:
    first = max(int(offset), 1)
    lines = path.read_text().removesuffix("\n").split("\n")
    for number, line in enumerate(lines[first - 1 :][: int(limit)], first):
        print(f"{number}\t{line[:2000]}")
    note_read(path)


def edit(path: Path, flag: str = "") -> None:
    require_read(path)
    old, divider, new = sys.stdin.read().partition(f"\n{DIVIDER}")
    if not divider or not old:
        sys.exit(f"Give the old text, a line {DIVIDER.strip()}, and the new text.")
    text = path.read_text()
    if not new and f"{old}\n" in text:
        old += "\n"
    count = text.count(old)
    if count == 0:
        sys.exit(f"The old text is not in {path}.")
    if count > 1 and flag != "--all":
        sys.exit(f"The old text is in {path} {count} times. Add context, or pass --all.")
    path.write_text(text.replace(old, new.removesuffix("\n")))
    print(f"Updated {path}.")


def write(path: Path) -> None:
    if path.exists():
        require_read(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(sys.stdin.read())
    note_read(path)
    print(f"Wrote {path}.")


try:
    {"Read": read, "Edit": edit, "Write": write}[Path(sys.argv[0]).name](Path(sys.argv[1]), *sys.argv[2:])  # type: ignore[operator]
except (OSError, ValueError, TypeError, IndexError) as error:
    sys.exit(str(error))
