-- `:Tornado overview`: Fix first and every section, in a window that keeps itself current.
local M = {}

local NAME = 'tornado://overview'
local WIDTH = 56
local HIGHLIGHTS = {
  good = 'DiagnosticOk',
  warning = 'DiagnosticWarn',
  bad = 'DiagnosticError',
  unknown = 'DiagnosticHint',
}

local namespace = vim.api.nvim_create_namespace('tornado.side_view')

--- @param row tornado.Row|tornado.Section
--- @return string
local function indent(row)
  return row.nested and '      ' or '  '
end

--- @param bufnr integer
--- @param sections tornado.Section[]?
--- @return (tornado.Section|tornado.Row)[] # What each line stands for.
local function draw(bufnr, sections)
  local lines, targets = { not sections and 'Reading the project…' or nil }, {}
  local function add(text, target)
    table.insert(lines, text)
    targets[#lines] = target
  end
  for _, section in ipairs(sections or {}) do
    add(('%s: %s'):format(section.title, section.summary), section)
    for _, row in ipairs(section.rows) do
      add(('%s%s: %s'):format(indent(row), row.label, row.detail), row)
    end
    add('')
  end
  vim.bo[bufnr].modifiable = true
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, lines)
  vim.bo[bufnr].modifiable = false
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  for line, target in pairs(targets) do
    vim.api.nvim_buf_set_extmark(bufnr, namespace, line - 1, 0, {
      end_col = target.title and #target.title or #indent(target) + #target.label,
      hl_group = HIGHLIGHTS[target.tone] or (target.title and 'Title' or 'Identifier'),
    })
  end
  return targets
end

--- Runs a line's command, or else opens its file, in the window that the user came from.
--- @param client vim.lsp.Client
--- @param target? tornado.Section|tornado.Row
--- @param key 'command'|'goal'
local function follow(client, target, key)
  local command, uri = target and target[key], key == 'command' and target and target.uri
  if type(command) == 'table' then
    vim.cmd.wincmd('p')
    client:exec_cmd(command)
  elseif type(uri) == 'string' then
    vim.cmd.wincmd('p')
    vim.cmd.edit(vim.fn.fnameescape(vim.uri_to_fname(uri)))
  elseif key == 'goal' then
    require('tornado.ui').say('only an item of Fix first has a goal to draft')
  end
end

function M.open()
  local client = require('tornado.client').current()
  if not client then
    return
  end
  -- The one that is open may be another project's.
  if vim.fn.bufexists(NAME) == 1 then
    vim.api.nvim_buf_delete(vim.fn.bufnr(NAME), { force = true })
  end
  local bufnr, targets = vim.api.nvim_create_buf(false, true), {}
  vim.api.nvim_open_win(bufnr, true, { split = 'left', win = -1, width = WIDTH })
  vim.api.nvim_buf_set_name(bufnr, NAME)
  vim.bo.bufhidden = 'wipe'
  vim.cmd('setlocal wrap linebreak breakindent breakindentopt=shift:2 winfixwidth')
  vim.cmd('setlocal nonumber norelativenumber nospell signcolumn=no')

  local function refresh()
    if not vim.api.nvim_buf_is_valid(bufnr) then
      return true
    end
    -- After a restart, the project has another client.
    local clients = vim.iter(vim.lsp.get_clients({ name = 'tornado' }))
    client = clients:find(function(other)
      return other.root_dir == client.root_dir
    end) or client
    targets = draw(bufnr, require('tornado.overview').of(client))
  end
  refresh()
  vim.api.nvim_create_autocmd('User', { pattern = 'TornadoOverview', callback = refresh })

  local function map(keys, key, description)
    vim.keymap.set('n', keys, function()
      follow(client, targets[vim.fn.line('.')], key)
    end, { buffer = bufnr, desc = description })
  end
  map('<CR>', 'command', 'Show the details')
  map('d', 'goal', 'Draft a goal')
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = bufnr, desc = 'Close the overview' })
end

return M
