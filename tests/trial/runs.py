"""A run: one task, one set-up and one fresh model, in a folder of its own."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from catalog import TASKS

HERE = Path(__file__).resolve().parent

PROMPT = """\
You are a coding agent, working on a git checkout of {package}. Its top folder holds: {listing}

You reach the project only through one command, which runs a bash script in the project's root:

{call} <<'CALL'
your script
CALL

Send exactly that with your bash tool, and nothing before or after it. Use no other tool, and look at nothing outside \
the project. Each invocation is one round trip, and a script may hold as many commands as you like, so commands that \
don't depend on each other's output can share one. Work as you would for a user who pays for every round trip and \
token: be correct first, and economical second.

## Tools

{tools}

## Task

{task}
`{test}` must pass when you are done. Add no tests, and don't commit. End with a one-line answer.
"""

SETUPS = {
    "builtin": """\
Read and change files only with these three commands. Use the shell for searching (rg), listing and running code, \
never to print or change a file.

Read PATH [OFFSET [LIMIT]]
Numbered lines, from line OFFSET; 2,000 by default. A file must be read, at least in part, before it is changed.

Edit PATH [--all] <<'EDIT'
old text
=======
new text
EDIT
Replaces the exact old text, which may be part of a line. It must be unique, unless you pass --all.

Write PATH <<'WRITE'
the whole file
WRITE""",
    "shell": "You have a plain shell, with rg, sed, awk, git and python3. Read and change files however you like.",
    "stet": "Search, read and change files with `stet`, and use the shell for running code. Its guide:\n\n{guide}",
}


def environment(name: str) -> dict[str, str]:
    path = [".", *TASKS[name].package.python_path()]
    return {"PYTHONPATH": os.pathsep.join(path), "PYTHONDONTWRITEBYTECODE": "1", "CARGO_NET_OFFLINE": "true"}


def failure(command: list[str], project: Path, variables: dict[str, str]) -> str | None:
    done = subprocess.run(command, cwd=project, env=os.environ | variables, capture_output=True, text=True, check=False)
    return f"FAILED\n{(done.stdout + done.stderr)[-2000:]}" if done.returncode else None


def run_script(name: str, script: str, project: Path) -> str | None:
    variables = environment(name)
    variables["PYTHONPATH"] += f"{os.pathsep}{HERE / 'tasks'}"
    return failure([sys.executable, str(HERE / "tasks" / name / script)], project, variables)


def faults(name: str, project: Path) -> str | None:
    return run_script(name, "check.py", project) or failure(TASKS[name].test.split(), project, environment(name))


def make_project(name: str, project: Path) -> None:
    task = TASKS[name]
    built = shutil.ignore_patterns("*.dist-info", "dist", "Cargo.toml.orig", ".cargo_vcs_info.json")
    shutil.copytree(task.package.folder(), project, ignore=built)
    if task.package.registry == "pypi":
        shutil.rmtree(project / "bin", ignore_errors=True)
    for module in task.node_modules:
        shutil.copytree(module.folder(), project / "node_modules" / module.name)
    (project / ".gitignore").write_text("/node_modules\n/target\n/Cargo.lock\n__pycache__\n")
    if fault := run_script(name, "seed.py", project):
        raise RuntimeError(fault)
    settings = ["user.name=trial", "user.email=trial@example.invalid", "core.compression=0", "maintenance.auto=false"]
    git = ["git", *(word for setting in settings for word in ["-c", setting])]
    for step in ["init -q -b main", "add -A", "commit -q --no-gpg-sign -m Import", "tag start"]:
        subprocess.run([*git, *step.split()], cwd=project, check=True)


def prepare(name: str, setup: str, stet: str | None, into: Path) -> str:
    """Makes the run's folder, and returns the prompt, which is also in its `prompt.md`."""
    folder = next(path for n in itertools.count(1) if not (path := into / f"{name}.{setup}.{n}").exists())
    (folder / "bin").mkdir(parents=True)
    # The prompts promise it, and the model's shell may have another PATH.
    (folder / "bin/rg").symlink_to(shutil.which("rg") or sys.exit("the trial needs ripgrep"))
    make_project(name, folder / "project")
    shutil.copy(HERE / "call.py", folder / "call")
    guide = ""
    if setup == "builtin":
        for tool in ["Read", "Edit", "Write"]:
            shutil.copy(HERE / "file_tools.py", folder / "bin" / tool)
    elif setup == "stet" and stet:
        (folder / "bin/stet").symlink_to(Path(stet).resolve())
        guide = subprocess.run([stet, "guide"], check=True, capture_output=True, text=True).stdout.strip()
    variables = environment(name) | {"STET_HOME": str(folder / "store"), "STET_CALLER": "trial"}
    about = {"task": name, "setup": setup, "instructions": guide, "environment": variables}
    (folder / "run.json").write_text(json.dumps(about))
    prompt = PROMPT.format(
        package=TASKS[name].package,
        listing=" ".join(sorted(path.name + "/" * path.is_dir() for path in (folder / "project").glob("[!.]*"))),
        call=folder / "call",
        tools=SETUPS[setup].format(guide=guide),
        task=(HERE / "tasks" / name / "task.md").read_text(),
        test=TASKS[name].test,
    )
    (folder / "prompt.md").write_text(prompt)
    return prompt


@dataclass(frozen=True)
class Run:
    folder: Path
    task: str
    setup: str
    instructions: str
    #: Each round trip's argument and reply.
    calls: list[tuple[str, str]]

    def check(self) -> str | None:
        fault = faults(self.task, self.folder / "project")
        (self.folder / "verdict.txt").write_text(fault or "solved")
        return fault

    def is_solved(self) -> bool:
        verdict = self.folder / "verdict.txt"
        if not verdict.exists() or verdict.stat().st_mtime < (self.folder / "log.jsonl").stat().st_mtime:
            self.check()
        return verdict.read_text() == "solved"


def find(folders: list[Path]) -> list[Run]:
    found = []
    for log in sorted(log for folder in folders for log in [*folder.glob("log.jsonl"), *folder.glob("*/log.jsonl")]):
        about = json.loads(log.with_name("run.json").read_text())
        calls = [(call["argument"], call["reply"]) for call in map(json.loads, log.read_text().splitlines())]
        found.append(Run(log.parent.resolve(), about["task"], about["setup"], about["instructions"], calls))
    return found
