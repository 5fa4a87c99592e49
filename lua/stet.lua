--- The way in for Neovim's plugin managers, which put only a repository's top folder on the runtime path.
local plugin = vim.fs.joinpath(vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h'), 'editors/nvim')
vim.opt.runtimepath:prepend(plugin)
return dofile(plugin .. '/lua/stet/init.lua')
