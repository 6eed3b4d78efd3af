-- Starting the server: one for each project.
local root = require('tornado.root')
local ui = require('tornado.ui')

local M = {}

local START_TIMEOUT = 10000
local MISSING = 'cannot find the tornado binary. See :checkhealth tornado'
local DISABLED = "it is switched off. :lua vim.lsp.enable('tornado') switches it on"

local has_said_missing = false

--- @return boolean
function M.is_installed()
  local command = vim.lsp.config.tornado.cmd
  return type(command) ~= 'table' or vim.fn.executable(command[1]) == 1
end

--- Before 0.11.2, Neovim cannot say.
--- @return boolean
function M.is_enabled()
  return not vim.lsp.is_enabled or vim.lsp.is_enabled('tornado')
end

--- @param folder string
--- @param options vim.lsp.start.Opts
--- @return vim.lsp.Client?
local function start(folder, options)
  local config = vim.deepcopy(vim.lsp.config.tornado) --[[@as vim.lsp.ClientConfig]]
  config.root_dir = folder
  local id = vim.lsp.start(config, options)
  return id and vim.lsp.get_client_by_id(id)
end

--- @param bufnr integer
function M.attach(bufnr)
  local folder = vim.api.nvim_buf_is_loaded(bufnr) and root.of_buffer(bufnr)
  if not folder or not M.is_enabled() then
    return
  elseif M.is_installed() then
    start(folder, { bufnr = bufnr })
  elseif not has_said_missing then
    has_said_missing = true
    ui.say(MISSING, vim.log.levels.WARN)
  end
end

--- The server for the current buffer's project, or else the working folder's, started if need be.
--- @return vim.lsp.Client?
function M.current()
  if not M.is_enabled() then
    return ui.say(DISABLED, vim.log.levels.WARN)
  elseif not M.is_installed() then
    return ui.say(MISSING, vim.log.levels.ERROR)
  end
  local folder = root.of_buffer(vim.api.nvim_get_current_buf()) or root.of_working_folder()
  local client = start(folder, { attach = false })
  vim.wait(START_TIMEOUT, function()
    return not client or client.initialized or client:is_stopped()
  end, 5)
  if client and client.initialized then
    return client
  end
  ui.say('the server did not start. See :checkhealth tornado', vim.log.levels.ERROR)
end

function M.restart()
  local clients = vim.lsp.get_clients({ name = 'tornado' })
  for _, client in ipairs(clients) do
    client:stop()
  end
  vim.wait(START_TIMEOUT, function()
    return #vim.lsp.get_clients({ name = 'tornado' }) == 0
  end, 5)
  vim.iter(vim.api.nvim_list_bufs()):each(M.attach)
end

return M
