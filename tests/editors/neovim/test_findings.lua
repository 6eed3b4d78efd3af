local user = require('user')

local CLUSTER = ' tornado flat_prefix_cluster'

user.test('a folder and a file have diagnostics, and the file has both figures', function()
  user.open('src/storefront/checkout-state.ts')
  user.sees(user.diagnostics, 'src/storefront' .. CLUSTER)
  user.sees(user.diagnostics, 'src/storefront/checkout-state.ts' .. CLUSTER)
  user.sees(user.lenses, '2 files/change')
  user.sees(user.lenses, 'hazard src/storefront')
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
  user.sees(user.lenses, '5 files/change')
  vim.cmd('edit!')
end)

user.test('a folder in the quickfix list leads to a file, and is listed once', function()
  vim.cmd('Tornado findings')
  local entries = vim.tbl_filter(function(entry)
    return entry.text:find('in src/storefront start with "checkout"', 1, true)
  end, vim.fn.getqflist())
  user.equal({ #entries, entries[1].module }, { 1, 'src/storefront/' })
  user.equal(vim.fn.bufname(entries[1].bufnr):match('[^/]*$'), 'checkout-form.ts')
  for place = 1, #vim.fn.getqflist() do
    vim.cmd('silent cc ' .. place)
    user.equal(vim.fn.filereadable(vim.fn.expand('%')), 1)
  end
  vim.cmd.cclose()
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
  user.sees(user.lenses, '5 files/change')
end)

user.test('dismissing a cluster clears it, and is saved', function()
  user.open('src/billing/billing-types.ts')
  user.sees(user.diagnostics, 'src/billing' .. CLUSTER)
  user.act('Dismiss this cluster', 'Type another', 'As the API names them')
  user.stops_seeing(user.diagnostics, 'src/billing' .. CLUSTER)
  user.sees(user.file('.tornado/*.toml'), 'reason = "As the API names them"')
end)
