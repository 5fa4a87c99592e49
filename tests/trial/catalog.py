"""The tasks. Each has a folder under `tasks`, with `task.md`, `check.py`, `solve.py` and perhaps `seed.py`."""

from dataclasses import dataclass

from packages import Package


@dataclass(frozen=True)
class Task:
    package: Package
    #: A command that the model is told to run. It shows that the project still loads, not that the task is done.
    test: str
    #: Only for the final figure: its logs are not used to change stet.
    held_back: bool = False
    node_modules: tuple[Package, ...] = ()


def npm(*releases: str) -> tuple[Package, ...]:
    return tuple(Package("npm", *release.split("@")) for release in releases)


DJANGO = Package("pypi", "Django", "5.1.4", needs=("asgiref==3.8.1", "sqlparse==0.5.3"))
MARKDOWN_IT_NEEDS = npm("entities@4.5.0", "linkify-it@5.0.0", "mdurl@2.0.0", "punycode.js@2.3.1", "uc.micro@2.1.0")
TYPESCRIPT = npm("typescript@4.9.5")
KNEX_NEEDS = npm(
    "colorette@2.0.19",
    "debug@4.3.4",
    "get-package-type@0.1.0",
    "lodash@4.17.21",
    "ms@2.1.2",
    "pg-connection-string@2.6.2",
    "tarn@3.0.2",
)
SQLALCHEMY = Package("pypi", "SQLAlchemy", "2.0.36", needs=("typing_extensions==4.12.2",))
JINJA = Package("pypi", "jinja2", "3.1.4", needs=("MarkupSafe==3.0.2",))

TASKS = {
    "click-feature": Task(Package("pypi", "click", "8.1.8"), "python3 smoke.py"),
    "django-bug": Task(DJANGO, "python3 repro.py"),
    "commander-rename": Task(Package("npm", "commander", "12.1.0"), "node smoke.js"),
    "glob-move": Task(Package("crates", "glob", "0.3.1"), "cargo test -q --lib pattern"),
    "semver-feature": Task(Package("crates", "semver", "1.0.23"), "cargo test -q --test test_version_req"),
    "markdown-it-bug": Task(Package("npm", "markdown-it", "14.1.0"), "node repro.mjs", node_modules=MARKDOWN_IT_NEEDS),
    "django-rename": Task(DJANGO, "python3 smoke.py"),
    "rich-move": Task(Package("pypi", "rich", "13.9.4"), "python3 smoke.py"),
    "httpx-feature": Task(Package("pypi", "httpx", "0.28.1", needs=("idna==3.10",)), "python3 smoke.py"),
    "three-bugs": Task(Package("npm", "three", "0.169.0"), "node repro.mjs"),
    "regex-refactor": Task(Package("crates", "regex-syntax", "0.8.5"), "cargo check -q --tests"),
    "lua-parts": Task(Package("crates", "lua-src", "547.0.0"), "sh test.sh"),
    "knex-feature": Task(Package("npm", "knex", "3.1.0"), "node smoke.js", node_modules=KNEX_NEEDS + TYPESCRIPT),
    "sqlalchemy-bugs": Task(SQLALCHEMY, "python3 repro.py"),
    "rxjs-refactor": Task(
        Package("npm", "rxjs", "7.8.1"), "node node_modules/typescript/bin/tsc", node_modules=TYPESCRIPT
    ),
    "evalexpr-feature": Task(Package("crates", "evalexpr", "11.3.1"), "cargo test -q --test integration"),
    "jinja-feature": Task(JINJA, "python3 smoke.py", True),
    "luxon-feature": Task(Package("npm", "luxon", "3.5.0"), "node smoke.mjs", True),
    "sympy-bugs": Task(Package("pypi", "sympy", "1.13.3", needs=("mpmath==1.3.0",)), "python3 repro.py", True),
    "ttf-parser-refactor": Task(Package("crates", "ttf-parser", "0.20.0"), "cargo test -q --tests", True),
}
