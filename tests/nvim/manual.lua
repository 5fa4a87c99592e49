-- What must hold after an example from the manual or the help.
local t = require('harness')

local cases = {}

-- The example is init.lua, and Neovim starts as a person starts it.
function cases.set_up()
  -- They say yes when vim.pack asks.
  local editor = t.neovim('--cmd', 'lua vim.fn.confirm = function() return 1 end', 'cart.py')
  t.eventually(function()
    return editor:eval('vim.v.vim_did_enter') == 1
  end)
  -- lazy.nvim shows what it has installed.
  editor:command('silent! fclose')
  editor:type('ggOimport os<Esc>')
  t.eventually(function()
    return t.stet({ 'read', 'cart.py:1' }):find('import os') ~= nil
  end)
  t.edit('@@@ cart.py\n@@ rename os sys\n')
  t.equal({ editor:lines()[1], editor:modified() }, { 'import sys', true })
  t.equal({ editor:eval("vim.fn.exists(':Stet')"), editor:eval('vim.v.errmsg') }, { 2, '' })
  editor:command('help stet')
  t.contains(editor:lines()[1], '*stet.txt*')
end

function cases.script()
  vim.opt.runtimepath:prepend(t.plugin)
  dofile('script.lua')
  t.eventually(function()
    return not t.disk('cart.py'):find('dump')
  end)
  t.contains(t.disk('cart.py'), 'def total')
end

t.run(cases)
