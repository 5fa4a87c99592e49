-- Runs each case of $CASES as typed keys, and writes the text and cursor after every action to $RESULTS.
vim.cmd('set noautoindent startofline formatoptions= nowrap nomore noswapfile')
-- With no one to take its messages, Neovim waits a second for each error to be read.
vim.ui_attach(vim.api.nvim_create_namespace('driver'), { ext_messages = true }, function() end)
local results = assert(io.open(vim.env.RESULTS, 'w'))

local function feed(keys)
  vim.g.keys = keys
  vim.v.errmsg = ''
  local ok, beeped = pcall(vim.fn.assert_nobeep, 'call feedkeys(g:keys, "tx")')
  return not ok or beeped == 1 or vim.v.errmsg ~= ''
end

for line in io.lines(vim.env.CASES) do
  local case = vim.json.decode(line)
  vim.cmd('enew | setlocal bufhidden=wipe buftype=nofile undolevels=-1')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, case.lines)
  vim.bo.undolevels = 1000
  -- `:enew` keeps a buffer that the last case emptied.
  vim.cmd('delmarks ab<>')
  vim.bo.expandtab = case.indent ~= '\t'
  vim.bo.shiftwidth = vim.fn.strdisplaywidth(case.indent)
  for name in ('abq0123456789-'):gmatch('.') do
    vim.fn.setreg(name, {})
  end
  local steps = {}
  for _, keys in ipairs(case.keys) do
    local failed = feed(keys)
    local row, col = unpack(vim.api.nvim_win_get_cursor(0))
    local current = vim.api.nvim_get_current_line()
    -- An ex command can leave the cursor past the line's end until the next redraw.
    local column = math.min(vim.fn.strchars(current:sub(1, col)) + 1, math.max(vim.fn.strchars(current), 1))
    local text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
    table.insert(steps, { failed = failed, text = text, cursor = { row, column } })
  end
  feed(vim.fn.reg_recording() == '' and '\27' or '\27q')
  results:write(vim.json.encode(steps), '\n')
end
results:close()
vim.cmd('qall!')
