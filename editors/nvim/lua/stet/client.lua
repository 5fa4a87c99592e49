--- The one `stet lsp` of this Neovim: starting it, attaching buffers, and running its commands.
local api = vim.api
local config = require('stet.config')
local files = require('stet.files')
local mode = require('stet.mode')

local M = {}

local START_TIMEOUT = 10000
local COMMAND_TIMEOUT = 15 * 60 * 1000
local MOST_RESTARTS = 3
local SYMBOL_METHODS = { ['textDocument/documentSymbol'] = true, ['workspace/symbol'] = true }

---@type integer?
local client_id
local restarts = 0

--- The root that the command line would choose in a folder.
---@param folder? string The current folder by default.
---@return string
function M.root(folder)
  folder = folder or vim.fn.getcwd()
  return vim.fs.root(folder, '.git') or folder
end

---@return vim.lsp.Client?
function M.running()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  return client and not client:is_stopped() and client or nil
end

---@return string? problem
function M.missing_program()
  local program = config.current.cmd[1]
  if vim.fn.executable(program) == 0 then
    return ('`%s` was not found: put it on PATH, or give its path as `cmd` in setup()'):format(program)
  end
end

--- Makes the client deny symbol support wherever another server has it, so that no list is doubled.
---@param client vim.lsp.Client
local function defer_symbols_to_others(client)
  local supports = client.supports_method
  ---@diagnostic disable-next-line: duplicate-set-field
  client.supports_method = function(self, method, buf)
    if SYMBOL_METHODS[method] and config.current.symbols == 'auto' then
      for _, other in ipairs(vim.lsp.get_clients({ bufnr = type(buf) == 'number' and buf or 0 })) do
        if other.name ~= 'stet' and other:supports_method(method, buf) then
          return false
        end
      end
    end
    return supports(self, method, buf)
  end
end

--- Lets agents go on reading the files that have no changes, should Neovim stop answering.
function M.report_unsaved()
  local client = M.running()
  if client and client.initialized then
    local unsaved = vim.tbl_filter(function(buf)
      return api.nvim_buf_is_loaded(buf) and vim.bo[buf].modified
    end, vim.tbl_keys(client.attached_buffers))
    ---@diagnostic disable-next-line: param-type-mismatch
    client:notify('stet/unsaved', { uris = vim.tbl_map(vim.uri_from_bufnr, unsaved) })
  end
end

--- Lets agents know that their edits to closed files need a review too.
function M.report_review_mode()
  local client = M.running()
  if client and client.initialized then
    ---@diagnostic disable-next-line: param-type-mismatch
    client:notify('stet/reviewMode', { on = config.current.review })
  end
end

--- Also runs for a client that `:lsp restart` has made.
---@param client vim.lsp.Client
local function on_init(client)
  client_id = M.running() and client_id or client.id
  defer_symbols_to_others(client)
  local notify = client.notify
  ---@diagnostic disable-next-line: duplicate-set-field
  client.notify = function(self, method, params)
    -- The server asks for a text when it needs one, so opening a large file need not send it.
    if method == 'textDocument/didOpen' then
      params.textDocument.text = ''
    end
    return notify(self, method, params)
  end
  M.report_review_mode()
  vim.schedule(M.report_unsaved)
end

--- Without a server, agents would edit the files under unsaved buffers, so one that crashes is replaced.
---@param status integer
---@param signal integer
---@param id integer
local function on_exit(status, signal, id)
  if package.loaded['stet.review'] then
    require('stet.review').close()
  end
  local has_crashed = id == client_id and (status ~= 0 or (signal ~= 0 and signal ~= vim.uv.constants.SIGTERM))
  if has_crashed and restarts < MOST_RESTARTS and vim.v.exiting == vim.NIL then
    restarts, client_id = restarts + 1, nil
    M.start()
  end
end

---@param buf integer
function M.attach(buf)
  local name = api.nvim_buf_get_name(buf)
  local is_file = api.nvim_buf_is_loaded(buf) and vim.bo[buf].buftype == '' and name ~= '' and not name:find('://')
  local client = M.running()
  if is_file and client and config.current.share(buf) then
    if not vim.b[buf].stet_file then
      files.remember(buf)
    end
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

---@param buf integer
function M.detach(buf)
  if client_id and vim.lsp.buf_is_attached(buf, client_id) then
    vim.lsp.buf_detach_client(buf, client_id)
  end
end

--- Starts the server unless it runs already, with every open file attached.
---@return vim.lsp.Client? client
---@return string? problem
function M.start()
  local problem = not M.running() and M.missing_program()
  if problem then
    return nil, problem
  elseif not M.running() then
    client_id = vim.lsp.start({
      name = 'stet',
      cmd = config.current.cmd,
      root_dir = M.root(),
      init_options = { editor = true, edited = true, symbols = config.current.symbols ~= false },
      handlers = require('stet.handlers'),
      on_init = on_init,
      on_exit = vim.schedule_wrap(on_exit),
    }, { attach = false })
    vim.tbl_map(M.attach, api.nvim_list_bufs())
  end
  local client = M.running()
  return client, not client and 'the server did not start; see :checkhealth stet' or nil
end

function M.stop()
  local client = M.running()
  client_id, restarts = nil, 0
  if client then
    client:stop()
  end
end

--- Keeps `workspace/symbol` on the project that the person has moved to.
function M.follow_folder()
  local client, root = M.running(), M.root()
  if client and client.initialized and client.workspace_folders[1].name ~= root then
    local added = { { uri = vim.uri_from_fname(root), name = root } }
    local event = { added = added, removed = client.workspace_folders }
    client:notify('workspace/didChangeWorkspaceFolders', { event = event })
    client.workspace_folders = added
  end
end

---@return vim.lsp.Client? client
---@return string? problem
function M.ready()
  local client, problem = M.start()
  if not client then
    return nil, problem
  end
  vim.wait(START_TIMEOUT, function()
    return client.initialized or client:is_stopped()
  end, 1)
  if not client.initialized or client:is_stopped() then
    return nil, 'the server did not start; see :checkhealth stet'
  end
  return client
end

---@param command string
---@param argument table
---@param callback stet.Callback
local function send(command, argument, callback)
  local client, problem = M.ready()
  if not client then
    return callback(problem)
  end
  local params = { command = command, arguments = { vim.tbl_extend('keep', argument, { root = M.root() }) } }
  local sent = client:request('workspace/executeCommand', params, function(failure, result)
    callback(failure and failure.message, result)
  end)
  if not sent then
    callback('the server has stopped')
  end
end

--- Runs a command. Without a callback it waits, and raises what the callback would get as an error.
---@param command string
---@param argument table
---@param callback? stet.Callback
---@return stet.Result
---@overload fun(command: string, argument: table, callback: stet.Callback)
function M.execute(command, argument, callback)
  if callback then
    return send(command, argument, callback) --[[@as stet.Result]]
  end
  local problem, result ---@type string?, stet.Result?
  send(command, argument, function(...)
    problem, result = ...
  end)
  mode.blocking_calls = mode.blocking_calls + 1
  vim.wait(COMMAND_TIMEOUT, function()
    return problem ~= nil or result ~= nil or not M.running()
  end, 1)
  mode.blocking_calls = mode.blocking_calls - 1
  return result or error('stet: ' .. (problem or 'the server gave no answer'), 0)
end

return M
