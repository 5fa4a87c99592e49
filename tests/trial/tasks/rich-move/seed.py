from support import write

write(
    "smoke.py",
    """\
from rich.console import Console

console = Console(color_system=None)
with console.capture() as capture:
    console.print("[bold]hi[/]")
assert capture.get() == "hi\\n"
print("ok")
""",
)
