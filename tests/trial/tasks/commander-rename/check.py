from renamed import FILES, renamed
from support import changed, output, read

assert changed() == set(FILES), changed()
for path in FILES:
    assert read(path).split() == renamed(path).split(), path
program = """
const { Command } = require('./index.js');
const c = new Command().option('-n <n>', '', Number).argument('<m>', '', Number).action(() => {});
c.parse(['-n', '1', '2'], { from: 'user' });
console.log(c.opts().n + c.processedArgs[0], c.options[0].storageKey());
"""
assert output("node", "-e", program) == "3 n\n"
