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

user.test('it follows the project', function()
  vim.cmd('Tornado overview')
  user.sees(user.text, 'start with "checkout"')
  user.shell('rm src/storefront/checkout-*')
  user.stops_seeing(user.text, 'start with "checkout"')
  press('q')
  user.equal(vim.fn.bufexists('tornado://overview'), 0)
end)
