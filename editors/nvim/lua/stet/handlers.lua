--- The editor's side of the protocol: what the server asks of Neovim.
local api = vim.api
local buffer = require('stet.buffer')
local config = require('stet.config')
local mode = require('stet.mode')

local POLL_PERIOD = 20

---@class stet.DocumentEdit
---@field uri string
---@field text string The text that the edits refer to.
---@field edits lsp.TextEdit[]
---@field save boolean

---@param context lsp.HandlerContext
---@return table<string, integer>
local function buffers_by_uri(context)
  local found = {}
  for buf in pairs(assert(vim.lsp.get_client_by_id(context.client_id)).attached_buffers) do
    if api.nvim_buf_is_loaded(buf) then
      found[vim.uri_from_bufnr(buf)] = buf
    end
  end
  return found
end

--- Catches up with the disk, but only where Neovim would do so without a question.
---@param buf integer
local function reload_if_stale(buf)
  local autoread = api.nvim_buf_call(buf, function()
    return vim.o.autoread
  end)
  local is_on_disk = vim.b[buf].stet_has_file and vim.uv.fs_stat(api.nvim_buf_get_name(buf))
  local is_in_use = buf == api.nvim_get_current_buf() and mode.holds_positions()
  if autoread and is_on_disk and not vim.bo[buf].modified and not is_in_use then
    vim.cmd('silent! checktime ' .. buf)
  end
end

---@return number
local function now()
  local seconds, microseconds = vim.uv.gettimeofday()
  return seconds * 1000 + microseconds / 1000
end

--- Neovim runs each request from a server in a coroutine, so a handler can wait while the person goes on.
---@param milliseconds integer
local function sleep(milliseconds)
  local waiting = coroutine.running()
  vim.defer_fn(function()
    coroutine.resume(waiting)
  end, milliseconds)
  coroutine.yield()
end

---@type table<string, lsp.Handler>
local M = {}

---@param params { uris: string[] }
M['stet/buffers'] = function(_, params, context)
  local open, buffers = buffers_by_uri(context), {}
  for _, uri in ipairs(params.uris) do
    local buf = open[uri]
    if buf then
      reload_if_stale(buf)
      -- A file that is only being viewed is edited on disk.
      if vim.bo[buf].modified or buffer.is_editable(buf) then
        buffers[#buffers + 1] = { uri = uri, text = buffer.text(buf), unsaved = vim.bo[buf].modified }
      end
    end
  end
  return { buffers = buffers, review = config.current.review }
end

---@param params { deadline: number, documents: stet.DocumentEdit[] }
M['stet/apply'] = function(_, params, context)
  local function reaches_cursor()
    return vim.iter(params.documents):any(function(document)
      return document.uri == vim.uri_from_bufnr(0)
    end)
  end
  while reaches_cursor() and mode.holds_positions() do
    if now() > params.deadline then
      return { status = 'declined', reason = 'the user is in the middle of a command in that file; send it again' }
    end
    sleep(POLL_PERIOD)
  end

  local open, changes = buffers_by_uri(context), {}
  for _, document in ipairs(params.documents) do
    local buf = open[document.uri]
    if not buf or buffer.text(buf) ~= document.text then
      return { status = 'stale' }
    elseif not buffer.is_editable(buf) then
      return { status = 'declined', reason = api.nvim_buf_get_name(buf) .. ' is read-only there' }
    end
    changes[#changes + 1] = { buf = buf, document = document, save = document.save and not vim.bo[buf].modified }
  end
  if now() > params.deadline then
    return { status = 'declined', reason = 'the edit reached it too late' }
  end

  local resume = reaches_cursor() and mode.interrupt()
  local ok, failure = pcall(buffer.apply, changes)
  if resume then
    pcall(resume)
  end
  if not ok then
    return { status = 'declined', reason = tostring(failure) }
  end
  for _, change in ipairs(changes) do
    if change.save then
      buffer.save(change.buf)
    end
  end
  return { status = 'applied' }
end

---@param params stet.ReviewRequest
M['stet/review'] = function(_, params)
  local waiting = coroutine.running()
  require('stet.review').open(params, function(accepted)
    coroutine.resume(waiting, accepted)
  end)
  return { accepted = coroutine.yield() }
end

---@param params { id: integer }
M['stet/endReview'] = function(_, params)
  require('stet.review').close(params.id)
end

return M
