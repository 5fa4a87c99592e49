from support import write

write(
    "smoke.js",
    """\
const assert = require('assert');
const knex = require('./knex');

// With no connection, a client builds SQL and needs no driver.
for (const client of ['pg', 'mysql', 'sqlite3', 'mssql', 'oracledb']) {
  const db = knex({ client, useNullAsDefault: true, log: { warn() {} } });
  const query = db('users').where('id', 1).orWhereNull('name');
  assert.match(query.toString(), /where .id. = 1 or .name. is null$/);
}
console.log('ok');
""",
)
