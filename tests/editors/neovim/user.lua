-- What a user of a headless Neovim does and sees.
local M = { messages = {} }

local PATIENCE = 60000
local answers = {}

function vim.notify(message)
  table.insert(M.messages, message)
end

function vim.ui.input(options, on_answer)
  M.last_input = options
  on_answer(table.remove(answers, 1))
end

function vim.ui.select(items, options, on_choice)
  local wanted, labels = table.remove(answers, 1), vim.tbl_map(options.format_item, items)
  for place, label in ipairs(labels) do
    if wanted and label:find(wanted, 1, true) then
      return on_choice(items[place], place)
    end
  end
  -- What is not among the code actions is behind one of them.
  local menu = vim.iter(ipairs(labels)):find(function(_, label)
    return label:find('Tornado…', 1, true)
  end)
  if wanted and options.kind == 'codeaction' and menu then
    table.insert(answers, 1, wanted)
    return on_choice(items[menu], menu)
  end
  table.insert(M.messages, ('nothing chosen from: %s'):format(table.concat(labels, ' | ')))
  on_choice()
end

--- For the next prompts: text to type, or part of the choice to pick.
function M.will_answer(...)
  answers = { ... }
end

function M.test(name, body)
  M.messages = {}
  body()
  assert(#answers == 0, 'never asked for ' .. vim.inspect(answers))
  assert(not vim.v.errmsg:find('%.lua'), vim.v.errmsg)
  io.write('ok ', name, '\n')
end

function M.equal(actual, expected)
  assert(
    vim.deep_equal(actual, expected),
    vim.inspect(actual) .. ' is not ' .. vim.inspect(expected)
  )
end

local function wait(look, text, is_wanted)
  local function is_so()
    return (look():find(text, 1, true) ~= nil) == is_wanted
  end
  local failure = '%q is %s in:\n%s\nmessages:\n%s'
  if not vim.wait(PATIENCE, is_so, 10) then
    error(failure:format(text, is_wanted and 'not' or 'still', look(), M.said()), 3)
  end
end

--- Waits until what `look` returns holds `text`.
function M.sees(look, text)
  wait(look, text, true)
end

function M.stops_seeing(look, text)
  wait(look, text, false)
end

function M.said()
  return table.concat(M.messages, '\n')
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n')
end

--- Those that Neovim holds, and those that the plugin draws.
function M.lenses()
  local is_old = vim.fn.has('nvim-0.12') == 0
  local titles = vim.tbl_map(function(found)
    return (found.lens or found).command.title
  end, vim.lsp.codelens.get(is_old and 0 or { bufnr = 0 }))
  local drawn = vim.api.nvim_create_namespace('tornado.lenses')
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, drawn, 0, -1, { details = true })) do
    for _, piece in ipairs(mark[4].virt_lines[1]) do
      table.insert(titles, piece[1])
    end
  end
  return table.concat(titles, '\n')
end

--- A line for each: `path source code: message`.
function M.diagnostics()
  local lines = vim.tbl_map(function(found)
    local path = vim.fs.relpath(vim.fn.getcwd(), vim.api.nvim_buf_get_name(found.bufnr))
    return ('%s %s %s: %s'):format(path, found.source, found.code, found.message)
  end, vim.diagnostic.get())
  return table.concat(lines, '\n')
end

function M.servers()
  local names = vim.tbl_map(function(client)
    return client.name
  end, vim.lsp.get_clients({ bufnr = 0 }))
  return table.concat(names, ' ')
end

function M.file(path)
  return function()
    local found = vim.fn.glob(path, true, true)[1]
    return found and table.concat(vim.fn.readfile(found), '\n') or ''
  end
end

function M.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  M.sees(M.lenses, 'files/change')
end

--- Picks a code action, and answers its prompts.
function M.act(...)
  M.will_answer(...)
  vim.lsp.buf.code_action()
end

--- Runs a script outside the editor.
function M.shell(script)
  local run = vim.system({ 'bash', '-ec', script }):wait()
  assert(run.code == 0, run.stderr)
  return run.stdout
end

return M
