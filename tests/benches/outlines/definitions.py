"""For each Python text in a JSON list on stdin: the name and last line of every class and function."""

import ast
import json
import sys

KINDS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def definitions(text):
    return [(node.name, node.end_lineno) for node in ast.walk(ast.parse(text)) if isinstance(node, KINDS)]


json.dump([definitions(text) for text in json.load(sys.stdin)], sys.stdout)
