-- Drives a second, real Neovim that has the plugin, beside `stet` run as an agent would run it.
local M = {}

M.program = assert(vim.env.STET_BIN)
M.plugin = assert(vim.env.STET_PLUGIN)

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(('expected %s\n     got %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.contains(text, words)
  if not text:find(words, 1, true) then
    error(('no `%s` in:\n%s'):format(words, text), 2)
  end
end

function M.eventually(condition)
  if not vim.wait(30000, condition, 10) then
    error('the condition never held', 2)
  end
end

function M.write(path, bytes)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  local file = assert(io.open(path, 'wb'))
  file:write(bytes)
  file:close()
end

function M.disk(path)
  local file = assert(io.open(path, 'rb'))
  local bytes = file:read('*a')
  file:close()
  return bytes
end

function M.spawn(args, stdin)
  return vim.system({ M.program, unpack(args) }, { stdin = stdin })
end

function M.finish(process, status)
  local result = process:wait(60000)
  if result.code ~= status then
    error(('exit status %d:\n%s%s'):format(result.code, result.stdout, result.stderr), 2)
  end
  return result.stdout .. result.stderr
end

function M.stet(args, stdin, status)
  return M.finish(M.spawn(args, stdin), status or 0)
end

function M.edit(script, status)
  return M.stet({ 'edit' }, script, status)
end

-- The `@@@ PATH BLOB` line of a reply, with its newline.
function M.header_of(reply)
  return assert(reply:match('@@@ [^\n]*\n'), reply)
end

function M.header(path)
  return M.header_of(M.stet({ 'read', '--max-output', '0', path }))
end

local Editor = {}
Editor.__index = Editor

function M.neovim(...)
  local command = { vim.v.progpath, '-n', '--embed', '--headless', ... }
  return setmetatable({ channel = vim.fn.jobstart(command, { rpc = true }) }, Editor)
end

function M.editor(path, options)
  local editor = M.neovim('--clean')
  editor:lua(
    [[
    local plugin, options = ...
    vim.opt.runtimepath:prepend(plugin)
    _G.notices = {}
    vim.notify = function(message) table.insert(_G.notices, message) end
    require('stet').setup(options)
  ]],
    M.plugin,
    vim.tbl_extend('force', { cmd = { M.program, 'lsp' } }, options or {})
  )
  editor:open(path)
  return editor
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.channel, 'nvim_exec_lua', code, { ... })
end

function Editor:eval(expression)
  return self:lua('return ' .. expression)
end

function Editor:command(command)
  vim.rpcrequest(self.channel, 'nvim_command', command)
end

-- Returns once the server knows which files are open.
function Editor:settle()
  self:lua("require('stet').log()")
end

function Editor:open(path)
  self:command('edit ' .. vim.fn.fnameescape(path))
  self:settle()
end

-- Neovim handles typed keys before the next request, so this returns after them.
function Editor:type(keys)
  vim.rpcrequest(self.channel, 'nvim_input', keys)
  self:eval('0')
end

function Editor:lines()
  return self:eval('vim.api.nvim_buf_get_lines(0, 0, -1, true)')
end

function Editor:modified()
  return self:eval('vim.bo.modified')
end

function Editor:windows()
  return self:eval('#vim.api.nvim_list_wins()')
end

function Editor:wait_for_windows(count)
  M.eventually(function()
    return self:windows() == count
  end)
end

function Editor:wait_for_lines(lines)
  vim.wait(30000, function()
    return vim.deep_equal(self:lines(), lines)
  end, 10)
  M.equal(self:lines(), lines)
end

-- Waits for a notice that holds these words.
function Editor:wait_for_notice(words)
  local function notices()
    return table.concat(self:eval('notices'), '\n')
  end
  vim.wait(30000, function()
    return notices():find(words, 1, true) ~= nil
  end, 10)
  M.contains(notices(), words)
end

-- Waits until a Lua expression has this value there.
function Editor:wait_for(expression, value)
  vim.wait(30000, function()
    return vim.deep_equal(self:eval(expression), value)
  end, 10)
  M.equal(self:eval(expression), value)
end

function Editor:signal(name)
  vim.uv.kill(vim.fn.jobpid(self.channel), name)
end

-- Runs the case that the command line names.
function M.run(cases)
  assert(cases[arg[1]], 'no such case')()
end

return M
