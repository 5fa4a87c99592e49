from itertools import permutations, product

from support import changed
from sympy import Interval, Matrix, Mod, S, diag, lambdify, pycode, symbols

assert "repro.py" not in changed()

# Swaps are made from first to last, or from last to first when going backward.
column, swaps = Matrix([1, 2, 3]), [[0, 1], [1, 2]]
assert list(column.permute_rows(swaps)) == list(column.T.permute_cols(swaps)) == [2, 3, 1]
assert list(column.permute_rows(swaps, direction="backward")) == [3, 1, 2]
assert list(column.permute([1, 2, 0])) == [2, 3, 1]
for order in permutations(range(4)):
    system, right = diag(2, 3, 5, 7)[list(order), :], Matrix([1, 2, 3, 4])
    assert system * system.LUsolve(right) == right, order
    lower, upper, exchanged = system.LUdecomposition()
    assert (lower * upper).permuteBkwd(exchanged) == system, order

# An end that two intervals share is in their intersection only if it is in both.
for a, b, c, d in product([False, True], repeat=4):
    assert Interval(0, 2, a, b) & Interval(0, 2, c, d) == Interval(0, 2, a or c, b or d)
    assert Interval(0, 2, a, b) & Interval(1, 2, c, d) == Interval(1, 2, c, b or d)
assert Interval.Ropen(0, 2) & Interval(2, 3) is S.EmptySet

x, y = symbols("x y")
for formula in [
    y * Mod(x, 7),
    -Mod(x, 7),
    y / Mod(x, 7),
    Mod(x, 7) ** 2,
    2 ** Mod(x, 7),
    Mod(y, Mod(x, 7)),
    Mod(x + y, 7),
]:
    expected = formula.subs({x: 11, y: 6})
    for actual in [lambdify([x, y], formula, "math")(11, 6), eval(pycode(formula), {"x": 11, "y": 6})]:
        assert abs(actual - expected) < 1e-9, formula
