--- Messages that the person has not asked for. One that overflows the command line, or follows another at once, would
--- stop their typing at a hit-enter prompt, and Insert mode would write over it. So they wait their turn.
local mode = require('stet.mode')

local M = {}

local READING_TIME = 2000

---@type { message: string, level?: integer }[]
local queue = {}

local function show_first()
  mode.when(function()
    return mode.is_safe() and not mode.is_inserting()
  end, function()
    local message = 'stet: ' .. vim.fn.strtrans(queue[1].message)
    while vim.fn.strdisplaywidth(message) > vim.v.echospace and vim.fn.strchars(message) > 20 do
      message = vim.fn.strcharpart(message, 0, vim.fn.strchars(message) - 2) .. '…'
    end
    vim.notify(message, queue[1].level)
    vim.defer_fn(function()
      table.remove(queue, 1)
      if queue[1] then
        show_first()
      end
    end, READING_TIME)
  end)
end

---@param message string
---@param level? integer
function M.show(message, level)
  queue[#queue + 1] = { message = message, level = level }
  if #queue == 1 then
    vim.schedule(show_first)
  end
end

---@param message string
function M.warn(message)
  M.show(message, vim.log.levels.WARN)
end

return M
