"""A pytest plug-in that keeps a renamed method's old name working, and prints each line that still uses it."""

import atexit
import builtins
import os
import sys
from typing import Any

OLD, NEW = os.environ["OLD_NAME"], os.environ["NEW_NAME"]
users: set[tuple[str, int]] = set()
build_class = builtins.__build_class__
root = os.getcwd()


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


builtins.__build_class__ = build
atexit.register(lambda: print("".join(f"\n{path}:{line}:1: uses {OLD}" for path, line in sorted(users))))
