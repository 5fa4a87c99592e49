import shutil

from planted import BUGS
from support import replace, write

shutil.rmtree("share")
for path, right, wrong in BUGS:
    replace(path, right, wrong)
write(
    "repro.py",
    """\
import sys

from sympy import Interval, Matrix, Symbol, lambdify, log, sqrt
from sympy.calculus.util import continuous_domain

x = Symbol("x")


def mixture():
    shares = Matrix([[0, 2, 1], [0, 0, 3], [4, 1, 0]])
    return list(shares * shares.LUsolve(Matrix([7, 9, 6])))


def safe_range():
    return continuous_domain(sqrt(x) + log(4 - x), x, Interval(-1, 4))


def shift_start():
    return lambdify(x, 6 + 8 * (x % 3), "math")(5)


reports = [(mixture, [7, 9, 6]), (safe_range, Interval.Ropen(0, 4)), (shift_start, 22)]
results = [(report.__name__, report(), expected) for report, expected in reports]
faults = [f"{name}: {actual}, expected {expected}" for name, actual, expected in results if actual != expected]
sys.exit("\\n".join(faults) or 0)
""",
)
