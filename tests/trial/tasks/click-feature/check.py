from typing import Any

import click
from click.testing import CliRunner


def run(parameter: click.Parameter, *args: str, **settings: Any) -> tuple[str, str]:  # noqa: ANN401
    result = CliRunner(mix_stderr=False).invoke(click.Command("c", params=[parameter]), args, **settings)
    assert result.exit_code == 0, result
    return result.stdout, result.stderr


old = click.Option(["--old"], deprecated=True, envvar="OLD", default="d", show_default=True)
why = click.Option(["--why"], deprecated="Use --new.")
files = click.Argument(["files"], nargs=-1, deprecated=True)
warning = "DeprecationWarning: The option 'old' is deprecated.\n"
assert run(old, "--old", "1") == run(old, env={"OLD": "1"}) == ("", warning)
assert run(old) == run(old, default_map={"old": "1"}) == run(files) == ("", "")
assert run(old, "--old", "1", resilient_parsing=True) == run(click.Option(["--new"]), "--new", "1") == ("", "")
assert run(why, "--why", "1")[1] == "DeprecationWarning: The option 'why' is deprecated. Use --new.\n"
assert run(files, "a")[1] == "DeprecationWarning: The argument 'FILES' is deprecated.\n"
assert "[default: d; deprecated]" in run(old, "--help")[0]
assert "[deprecated: Use --new.]" in run(why, "--help")[0]
assert "[FILES!]..." in run(files, "--help")[0]
for kind, name, settings in [
    (click.Option, "--a", {"required": True}),
    (click.Option, "--a", {"prompt": True}),
    (click.Argument, "a", {}),
]:
    try:
        kind([name], deprecated=True, **settings)
    except ValueError:
        continue
    raise AssertionError(f"{kind} took {settings}")
assert why.to_info_dict()["deprecated"] == "Use --new."
assert click.Argument(["a"]).to_info_dict()["deprecated"] is False
command = click.Command("c", params=[old, click.Option(["--other"])])
assert [item.value for item in command.shell_complete(click.Context(command), "--o")] == ["--other"]
assert ":param deprecated:" in (click.Parameter.__doc__ or "")
