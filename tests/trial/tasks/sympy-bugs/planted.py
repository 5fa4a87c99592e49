"""Each bug: its file, the right text and the wrong one."""

BUGS = [
    (
        "sympy/matrices/matrixbase.py",
        "if direction == 'forward':\n                perm = list(reversed(perm))",
        "if direction == 'backward':\n                perm = list(reversed(perm))",
    ),
    (
        "sympy/sets/handlers/intersection.py",
        "right_open = a.right_open or b.right_open",
        "right_open = a.right_open and b.right_open",
    ),
    (
        "sympy/printing/precedence.py",
        '    "Mod": PRECEDENCE["Mul"],\n    "TensAdd": ',
        '    "TensAdd": ',
    ),
]
