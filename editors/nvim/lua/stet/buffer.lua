--- One buffer as the server sees it: its exact text, edits to it, and saving it.
local api = vim.api
local config = require('stet.config')

local M = {}

local namespace = api.nvim_create_namespace('stet.changed')

--- What saving the buffer would write, without a BOM and whatever 'fixendofline' says.
---@param buf integer
---@return string
function M.text(buf)
  local lines = api.nvim_buf_get_lines(buf, 0, -1, true)
  -- An empty file and a file of one newline both show one empty line.
  if #lines == 1 and lines[1] == '' and api.nvim_buf_call(buf, vim.fn.wordcount).bytes == 0 then
    return ''
  end
  if vim.bo[buf].endofline then
    lines[#lines + 1] = ''
  end
  return table.concat(lines, vim.bo[buf].fileformat == 'dos' and '\r\n' or '\n')
end

---@param buf integer
---@return boolean
function M.is_editable(buf)
  return vim.bo[buf].modifiable and not vim.bo[buf].readonly
end

--- Closes the undo step, so that the changes before and after it are undone apart.
---@param buf integer
local function break_undo(buf)
  api.nvim_buf_call(buf, function()
    vim.cmd('noautocmd let &l:undolevels = &l:undolevels')
  end)
end

---@param buf integer
---@param position lsp.Position
---@return integer
local function byte_column(buf, position)
  local line = api.nvim_buf_get_lines(buf, position.line, position.line + 1, true)[1]
  return vim.str_byteindex(line, 'utf-16', position.character, false)
end

---@param buf integer
---@param first integer
---@param count integer
local function flash(buf, first, count)
  if config.current.highlight <= 0 or count == 0 then
    return
  end
  local last = math.min(first + count, api.nvim_buf_line_count(buf)) - 1
  local mark = api.nvim_buf_set_extmark(buf, namespace, math.min(first, last), 0, {
    end_row = last,
    line_hl_group = 'StetChanged',
  })
  vim.defer_fn(function()
    if api.nvim_buf_is_valid(buf) then
      api.nvim_buf_del_extmark(buf, namespace, mark)
    end
  end, config.current.highlight)
end

---@param buf integer
---@param edit lsp.TextEdit
---@param was_empty boolean
local function replace(buf, edit, was_empty)
  local from, to = edit.range.start, edit.range['end']
  local lines = vim.split(edit.newText, vim.bo[buf].fileformat == 'dos' and '\r?\n' or '\n')
  local count = api.nvim_buf_line_count(buf)
  local is_whole_lines = from.character == 0 and to.character == 0 and lines[#lines] == ''

  if is_whole_lines and from.line == to.line and not was_empty then
    -- `nvim_buf_set_lines` would take them into a fold that starts on the next line.
    lines[#lines] = nil
    ---@diagnostic disable-next-line: param-type-mismatch
    assert(vim.fn.appendbufline(buf, from.line, lines) == 0, 'the lines could not be added')
  elseif is_whole_lines then
    -- Unlike a change of characters, this carries the marks of the next line along with it.
    lines[#lines] = nil
    api.nvim_buf_set_lines(buf, from.line, was_empty and 1 or to.line, true, lines)
    if was_empty then
      vim.bo[buf].endofline = true
    end
  elseif was_empty or to.line == count then
    -- The edit takes in the final newline, which is an option rather than text.
    local head = api.nvim_buf_get_lines(buf, from.line, from.line + 1, false)[1]
    lines[1] = (head and head:sub(1, byte_column(buf, from)) or '') .. lines[1]
    local ends_in_newline = lines[#lines] == ''
    if ends_in_newline then
      lines[#lines] = nil
    end
    api.nvim_buf_set_lines(buf, from.line, count, true, lines)
    vim.bo[buf].endofline = ends_in_newline
  else
    local marks = vim.fn.has('nvim-0.12') == 0 and vim.fn.getmarklist(buf) or {}
    api.nvim_buf_set_text(buf, from.line, byte_column(buf, from), to.line, byte_column(buf, to), lines)
    -- Neovim 0.11 drops the named marks of a line when part of it changes.
    for _, mark in ipairs(marks) do
      if mark.pos[2] == from.line + 1 and mark.mark:match('%l') then
        api.nvim_buf_set_mark(buf, mark.mark:sub(2), mark.pos[2], mark.pos[3] - 1, {})
      end
    end
  end
  flash(buf, from.line, #lines)
end

--- Applies the edits to every document as one undo step each, or raises an error and changes none.
---@param changes { buf: integer, document: stet.DocumentEdit }[]
function M.apply(changes)
  local undo_points = {} ---@type table<integer, integer>
  local ok, failure = pcall(function()
    for _, change in ipairs(changes) do
      local buf, edits = change.buf, change.document.edits
      break_undo(buf)
      undo_points[buf] = api.nvim_buf_call(buf, vim.fn.changenr)
      for index = #edits, 1, -1 do
        replace(buf, edits[index], change.document.text == '')
      end
      break_undo(buf)
    end
  end)
  if not ok then
    for buf, point in pairs(undo_points) do
      api.nvim_buf_call(buf, function()
        vim.cmd('silent! undo ' .. point)
      end)
    end
    error(failure, 0)
  end
end

--- Writes exactly the buffer's text: no formatter runs first, and no final newline is added.
---@param buf integer
function M.save(buf)
  local fixes_final_newline = vim.bo[buf].fixendofline
  vim.bo[buf].fixendofline = false
  api.nvim_buf_call(buf, function()
    -- The server has just compared the file's content, so a newer timestamp is no reason to ask.
    vim.cmd('silent! noautocmd lockmarks keepalt write!')
  end)
  vim.bo[buf].fixendofline = fixes_final_newline
  if vim.bo[buf].modified then
    return
  end
  -- Other language servers and linters wait for this. It runs once the agent has its answer.
  vim.schedule(function()
    if api.nvim_buf_is_loaded(buf) then
      api.nvim_buf_call(buf, function()
        api.nvim_exec_autocmds('BufWritePost', { buffer = buf, modeline = false })
      end)
    end
  end)
end

return M
