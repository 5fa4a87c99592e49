from support import original, output

FILTER = {"django/template/defaultfilters.py", "django/contrib/admin/helpers.py"}
FILES = {
    name.removeprefix("start:") for name in output("git", "grep", "-lw", "capfirst", "start", "--", "*.py").split()
}
FILES -= FILTER


def renamed(path: str) -> str:
    return original(path).replace("capfirst", "upper_first")
