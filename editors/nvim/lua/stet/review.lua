--- Review mode: an incoming edit as a diff, accepted or rejected by hunk.
local api = vim.api
local panel = require('stet.panel')

local M = {}

local CONTEXT = 2
local namespace = api.nvim_create_namespace('stet.review')

---@class stet.ReviewRequest
---@field id integer
---@field documents { uri: string, text: string, hunks: lsp.TextEdit[] }[]

---@class stet.ReviewHunk
---@field document integer
---@field row integer Where its header is in the panel, from 1.
---@field accepted? boolean

--- The panel of each open review.
---@type table<integer, integer>
local panels = {}

---@param lines string[]
---@param position lsp.Position
---@return string before
---@return string after
local function split_at(lines, position)
  local line = lines[position.line + 1] or ''
  local column = vim.str_byteindex(line, 'utf-16', position.character, false)
  return line:sub(1, column), line:sub(column + 1)
end

---@param request stet.ReviewRequest
---@return string[] lines
---@return stet.ReviewHunk[] hunks
local function render(request)
  local lines, hunks = {}, {}
  local function add(sign, source, first, last)
    for index = math.max(first, 1), math.min(last, #source) do
      lines[#lines + 1] = sign .. source[index]
    end
  end
  for number, document in ipairs(request.documents) do
    local old = panel.lines(document.text)
    local name = vim.fn.strtrans(vim.fn.fnamemodify(vim.uri_to_fname(document.uri), ':~:.'))
    for _, hunk in ipairs(document.hunks) do
      local from, to = hunk.range.start, hunk.range['end']
      local first, last = from.line + 1, to.line + math.min(to.character, 1)
      -- At the end of a file with no final newline, a hunk starts or ends within a line.
      local head = split_at(old, from)
      local _, tail = split_at(old, to)
      lines[#lines + 1] = ('@@ %s:%d @@'):format(name, first)
      hunks[#hunks + 1] = { document = number, row = #lines }
      add(' ', old, first - CONTEXT, first - 1)
      add('-', old, first, last)
      add('+', panel.lines(head .. hunk.newText .. (to.character > 0 and tail or '')), 1, math.huge)
      add(' ', old, last + 1, last + CONTEXT)
    end
  end
  return lines, hunks
end

--- Opens the review without taking the cursor, so that typing under way can't answer it.
---@param request stet.ReviewRequest
---@param done fun(accepted: boolean[][]) Called once, when the panel closes.
function M.open(request, done)
  local lines, hunks = render(request)

  ---@param accepted boolean
  ---@param rest? boolean Every undecided hunk, instead of the one at the cursor.
  local function decide(accepted, rest)
    return function()
      local cursor = api.nvim_win_get_cursor(0)[1]
      for index, hunk in ipairs(hunks) do
        local is_at_cursor = hunk.row <= cursor and cursor < (hunks[index + 1] or { row = math.huge }).row
        if (rest and hunk.accepted == nil) or (not rest and is_at_cursor) then
          hunk.accepted = accepted
          local label = accepted and { 'accepted', 'DiagnosticOk' } or { 'rejected', 'DiagnosticError' }
          api.nvim_buf_set_extmark(0, namespace, hunk.row - 1, 0, { id = index, virt_text = { label } })
        end
      end
      for _, hunk in ipairs(hunks) do
        if hunk.accepted == nil then
          return api.nvim_win_set_cursor(0, { hunk.row, 0 })
        end
      end
      M.close(request.id)
    end
  end

  panels[request.id] = panel.open({
    title = 'review    a accept    r reject    A accept the rest    q reject the rest',
    lines = lines,
    filetype = 'diff',
    enter = false,
    keys = { a = decide(true), r = decide(false), A = decide(true, true) },
  })
  api.nvim_create_autocmd('BufWipeout', {
    buffer = panels[request.id],
    callback = vim.schedule_wrap(function()
      panels[request.id] = nil
      local accepted = vim.tbl_map(function()
        return {}
      end, request.documents)
      for _, hunk in ipairs(hunks) do
        table.insert(accepted[hunk.document], hunk.accepted == true)
      end
      done(accepted)
    end),
  })
end

---@param id? integer Every review by default.
function M.close(id)
  for each, buf in pairs(panels) do
    if id == nil or id == each then
      panel.close(buf)
    end
  end
end

--- Moves the cursor to a waiting review.
---@return boolean found
function M.focus()
  local _, buf = next(panels)
  local win = buf and vim.fn.win_findbuf(buf)[1]
  if win then
    api.nvim_set_current_win(win)
  end
  return win ~= nil
end

return M
