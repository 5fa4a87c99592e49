import re

from support import original

FILES = ["Readme.md", "lib/command.js", "lib/option.js", "typings/index.d.ts"]


def renamed(path: str) -> str:
    text = original(path).replace("attributeName", "storageKey")
    text = re.sub(r"(?m)^(?! *argument\.)(.*)argParser", r"\1parseWith", text)
    # The typings declare Argument's first.
    return text.replace("parseWith", "argParser", 1) if path.endswith(".ts") else text
