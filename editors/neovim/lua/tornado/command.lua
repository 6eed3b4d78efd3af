-- `:Tornado`. Its commands and their arguments come from the server's table.
local clients = require('tornado.client')
local ui = require('tornado.ui')

local M = {}

--- @class tornado.Field
--- @field flag? string|vim.NIL
--- @field kind 'text'|'number'|'flag'
--- @field choices tornado.Choice[]

--- @class tornado.Command
--- @field words string
--- @field title? string|vim.NIL Null for one that only actions run.
--- @field listed? boolean False until a project has a use for it.
--- @field fields tornado.Field[]
--- @field id? string
--- @field run? fun() For one of the plugin's own.

local LIST_TIMEOUT = 10000

--- @type tornado.Command[]
local OWN = {
  {
    words = 'overview',
    title = 'Open the Side View',
    fields = {},
    run = require('tornado.side_view').open,
  },
  {
    words = 'findings',
    title = 'List Findings',
    fields = {},
    run = require('tornado.quickfix').open,
  },
  {
    words = 'restart',
    title = 'Restart Server',
    fields = {},
    run = clients.restart,
  },
}

--- @param client vim.lsp.Client
--- @return tornado.Command[]
local function commands_of(client)
  --- @diagnostic disable-next-line: param-type-mismatch
  local reply = client:request_sync('tornado/commands', vim.empty_dict(), LIST_TIMEOUT)
  return vim.list_extend(reply and reply.result or {}, OWN)
end

--- @param commands tornado.Command[]
--- @param line string
--- @return tornado.Command? command The one that `line` starts with.
--- @return string arguments What follows its words.
local function split(commands, line)
  for _, command in ipairs(commands) do
    local rest = (line .. ' '):match(
      '^%s*' .. vim.pesc(command.words):gsub(' ', '%%s+') .. '%s(.*)'
    )
    if rest then
      return command, rest:sub(1, -2)
    end
  end
  return nil, line
end

--- @param commands tornado.Command[]
--- @param words string
--- @return tornado.Command[] # Those that start with these whole words.
local function under(commands, words)
  local prefix = (vim.trim(words):gsub('%s+', ' ') .. ' '):gsub('^ $', '')
  return vim.tbl_filter(function(command)
    return type(command.title) == 'string'
      and command.listed ~= false
      and vim.startswith(command.words, prefix)
  end, commands)
end

--- Expands `%` and `%:h`, up to the first quotation: what is quoted is the user's own text.
--- @param arguments string
--- @return string
local function with_file_names(arguments)
  local plain, quoted = arguments:match([[^([^'"]*)(.*)]])
  return plain:gsub('%S+', function(word)
    if word == '%' or word == '%:h' then
      return ("'%s'"):format(vim.fn.expand('%:p' .. word:sub(2)):gsub("'", [['\'']]))
    end
  end) .. quoted
end

--- @param client vim.lsp.Client
--- @param command tornado.Command
--- @param arguments string
local function execute(client, command, arguments)
  if command.run then
    return command.run()
  end
  client:exec_cmd({ title = command.words, command = command.id, arguments = { arguments } })
end

--- Runs the command that `line` names. With no words, or only a group's, it offers a choice.
--- @param line string
function M.run(line)
  local client = clients.current()
  if not client then
    return
  end
  local commands = commands_of(client)
  local command, arguments = split(commands, line)
  if command then
    return execute(client, command, with_file_names(arguments))
  end
  local offered = under(commands, line)
  if #offered == 0 then
    return ui.say(
      ('there is no command "%s". :Tornado lists them'):format(line),
      vim.log.levels.ERROR
    )
  end
  local label = ui.columns(offered, 'words', 'title')
  local options = { prompt = 'tornado', kind = 'tornado', format_item = label }
  vim.ui.select(offered, options, function(one)
    if one then
      execute(client, one, '')
    end
  end)
end

--- The server reads paths from the project's root, whatever the working folder is.
--- @param root string
--- @param lead string
--- @return string[]
local function paths(root, lead)
  local folder, found = lead:match('^.*/') or '', {}
  for name, kind in vim.fs.dir(vim.fs.joinpath(root, (folder:gsub('\\', '')))) do
    if name:sub(1, 1) ~= '.' or lead:sub(#folder + 1, #folder + 1) == '.' then
      table.insert(
        found,
        folder .. vim.fn.escape(name, ' \\\'"#') .. (kind == 'directory' and '/' or '')
      )
    end
  end
  return found
end

--- @param command tornado.Command
--- @param previous string? The word before the one being typed.
--- @param lead string
--- @param root string
--- @return string[]
local function argument_candidates(command, previous, lead, root)
  local flags, field, by_place = {}, nil, nil
  for _, one in ipairs(command.fields) do
    if type(one.flag) ~= 'string' then
      by_place = by_place or one
    else
      table.insert(flags, one.flag)
      field = one.flag == previous and one.kind ~= 'flag' and one or field
    end
  end
  field = field or not vim.startswith(lead, '-') and by_place
  if not field then
    return flags
  elseif #field.choices > 0 then
    return vim.tbl_map(function(choice)
      return choice.value
    end, field.choices)
  end
  return field.kind == 'text' and paths(root, lead) or {}
end

--- @param lead string The word being typed.
--- @param line string All that follows `:Tornado`, up to the cursor.
--- @return string[]
function M.complete(lead, line)
  local client = clients.is_enabled() and clients.is_installed() and clients.current()
  if not client then
    return {}
  end
  local commands, before = commands_of(client), line:sub(1, #line - #lead)
  local command, arguments = split(commands, before)
  local candidates = {}
  if command then
    candidates = argument_candidates(command, arguments:match('(%S+)%s*$'), lead, client.root_dir)
  else
    local _, depth = before:gsub('%S+', '')
    for _, one in ipairs(under(commands, before)) do
      table.insert(candidates, vim.split(one.words, ' ')[depth + 1])
    end
  end
  local seen = {}
  return vim.tbl_filter(function(candidate)
    local is_new = not seen[candidate]
    seen[candidate] = true
    return is_new and vim.startswith(candidate, lead)
  end, candidates)
end

return M
