--- Agents' changes in the gutter. The server keeps them; this shows them, and acts on the one at the cursor.
local api = vim.api
local client = require('stet.client')
local config = require('stet.config')
local panel = require('stet.panel')

local M = {}

local TYPING_PAUSE = 300
local namespace = api.nvim_create_namespace('stet.signs')

---@class stet.Change: stet.Hunk
---@field key integer
---@field uri string
---@field first integer From 0.
---@field count integer None for a deletion.
---@field summary string
---@field kind 'add'|'change'|'delete'

local SIGNS = {
  add = { '▎', 'StetSignAdd' },
  change = { '▎', 'StetSignChange' },
  delete = { '▁', 'StetSignDelete' },
}

--- The lines that show a change, from 1. A deletion shows on the line above it.
---@param change stet.Change
---@return integer first
---@return integer last
local function lines_of(change)
  local last = math.max(change.first + change.count, 1)
  return math.min(change.first + 1, last), last
end

--- Asks for a buffer's changes, again if it changes meanwhile.
---@param buf integer
---@param action fun(changes: stet.Change[])
local function fetch(buf, action)
  local tick = vim.b[buf].changedtick
  client.execute('stet.changes', { path = api.nvim_buf_get_name(buf) }, function(_, result)
    if not api.nvim_buf_is_loaded(buf) then
      return
    elseif vim.b[buf].changedtick ~= tick then
      return fetch(buf, action)
    end
    action(result and result.changes or {})
  end)
end

--- Extmarks keep the signs in place while the person types, and the server corrects them in each pause.
---@param buf integer
local function watch(buf)
  local group = api.nvim_create_augroup('stet.signs.' .. buf, {})
  api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    group = group,
    buffer = buf,
    callback = function()
      local tick = vim.b[buf].changedtick
      vim.defer_fn(function()
        if api.nvim_buf_is_loaded(buf) and vim.b[buf].changedtick == tick then
          M.refresh(buf)
        end
      end, TYPING_PAUSE)
    end,
  })
end

---@param buf integer
function M.refresh(buf)
  local server = client.running()
  if not (config.current.signs and server and server.initialized and server.attached_buffers[buf]) then
    return
  end
  fetch(buf, function(changes)
    api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
    api.nvim_create_augroup('stet.signs.' .. buf, {})
    for _, change in ipairs(changes) do
      local first, last = lines_of(change)
      local text, group = unpack(SIGNS[change.kind])
      -- Above gitsigns, and below diagnostics.
      local sign = { end_row = last - 1, sign_text = text, sign_hl_group = group, priority = 8, strict = false }
      api.nvim_buf_set_extmark(buf, namespace, first - 1, 0, sign)
    end
    if #changes > 0 then
      watch(buf)
    end
  end)
end

---@param files stet.EditedFile[]
function M.refresh_files(files)
  for _, file in ipairs(files) do
    if file.buf then
      M.refresh(file.buf)
    end
  end
end

--- The current buffer's changes. It waits, so that the next key finds the cursor where this command leaves it.
---@return stet.Change[]
local function in_buffer()
  local path = api.nvim_buf_get_name(0)
  return path ~= '' and vim.bo.buftype == '' and client.execute('stet.changes', { path = path }).changes or {}
end

---@param from integer
---@param to integer
---@return stet.Change[]
local function on_lines(from, to)
  local tick = vim.b.changedtick
  local found = vim.tbl_filter(function(change)
    local first, last = lines_of(change)
    return first <= to and from <= last
  end, in_buffer())
  if vim.b.changedtick ~= tick then
    error('an edit has just moved the lines; try again', 0)
  end
  return #found > 0 and found or error("there is no agent's change here", 0)
end

---@param changes stet.Change[]
---@return integer[]
local function keys_of(changes)
  return vim.tbl_map(function(change)
    return change.key
  end, changes)
end

--- Goes to the next or the previous change of this buffer, round its end.
---@param direction 1|-1
function M.jump(direction)
  local changes, line = in_buffer(), vim.fn.line('.')
  if #changes == 0 then
    error("there is no agent's change in this buffer; :Stet changes lists all", 0)
  end
  local chosen = direction == 1 and 1 or #changes
  for index = chosen, direction == 1 and #changes or 1, direction do
    if (lines_of(changes[index]) - line) * direction > 0 then
      chosen = index
      break
    end
  end
  vim.cmd(('normal! %dG^zv'):format((lines_of(changes[chosen]))))
  api.nvim_echo({ { ('stet: change %d of %d'):format(chosen, #changes) } }, false, {})
end

---@param from integer
---@param to integer
function M.show(from, to)
  panel.open({ title = 'diff    q close', hunks = on_lines(from, to) })
end

---@param from integer
---@param to integer
function M.revert(from, to)
  local result = client.execute('stet.revert', { keys = keys_of(on_lines(from, to)) })
  panel.on_success(function() end)(nil, result)
end

--- With no lines, dismisses every change in every file.
---@param from? integer
---@param to? integer
function M.dismiss(from, to)
  client.execute('stet.dismiss', { keys = from and to and keys_of(on_lines(from, to)) })
  vim.tbl_map(M.refresh, from and { api.nvim_get_current_buf() } or api.nvim_list_bufs())
end

--- Fills the quickfix list with every change.
function M.list()
  local items = vim.tbl_map(function(change)
    local first, last = lines_of(change)
    return { filename = vim.uri_to_fname(change.uri), lnum = first, end_lnum = last, text = change.summary }
  end, client.execute('stet.changes', {}).changes or {})
  if #items == 0 then
    return vim.notify("stet: there are no agents' changes")
  end
  vim.fn.setqflist({}, ' ', { title = "stet: agents' changes", items = items })
  vim.cmd('botright copen')
end

return M
