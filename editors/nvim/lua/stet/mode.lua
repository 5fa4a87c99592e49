--- Whether the person is between commands. Much of Neovim's state holds positions that an edit doesn't move:
---
--- | State | Holds |
--- |---|---|
--- | a pending operator, a blockwise insert | where it started |
--- | completion | the match's column, and takes a change for the end of the menu |
--- | `:`, `/`, `q:`, Ex mode, `input()` | typed line numbers, the view to go back to, a caller's own |
--- | `:s///c`, `z=`, `:append` | the line that it asks about |
--- | a mapping that waits for a key, as leap's do | its targets |
---
--- So only the modes below are trusted, and an edit waits in any other.
local api = vim.api

local M = {}

local POLL_PERIOD = 20
local CTRL_S, CTRL_V = '\19', '\22'
local SELECTING = { v = 'v', V = 'V', [CTRL_V] = CTRL_V, s = 'v', S = 'V', [CTRL_S] = CTRL_V }
local INSERTING = { i = true, R = true, Rv = true }

--- How many calls of the API are waiting for their result. Their caller expects the edit.
M.blocking_calls = 0

-- Until then, Neovim is running a script.
local has_been_idle = false
api.nvim_create_autocmd('SafeState', {
  once = true,
  callback = function()
    has_been_idle = true
  end,
})

---@return boolean
local function is_blockwise_insert()
  return vim.fn.state('o') ~= '' and vim.fn.visualmode() == CTRL_V and vim.fn.line('.') == vim.fn.line("'<")
end

--- The key that starts a selection like the current one, if there is one.
---@return string?
function M.selecting()
  return SELECTING[api.nvim_get_mode().mode]
end

---@return boolean
function M.is_inserting()
  return INSERTING[api.nvim_get_mode().mode] == true
end

--- Whether the current buffer and the windows can be changed.
---@return boolean
function M.is_safe()
  local mode = api.nvim_get_mode().mode
  if vim.fn.getcmdwintype() ~= '' then
    return false
  elseif mode == 't' or mode == 'nt' or (M.blocking_calls > 0 and vim.fn.getcmdtype() == '') then
    return true
  end
  local is_known = mode == 'n' or M.selecting() ~= nil or (M.is_inserting() and not is_blockwise_insert())
  return is_known and (vim.fn.state('S') == '' or not has_been_idle)
end

--- Whether an edit to this buffer has to wait.
---@param buf integer
---@return boolean
function M.is_busy_in(buf)
  return (buf == api.nvim_get_current_buf() or vim.fn.getcmdwintype() ~= '') and not M.is_safe()
end

--- Runs `action` as soon as `condition` holds, which may be at once.
---@param condition fun(): boolean
---@param action fun()
function M.when(condition, action)
  if condition() then
    return action()
  end
  vim.defer_fn(function()
    M.when(condition, action)
  end, POLL_PERIOD)
end

return M
