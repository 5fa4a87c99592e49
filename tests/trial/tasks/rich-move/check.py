import ast
import builtins
import io
import re
import sys

import rich.console
from rich.pager import Pager
from rich.theme import Theme
from support import changed, original, output, read

MOVED = {"CaptureError", "Capture", "ThemeContext", "PagerContext", "ScreenContext"}


def names(text: str) -> tuple[set[str], set[str]]:
    """The imports that a module does not use, and the capitalised names that it does not define."""
    imported, defined, used = set(), set(dir(builtins)), set()
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.ClassDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.Constant) and re.fullmatch(r"[A-Z][a-z]\w+", str(node.value)):
            used.add(str(node.value))
    return imported - used - MOVED - {"annotations"}, {name for name in used - imported - defined if name[0].isupper()}


def docstrings(text: str) -> set[str | None]:
    return {ast.get_docstring(n) for n in ast.walk(ast.parse(text)) if isinstance(n, ast.ClassDef | ast.FunctionDef)}


before, console, contexts = original("rich/console.py"), read("rich/console.py"), read("rich/_contexts.py")
assert changed() == {"rich/console.py", "rich/_contexts.py"}, changed()
assert names(contexts) == (set(), set()), names(contexts)
assert all(now <= then for now, then in zip(names(console), names(before), strict=True)), names(console)
assert docstrings(before) <= docstrings(console) | docstrings(contexts)
assert {getattr(rich.console, name).__module__ for name in MOVED} == {"rich._contexts"}
output(sys.executable, "-c", "import rich._contexts")


class Keeper(Pager):
    def show(self, content: str) -> None:
        self.content = content


out, keeper = io.StringIO(), Keeper()
terminal = rich.console.Console(file=out, force_terminal=True, width=20, height=4)
with terminal.screen() as screen:
    screen.update("one", "two")
assert "one" in out.getvalue() and "two" in out.getvalue()
with terminal.pager(keeper), terminal.use_theme(Theme({"loud": "bold"})):
    terminal.print("[loud]paged")
assert keeper.content == "paged\n"
