--- A read-only window at the bottom, for diffs, receipts and the log.
local api = vim.api
local diff = require('stet.diff')
local mode = require('stet.mode')

local M = {}

---@class stet.Panel
---@field title string Shown above the text, with the keys.
---@field lines? string[]
---@field filetype? string
---@field hunks? stet.Hunk[] In place of `lines` and `filetype`.
---@field keys? table<string, fun()> Normal-mode keys; `q` closes it.

--- Closes it at once, or when the person leaves the command-line window, where Neovim forbids that.
---@param buf integer
function M.close(buf)
  mode.when(function()
    return vim.fn.getcmdwintype() == ''
  end, function()
    if api.nvim_buf_is_valid(buf) then
      api.nvim_buf_delete(buf, { force = true })
    end
  end)
end

---@param buf integer
---@param lines string[]
function M.fill(buf, lines)
  vim.bo[buf].modifiable = true
  api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].modifiable = false
end

--- Makes the buffer, without a window.
---@param panel stet.Panel
---@return integer buf
function M.create(panel)
  local buf = api.nvim_create_buf(false, true)
  M.fill(buf, panel.lines or (diff.lines(panel.hunks)))
  vim.bo[buf].bufhidden = 'wipe'
  vim.b[buf].stet_title = panel.title
  vim.bo[buf].filetype = panel.filetype or 'stet-diff'
  if panel.hunks then
    diff.decorate(buf, panel.hunks)
  end
  vim.keymap.set('n', 'q', function()
    M.close(buf)
  end, { buffer = buf, nowait = true })
  for key, action in pairs(panel.keys or {}) do
    vim.keymap.set('n', key, action, { buffer = buf, nowait = true })
  end
  return buf
end

---@param buf integer
---@param enter boolean Whether the cursor moves into it.
function M.show(buf, enter)
  local height = math.min(api.nvim_buf_line_count(buf) + 1, math.floor(vim.o.lines / 2))
  local win = api.nvim_open_win(buf, enter, { split = 'below', win = -1, height = height, style = 'minimal' })
  vim.wo[win][0].winbar = ' stet: ' .. vim.b[buf].stet_title:gsub('%%', '%%%%')
  vim.wo[win][0].statusline = ' '
end

--- Opens a panel that the person has asked for, with the cursor in it.
---@param panel stet.Panel
---@return integer buf
function M.open(panel)
  local buf = M.create(panel)
  M.show(buf, true)
  return buf
end

---@param text string
---@return string[]
function M.lines(text)
  return text == '' and {} or vim.split((text:gsub('\r?\n$', '')), '\r?\n')
end

--- A callback that reports failures and refusals, and hands on anything else.
---@param action fun(result: stet.Result)
---@return stet.Callback
function M.on_success(action)
  return function(problem, result)
    if not result then
      vim.notify('stet: ' .. (problem or 'no answer'), vim.log.levels.ERROR)
    elseif result.refused then
      M.open({ title = 'refused    q close', lines = M.lines(result.text), filetype = 'stet' })
    else
      action(result)
    end
  end
end

return M
