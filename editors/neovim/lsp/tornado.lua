local lenses = require('tornado.lenses')
local overview = require('tornado.overview')
local ui = require('tornado.ui')

--- @type vim.lsp.Config
return {
  cmd = { 'tornado', 'lsp' },
  root_dir = function(bufnr, on_root)
    local root = require('tornado.root').of_buffer(bufnr)
    if root then
      on_root(root)
    end
  end,
  capabilities = {
    experimental = { tornado = { links = false } },
    workspace = { codeLens = { refreshSupport = true } },
  },
  handlers = {
    ['tornado/cursor'] = ui.on_cursor,
    ['tornado/overview'] = overview.on_overview,
    ['tornado/prompt'] = ui.on_prompt,
    ['window/showDocument'] = require('tornado.pages').on_show_document,
    ['window/showMessage'] = ui.on_message,
    ['workspace/codeLens/refresh'] = lenses.on_refresh,
    ['workspace/executeCommand'] = ui.on_result,
  },
}
