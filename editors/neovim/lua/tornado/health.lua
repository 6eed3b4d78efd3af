-- `:checkhealth tornado`.
local M = {}

local VERSION_TIMEOUT = 10000

local function check_binary()
  local command = vim.lsp.config.tornado.cmd
  if type(command) ~= 'table' then
    return vim.health.info('the server is started by your own function')
  elseif not require('tornado.client').is_installed() then
    return vim.health.error(('cannot find %s'):format(command[1]), {
      "Run `cargo install --locked --path .` in tornado's checkout",
      "Or say where it is: vim.lsp.config('tornado', { cmd = { '/path/to/tornado', 'lsp' } })",
    })
  end
  local file = vim.fn.exepath(command[1])
  local run = vim.system({ file, '--version' }, { text = true }):wait(VERSION_TIMEOUT)
  if run.code == 0 and vim.startswith(run.stdout or '', 'tornado ') then
    vim.health.ok(('%s at %s'):format(vim.trim(run.stdout), file))
  else
    vim.health.error(('%s --version does not answer as tornado does'):format(file), run.stderr)
  end
end

--- @param client vim.lsp.Client
local function check_project(client)
  vim.health.start(client.root_dir or 'No project')
  local sections = require('tornado.overview').of(client)
  if not sections then
    return vim.health.warn('not read', 'A home folder and the root of a disk are never read')
  end
  for _, section in ipairs(sections) do
    local report = section.tone == 'unknown' and vim.health.warn or vim.health.info
    report(('%s: %s'):format(section.title, section.summary))
  end
end

function M.check()
  vim.health.start('Server')
  check_binary()
  local clients = vim.lsp.get_clients({ name = 'tornado' })
  if not require('tornado.client').is_enabled() then
    vim.health.info("switched off: vim.lsp.enable('tornado') switches it on")
  elseif #clients == 0 then
    vim.health.info('not running: it starts when a file in a git repository is opened')
  end
  vim.health.info('its log is in ' .. vim.lsp.log.get_filename())
  vim.iter(clients):each(check_project)
end

return M
