"""For each file in a JSON list on stdin, as its text and slips: whether CPython compiles it after each slip."""

import json
import sys


def compiles(lines, number, new):
    try:
        compile("\n".join(lines[: number - 1] + [new + "\n".join(lines[number:])]), "slip", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True


json.dump([[compiles(text.split("\n"), *slip) for slip in slips] for text, slips in json.load(sys.stdin)], sys.stdout)
