--- The editor's side of the protocol: what the server asks of Neovim.
local api = vim.api
local buffer = require('stet.buffer')
local config = require('stet.config')
local files = require('stet.files')
local follow = require('stet.follow')
local mode = require('stet.mode')
local selection = require('stet.selection')

---@class stet.DocumentEdit
---@field uri string
---@field text string The text that the edits refer to.
---@field edits lsp.TextEdit[]
---@field moves? stet.Move[]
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

--- Neovim runs each request from a server in a coroutine, so a handler can wait while the person goes on.
---@param condition fun(): boolean
local function wait_until(condition)
  if not condition() then
    local waiting = coroutine.running()
    vim.schedule(function()
      mode.when(condition, function()
        coroutine.resume(waiting)
      end)
    end)
    coroutine.yield()
  end
end

---@type table<string, lsp.Handler>
local M = {}

---@param params { uris: string[] }
M['stet/buffers'] = function(_, params, context)
  local open, buffers = buffers_by_uri(context), {}
  for _, uri in ipairs(params.uris) do
    local buf = open[uri]
    if buf then
      files.reload_if_stale(buf)
      -- A file that is only being viewed is edited on disk.
      if vim.bo[buf].modified or buffer.is_editable(buf) then
        buffers[#buffers + 1] = {
          uri = uri,
          text = buffer.text(buf),
          unsaved = vim.bo[buf].modified,
          cursor = buf == api.nvim_get_current_buf() and vim.fn.line('.') - 1 or nil,
          busy = mode.is_busy_in(buf),
        }
      end
    end
  end
  return { buffers = buffers, review = config.current.review }
end

---@param params { deadline: number, documents: stet.DocumentEdit[] }
M['stet/apply'] = function(_, params, context)
  local function is_busy()
    local open = buffers_by_uri(context)
    return vim.iter(params.documents):any(function(document)
      return open[document.uri] ~= nil and mode.is_busy_in(open[document.uri])
    end)
  end
  local was_busy = is_busy()
  wait_until(function()
    return selection.now() > params.deadline or not is_busy()
  end)

  local open, changes = buffers_by_uri(context), {}
  for _, document in ipairs(params.documents) do
    local buf = open[document.uri]
    if not buf or buffer.text(buf) ~= document.text then
      return { status = 'stale' }
    elseif not buffer.is_editable(buf) then
      return { status = 'declined', reason = api.nvim_buf_get_name(buf) .. ' is read-only there' }
    end
    changes[#changes + 1] = { buf = buf, document = document, was_unsaved = vim.bo[buf].modified }
  end
  if selection.now() > params.deadline then
    local why = was_busy and 'the user is in the middle of a command in that file; send it again'
    return { status = 'declined', reason = why or 'the edit reached it too late' }
  end

  local resumes = vim.tbl_map(function(change)
    return follow.hold(change.buf, change.document.moves or {})
  end, changes)
  local ok, failure = pcall(buffer.apply, changes)
  if not ok then
    return { status = 'declined', reason = tostring(failure) }
  end
  -- From here on the edit stands, whatever fails.
  vim.tbl_map(pcall, resumes)
  for _, change in ipairs(changes) do
    if change.document.save and not change.was_unsaved then
      buffer.save(change.buf)
      files.remember(change.buf)
    elseif config.current.save then
      files.save_if_current(change.buf)
    end
  end
  return { status = 'applied' }
end

---@param params stet.Edited
M['stet/edited'] = function(_, params)
  -- A `:write` under way must already find the new name, so only the command-line window holds this up.
  mode.when(function()
    return vim.fn.getcmdwintype() == ''
  end, function()
    files.follow(params)
    require('stet.changes').refresh_files(params.files)
    mode.when(mode.is_safe, function()
      api.nvim_exec_autocmds('User', { pattern = 'StetEdit', data = params, modeline = false })
    end)
  end)
end

M['stet/selection'] = function(_, _, context)
  local place = selection.current()
  return place and buffers_by_uri(context)[place.uri] and place or vim.NIL
end

---@param params stet.ReviewRequest
M['stet/review'] = function(_, params)
  local waiting = coroutine.running()
  require('stet.review').open(params, function(answer)
    coroutine.resume(waiting, answer)
  end)
  return coroutine.yield()
end

---@param params { id: integer }
M['stet/endReview'] = function(_, params)
  require('stet.review').close(params.id)
end

return M
