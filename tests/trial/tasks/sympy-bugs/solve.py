from planted import BUGS
from support import replace

for path, right, wrong in BUGS:
    replace(path, wrong, right)
