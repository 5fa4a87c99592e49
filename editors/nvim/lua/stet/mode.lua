--- What the person is in the middle of. Neovim keeps some of that state where a change to the buffer doesn't move it.
local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace('stet.anchor')
local CTRL_S, CTRL_V = '\19', '\22'

--- Whether an unfinished command holds line numbers of the current buffer, and would hit the wrong text after an edit.
---@return boolean
function M.holds_positions()
  local mode, has_operator = api.nvim_get_mode().mode, vim.fn.state('o') ~= ''
  if mode:match('^c') then
    -- A search that ends a motion or a selection. `:` counts as an operator of its own, but holds nothing.
    local has_selection = not vim.deep_equal(vim.fn.getpos('v'), vim.fn.getpos('.'))
    return vim.fn.getcmdtype():match('[/?]') ~= nil and (has_operator or has_selection)
  elseif mode:match('^i') then
    return has_operator and vim.fn.visualmode() == CTRL_V and vim.fn.line('.') == vim.fn.line("'<")
  end
  return mode:match('^no') ~= nil
end

--- Marks the far end of the selection, if there is one.
---@return fun() restore Moves that end to where its text has gone.
local function hold_selection()
  local mode = api.nvim_get_mode().mode
  local is_select = mode:match('^[sS' .. CTRL_S .. ']')
  if not is_select and not mode:match('^[vV' .. CTRL_V .. ']') then
    return function() end
  end
  local mark = api.nvim_buf_set_extmark(0, namespace, vim.fn.line('v') - 1, vim.fn.col('v') - 1, { strict = false })
  return function()
    local row, column = unpack(api.nvim_buf_get_extmark_by_id(0, namespace, mark, {}))
    api.nvim_buf_del_extmark(0, namespace, mark)
    local view, toggle = vim.fn.winsaveview(), is_select and vim.keycode('<C-g>') or ''
    vim.cmd('noautocmd normal! ' .. toggle .. 'o')
    api.nvim_win_set_cursor(0, { math.min(row + 1, api.nvim_buf_line_count(0)), column })
    vim.cmd('noautocmd normal! o' .. toggle)
    vim.fn.winrestview(view)
  end
end

--- Call this before changing the current buffer, and what it returns afterwards.
---@return fun() resume
function M.interrupt()
  local restore_selection = hold_selection()
  return function()
    restore_selection()
    -- Insert mode saves a line for undo only once, unless it is told that a new step has begun.
    if api.nvim_get_mode().mode:match('^[iR]') then
      api.nvim_feedkeys(vim.keycode('<C-g>u'), 'in', false)
    end
  end
end

return M
