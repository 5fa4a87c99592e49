-- Moves a function, with its comments and decorators, to the end of another file.
--   nvim --headless -l move_function.lua parse_args src/main.py src/options.py
vim.opt.runtimepath:prepend(vim.fn.fnamemodify(arg[0], ':p:h:h'))
local stet = require('stet')

---@param path string
---@return string
local function snapshot(path)
  local result = stet.read({ path = path, places = { '$' } })
  assert(not result.refused, result.text)
  return (result.text:match('^@@@ ([^\n]*)'))
end

assert(#arg == 3, 'usage: move_function.lua NAME FROM TO')
local name, from, to = unpack(arg)
local result = stet.edit({ script = ('@@@ %s\n@@ move %s %s after $\n'):format(snapshot(to), snapshot(from), name) })
io.write(result.text)
os.exit(result.applied and 0 or 1)
