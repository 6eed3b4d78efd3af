local user = require('user')

user.test("an alarm's wide changes are ticked before they are dismissed", function()
  user.open('src/billing/billing-types.ts')
  user.sees(user.lenses, '· alarm')
  user.act('Dismiss the alarm', '[ ]', '[ ]', 'Done', 'a bulk edit')
  user.sees(user.said, 'Dismissed 2 changes in src/billing')
  user.sees(user.file('.tornado/*.toml'), 'reason = "a bulk edit"')
end)

user.test('with no alarm, naming its cause is refused before anything is asked', function()
  vim.cmd('Tornado alarm hand-on src/mail')
  user.sees(user.said, 'there is no alarm on src/mail')
end)
