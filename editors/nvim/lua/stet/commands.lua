--- `:Stet` and its subcommands.
local api = vim.api
local changes = require('stet.changes')
local client = require('stet.client')
local config = require('stet.config')
local files = require('stet.files')
local log = require('stet.log')
local panel = require('stet.panel')
local stet = require('stet')

local M = {}

local on_success = panel.on_success

---@class stet.Call
---@field argument string What follows the subcommand.
---@field bang boolean
---@field range integer How many line numbers were given.
---@field line1 integer
---@field line2 integer

---@param message string
local function complain(message)
  vim.notify('stet: ' .. message, vim.log.levels.ERROR)
end

---@param result stet.Result
local function report_change(result)
  local paths = {}
  for _, file in ipairs(result.files or {}) do
    paths[#paths + 1] = file.path
  end
  local changed = #paths > 2 and #paths .. ' files' or table.concat(paths, ' and ')
  vim.notify('stet: changed ' .. (#paths == 0 and 'nothing' or changed))
end

--- The current buffer's file and root, joined with `fields`.
---@param fields table
---@return table
local function here(fields)
  local path = api.nvim_buf_get_name(0)
  if vim.bo.buftype ~= '' or path == '' then
    error('this buffer is not a file', 0)
  end
  local root = client.root()
  root = vim.fs.relpath(root, path) and root or client.root(vim.fs.dirname(path))
  return vim.tbl_extend('force', { path = path, root = root }, fields)
end

--- For a command that exchanges line numbers with the server, which counts those of a notebook's cells.
---@param fields table
---@return table
local function lines_here(fields)
  return vim.fn.expand('%:e') == 'ipynb' and error("this does not work in a notebook's JSON", 0) or here(fields)
end

--- Shows the diff, and applies it on request. If it has become another diff by then, that is shown instead.
---@param run fun(request: table, callback: stet.Callback)
---@param request table
---@param approved? string
local function preview(run, request, approved)
  run(
    vim.tbl_extend('force', request, { dryRun = true }),
    on_success(function(result)
      if result.text == approved then
        return run(request, on_success(report_change))
      elseif approved then
        vim.notify('stet: the text has changed, and so has the preview', vim.log.levels.WARN)
      end
      local function apply()
        panel.close(api.nvim_get_current_buf())
        preview(run, request, result.text)
      end
      local title = 'preview    <CR> apply    q cancel'
      local lines = panel.lines(result.text)
      panel.open({ title = title, lines = lines, filetype = 'diff', keys = { ['<CR>'] = apply } })
    end)
  )
end

---@param run fun(request: table, callback: stet.Callback)
---@param request table
---@param skips_preview boolean
local function change(run, request, skips_preview)
  if skips_preview then
    return run(request, on_success(report_change))
  end
  preview(run, request)
end

---@type table<string, fun(call: stet.Call)>
local subcommands = {}

function subcommands.outline()
  local buf, win = api.nvim_get_current_buf(), api.nvim_get_current_win()
  local function label(symbol)
    return ('  '):rep(symbol.depth) .. symbol.signature
  end
  local function jump(symbol)
    if symbol and api.nvim_win_is_valid(win) and api.nvim_win_get_buf(win) == buf then
      api.nvim_set_current_win(win)
      vim.cmd(('normal! %dG^zv'):format(symbol.first))
    end
  end
  stet.outline(
    lines_here({}),
    on_success(function(result)
      if not result.symbols then
        return vim.notify('stet: no symbols in ' .. result.path)
      end
      vim.ui.select(result.symbols, { prompt = 'Symbol', format_item = label }, jump)
    end)
  )
end

function subcommands.edit(call)
  local first, last = call.range > 0 and call.line1 - 1 or 0, call.range > 0 and call.line2 or -1
  local request = { script = table.concat(api.nvim_buf_get_lines(0, first, last, true), '\n') .. '\n' }
  change(stet.edit, request, call.bang)
end

function subcommands.vi(call)
  if call.argument == '' then
    error('give the keys, as in :Stet vi :%s/old/new/g', 0)
  end
  -- The server has a cursor of its own; start it where the person's is.
  local right = vim.fn.charcol('.') - 1
  local script = ('%dG0%s\n%s'):format(vim.fn.line('.'), right > 0 and right .. 'l' or '', call.argument)
  local request = here({ blob = 'live', script = script })
  change(stet.vi, request, call.bang)
end

function subcommands.undo(call)
  stet.undo({ id = call.argument ~= '' and call.argument or nil }, on_success(report_change))
end

subcommands.log = log.open
subcommands.changes = changes.list

function subcommands.next()
  changes.jump(1)
end

function subcommands.prev()
  changes.jump(-1)
end

function subcommands.diff(call)
  changes.show(call.line1, call.line2)
end

function subcommands.revert(call)
  changes.revert(call.line1, call.line2)
end

function subcommands.dismiss(call)
  if call.bang then
    return changes.dismiss()
  end
  changes.dismiss(call.line1, call.line2)
end

function subcommands.save()
  if files.save_all() == 0 then
    vim.notify("stet: every agent's edit is on disk")
  end
end

function subcommands.reference(call)
  local place = call.line1 == call.line2 and tostring(call.line1) or ('%d-%d'):format(call.line1, call.line2)
  stet.read(
    lines_here({ places = { place } }),
    on_success(function(result)
      vim.fn.setreg('"', result.text, 'l')
      if vim.fn.has('clipboard') == 1 then
        vim.fn.setreg('+', result.text, 'l')
      end
      vim.notify(('stet: copied %s:%s'):format(result.path, place))
    end)
  )
end

function subcommands.review(call)
  if call.argument == 'on' or call.argument == 'off' then
    config.current.review = call.argument == 'on'
    client.report_review_mode()
  elseif call.argument ~= '' then
    error('say :Stet review on, or off', 0)
  elseif require('stet.review').focus() then
    return
  end
  vim.notify('stet: review mode is ' .. (config.current.review and 'on' or 'off'))
end

local USAGE = [[
:Stet next, prev          go to an agent's change in this buffer
:[range]Stet diff         show the change at the cursor
:[range]Stet revert       take it back
:[range]Stet[!] dismiss   clear its sign; ! clears all
:Stet changes             list them all in the quickfix window
:Stet save                write the buffers that hold agents' unsaved edits
:Stet log                 list edits, with who made them and their diffs
:Stet undo [ID]           take a whole edit back
:Stet review [on|off]     switch review mode, or go to a waiting review
:[range]Stet reference    copy lines for an agent
:Stet outline             jump to a symbol
:[range]Stet[!] edit      run this buffer as an edit script
:Stet[!] vi SCRIPT        run a vi script from the cursor
]]

---@return string[]
local function names()
  local list = vim.tbl_keys(subcommands)
  table.sort(list)
  return list
end

---@param command { args: string, bang: boolean, range: integer, line1: integer, line2: integer }
function M.run(command)
  local name, bang, argument = command.args:match('^(%a*)(!?)%s*(.*)$')
  if command.args == '' then
    panel.open({ title = 'commands    :help stet    q close', lines = panel.lines(USAGE), filetype = 'stet' })
    return
  elseif not subcommands[name] then
    return complain(('no subcommand `%s`; there are %s'):format(command.args, table.concat(names(), ', ')))
  end
  local call = vim.tbl_extend('force', command, { argument = argument, bang = command.bang or bang == '!' })
  local ok, failure = pcall(subcommands[name], call)
  if not ok then
    complain(tostring(failure))
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local subcommand = line:match('^.-Ste?t?!?%s+(%S+)%s')
  local words = not subcommand and names()
    or subcommand == 'review' and { 'on', 'off' }
    or subcommand == 'undo' and log.ids()
    or {}
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

return M
