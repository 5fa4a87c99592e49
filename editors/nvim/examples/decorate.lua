-- Puts a decorator or an attribute on every function that a file's outline lists, as one edit.
--   nvim --headless -l decorate.lua src/app.py @traced
vim.opt.runtimepath:prepend(vim.fn.fnamemodify(arg[0], ':p:h:h'))
local stet = require('stet')

assert(#arg == 2, 'usage: decorate.lua FILE LINE')
local path, decorator = unpack(arg)
local file = stet.outline({ path = path })
assert(not file.refused, file.text)

local edits, counts = {}, {}
for _, symbol in ipairs(file.symbols or {}) do
  -- `#2` picks the second symbol of a name.
  counts[symbol.name] = (counts[symbol.name] or 0) + 1
  if symbol.kind == 'function' or symbol.kind == 'method' then
    local place = ('%s#%d:head'):format(symbol.name, counts[symbol.name])
    table.insert(edits, { path = path, blob = file.blob, op = 'before', place = place, text = decorator })
  end
end
local result = stet.edit({ edits = edits })
io.write(result.text)
os.exit(result.applied and 0 or 1)
