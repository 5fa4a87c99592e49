"""Keeps a renamed method's old name working, and logs each line that still uses it, in a test's own processes too."""

import atexit
import builtins
import os
import sys
from typing import Any

OLD, NEW = os.environ["OLD_NAME"], os.environ["NEW_NAME"]
users: set[tuple[str, int]] = set()
build_class = builtins.__build_class__
root, log = os.environ["PROJECT"], os.environ["USES"]


def note() -> None:
    frame = sys._getframe(2)
    users.add((os.path.relpath(os.path.join(root, frame.f_code.co_filename), root), frame.f_lineno))


class Alias:
    def __get__(self, instance: object, owner: type) -> Any:
        note()
        return getattr(owner if instance is None else instance, NEW)

    def __set__(self, instance: object, value: object) -> None:
        note()
        setattr(instance, NEW, value)


def build(*arguments: Any, **keywords: Any) -> Any:
    made = build_class(*arguments, **keywords)
    if isinstance(made, type) and NEW in vars(made) and OLD not in vars(made):
        setattr(made, OLD, Alias())
    return made


@atexit.register
def save() -> None:
    with open(log, "a", encoding="utf-8") as file:
        file.writelines(f"{path}:{line}:1: uses {OLD}\n" for path, line in sorted(users))


builtins.__build_class__ = build
