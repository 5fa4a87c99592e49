--- Insert mode after an edit. `<C-u>` and `<C-w>` stop where the typing began, but Neovim keeps that place as a line
--- number that it cannot be told to change. They would then take the line's older text too, so this stops them there.
local api = vim.api

local M = {}

local CTRL_U, CTRL_W = '\21', '\23'
local TAKES_NEXT_KEY = { ['\11'] = true, ['\17'] = true, ['\18'] = true, ['\22'] = true }
local ONE_WORD = [=[^\%(\k*\|[^[:keyword:][:space:]]*\)\s*$]=]
local namespace = api.nvim_create_namespace('stet.insert')

--- For `InsertEnter`.
function M.begin()
  local line, column = unpack(api.nvim_win_get_cursor(0))
  api.nvim_buf_set_extmark(0, namespace, line - 1, column, { id = 1, right_gravity = false, strict = false })
end

--- For `InsertLeave`.
function M.finish()
  vim.on_key(nil, namespace)
  api.nvim_buf_clear_namespace(0, namespace, 0, -1)
end

--- What has been typed before the cursor, if the typing began on its line.
---@return string
local function typed()
  local row, start = unpack(api.nvim_buf_get_extmark_by_id(0, namespace, 1, {}))
  local line, column = unpack(api.nvim_win_get_cursor(0))
  return row == line - 1 and api.nvim_get_current_line():sub(start + 1, column) or ''
end

--- Call this after changing the buffer that the person is typing in.
function M.resume()
  -- Insert mode saves a line for undo only once, unless it is told that a new step has begun.
  api.nvim_feedkeys(vim.keycode('<C-g>u'), 'in', false)
  local previous = ''
  vim.on_key(function(key)
    local erases = (key == CTRL_U or key == CTRL_W) and not TAKES_NEXT_KEY[previous] and api.nvim_get_mode().mode == 'i'
    local text = erases and typed() or ''
    previous = key
    if text ~= '' and (key == CTRL_U or vim.fn.match(text, ONE_WORD) == 0) then
      api.nvim_feedkeys(vim.keycode('<BS>'):rep(vim.fn.strchars(text, true)), 'in', false)
      return ''
    end
  end, namespace)
end

return M
