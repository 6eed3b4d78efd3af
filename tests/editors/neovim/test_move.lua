local user = require('user')

local CLUSTER = ' tornado flat_prefix_cluster'

user.shell('make-project ../moving')
local project = vim.fs.abspath(vim.fs.joinpath(vim.fs.dirname(vim.fn.getcwd()), 'moving'))
local demo = vim.fn.getcwd()
vim.fn.chdir(project)
vim.lsp.enable('main', false)
vim.lsp.config('typescript', {
  cmd = { 'typescript-language-server', '--stdio' },
  filetypes = { 'typescript' },
  root_markers = { 'tsconfig.json' },
  init_options = { disableAutomaticTypingAcquisition = true },
})
vim.lsp.enable('typescript')

local function type_a_line()
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { '// typed' })
end

user.test('a cluster does not move while a member has unsaved edits', function()
  user.open('src/shop/taxTotal.ts')
  user.sees(user.diagnostics, 'src/shop' .. CLUSTER)
  user.sees(user.servers, 'typescript')
  type_a_line()
  user.act('Move into a folder')
  user.sees(user.said, 'unsaved edits in src/shop/taxTotal.ts')
  user.equal(user.shell('git status --porcelain'), '')
  vim.cmd('edit!')
end)

user.test('it moves with its tests, and the TypeScript server mends the imports', function()
  user.open('src/shop/checkout.ts')
  type_a_line()
  local checkout = vim.api.nvim_get_current_buf()
  user.open('src/shop/taxTotal.ts')
  user.sees(user.diagnostics, 'taxTotal.ts' .. CLUSTER)
  user.act('Move into a folder', 'Confirm')
  user.sees(user.text, '# Moved 7 files')
  user.sees(user.text, 'Still to mend: 1 line in 1 file')
  user.sees(user.text, 'README.md:1')
  user.stops_seeing(user.diagnostics, CLUSTER)

  -- Only the buffer with the user's own edit is left for them to save.
  user.sees(user.text, 'the old paths are still in src/shop/checkout.ts.')
  user.equal(user.file('src/shop/checkout.ts')():find('typed'), nil)
  vim.api.nvim_buf_call(checkout, vim.cmd.write)
  user.shell('tsc >&2 && test -e src/shop/tax/__tests__/rates.test.ts')
end)

user.test('a second search sees what has been mended since', function()
  user.shell([[echo 'The rates are in src/shop/tax/rates.ts.' >README.md]])
  user.act('Search again')
  user.sees(user.text, 'No line was found that still points at an old path')
end)

vim.fn.chdir(demo)
