-- A user's configuration: the plugin on the runtime path, and a main language server.
local here = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))
vim.opt.runtimepath:append(here .. '/../../../editors/neovim')
package.path = here .. '/?.lua;' .. package.path

vim.lsp.config('main', { cmd = { 'main-server' }, filetypes = { 'typescript' } })
vim.lsp.enable('main')
