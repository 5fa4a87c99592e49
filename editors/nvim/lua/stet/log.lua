--- The log of edits, in a panel that stays current.
local api = vim.api
local client = require('stet.client')
local panel = require('stet.panel')

local M = {}

local COUNT = 200

---@param result stet.Result
local function open(result)
  ---@param action fun(id: integer)
  ---@return fun()
  local function at_cursor(action)
    return function()
      local edit = (result.edits or {})[vim.fn.line('.')]
      if edit then
        action(edit.id)
      end
    end
  end
  local function show(id)
    local function in_panel(shown)
      panel.open({ title = ('edit %d    q close'):format(id), hunks = shown.hunks or {} })
    end
    client.execute('stet.show', { id = id, root = result.root }, panel.on_success(in_panel))
  end
  local function undo(id)
    client.execute('stet.undo', { id = id, root = result.root }, panel.on_success(function() end))
  end
  local buf = panel.open({
    title = 'log    <CR> diff    u undo    q close',
    lines = panel.lines(result.text),
    filetype = 'stet',
    keys = { ['<CR>'] = at_cursor(show), u = at_cursor(undo) },
  })

  ---@param newer? stet.Result
  local function update(_, newer)
    if not newer or newer.refused or not api.nvim_buf_is_loaded(buf) then
      return
    end
    -- The cursor stays on its edit, or `u` would take back another.
    local added = #newer.edits > 0 and result.edits and newer.edits[1].id - result.edits[1].id or 0
    local cursors = {}
    for _, win in ipairs(vim.fn.win_findbuf(buf)) do
      cursors[win] = api.nvim_win_get_cursor(win)[1] + added
    end
    result = newer
    panel.fill(buf, panel.lines(result.text))
    for win, line in pairs(cursors) do
      api.nvim_win_set_height(win, math.min(api.nvim_buf_line_count(buf) + 1, math.floor(vim.o.lines / 2)))
      api.nvim_win_set_cursor(win, { math.max(math.min(line, api.nvim_buf_line_count(buf)), 1), 0 })
    end
  end
  api.nvim_create_autocmd('User', {
    pattern = 'StetEdit',
    callback = function(event)
      if api.nvim_buf_is_loaded(buf) and event.data.root == result.root then
        client.execute('stet.log', { count = COUNT, root = result.root }, update)
      end
      return not api.nvim_buf_is_loaded(buf)
    end,
  })
end

function M.open()
  client.execute('stet.log', { count = COUNT }, panel.on_success(open))
end

--- The ids of the edits that can be undone, newest first.
---@return string[]
function M.ids()
  local ok, result = pcall(client.execute, 'stet.log', {})
  local ids = {}
  for _, edit in ipairs(ok and result and result.edits or {}) do
    ids[#ids + 1] = not edit.undone and tostring(edit.id) or nil
  end
  return ids
end

return M
