"""A model-run trial: what a whole task costs with built-in tools, a plain shell and stet. See README.md."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import prices
import runs
from catalog import TASKS


def prove(name: str) -> bool:
    """A task is sound if its check fails as it is handed out, and passes with the reference solution."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        runs.make_project(name, project)
        if runs.faults(name, project) is None:
            print(f"{name}: the check passes with nothing done")
            return False
        fault = runs.run_script(name, "solve.py", project) or runs.faults(name, project)
    print(f"{name}: {fault or 'proved'}")
    return fault is None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 tests/trial", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("list", help="list the tasks")
    prepare = commands.add_parser("prepare", help="make a run's folder, and print the model's prompt")
    prepare.add_argument("task", choices=TASKS)
    prepare.add_argument("setup", choices=runs.SETUPS)
    prepare.add_argument("--stet", default=shutil.which("stet"), help="the binary, for the stet set-up")
    prepare.add_argument("--into", type=Path, default=Path(tempfile.gettempdir(), "stet-trial"))
    for name, purpose in [("check", "run the hidden checks"), ("price", "price runs"), ("show", "print logs")]:
        command = commands.add_parser(name, help=purpose)
        command.add_argument("folders", type=Path, nargs="+", help="runs, or folders of runs")
    commands.add_parser("prove", help="test the checks themselves").add_argument("tasks", nargs="*")
    args = parser.parse_args()

    if args.command == "list":
        for name, task in TASKS.items():
            print(f"{name:22}{'held back' if task.held_back else 'for tuning':12}{task.package}")
    elif args.command == "prepare":
        if args.setup == "stet" and not args.stet:
            parser.error("the stet set-up needs --stet")
        print(runs.prepare(args.task, args.setup, args.stet, args.into.resolve()))
    elif args.command == "prove":
        return sum(not prove(name) for name in args.tasks or TASKS)
    elif not (found := runs.find(args.folders)):
        parser.error("no run there has made a call")
    elif args.command == "check":
        faults = [run.check() for run in found]
        for run, fault in zip(found, faults, strict=True):
            print(f"{run.folder.name}: {fault or 'solved'}")
        return int(any(faults))
    elif args.command == "price":
        print(prices.report(found))
    else:
        print(prices.transcripts(found))
    return 0


sys.exit(main())
