-- The pages that commands open: read-only, in one split.
local M = {}

--- @param file string
--- @return boolean
local function is_page(file)
  local folder = require('tornado.root').kept_folder(file)
  return folder ~= nil and vim.startswith(vim.fs.normalize(file), folder .. 'pages/')
end

--- @param wanted boolean
--- @return integer? # A window of this tab that shows a page, or that does not.
local function window_where_page_is(wanted)
  local windows = { vim.api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr('#')) }
  return vim.iter(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))):find(function(window)
    local bufnr = vim.api.nvim_win_get_buf(window)
    return vim.bo[bufnr].buftype == '' and is_page(vim.api.nvim_buf_get_name(bufnr)) == wanted
  end)
end

--- @param uri string
local function open_page(uri)
  local bufnr, window = vim.uri_to_bufnr(uri), window_where_page_is(true)
  vim.bo[bufnr].swapfile = false
  if window then
    vim.api.nvim_win_set_buf(window, bufnr)
    vim.api.nvim_set_current_win(window)
  else
    local is_wide = vim.o.columns >= 180
    vim.api.nvim_open_win(bufnr, true, { split = is_wide and 'right' or 'below', win = -1 })
  end
  vim.bo.modifiable, vim.bo.buflisted, vim.bo.bufhidden = false, false, 'wipe'
  vim.cmd('setlocal wrap linebreak breakindent nonumber norelativenumber nospell conceallevel=2')
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = true, desc = 'Close the page' })
  vim.keymap.set('n', '<CR>', vim.lsp.buf.code_action, { buffer = true, desc = 'Its actions' })
end

--- @param request lsp.ShowDocumentParams
--- @param context lsp.HandlerContext
--- @return lsp.ShowDocumentResult
function M.on_show_document(failure, request, context)
  if not request.external and is_page(vim.uri_to_fname(request.uri)) then
    open_page(request.uri)
    return { success = true }
  end
  vim.api.nvim_set_current_win(window_where_page_is(false) or 0)
  return vim.lsp.handlers[context.method](failure, request, context)
end

return M
