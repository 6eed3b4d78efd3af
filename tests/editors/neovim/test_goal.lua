local user = require('user')
local statusline = require('tornado').statusline

user.test('the status line shows the goal, and follows the store', function()
  user.open('src/storefront/checkout-form.ts')
  user.sees(statusline, 'goal 2→0')
  user.shell('rm -r .okra')
  user.stops_seeing(statusline, 'goal')
end)

user.test('a cluster becomes a draft, which is checked as it is typed', function()
  user.act('Draft a goal: no clusters')
  user.sees(user.lenses, 'Record this goal')
  vim.fn.append('$', 'nonsense')
  user.sees(user.diagnostics, 'invalid_goal_draft')
  vim.cmd('silent undo')
  user.stops_seeing(user.diagnostics, 'invalid_goal_draft')
end)

user.test('recording waits for a person, and then the goal is in the status line', function()
  user.act('Record this goal', 'Cancel')
  user.sees(user.said, 'not confirmed')
  user.equal(vim.fn.glob('.okra/**/frame.v1.json'), '')
  vim.cmd.normal('gg')
  user.will_answer('Confirm')
  vim.lsp.codelens.run()
  user.sees(user.said, 'Recorded frame 1')
  user.sees(user.file(vim.fn.glob('.okra/**/frame.v1.json')), 'editor')
  user.sees(statusline, 'goal 1→0')
end)

user.test('after the repair, one command says that the goal is met', function()
  user.shell(
    'cd src/storefront; mkdir checkout; for f in checkout-*; do mv $f checkout/${f#*-}; done'
  )
  user.sees(statusline, 'goal 0→0')
  vim.cmd('Tornado okr read')
  user.sees(user.said, 'has reached its target')
end)
