local lenses = require('tornado.lenses')
local overview = require('tornado.overview')
local ui = require('tornado.ui')

--- Neovim makes a buffer for a file with diagnostics. Left to itself it names that by its full
--- path, which the status line would show once the file is opened.
--- @param published lsp.PublishDiagnosticsParams
--- @param context lsp.HandlerContext
local function on_diagnostics(failure, published, context)
  if #published.diagnostics > 0 then
    vim.fn.bufadd(vim.fn.fnamemodify(vim.uri_to_fname(published.uri), ':.'))
  end
  vim.lsp.handlers[context.method](failure, published, context)
end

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
    experimental = { tornado = { links = false, toasts = false } },
    workspace = { codeLens = { refreshSupport = true } },
  },
  handlers = {
    ['textDocument/publishDiagnostics'] = on_diagnostics,
    ['tornado/cursor'] = ui.on_cursor,
    ['tornado/overview'] = overview.on_overview,
    ['tornado/prompt'] = ui.on_prompt,
    ['window/showDocument'] = require('tornado.pages').on_show_document,
    ['window/showMessage'] = ui.on_message,
    ['workspace/applyEdit'] = require('tornado.renames').on_apply_edit,
    ['workspace/codeLens/refresh'] = lenses.on_refresh,
    ['workspace/executeCommand'] = ui.on_result,
  },
}
