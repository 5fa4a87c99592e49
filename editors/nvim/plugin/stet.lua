-- Only the command and the colour are defined here; the rest loads on first use.
vim.api.nvim_set_hl(0, 'StetChanged', { link = 'DiffAdd', default = true })

vim.api.nvim_create_user_command('Stet', function(call)
  require('stet.commands').run(call)
end, {
  nargs = '+',
  range = true,
  bang = true,
  desc = 'Outline, edit, undo and review with stet',
  complete = function(lead, line)
    return require('stet.commands').complete(lead, line)
  end,
})

vim.filetype.add({ extension = { stet = 'stet' } })
