-- lazy.nvim reads this file. It finds the Neovim plugin, which is in a folder of this repository.

---@param plugin { dir: string }
local function add_to_path(plugin)
  vim.opt.runtimepath:prepend(plugin.dir .. '/editors/nvim')
end

return {
  'stet',
  optional = true,
  -- Both do it, since a user's own `init` or `config` replaces the one here.
  init = add_to_path,
  config = function(plugin, options)
    add_to_path(plugin)
    require('stet').setup(options)
  end,
}
