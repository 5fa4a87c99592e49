--- Buffers and their files: catching up with the disk, following a move, and saving what agents left unsaved.
local api = vim.api
local buffer = require('stet.buffer')
local follow = require('stet.follow')
local mode = require('stet.mode')
local notice = require('stet.notice')

local M = {}

--- The server's `stet/edited`, and the data of `User StetEdit`.
---@class stet.Edited
---@field id integer
---@field root string
---@field author string
---@field files stet.EditedFile[]

---@class stet.EditedFile
---@field uri string
---@field kind 'edit'|'create'|'delete'|'move'
---@field to? string The URI that it has moved to.
---@field changed boolean Its text differs.
---@field unsaved boolean Only a buffer has the edit.
---@field buf? integer

---@param buf integer
---@return string
local function short_name(buf)
  return vim.fn.fnamemodify(api.nvim_buf_get_name(buf), ':~:.')
end

--- What tells one version of the buffer's file from another, if there is a file.
---@param buf integer
---@return string?
local function stamp(buf)
  local stat = vim.uv.fs_stat(api.nvim_buf_get_name(buf))
  return stat and ('%d %d %d'):format(stat.size, stat.mtime.sec, stat.mtime.nsec)
end

--- Notes that the buffer has just been read or written.
---@param buf integer
function M.remember(buf)
  vim.b[buf].stet_file = stamp(buf)
  vim.b[buf].stet_unsaved = vim.bo[buf].modified and vim.b[buf].stet_unsaved or nil
end

--- Catches up with the disk, but only where Neovim would do so without a question.
---@param buf integer
function M.reload_if_stale(buf)
  local autoread = api.nvim_buf_call(buf, function()
    return vim.o.autoread
  end)
  local is_on_disk = vim.b[buf].stet_file and stamp(buf)
  if autoread and is_on_disk and not vim.bo[buf].modified and not mode.is_busy_in(buf) then
    vim.cmd('silent! checktime ' .. buf)
  end
end

--- Saves a buffer that has the person's changes too, unless that would write over someone else's.
---@param buf integer
function M.save_if_current(buf)
  if vim.b[buf].stet_file == stamp(buf) then
    buffer.save(buf)
    M.remember(buf)
  end
end

--- Writes every buffer that holds an agent's edit which the disk lacks, as `:write` does.
---@return integer count
function M.save_all()
  local waiting = vim.tbl_filter(function(buf)
    return vim.b[buf].stet_unsaved and vim.bo[buf].modified
  end, api.nvim_list_bufs())
  for _, buf in ipairs(waiting) do
    api.nvim_buf_call(buf, vim.cmd.write)
  end
  return #waiting
end

--- After `:file`, Neovim takes the file for a stranger's until it has written it. This write touches nothing.
---@param buf integer
local function adopt_file(buf)
  local pretence = api.nvim_create_autocmd('BufWriteCmd', { buffer = buf, command = '"' })
  api.nvim_buf_call(buf, function()
    vim.cmd('silent! keepalt write!')
  end)
  api.nvim_del_autocmd(pretence)
end

---@param buf integer
local function reload(buf)
  mode.when(function()
    return not mode.is_busy_in(buf)
  end, function()
    if api.nvim_buf_is_loaded(buf) and vim.bo[buf].modified then
      notice.warn("your typing lacks the agent's edit, which is on disk: " .. short_name(buf))
    elseif api.nvim_buf_is_loaded(buf) then
      local resume = follow.hold(buf, {})
      api.nvim_buf_call(buf, function()
        local view = vim.fn.winsaveview()
        vim.cmd('silent keepalt edit')
        vim.fn.winrestview(view)
      end)
      resume()
    end
  end)
end

---@param name string
---@return integer?
local function named(name)
  return vim.iter(api.nvim_list_bufs()):find(function(buf)
    return api.nvim_buf_get_name(buf) == name
  end)
end

---@param buf integer
---@param name string
---@param has_changed boolean Whether the edit changed the file's text too.
local function rename(buf, name, has_changed)
  local old_name, rival = api.nvim_buf_get_name(buf), named(name)
  if rival then
    for _, win in ipairs(vim.bo[rival].modified and {} or vim.fn.win_findbuf(rival)) do
      api.nvim_win_set_buf(win, buf)
    end
    api.nvim_buf_delete(rival, {})
  end
  local clients = vim.lsp.get_clients({ bufnr = buf })
  for _, client in ipairs(clients) do
    vim.lsp.buf_detach_client(buf, client.id)
  end
  api.nvim_buf_set_name(buf, name)
  if has_changed then
    -- Until it is read, `:write` refuses to replace the file.
    vim.b[buf].stet_file = 'unread'
    reload(buf)
  else
    adopt_file(buf)
  end
  -- Neovim keeps the old name as a buffer of its own, which `<C-^>` would bring back.
  local leftover = named(old_name)
  if leftover then
    api.nvim_buf_delete(leftover, {})
  end
  for _, client in ipairs(clients) do
    if client.name ~= 'stet' then
      vim.lsp.buf_attach_client(buf, client.id)
    end
  end
  if vim.fn.fnamemodify(name, ':e') ~= vim.fn.fnamemodify(old_name, ':e') then
    vim.bo[buf].filetype = vim.filetype.match({ buf = buf }) or ''
  end
end

--- Brings the buffers into line with an edit that has landed, and tells the person what they must know.
---@param edit stet.Edited
function M.follow(edit)
  local open, unsaved = {}, {}
  for _, buf in ipairs(api.nvim_list_bufs()) do
    open[vim.uri_from_bufnr(buf)] = api.nvim_buf_is_loaded(buf) and buf or nil
  end
  for _, file in ipairs(edit.files) do
    local buf = open[file.uri]
    file.buf = buf
    if buf and file.kind == 'delete' then
      notice.warn(('%s deleted %s; :write would bring it back'):format(edit.author, short_name(buf)))
    elseif buf and file.to then
      local old_name = short_name(buf)
      if pcall(rename, buf, vim.uri_to_fname(file.to), file.changed) then
        notice.show(('%s moved %s to %s'):format(edit.author, old_name, short_name(buf)))
      else
        notice.warn(('%s has moved, and its buffer could not follow'):format(old_name))
      end
    elseif buf and file.unsaved and vim.bo[buf].modified and not vim.b[buf].stet_unsaved then
      vim.b[buf].stet_unsaved = true
      unsaved[#unsaved + 1] = short_name(buf)
    end
    if buf then
      M.reload_if_stale(buf)
    end
  end
  if #unsaved > 0 then
    local names = #unsaved == 1 and unsaved[1] or #unsaved .. ' files'
    notice.warn('until you :Stet save, tests will see the old ' .. names)
  end
end

return M
