from support import write

write(
    "smoke.js",
    """\
const { Command } = require('./index.js');

const program = new Command().option('--dry-run').parse(['--dry-run'], { from: 'user' });
require('assert').deepEqual(program.opts(), { dryRun: true });
console.log('ok');
""",
)
