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
  user.sees(user.said, 'Recorded the goal')
  user.sees(user.file(vim.fn.glob('.okra/**/frame.v1.json')), 'editor')
  user.sees(statusline, 'goal 1→0')
end)

local function press(...)
  local page = vim.api.nvim_get_current_buf()
  user.act(...)
  assert(vim.wait(60000, function()
    return vim.api.nvim_get_current_buf() ~= page
  end))
  user.sees(user.lenses, '…')
end

local function okr(line)
  return user.shell('tornado okr ' .. line)
end

user.test("the goal's page moves the files, and the page of the move closes the goal", function()
  user.sees(user.lenses, 'Move into a folder')
  user.act('Move into a folder', 'Confirm')
  user.sees(user.text, '# Moved 5 files')
  user.equal(vim.fn.filereadable('src/storefront/checkout/form.ts'), 1)
  press('Close the goal')
  user.sees(user.text, '✓ Goal reached')
  user.sees(user.said, 'Goal reached')
end)

local BY_HAND = [[
intent = "Sell more"
objective = { metric = "sales", comparator = ">=", target = 100 }
wall = [
  { metric = "cost", comparator = "<=", threshold = 8, kind = "tripwire" },
  { metric = "days", comparator = "<=", threshold = 5, kind = "tripwire" },
]
metric.sales = { manual = "the till", max_age = "1d", owner = "shop", definition = "a sum" }
metric.cost = { manual = "the books", max_age = "1d", owner = "shop", definition = "a sum" }
metric.days = { manual = "the diary", max_age = "1d", owner = "shop", definition = "a sum" }
]]

user.test('the goal that was reached can be shown while another is open', function()
  vim.fn.writefile(vim.split(BY_HAND, '\n'), '../sales.toml')
  okr('frame record ../sales.toml --run sales')
  okr('read days --value 1')
  user.will_answer('Sell more')
  vim.cmd('Tornado okr status')
  user.sees(user.text, 'Sell more')
  user.will_answer('reached its target')
  vim.cmd('Tornado okr status')
  user.sees(user.text, '✓ Goal reached')
end)

user.test("in the side view, a goal's limits are under it", function()
  vim.cmd('Tornado overview')
  user.sees(user.text, '\n  Sell more: ')
  user.sees(user.text, '\n      Days: is 1')
  user.sees(user.text, '\n  Reached: ')
  vim.cmd.normal('q')
end)

user.test('a mistyped figure is put right, and progress is entered by hand', function()
  vim.cmd('Tornado okr status --run sales')
  user.sees(user.lenses, 'Enter cost')
  user.act('Enter cost', '70')
  user.sees(user.said, 'Next, in the code actions: Enter cost')
  user.sees(user.lenses, 'Waive the warning')
  user.act('Enter cost', '7')
  user.sees(user.lenses, 'Resolve the warning about cost')
  press('Resolve the warning', 'by mistake')
  press('Enter sales', '50')
  press('Enter sales', '60')
  user.sees(user.text, 'Sales has improved from 50 to 60')
end)

user.test('a step is asked about each limit, and finished without retyping its name', function()
  user.will_answer('stock hats', '7', '2')
  vim.cmd('Tornado okr move admit')
  user.sees(user.text, 'The step stock hats is under way')
  user.will_answer('stock')
  vim.cmd('Tornado okr move commit')
  user.sees(user.said, 'The step stock hats is done')
  user.stops_seeing(user.text, 'The step stock hats is under way')
end)

user.test('a changed draft is asked for its reason', function()
  user.sees(user.lenses, 'Enter cost')
  user.act('Change the goal')
  user.sees(user.lenses, 'Show the goal sales')
  vim.cmd('silent %s/threshold = 8/threshold = 6/ | silent write')
  user.sees(user.lenses, 'Record this change')
  user.will_answer('Sell more', 'costs fell', 'Confirm')
  vim.cmd('Tornado okr frame record')
  user.sees(user.said, 'Recorded version 2')
end)

user.test('drafting asks what to improve, and then where', function()
  user.will_answer('Split a long file', 'receipt.ts')
  vim.cmd('Tornado okr frame draft')
  user.sees(user.text, 'Split src/mail/receipt.ts into smaller files')
end)

user.test('checking in is offered once a goal is delegated, and asks for all it needs', function()
  local function offered()
    return table.concat(vim.fn.getcompletion('Tornado okr c', 'cmdline'), ' ')
  end
  user.equal(offered(), 'close cleanup')
  user.shell('rm -r .okra')
  local envelope = 'envelope = { allowed = ["edit"], rollback = "undo", permission_owner = "shop" }'
  vim.fn.writefile({ 'delegated = true', envelope }, '../sales.toml', 'a')
  okr('frame record ../sales.toml --run agents')
  user.sees(offered, 'checkin')
  local check = 'hats sell | README.md | true'
  user.will_answer('go on', check, check, check, check, 'none-open', 'a', 'b', 'c', 'd', 'e')
  vim.cmd('Tornado okr checkin')
  user.sees(user.said, 'Check-in 1 is recorded')
end)
