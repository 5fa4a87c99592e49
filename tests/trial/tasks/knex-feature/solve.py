import re

from support import read, replace, write


def before(path: str, anchor: str, new: str) -> None:
    replace(path, anchor, new + anchor)


def names(clause: str) -> list[str]:
    starts = [clause, f"and{clause.title()}", f"or{clause.title()}"]
    return [f"{start}{negation}DistinctFrom" for start in starts for negation in ["", "Not"]]


def methods(clause: str, statements: str) -> str:
    first, *others = names(clause)
    text = f"""\
  {first}(column, value) {{
    this.{statements}.push({{
      grouping: '{clause}',
      type: 'distinctFrom',
      column,
      value,
      not: this._not(),
      bool: this._bool(),
      asColumn: {str(clause == "on").lower()},
    }});
    return this;
  }}

"""
    for name in others:
        flags = "._bool('or')" * name.startswith("or") + "._not(true)" * ("Not" in name)
        text += f"  {name}(column, value) {{\n    return this{flags}.{first}(column, value);\n  }}\n\n"
    return text


for clause in ["where", "having"]:
    before("lib/query/querybuilder.js", "  havingNull(column) {\n", methods(clause, "_statements"))
    declared = "".join(f"    {name}: DistinctFrom<TRecord, TResult>;\n" for name in names(clause))
    before("types/index.d.ts", f"    {clause}Null: ", declared)
before("lib/query/joinclause.js", "  onNull(column) {\n", methods("on", "clauses"))
before("lib/query/method-constants.js", "  'whereRaw',\n", "".join(f"  '{name}',\n" for name in names("where")))
declared = "".join(f"    {name}(first: string | Raw, second: string | Raw): JoinClause;\n" for name in names("on"))
before("types/index.d.ts", "    onNull(", declared)
before(
    "types/index.d.ts",
    "  interface WhereNull<",
    """\
  interface DistinctFrom<TRecord extends {} = any, TResult = unknown[]> {
    (column: string | Raw, value: Value): QueryBuilder<TRecord, TResult>;
  }

""",
)

before(
    "lib/query/querycompiler.js",
    "  whereNull(statement) {\n",
    """\
  distinctFrom(statement) {
    const column = this._columnClause(statement);
    return this._distinctFrom(column, this._valueClause(statement), statement.not);
  }

""",
)
for file, distinct, not_distinct in [
    ("query/", "${a} is distinct from ${b}", "${a} is not distinct from ${b}"),
    ("dialects/mysql/query/mysql-", "not (${a} <=> ${b})", "${a} <=> ${b}"),
    ("dialects/sqlite3/query/sqlite-", "${a} is not ${b}", "${a} is ${b}"),
    (
        "dialects/mssql/query/mssql-",
        "not exists (select ${a} intersect select ${b})",
        "exists (select ${a} intersect select ${b})",
    ),
    ("dialects/oracle/query/oracle-", "decode(${a}, ${b}, 0, 1) = 1", "decode(${a}, ${b}, 0, 1) = 0"),
]:
    path = f"lib/{file}querycompiler.js"
    method = f"  _distinctFrom(a, b, not) {{\n    return not ? `{not_distinct}` : `{distinct}`;\n  }}\n\n"
    write(path, re.sub(r"(?m)^class QueryCompiler.*\n", rf"\g<0>{method}", read(path)))
