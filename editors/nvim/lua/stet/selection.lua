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

---@type { win: integer, time: number }?
local latest

--- The state in which the last selection ended. That selection stands until the cursor or the text moves on.
---@type any[]?
local ended

---@return number
function M.now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1000 + math.floor(microseconds / 1000)
end

---@param win integer
---@return any[]
local function state(win)
  local buf = api.nvim_win_get_buf(win)
  return { buf, vim.b[buf].changedtick, api.nvim_win_get_cursor(win) }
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
  if vim.bo.buftype == '' then
    latest = { win = api.nvim_get_current_win(), time = M.now() }
  end
end

--- Notes the selection that has just ended.
function M.keep()
  ended = vim.bo.buftype == '' and state(api.nvim_get_current_win()) or ended
end

---@return stet.Selection?
function M.current()
  local win = vim.bo.buftype == '' and api.nvim_get_current_win() or latest and latest.win
  if not win or not api.nvim_win_is_valid(win) then
    return nil
  end
  local key, line = win == api.nvim_get_current_win() and mode.selecting(), vim.fn.line('.', win) - 1
  local selection = { first = line, last = line, text = '' }
  if key then
    selection = between('v', '.', key)
  elseif vim.deep_equal(ended, state(win)) then
    selection = api.nvim_win_call(win, function()
      return between("'<", "'>", vim.fn.visualmode())
    end)
  end
  selection.uri, selection.time = vim.uri_from_bufnr(api.nvim_win_get_buf(win)), latest and latest.time or 0
  return selection
end

return M
