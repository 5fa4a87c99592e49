-- Renames an identifier across a project, in all files or none.
--   nvim --headless -l rename.lua 'src/**/*.py' old_name new_name
vim.opt.runtimepath:prepend(vim.fn.fnamemodify(arg[0], ':p:h:h'))

assert(#arg == 3, 'usage: rename.lua GLOB OLD NEW')
local glob, old, new = unpack(arg)
local result = require('stet').edit({ script = ('@@@ %s\n@@ rename %s %s\n'):format(vim.json.encode(glob), old, new) })
io.write(result.text)
os.exit(result.applied and 0 or 1)
