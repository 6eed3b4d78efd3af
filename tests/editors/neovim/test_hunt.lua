local user = require('user')

local function line_of_find()
  for _, found in ipairs(vim.diagnostic.get(0)) do
    if found.message:find('Sends twice', 1, true) then
      return ('line %d.'):format(found.lnum + 1)
    end
  end
  return 'nowhere'
end

local function type_lines(from, to, lines)
  vim.api.nvim_buf_set_lines(0, from, to, false, lines)
end

user.test('a find recorded in an unsaved buffer stays on its code', function()
  user.open('src/ingest/dedup.ts')
  type_lines(0, 0, { 'open();', 'send(row);', 'close();', 'send(row);', 'done();' })
  vim.api.nvim_win_set_cursor(0, { 4, 0 })
  user.act('Record a bug here', 'Sends twice')
  user.sees(line_of_find, 'line 4.')
  type_lines(0, 0, { '// one', '// two' })
  user.sees(line_of_find, 'line 6.')
  type_lines(5, 6, { '// Only once', 'if (!sent) send(row);' })
  user.sees(line_of_find, 'line 7.')
end)

user.test('it goes with its file when the folder is renamed', function()
  vim.cmd('silent write')
  user.shell('git mv src/ingest src/intake')
  user.open('src/intake/dedup.ts')
  user.sees(user.lenses, 'hazard: 3 bugs')
  user.sees(line_of_find, 'line 7.')
end)

user.test("the hunt's page gives a bug's present line", function()
  type_lines(0, 0, { '// not saved' })
  user.sees(line_of_find, 'line 8.')
  vim.cmd('Tornado hunt status src/intake')
  user.sees(user.text, 'src/intake/dedup.ts:8')
  vim.fn.search('src/intake/dedup.ts:8')
  vim.cmd('normal! gF')
  user.equal(vim.api.nvim_get_current_line(), 'if (!sent) send(row);')
end)

user.test('a bug in an ignored file is refused before anything is asked', function()
  user.shell('echo out/ >>.gitignore; mkdir out; echo made >out/made.ts')
  user.open('out/made.ts')
  user.sees(user.lenses, 'hazard: git ignores this file')
  user.act('Record a bug here')
  user.sees(user.said, 'git ignores out')
end)

user.test('a mistyped area is not recorded, and a review for security is', function()
  vim.cmd('Tornado hunt probe src/mial --lens security')
  user.sees(user.said, 'Did you mean src/mail?')
  for _, focus in ipairs({ 'security', 'concurrency' }) do
    vim.cmd('Tornado hunt probe src/money --lens ' .. focus)
    user.sees(user.file('.forward/hunt.jsonl'), '"lens":"' .. focus)
  end
  user.equal(user.file('.forward/hunt.jsonl')():find('mial'), nil)
end)
