from support import write

write(
    "smoke.py",
    """\
import click
from click.testing import CliRunner

command = click.Command("hi", params=[click.Option(["--name"])], callback=lambda name: click.echo(name))
assert CliRunner().invoke(command, ["--name", "x"]).output == "x\\n"
print("ok")
""",
)
