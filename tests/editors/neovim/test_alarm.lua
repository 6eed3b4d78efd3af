local user = require('user')

user.test("an alarm's wide changes are ticked before they are dismissed", function()
  user.open('src/billing/billing-types.ts')
  user.sees(user.lenses, 'alarm')
  user.act('Dismiss the alarm', '[ ]', '[ ]', 'Done', 'a sweep')
  user.sees(user.said, 'Dismissed 2 changes in src/billing')
  user.sees(user.file('.tornado/*.toml'), 'reason = "a sweep"')
end)
