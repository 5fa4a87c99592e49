--- Review mode: an incoming edit as a diff, whose hunks are accepted, amended or rejected.
local api = vim.api
local diff = require('stet.diff')
local mode = require('stet.mode')
local panel = require('stet.panel')

local M = {}

local TITLE = 'review   a accept   e amend   r reject   R say why   A accept the rest   q reject the rest'
local namespace = api.nvim_create_namespace('stet.review')

---@class stet.ReviewRequest
---@field id integer
---@field documents { hunks: stet.ReviewHunk[] }[]

---@class stet.ReviewHunk: stet.Hunk
---@field amendable boolean
---@field verdict? stet.Verdict

---@class stet.Verdict
---@field accepted boolean
---@field reason? string
---@field text? string

--- The panel of each open review.
---@type table<integer, integer>
local panels = {}

--- What is undecided is rejected.
---@param request stet.ReviewRequest
---@return table
local function answer(request)
  local accepted, remarks = {}, {}
  for number, document in ipairs(request.documents) do
    accepted[number] = {}
    for index, hunk in ipairs(document.hunks) do
      local verdict = hunk.verdict or { accepted = false }
      accepted[number][index] = verdict.accepted
      if verdict.reason or verdict.text then
        table.insert(remarks, { document = number - 1, hunk = index - 1, reason = verdict.reason, text = verdict.text })
      end
    end
  end
  return { accepted = accepted, remarks = remarks }
end

--- Opens the hunk's new lines for editing. Each `:write` hands them on.
---@param hunk stet.ReviewHunk
---@param review integer The review's buffer.
---@param done fun(text: string)
local function amend(hunk, review, done)
  local lines = {}
  for _, row in ipairs(hunk.rows) do
    lines[#lines + 1] = row.sign == '+' and row.text or nil
  end
  local buf = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(
    buf,
    0,
    -1,
    true,
    hunk.verdict and hunk.verdict.text and panel.lines(hunk.verdict.text) or lines
  )
  api.nvim_buf_set_name(buf, 'stet://amend/' .. buf)
  vim.bo[buf].buftype, vim.bo[buf].bufhidden, vim.bo[buf].modified = 'acwrite', 'wipe', false
  vim.b[buf].stet_title = 'amend   :w accept this text   :q! go back'
  panel.show(buf, true)
  api.nvim_win_set_height(0, math.max(api.nvim_win_get_height(0), 6))
  vim.bo[buf].filetype = vim.filetype.match({ filename = hunk.path }) or ''
  api.nvim_create_autocmd('BufWriteCmd', {
    buffer = buf,
    callback = function()
      local text = table.concat(api.nvim_buf_get_lines(buf, 0, -1, true), '\n')
      vim.bo[buf].modified = false
      vim.schedule(function()
        if api.nvim_buf_is_loaded(review) then
          panel.close(buf)
        end
        done(text == '' and '' or text .. '\n')
      end)
    end,
  })
end

--- Opens the review without taking the cursor, so that typing under way can't answer it.
---@param request stet.ReviewRequest
---@param done fun(answer: table) Called once, when the review ends.
function M.open(request, done)
  local hunks = {} ---@type stet.ReviewHunk[]
  for _, document in ipairs(request.documents) do
    vim.list_extend(hunks, document.hunks)
  end
  local _, starts = diff.lines(hunks)
  local buf ---@type integer

  ---@return integer
  local function at_cursor()
    local index = #starts
    while starts[index] > vim.fn.line('.') do
      index = index - 1
    end
    return index
  end

  ---@param index integer
  ---@param verdict stet.Verdict
  local function decide(index, verdict)
    if not api.nvim_buf_is_loaded(buf) then
      return vim.notify('stet: that review has ended', vim.log.levels.WARN)
    end
    hunks[index].verdict = verdict
    local label = verdict.accepted and { verdict.text and 'amended' or 'accepted', 'DiagnosticOk' }
      or { 'rejected' .. (verdict.reason and ': ' .. verdict.reason or ''), 'DiagnosticError' }
    api.nvim_buf_set_extmark(buf, namespace, starts[index] - 1, 0, { id = index, virt_text = { label } })
    for step = 1, #hunks do
      local following = (index + step - 1) % #hunks + 1
      if not hunks[following].verdict then
        M.focus(request.id)
        return vim.cmd(('normal! %dGzt'):format(starts[following]))
      end
    end
    M.close(request.id)
  end

  local keys = {}
  function keys.a()
    decide(at_cursor(), { accepted = true })
  end
  function keys.r()
    decide(at_cursor(), { accepted = false })
  end
  function keys.R()
    local index = at_cursor()
    vim.ui.input({ prompt = 'Tell the agent why: ' }, function(reason)
      if reason then
        decide(index, { accepted = false, reason = reason ~= '' and reason or nil })
      end
    end)
  end
  function keys.e()
    local index = at_cursor()
    if not hunks[index].amendable then
      return vim.notify('stet: this can only be accepted or rejected')
    end
    amend(hunks[index], buf, function(text)
      decide(index, { accepted = true, text = text })
    end)
  end
  function keys.A()
    for _, hunk in ipairs(hunks) do
      hunk.verdict = hunk.verdict or { accepted = true }
    end
    M.close(request.id)
  end

  buf = panel.create({ title = TITLE, hunks = hunks, keys = keys })
  panels[request.id] = buf
  -- Closing a window, as `:only` does, decides nothing.
  vim.bo[buf].bufhidden = 'hide'
  api.nvim_create_autocmd('BufHidden', {
    buffer = buf,
    callback = vim.schedule_wrap(function()
      if api.nvim_buf_is_loaded(buf) then
        vim.notify('stet: the agent is still waiting; :Stet review shows its edit again')
      end
    end),
  })
  api.nvim_create_autocmd('BufUnload', {
    buffer = buf,
    once = true,
    callback = function()
      panels[request.id] = nil
      vim.schedule(function()
        done(answer(request))
      end)
    end,
  })
  mode.when(mode.is_safe, function()
    if api.nvim_buf_is_loaded(buf) and #vim.fn.win_findbuf(buf) == 0 then
      panel.show(buf, false)
    end
  end)
end

---@param id? integer Every review by default.
function M.close(id)
  for each, buf in pairs(panels) do
    if id == nil or id == each then
      panel.close(buf)
    end
  end
end

--- Moves the cursor to a waiting review, and shows it again if need be.
---@param id? integer The oldest by default.
---@return boolean found
function M.focus(id)
  local buf = panels[id or math.min(math.huge, unpack(vim.tbl_keys(panels)))]
  local win = buf and vim.fn.bufwinid(buf)
  if win == -1 then
    panel.show(buf, true)
  elseif win then
    api.nvim_set_current_win(win)
  end
  return buf ~= nil
end

return M
