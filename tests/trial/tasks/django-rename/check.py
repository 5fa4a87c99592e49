import ast

from renamed import FILES, renamed
from support import changed, read


def meaning(text: str) -> str:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            node.names.sort(key=lambda alias: alias.name)
    return ast.dump(tree)


assert changed() == FILES, changed() ^ FILES
for path in FILES:
    assert meaning(read(path)) == meaning(renamed(path)), path
