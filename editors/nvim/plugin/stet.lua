-- Only the command and the colours are defined here; the rest loads on first use.
for group, link in pairs({
  StetChanged = 'DiffAdd',
  StetTitle = 'Title',
  StetSignAdd = 'Added',
  StetSignChange = 'Changed',
  StetSignDelete = 'Removed',
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

--- `DiffAdd` and `DiffDelete` often set the text's colour, which would hide the language's. These only tint it.
local function define_tints()
  local ground = vim.api.nvim_get_hl(0, { name = 'Normal', link = false }).bg
    or (vim.o.background == 'dark' and 0x000000 or 0xffffff)
  for name, hue in pairs({ Added = 0x2ea043, Removed = 0xf85149 }) do
    for suffix, share in pairs({ [''] = 0.18, Word = 0.45 }) do
      local mixed = 0
      for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
        local from, to = math.floor(ground / unit) % 256, math.floor(hue / unit) % 256
        mixed = mixed + math.floor(from + (to - from) * share) * unit
      end
      local tint = { bg = mixed, cterm = { underline = suffix ~= '' }, default = true }
      vim.api.nvim_set_hl(0, 'Stet' .. name .. suffix, tint)
    end
  end
end
define_tints()
vim.api.nvim_create_autocmd(
  'ColorScheme',
  { group = vim.api.nvim_create_augroup('stet.colours', {}), callback = define_tints }
)

vim.api.nvim_create_user_command('Stet', function(call)
  require('stet.commands').run(call)
end, {
  nargs = '*',
  range = true,
  bang = true,
  desc = "See, take back and review agents' edits",
  complete = function(lead, line)
    return require('stet.commands').complete(lead, line)
  end,
})

vim.filetype.add({ extension = { stet = 'stet' } })
