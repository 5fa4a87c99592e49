--- Keeps cursors, the selection, marks and folds with their text through an edit, wherever the text moves.
local api = vim.api
local folds = require('stet.folds')
local insert = require('stet.insert')
local mode = require('stet.mode')
local notice = require('stet.notice')

local M = {}

local namespace = api.nvim_create_namespace('stet.anchor')

--- Lines that an edit takes away and puts elsewhere. They count from 0.
---@class stet.Move
---@field first integer
---@field count integer
---@field to integer
---@field uri? string Another file.

--- A place in moved text. It is measured from its line's end, since the indentation may change.
---@class stet.Target
---@field line integer From 1.
---@field from_end integer
---@field uri? string

---@param buf integer
---@param line integer
---@return integer
local function length(buf, line)
  return #(api.nvim_buf_get_lines(buf, line - 1, line, false)[1] or '')
end

---@param buf integer
---@param moves stet.Move[]
---@param line integer From 1.
---@param column integer From 0.
---@return stet.Target?
local function target(buf, moves, line, column)
  for _, move in ipairs(moves) do
    if move.first < line and line <= move.first + move.count then
      return { line = line - move.first + move.to, from_end = length(buf, line) - column, uri = move.uri }
    end
  end
end

---@param buf integer
---@param place stet.Target
---@return [integer, integer]
local function position(buf, place)
  local line = math.min(place.line, api.nvim_buf_line_count(buf))
  return { line, math.max(length(buf, line) - place.from_end, 0) }
end

---@param buf integer
---@param moves stet.Move[]
---@return fun()
local function hold_marks(buf, moves)
  local held = {} ---@type table<string, stet.Target>
  for _, mark in ipairs(vim.list_extend(vim.fn.getmarklist(buf), vim.fn.getmarklist())) do
    local place = mark.pos[1] == buf
      and mark.mark:match("^'[%a<>']")
      and target(buf, moves, mark.pos[2], mark.pos[3] - 1)
    if place and not place.uri then
      held[mark.mark] = place
    end
  end
  return function()
    api.nvim_buf_call(buf, function()
      for name, place in pairs(held) do
        local line, column = unpack(position(buf, place))
        vim.fn.setpos(name, { buf, line, math.min(column + 1, vim.v.maxcol), 0 })
      end
    end)
  end
end

--- Shows the file that the person's text has gone to.
---@param uri string
local function go_to_file(uri)
  local buf = vim.uri_to_bufnr(uri)
  vim.bo[buf].buflisted = true
  vim.cmd('silent hide buffer ' .. buf)
  notice.show('the text at your cursor has moved to ' .. vim.fn.expand('%:~:.'))
end

---@param win integer
---@param moves stet.Move[]
---@return fun()
local function hold_window(win, moves)
  local buf, cursor = api.nvim_win_get_buf(win), api.nvim_win_get_cursor(win)
  local place = target(buf, moves, unpack(cursor))
  local height = cursor[1] - vim.fn.line('w0', win)
  local was_folded = api.nvim_win_call(win, function()
    return vim.fn.foldclosed(cursor[1]) ~= -1
  end)
  local restore_folds = folds.hold(win, moves)
  return function()
    api.nvim_win_call(win, restore_folds)
    if place and place.uri and win == api.nvim_get_current_win() then
      go_to_file(place.uri)
    elseif place and place.uri then
      return
    end
    if place then
      api.nvim_win_set_cursor(win, position(api.nvim_win_get_buf(win), place))
    end
    api.nvim_win_call(win, function()
      local line = vim.fn.line('.')
      if not was_folded and vim.fn.foldclosed(line) ~= -1 then
        folds.reveal(line)
      end
      vim.fn.winrestview({ topline = math.max(line - height, 1) })
    end)
  end
end

--- Neovim moves the cursor with its text, but not the far end of a selection.
---@param key string
---@param moves stet.Move[]
---@return fun()
local function hold_selection(key, moves)
  local buf, is_select = api.nvim_get_current_buf(), key ~= api.nvim_get_mode().mode
  local line, column, cursor_line = vim.fn.line('v'), vim.fn.col('v') - 1, vim.fn.line('.')
  local place = target(buf, moves, line, column)
  local has_moved = place or target(buf, moves, cursor_line, 0)
  local mark = api.nvim_buf_set_extmark(buf, namespace, line - 1, column, { strict = false })
  local wanted_column = vim.fn.winsaveview().curswant
  return function()
    local row, byte = unpack(api.nvim_buf_get_extmark_by_id(buf, namespace, mark, {}))
    api.nvim_buf_del_extmark(buf, namespace, mark)
    local anchor = place and position(0, place) or { math.min(row + 1, api.nvim_buf_line_count(0)), byte }
    local anchor_buf = place and place.uri and vim.uri_to_bufnr(place.uri) or buf
    -- With one end moved and the other left behind, it would take in text that the person never chose.
    if
      anchor_buf ~= api.nvim_get_current_buf() or (has_moved and anchor[1] - vim.fn.line('.') ~= line - cursor_line)
    then
      anchor = api.nvim_win_get_cursor(0)
    end
    local view, toggle = vim.fn.winsaveview(), is_select and vim.keycode('<C-g>') or ''
    vim.cmd('noautocmd normal! ' .. (mode.selecting() and toggle or key) .. 'o')
    api.nvim_win_set_cursor(0, anchor)
    vim.cmd('noautocmd normal! o' .. toggle)
    view.curswant = wanted_column == vim.v.maxcol and wanted_column or view.curswant
    vim.fn.winrestview(view)
  end
end

--- Call this before changing a buffer, and what it returns once every buffer of the edit has changed.
---@param buf integer
---@param moves stet.Move[]
---@return fun() resume
function M.hold(buf, moves)
  local is_current = buf == api.nvim_get_current_buf()
  local key = is_current and mode.selecting()
  local restore_selection = key and hold_selection(key, moves)
  local steps = {} ---@type fun()[]
  if #moves > 0 then
    steps[1] = hold_marks(buf, moves)
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      steps[#steps + 1] = hold_window(win, moves)
    end
  end
  steps[#steps + 1] = restore_selection or nil
  return function()
    for _, step in ipairs(steps) do
      step()
    end
    if is_current and mode.is_inserting() then
      insert.resume()
    end
  end
end

return M
