from support import cut, replace, write

OLD, NEW = "rich/console.py", "rich/_contexts.py"
head = """\
from types import TracebackType
from typing import TYPE_CHECKING, Iterable, List, Optional, Type

from .pager import Pager, SystemPager
from .screen import Screen
from .segment import Segment
from .style import StyleType
from .theme import Theme

if TYPE_CHECKING:
    from .console import Console, RenderableType


"""
write(NEW, head + cut(OLD, "class CaptureError", "class NewLine") + cut(OLD, "class Capture:", "class Group"))
replace(NEW, ": RenderableType", ': "RenderableType"')
replace(NEW, "        if renderables:\n", "        from .console import Group\n\n        if renderables:\n")
for unused in [", TracebackType", "    Type,\n", ", SystemPager"]:
    replace(OLD, unused, "")
imports = "from ._contexts import Capture, CaptureError, PagerContext, ScreenContext, ThemeContext\n"
replace(OLD, "from .screen import Screen\n", imports)
