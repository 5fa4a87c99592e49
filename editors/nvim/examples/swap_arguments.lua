-- Swaps a function's first two parameters, and the arguments of every call, across a project in one edit.
-- stet finds and changes the files, unsaved buffers included. Neovim's tree-sitter parser says what an argument is.
--   nvim --headless -l swap_arguments.lua clamp '*.lua'
vim.opt.runtimepath:prepend(vim.fn.fnamemodify(arg[0], ':p:h:h'))
local stet = require('stet')

assert(#arg == 2, 'usage: swap_arguments.lua FUNCTION GLOB')
local name, glob = unpack(arg)

--- The first two items of a node's list, if the node calls or defines the function.
---@param node TSNode
---@param source string
---@return TSNode[]?
local function pair_of(node, source)
  local callee = node:field('name')[1] or node:field('function')[1]
  local list = node:field('arguments')[1] or node:field('parameters')[1]
  if callee and list and vim.treesitter.get_node_text(callee, source) == name then
    local items = vim.tbl_filter(function(item)
      return not item:extra()
    end, list:named_children())
    return items[2] and items or error(('a use on line %d has fewer than two arguments'):format(node:start() + 1))
  end
end

--- A node's text with every such pair swapped, those inside arguments too.
---@param node TSNode
---@param source string
---@param swaps table<string, TSNode> What to write in a node's place, by its id.
---@return string
local function rewritten(node, source, swaps)
  local pair = pair_of(node, source)
  if pair then
    swaps[pair[1]:id()], swaps[pair[2]:id()] = pair[2], pair[1]
  end
  local parts, done = {}, select(3, node:start())
  for child in node:iter_children() do
    table.insert(parts, source:sub(done + 1, select(3, child:start())))
    table.insert(parts, rewritten(swaps[child:id()] or child, source, swaps))
    done = select(3, child:end_())
  end
  return table.concat(parts) .. source:sub(done + 1, select(3, node:end_()))
end

local edits = {}
for _, found in ipairs(stet.grep({ pattern = name, fixed = true, word = true, globs = { glob } }).files or {}) do
  local file = stet.read({ path = found.path, places = { '1-' } })
  local lines = vim.tbl_map(function(line)
    return line.text .. '\n'
  end, file.lines)
  local source = table.concat(lines)
  local language = vim.treesitter.language.get_lang(vim.filetype.match({ filename = file.path }) or '')
  local root = vim.treesitter.get_string_parser(source, assert(language, file.path)):parse()[1]:root()
  local text = source:sub(1, select(3, root:start())) .. rewritten(root, source, {})
  -- stet leaves alone the lines that come back as they were.
  table.insert(edits, { path = file.path, blob = file.blob, op = 'replace', place = '1-', text = text })
end
local result = stet.edit({ edits = edits })
io.write(result.text)
os.exit(result.applied and 0 or 1)
