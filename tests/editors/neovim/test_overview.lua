local user = require('user')

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

user.test('the side view opens with Fix first, and an item becomes a goal with one key', function()
  user.open('src/billing/billing-types.ts')
  vim.cmd('Tornado overview')
  user.sees(user.text, 'getting wider')
  user.equal(vim.startswith(user.text(), 'Fix first: '), true)
  press('jd')
  user.sees(user.text, 'builtin = "files_per_change"')
end)

user.test('a kind of finding that is switched off leaves it, and the status line', function()
  user.open('src/billing/billing-types.ts')
  local client = vim.lsp.get_clients({ name = 'tornado' })[1]
  user.sees(require('tornado').statusline, 'alarm')
  client.settings = { tornado = { diagnostics = { change_amplification = false } } }
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  user.stops_seeing(require('tornado').statusline, 'alarm')
  vim.cmd('Tornado overview')
  user.sees(user.text, 'switched off')
  user.equal(user.text():find('getting wider'), nil)
end)

user.test('it follows the project', function()
  vim.cmd('Tornado overview')
  user.sees(user.text, 'start with "checkout"')
  user.shell('rm src/storefront/checkout-*')
  user.stops_seeing(user.text, 'start with "checkout"')
  press('q')
  user.equal(vim.fn.bufexists('tornado://overview'), 0)
end)
