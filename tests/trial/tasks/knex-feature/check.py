import tempfile
from pathlib import Path

from support import output

program = """
const assert = require('assert');
const knex = require('./knex');

const dialects = [
  ['pg pgnative cockroachdb redshift', 'A is distinct from B', 'A is not distinct from B'],
  ['mysql mysql2', 'not (A <=> B)', 'A <=> B'],
  ['sqlite3 better-sqlite3', 'A is not B', 'A is B'],
  ['mssql', 'not exists (select A intersect select B)', 'exists (select A intersect select B)'],
  ['oracledb', 'decode(A, B, 0, 1) = 1', 'decode(A, B, 0, 1) = 0'],
];
const compiled = (query) => [query.toSQL().sql, query.toSQL().bindings];
const same = (query, byHand) => assert.deepStrictEqual(compiled(query), compiled(byHand));

for (const [clients, ...forms] of dialects) for (const client of clients.split(' ')) {
  const db = knex({ client, useNullAsDefault: true, log: { warn() {} } });
  const subquery = (query) => query.max('n').from('u').where('k', 7);
  for (const [not, form] of [['', forms[0]], ['Not', forms[1]]]) {
    const raw = (a, b, ...bindings) => db.raw(form.replace('A', a).replace('B', b), bindings);
    const values = [
      ['t.a', 5, raw('??', '?', 't.a', 5)],
      ['a', null, raw('??', '?', 'a', null)],
      [db.raw('f(?)', [3]), db.raw('g(?)', [4]), raw('f(?)', 'g(?)', 3, 4)],
      ['a', subquery(db.queryBuilder()), raw('??', '?', 'a', subquery(db.queryBuilder()))],
      ['a', subquery, raw('??', '?', 'a', subquery(db.queryBuilder()))],
    ];
    for (const bool of ['', 'and', 'or']) {
      const named = (clause, rest) => (bool ? bool + clause[0].toUpperCase() + clause.slice(1) : clause) + rest;
      const method = (clause) => named(clause, `${not}DistinctFrom`);
      for (const clause of ['where', 'having']) for (const [column, value, expected] of values) {
        const among = (add) => add(db('t').groupBy('a')[clause]('x', '>', 1))[clause]('y', '<', 2);
        const byHand = bool === 'or' ? named(clause, 'Raw') : `${clause}Raw`;
        same(among((query) => query[method(clause)](column, value)), among((query) => query[byHand](expected)));
      }
      for (const [second, expected] of [['u.b', raw('??', '??', 't.a', 'u.b')], [db.raw('?', [6]), raw('??', '?', 't.a', 6)]]) {
        const joined = (add) => db('t').join('u', (on) => add(on.on('x', 'y')).onNull('z')).where('w', 8);
        same(joined((on) => on[method('on')]('t.a', second)), joined((on) => on[named('on', '')](expected)));
      }
      same(db[method('where')]('a', 1).from('t'), db('t').whereRaw(raw('??', '?', 'a', 1)));
      assert.throws(() => db('t')[method('where')]('a', undefined).toSQL(), /Undefined binding/);
    }
  }
  same(db('t').not.whereDistinctFrom('a', 1).where('b', 2), db('t').whereNotDistinctFrom('a', 1).where('b', 2));
}
"""
output("node", stdin=program)


def calls(clause: str, arguments: str) -> str:
    starts = [clause, f"and{clause.title()}", f"or{clause.title()}"]
    return "".join(f".{start}{negation}DistinctFrom({arguments})" for start in starts for negation in ["", "Not"])


typed = f"""
import {{ Knex }} from '{Path.cwd()}/types';
declare const db: Knex;
db{calls("where", "'a', 1")}{calls("where", "'a', null")}{calls("where", "'a', db.raw('b')")}.toSQL();
db('t'){calls("having", "'a', 1")}{calls("having", "'a', null")}.toSQL();
db('t').join('u', function () {{ this{calls("on", "'a', 'b'")}{calls("on", "'a', db.raw('b')")}.onNull('c'); }});
"""
with tempfile.TemporaryDirectory() as scratch:
    (usage := Path(scratch, "usage.ts")).write_text(typed)
    output(
        "node",
        "node_modules/typescript/bin/tsc",
        "--noEmit",
        "--strict",
        "--skipLibCheck",
        "--lib",
        "es2020",
        str(usage),
    )
