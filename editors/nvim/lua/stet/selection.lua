--- Where the person is, for an agent that asks. They may have left the file for the agent's terminal since.
local api = vim.api
local mode = require('stet.mode')

local M = {}

---@class stet.Selection
---@field first integer From 0.
---@field last integer
---@field text string Empty if there is only a cursor.
---@field uri? string
---@field time? number

---@type { buf: integer, win: integer, time: number }?
local latest

--- The state in which the last selection ended. That selection stands until the cursor or the text moves on.
---@type any[]?
local ended

---@return number
function M.now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1000 + math.floor(microseconds / 1000)
end

---@return boolean
local function is_in_file()
  return vim.bo.buftype == '' and api.nvim_buf_get_name(0) ~= ''
end

--- In the window that the person used last, or else where they left the buffer.
---@param buf integer
---@return [integer, integer]
local function cursor_in(buf)
  local windows = vim.fn.win_findbuf(buf)
  local win = latest and vim.list_contains(windows, latest.win) and latest.win or windows[1]
  return win and api.nvim_win_get_cursor(win) or api.nvim_buf_get_mark(buf, '"')
end

---@param buf integer
---@return any[]
local function state(buf)
  return { buf, vim.b[buf].changedtick, cursor_in(buf) }
end

--- The selection between two marks of the current buffer.
---@param one string
---@param other string
---@param key string
---@return stet.Selection
local function between(one, other, key)
  local from, to = vim.fn.getpos(one), vim.fn.getpos(other)
  local text = table.concat(vim.fn.getregion(from, to, { type = key }), '\n')
  return { first = math.min(from[2], to[2]) - 1, last = math.max(from[2], to[2]) - 1, text = text }
end

--- Notes that the person is at work in the current window.
function M.touch()
  if is_in_file() then
    latest = { buf = api.nvim_get_current_buf(), win = api.nvim_get_current_win(), time = M.now() }
  end
end

--- Notes the selection that has just ended.
function M.keep()
  ended = is_in_file() and state(api.nvim_get_current_buf()) or ended
end

---@return stet.Selection?
function M.current()
  local buf = is_in_file() and api.nvim_get_current_buf() or latest and latest.buf
  if not buf or not api.nvim_buf_is_loaded(buf) then
    return nil
  end
  local key, line = buf == api.nvim_get_current_buf() and mode.selecting(), math.max(cursor_in(buf)[1] - 1, 0)
  local selection = { first = line, last = line, text = '' }
  if key then
    selection = between('v', '.', key)
  elseif vim.deep_equal(ended, state(buf)) then
    selection = api.nvim_buf_call(buf, function()
      return between("'<", "'>", vim.fn.visualmode())
    end)
  end
  selection.uri, selection.time = vim.uri_from_bufnr(buf), latest and latest.time or 0
  return selection
end

return M
