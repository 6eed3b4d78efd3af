if vim.g.loaded_tornado then
  return
end
vim.g.loaded_tornado = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('tornado needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

--- @param bufnr integer
local function attach(bufnr)
  -- Scheduled, so that the file is drawn first and the buffer's options are settled.
  vim.schedule(function()
    require('tornado.client').attach(bufnr)
  end)
end

vim.lsp.enable('tornado')

local group = vim.api.nvim_create_augroup('tornado', {})

-- `vim.lsp.enable` waits for a filetype, and many files have none.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'BufWritePost' }, {
  group = group,
  callback = function(event)
    attach(event.buf)
  end,
})

-- Not the config's `on_attach`, which the user's own would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'tornado' then
      require('tornado.lenses').attach(client, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd('BufEnter', {
  group = group,
  callback = function(event)
    if vim.fn.isdirectory(event.match) == 1 then
      require('tornado.quickfix').on_folder(event.match)
    end
  end,
})

-- A plugin manager may load this after files have been opened.
vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(attach)

vim.api.nvim_create_user_command('Tornado', function(call)
  require('tornado.command').run(call.args)
end, {
  nargs = '*',
  desc = 'Run a tornado command',
  complete = function(lead, line, column)
    return require('tornado.command').complete(lead, line:sub(1, column):match('%S+%s+(.*)') or '')
  end,
})
