local user = require('user')

local CLUSTER = ' tornado flat_prefix_cluster'

user.test('a folder and a file have diagnostics, and the file has both figures', function()
  user.open('src/storefront/checkout-state.ts')
  user.sees(user.diagnostics, 'src/storefront' .. CLUSTER)
  user.sees(user.diagnostics, 'src/storefront/checkout-state.ts' .. CLUSTER)
  user.sees(user.lenses, 'files/change: usually 2')
  user.sees(user.lenses, 'hazard: ')
end)

user.test('a file that had a diagnostic before it was opened keeps its short name', function()
  user.sees(user.diagnostics, 'src/ingest/feed.ts tornado open_find')
  user.equal(vim.fn.bufname('feed.ts'), 'src/ingest/feed.ts')
end)

user.test('the main server keeps its diagnostics, and its lenses stay off', function()
  user.sees(user.diagnostics, 'main diagnostic')
  user.equal(user.lenses():find('main lens'), nil)
end)

user.test('a commit from outside changes the figure, in a buffer that has been edited', function()
  vim.api.nvim_buf_set_lines(0, 1, 1, false, { '// typed' })
  user.shell([[
    for round in 1 2 3 4 5 6; do
      for name in checkout-state address banner basket menu; do
        echo "// $round" >>src/storefront/$name.ts
      done
      git commit -qam "Widen $round"
    done
  ]])
  user.sees(user.lenses, ' 5, yours ')
  vim.cmd('edit!')
end)

local function jump_to_folder(code)
  for place, entry in ipairs(vim.fn.getqflist()) do
    local found = vim.diagnostic.get(entry.bufnr)
    local is_wanted = vim.iter(found):any(function(one)
      return one.code == code and entry.text:find(one.message, 1, true)
    end)
    if is_wanted and vim.fn.isdirectory(vim.fn.bufname(entry.bufnr)) == 1 then
      return vim.cmd('silent cc ' .. place)
    end
  end
  error('no folder is listed with ' .. code)
end

user.test("a folder's row opens its evidence, from tornado's list or Neovim's own", function()
  vim.cmd('Tornado findings')
  local entries = vim.tbl_filter(function(entry)
    return entry.text:find('in src/storefront start with "checkout"', 1, true)
  end, vim.fn.getqflist())
  user.equal({ #entries, entries[1].module }, { 1, 'src/storefront/' })
  for _, code in ipairs({ 'flat_prefix_cluster', 'change_amplification' }) do
    if code == 'change_amplification' then
      vim.diagnostic.setqflist({ open = false })
    end
    jump_to_folder(code)
    user.sees(user.text, ' · shop\n')
    vim.cmd.normal('q')
    vim.cmd.cclose()
    user.equal(vim.fn.filereadable(vim.fn.expand('%')), 1)
  end
end)

user.test('the folder itself can still be browsed', function()
  vim.cmd('edit src/billing')
  user.sees(user.text, 'billing-types.ts')
  vim.cmd.split('src/main.ts')
  user.sees(user.servers, 'tornado')
  vim.cmd.close()
  user.equal(vim.bo.filetype, 'netrw')
  user.equal(#vim.api.nvim_list_wins(), 1)
end)

user.test('an ordinary line has one action', function()
  user.open('src/mail/receipt.ts')
  vim.api.nvim_win_set_cursor(0, { 200, 0 })
  vim.lsp.buf.code_action({
    filter = function(_, client)
      return not client or vim.lsp.get_client_by_id(client).name == 'tornado'
    end,
  })
  user.sees(user.said, 'nothing chosen from: Tornado…')
  user.equal(user.said():find('|'), nil)
end)

user.test('moving the files clears the cluster, and the figure follows them', function()
  user.shell([[
    cd src/storefront && mkdir checkout
    for file in checkout-*; do git mv $file checkout/${file#checkout-}; done
    git commit -qm 'Give the checkout a folder'
  ]])
  user.stops_seeing(user.diagnostics, 'src/storefront' .. CLUSTER)
  user.stops_seeing(user.diagnostics, 'checkout-state.ts' .. CLUSTER)
  user.open('src/storefront/checkout/state.ts')
  user.sees(user.lenses, ' 5, yours ')
end)

user.test('dismissing a cluster clears it, and is saved', function()
  user.open('src/billing/billing-types.ts')
  user.sees(user.diagnostics, 'src/billing' .. CLUSTER)
  user.act('Dismiss this cluster', 'Type another', 'As the API names them')
  user.stops_seeing(user.diagnostics, 'src/billing' .. CLUSTER)
  user.sees(user.file('.tornado/*.toml'), 'reason = "As the API names them"')
end)
