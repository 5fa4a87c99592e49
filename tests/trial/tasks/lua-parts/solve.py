from support import replace


def before(path: str, anchor: str, new: str) -> None:
    replace(f"src/{path}", anchor, new + anchor)


label = '  createlabel(ls, luaS_newliteral(ls->L, "continue"), 0, 0);\n'
before("llex.h", "TK_DO, TK_ELSE", "TK_CONTINUE, ")
before("llex.c", '"do", "else"', '"continue", ')
before("lparser.c", "  luaK_jumpto(fs, whileinit);\n", label)
before("lparser.c", "  check_match(ls, TK_UNTIL, TK_REPEAT, line);\n", label)
before("lparser.c", "  leaveblock(fs);  /* end of scope for declared variables */\n", label)
before(
    "lparser.c",
    "    case TK_BREAK: {",
    """\
    case TK_CONTINUE: {
      luaX_next(ls);
      newgotoentry(ls, luaS_newliteral(ls->L, "continue"), line, luaK_jump(ls->fs));
      break;
    }
""",
)
before(
    "lparser.c",
    '  if (eqstr(gt->name, luaS_newliteral(ls->L, "break"))) {',
    """\
  if (eqstr(gt->name, luaS_newliteral(ls->L, "continue")))
    luaK_semerror(ls, luaO_pushfstring(ls->L, "continue outside loop at line %d", gt->line));
""",
)
before("llex.c", "      case '~': {", "      case '!': next(ls); return check_next1(ls, '=') ? TK_NE : '!';\n")
before(
    "lobject.c",
    "  else {  /* decimal */\n",
    """\
  else if (s[0] == '0' && (s[1] == 'b' || s[1] == 'B')) {
    for (s += 2; *s == '0' || *s == '1'; s++, empty = 0) a = a * 2 + (*s - '0');
  }
""",
)
before("ltablib.c", '  {"insert", tinsert},\n', '  {"find", tfind},\n')
before(
    "ltablib.c",
    "static const luaL_Reg tab_funcs",
    """\
static int tfind (lua_State *L) {
  lua_Integer i = luaL_optinteger(L, 3, 1), n = aux_getn(L, 1, TAB_R);
  for (; i <= n; i++, lua_pop(L, 1)) {
    lua_geti(L, 1, i);
    if (lua_compare(L, -1, 2, LUA_OPEQ)) return lua_pushinteger(L, i), 1;
  }
  return lua_pushnil(L), 1;
}
""",
)
