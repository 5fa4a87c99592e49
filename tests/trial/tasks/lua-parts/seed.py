import shutil
from pathlib import Path

from support import write

# The crate only wraps Lua's sources. Keep one version, and give it a host.
for path in Path().glob("[!.]*"):
    if path.name != "lua-5.4.7":
        shutil.rmtree(path) if path.is_dir() else path.unlink()
Path("lua-5.4.7").rename("src")
write(
    "host.c",
    """\
/* Runs the script in the file that is named, or else on standard input. */
#include <stdio.h>

#include "lauxlib.h"
#include "lualib.h"

int main (int argc, char **argv) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (luaL_dofile(L, argc > 1 ? argv[1] : NULL) == LUA_OK) return 0;
  fprintf(stderr, "%s\\n", lua_tostring(L, -1));
  return 1;
}
""",
)
write(
    "test.sh",
    """\
set -e
mkdir -p target
cc -Wall -DLUA_USE_POSIX -Isrc -o target/lua host.c src/*.c -lm
echo 'for i = 1, 3 do if i == 2 then break end end print("ok")' | target/lua
""",
)
