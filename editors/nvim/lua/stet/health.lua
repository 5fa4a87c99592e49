--- `:checkhealth stet`.
local M = {}

function M.check()
  local health = vim.health
  health.start('stet')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('stet needs Neovim 0.11 or later')
  end

  local client, config = require('stet.client'), require('stet.config').current
  local missing = client.missing_program()
  if missing then
    return health.error(missing)
  end
  health.ok('program: ' .. vim.fn.exepath(config.cmd[1]))

  if vim.fn.exists('#stet#BufReadPost') == 0 then
    return health.warn('agents do not see your buffers', "Call require('stet').setup()")
  end
  local server = client.ready()
  if not server then
    local advice = ('Run `%s` in a shell, or read %s'):format(table.concat(config.cmd, ' '), vim.lsp.log.get_filename())
    return health.error('the server did not start', advice)
  end
  health.ok(
    ('server: stet %s, sharing %d buffers'):format(server.server_info.version, vim.tbl_count(server.attached_buffers))
  )

  local bridge = vim.tbl_get(server.server_capabilities, 'experimental', 'bridge') or {}
  if bridge.error then
    health.error('agents cannot reach your buffers: ' .. bridge.error)
  else
    health.ok(('agents reach your buffers through %s (they need the same STET_HOME)'):format(bridge.folder))
  end
  health.info('review mode is ' .. (config.review and 'on' or 'off'))
end

return M
