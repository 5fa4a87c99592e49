--- A read-only window at the bottom, for diffs, receipts and the log.
local api = vim.api

local M = {}

---@class stet.Panel
---@field title string Shown above the text, with the keys.
---@field lines string[]
---@field filetype string
---@field enter boolean Whether the cursor moves into it.
---@field keys? table<string, fun()> Normal-mode keys; `q` closes it.

---@param buf integer
function M.close(buf)
  if api.nvim_buf_is_valid(buf) then
    api.nvim_buf_delete(buf, { force = true })
  end
end

---@param panel stet.Panel
---@return integer buf
function M.open(panel)
  local buf = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(buf, 0, -1, true, panel.lines)
  vim.bo[buf].modifiable = false
  vim.bo[buf].bufhidden = 'wipe'
  local height = math.min(#panel.lines + 1, math.floor(vim.o.lines / 2))
  local win = api.nvim_open_win(buf, panel.enter, { split = 'below', win = -1, height = height, style = 'minimal' })
  vim.wo[win][0].winbar = ' stet: ' .. panel.title:gsub('%%', '%%%%')
  vim.wo[win][0].statusline = ' '
  vim.bo[buf].filetype = panel.filetype
  vim.keymap.set('n', 'q', function()
    M.close(buf)
  end, { buffer = buf, nowait = true })
  for key, action in pairs(panel.keys or {}) do
    vim.keymap.set('n', key, action, { buffer = buf, nowait = true })
  end
  return buf
end

---@param text string
---@return string[]
function M.lines(text)
  return text == '' and {} or vim.split((text:gsub('\r?\n$', '')), '\r?\n')
end

return M
