--- The options that `setup` takes, and their current values.
local M = {}

---@class stet.Options
---@field cmd? string[] How to start the server.
---@field review? boolean Show other processes' edits as a diff first, to accept or reject by hunk.
---@field save? boolean Write a buffer after an agent's edit, even if it has your own changes too.
---@field signs? boolean Mark agents' changes in the gutter until they are dismissed.
---@field highlight? integer Milliseconds for which changed lines stand out; 0 for never.
---@field symbols? boolean|'auto' Answer LSP symbol requests; 'auto' does where no other server will.
---@field share? fun(buf: integer): boolean Whether agents may see a buffer.

---@class stet.Config
---@field cmd string[]
---@field review boolean
---@field save boolean
---@field signs boolean
---@field highlight integer
---@field symbols boolean|'auto'
---@field share fun(buf: integer): boolean

---@type stet.Config
local defaults = {
  cmd = { 'stet', 'lsp' },
  review = false,
  save = false,
  signs = true,
  highlight = 1000,
  symbols = 'auto',
  share = function()
    return true
  end,
}

---@type stet.Config
M.current = vim.deepcopy(defaults)

---@param options? stet.Options
function M.set(options)
  vim.validate('options', options, 'table', true)
  for name in pairs(options or {}) do
    if defaults[name] == nil then
      error(('stet: unknown option `%s`; see :help stet.setup()'):format(name), 0)
    end
  end
  local config = vim.tbl_extend('force', defaults, options or {})
  vim.validate('cmd', config.cmd, function(cmd)
    return vim.islist(cmd) and type(cmd[1]) == 'string'
  end, "a list such as { 'stet', 'lsp' }")
  vim.validate('review', config.review, 'boolean')
  vim.validate('save', config.save, 'boolean')
  vim.validate('signs', config.signs, 'boolean')
  vim.validate('highlight', config.highlight, 'number')
  vim.validate('symbols', config.symbols, function(symbols)
    return symbols == 'auto' or type(symbols) == 'boolean'
  end, "true, false or 'auto'")
  vim.validate('share', config.share, 'function')
  M.current = config
end

return M
