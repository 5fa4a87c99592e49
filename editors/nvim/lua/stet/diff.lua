--- Shows hunks in a buffer, in their language's colours and with the changed words marked.
local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace('stet.diff')
local GROUPS = { ['-'] = 'StetRemoved', ['+'] = 'StetAdded' }

--- A hunk as the server lays it out.
---@class stet.Hunk
---@field title string
---@field path string
---@field rows { sign: ' '|'-'|'+', text: string, words?: [integer, integer][] }[]

---@param hunks stet.Hunk[]
---@return string[] lines
---@return integer[] starts The line of each title, from 1.
function M.lines(hunks)
  local lines, starts = {}, {}
  for index, hunk in ipairs(hunks) do
    lines[#lines + 1] = vim.fn.strtrans(hunk.title)
    starts[index] = #lines
    for _, row in ipairs(hunk.rows) do
      lines[#lines + 1] = row.text
    end
  end
  return lines, starts
end

--- A syntax region for each hunk, so that an unclosed string in one doesn't colour the next.
---@param hunks stet.Hunk[]
---@param starts integer[]
local function colour(hunks, starts)
  local included = {} ---@type table<string, boolean>
  for index, hunk in ipairs(hunks) do
    local filetype = vim.filetype.match({ filename = hunk.path }) or ''
    local has_syntax = filetype:match('^[%w_]+$')
      and api.nvim_get_runtime_file('syntax/' .. filetype .. '.vim', false)[1]
    if has_syntax and #hunk.rows > 0 then
      if not included[filetype] then
        included[filetype], vim.b.current_syntax = true, nil
        vim.cmd(('silent! syntax include @stet_%s syntax/%s.vim'):format(filetype, filetype))
      end
      local region = [[syntax region stetHunk start=/\%%%dl^/ end=/\%%%dl$/ keepend contains=@stet_%s]]
      vim.cmd(region:format(starts[index] + 1, starts[index] + #hunk.rows, filetype))
    end
  end
  vim.cmd('syntax sync clear | syntax sync fromstart')
end

--- Decorates a buffer that holds `M.lines(hunks)`.
---@param buf integer
---@param hunks stet.Hunk[]
function M.decorate(buf, hunks)
  local _, starts = M.lines(hunks)
  for index, hunk in ipairs(hunks) do
    api.nvim_buf_set_extmark(buf, namespace, starts[index] - 1, 0, { line_hl_group = 'StetTitle' })
    for offset, row in ipairs(hunk.rows) do
      local line, group = starts[index] + offset - 1, GROUPS[row.sign]
      api.nvim_buf_set_extmark(buf, namespace, line, 0, {
        virt_text = { { row.sign .. ' ', group } },
        virt_text_pos = 'inline',
        right_gravity = false,
        end_row = line + 1,
        hl_group = group,
        hl_eol = true,
        priority = 10,
        strict = false,
      })
      for _, word in ipairs(row.words or {}) do
        local from, to = vim.str_byteindex(row.text, 'utf-16', word[1]), vim.str_byteindex(row.text, 'utf-16', word[2])
        api.nvim_buf_set_extmark(buf, namespace, line, from, { end_col = to, hl_group = group .. 'Word' })
      end
    end
  end
  api.nvim_buf_call(buf, function()
    colour(hunks, starts)
  end)
end

return M
