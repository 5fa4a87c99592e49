--- stet for Neovim: `setup`, and the Lua API. See `:help stet`.
local M = {}

--- The server's result: the command line's JSON, and its plain reply as `text`.
---@class stet.Result
---@field text string
---@field root string
---@field refused? boolean
---@field applied? boolean
---@field path? string
---@field blob? string
---@field [string] any

--- A refusal is a result. `problem` is for a server that could not be asked, or a malformed call.
---@alias stet.Callback fun(problem: string?, result: stet.Result?)

---@class stet.Request
---@field root? string The project's folder. By default, the git work tree round the current folder, or that folder.

---@class stet.ReadRequest: stet.Request
---@field path string
---@field places? string[]

---@class stet.GrepRequest: stet.Request
---@field pattern string
---@field paths? string[]
---@field [string] any The command line's options, such as `word`, `ignoreCase` and `globs`.

---@class stet.RefsRequest: stet.Request
---@field symbol string `Cart.total`, or `cart.py:Cart.total`.
---@field also? string[] Receivers whose doubtful uses count.

---@class stet.RenameRequest: stet.Request
---@field old string The symbol.
---@field new string
---@field path? string The file that defines it.
---@field also? string[] Receivers whose doubtful uses are renamed too.
---@field only? boolean Leave all doubtful uses.
---@field dryRun? boolean
---@field force? boolean
---@field review? boolean

---@class stet.LsRequest: stet.Request
---@field path? string
---@field hidden? boolean

---@class stet.DiffRequest: stet.Request
---@field path string
---@field blob string

---@class stet.LogRequest: stet.Request
---@field count? integer

---@class stet.ResolveRequest: stet.Request
---@field path string
---@field blob? string
---@field place string

---@class stet.EditRequest: stet.Request
---@field script? string
---@field edits? table[]
---@field dryRun? boolean
---@field force? boolean
---@field review? boolean

---@class stet.ViRequest: stet.Request
---@field path string
---@field blob? string
---@field script string
---@field dryRun? boolean
---@field force? boolean
---@field review? boolean

---@class stet.UndoRequest: stet.Request
---@field id? integer|string

--- Starts the server, and shares every file buffer with it from now on.
---@param options? stet.Options
function M.setup(options)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('stet needs Neovim 0.11 or later', vim.log.levels.ERROR)
  end
  require('stet.config').set(options)
  local client = require('stet.client')
  local group = vim.api.nvim_create_augroup('stet', {})
  local function on(events, action)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      callback = function(event)
        action(event.buf, event.match)
      end,
    })
  end
  on({ 'BufReadPost', 'BufWritePost' }, function(buf, path)
    -- `:write` can also write a copy.
    if path == vim.api.nvim_buf_get_name(buf) then
      require('stet.files').remember(buf)
    end
  end)
  -- `vim.lsp.enable` would skip buffers that have no filetype.
  on({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'BufWritePost' }, client.attach)
  on('BufFilePre', client.detach)
  on({ 'BufModifiedSet', 'BufWritePost' }, client.report_unsaved)
  on('DirChanged', client.follow_folder)
  on('BufReadPost', require('stet.changes').refresh)
  on('InsertEnter', require('stet.insert').begin)
  on('InsertLeave', require('stet.insert').finish)
  local selection = require('stet.selection')
  on({ 'BufEnter', 'CursorMoved', 'CursorMovedI', 'FocusGained', 'FocusLost' }, selection.touch)
  vim.api.nvim_create_autocmd('ModeChanged', { group = group, pattern = '[vV\22]*:*', callback = selection.keep })
  -- Plugin managers and `nvim -l` may call this without having loaded plugin/.
  vim.cmd.runtime('plugin/stet.lua')

  client.stop()
  local _, problem = client.start()
  if problem then
    vim.notify('stet: ' .. problem, vim.log.levels.WARN)
  end
end

---@param name string
---@return fun(request?: table, callback?: stet.Callback): stet.Result
local function command(name)
  return function(request, callback)
    vim.validate('request', request, 'table', true)
    vim.validate('callback', callback, 'function', true)
    return require('stet.client').execute('stet.' .. name, request or {}, callback) --[[@as stet.Result]]
  end
end

---@type fun(request: stet.ReadRequest, callback?: stet.Callback): stet.Result
M.read = command('read')

---@type fun(request: stet.ReadRequest, callback?: stet.Callback): stet.Result
M.outline = command('outline')

---@type fun(request: stet.GrepRequest, callback?: stet.Callback): stet.Result
M.grep = command('grep')

---@type fun(request: stet.RefsRequest, callback?: stet.Callback): stet.Result
M.refs = command('refs')

---@type fun(request?: stet.LsRequest, callback?: stet.Callback): stet.Result
M.ls = command('ls')

---@type fun(request: stet.DiffRequest, callback?: stet.Callback): stet.Result
M.diff = command('diff')

---@type fun(request: stet.ResolveRequest, callback?: stet.Callback): stet.Result
M.resolve = command('resolve')

---@type fun(request: stet.EditRequest, callback?: stet.Callback): stet.Result
M.edit = command('edit')

--- Renames one definition and its uses, in the whole project.
---@param request stet.RenameRequest
---@param callback? stet.Callback
---@return stet.Result
function M.rename(request, callback)
  local edit, rest = { op = 'renameSymbol' }, {}
  for key, value in pairs(request) do
    local part = vim.list_contains({ 'path', 'old', 'new', 'also', 'only' }, key) and edit or rest
    part[key] = value
  end
  rest.edits = { edit }
  return M.edit(rest, callback)
end

---@type fun(request: stet.ViRequest, callback?: stet.Callback): stet.Result
M.vi = command('vi')

---@type fun(request?: stet.UndoRequest, callback?: stet.Callback): stet.Result
M.undo = command('undo')

---@type fun(request?: stet.LogRequest, callback?: stet.Callback): stet.Result
M.log = command('log')

---@type fun(request?: { path?: string, root?: string }, callback?: stet.Callback): stet.Result
M.changes = command('changes')

return M
