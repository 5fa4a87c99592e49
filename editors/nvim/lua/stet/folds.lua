--- Carries a window's folds along with moved lines. Neovim can't list folds, so they are found by closing them.
local api = vim.api

local M = {}

---@class stet.Fold
---@field first integer
---@field last integer
---@field is_closed boolean

---@param line integer
---@param command string
local function run(line, command)
  vim.cmd(('silent! %d%s'):format(line, command))
end

--- Opens the folds that hide a line.
---@param line integer
function M.reveal(line)
  for _ = 1, vim.fn.foldlevel(line) do
    if vim.fn.foldclosed(line) ~= -1 then
      run(line, 'foldopen')
    end
  end
end

--- Finds the folds on these lines, and leaves them open.
---@param first integer
---@param last integer
---@param found table<string, stet.Fold> By extent.
local function discover(first, last, found)
  ---@param line integer
  ---@param is_closed boolean
  local function note(line, is_closed)
    local fold = { first = vim.fn.foldclosed(line), last = vim.fn.foldclosedend(line), is_closed = is_closed }
    if fold.first ~= -1 then
      found[fold.first .. '-' .. fold.last] = found[fold.first .. '-' .. fold.last] or fold
      run(line, 'foldopen')
    end
  end
  for line = first, last do
    local depth = vim.fn.foldlevel(line)
    for _ = 1, depth do
      note(line, true)
    end
    if depth > 0 then
      run(line, 'foldclose')
      note(line, false)
    end
  end
end

--- Closes the fold with this extent, which may have others inside it at its first line.
---@param fold stet.Fold
local function close(fold)
  for _ = 1, vim.fn.foldlevel(fold.first) do
    if vim.fn.foldclosedend(fold.first) < fold.last then
      run(fold.first, 'foldclose')
    end
  end
end

---@param moves stet.Move[]
---@param fold stet.Fold
---@return stet.Fold?
local function moved(moves, fold)
  for _, move in ipairs(moves) do
    local shift = move.to - move.first
    -- A fold often takes in the blank lines after its text.
    local last = math.min(fold.last, move.first + move.count)
    if not move.uri and move.first < fold.first and fold.first <= last and vim.fn.prevnonblank(fold.last) <= last then
      return { first = fold.first + shift, last = last + shift, is_closed = fold.is_closed }
    end
  end
end

--- Call this before the edit, and what it returns afterwards in the same window.
---@param win integer
---@param moves stet.Move[]
---@return fun()
function M.hold(win, moves)
  local carried = {} ---@type stet.Fold[] Inner ones first.
  local is_manual = vim.wo[win].foldmethod == 'manual'
  api.nvim_win_call(win, function()
    local found, view = {}, vim.fn.winsaveview()
    for _, move in ipairs(vim.wo.foldenable and moves or {}) do
      discover(move.first + 1, move.first + move.count, found)
    end
    local all = vim.tbl_values(found) ---@type stet.Fold[]
    table.sort(all, function(a, b)
      return a.last - a.first < b.last - b.first
    end)
    for _, fold in ipairs(all) do
      local new = moved(moves, fold)
      carried[#carried + 1] = new
      if fold.is_closed and not new then
        close(fold)
      end
    end
    vim.fn.winrestview(view)
  end)
  return function()
    local view = vim.fn.winsaveview()
    for _, fold in ipairs(carried) do
      M.reveal(fold.first)
    end
    for _, fold in ipairs(carried) do
      local present = {}
      discover(fold.first, fold.first, present)
      if is_manual and not present[fold.first .. '-' .. fold.last] then
        vim.cmd(('silent! %d,%dfold'):format(fold.first, fold.last))
        run(fold.first, 'foldopen')
      end
    end
    for _, fold in ipairs(carried) do
      if fold.is_closed then
        close(fold)
      end
    end
    vim.fn.winrestview(view)
  end
end

return M
