-- The server's questions and messages, through `vim.ui` and `vim.notify`.
local M = {}

-- A null is nil in Neovim 0.11 and `vim.NIL` later, so such fields are tested by their type.

--- @class tornado.Choice
--- @field value string
--- @field detail string

--- @class tornado.Question
--- @field title string
--- @field prompt string
--- @field kind 'text'|'number'|'flag'
--- @field choices tornado.Choice[]
--- @field free boolean Whether a value other than the choices may be typed.
--- @field optional boolean
--- @field error? string|vim.NIL What was wrong with the last answer.
--- @field value string The last answer.

--- @class tornado.Item
--- @field label string
--- @field value? string Nil to type one.

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO }

--- @param message string
--- @param level? integer
--- @return nil
function M.say(message, level)
  vim.notify('tornado: ' .. message, level, { title = 'tornado' })
end

--- A `format_item` that lines up two fields of `rows`.
--- @param rows table[]
--- @param first string
--- @param second string
--- @return fun(row: table): string
function M.columns(rows, first, second)
  local width = 0
  for _, row in ipairs(rows) do
    width = math.max(width, vim.fn.strwidth(row[first]))
  end
  return function(row)
    local gap = (' '):rep(width - vim.fn.strwidth(row[first]) + 2)
    return row[first] .. (row[second] == '' and '' or gap .. row[second])
  end
end

--- @param question tornado.Question
--- @return tornado.Item[]
local function items_of(question)
  if question.kind == 'flag' then
    return { { label = 'No', value = 'false' }, { label = 'Yes', value = 'true' } }
  end
  local items = {} --- @type tornado.Item[]
  local label = M.columns(question.choices, 'value', 'detail')
  for _, choice in ipairs(question.choices) do
    table.insert(items, { label = label(choice), value = choice.value })
  end
  if #items > 0 and question.free then
    table.insert(items, { label = 'Type another…' })
  end
  if #items > 0 and question.optional then
    table.insert(items, { label = 'Leave empty', value = '' })
  end
  return items
end

--- @param question tornado.Question
--- @param answer fun(value: string?)
local function ask(question, answer)
  local is_wrong = type(question.error) == 'string'
  local lead = is_wrong and question.error or question.title
  local prompt = lead .. (question.prompt == '' and '' or ' · ' .. question.prompt)
  local function input()
    vim.ui.input(
      { prompt = prompt .. (prompt:find('%?$') and ' ' or ': '), default = question.value },
      answer
    )
  end
  local items = items_of(question)
  -- What was typed comes back, to be mended.
  if #items == 0 or (is_wrong and question.free and question.kind ~= 'flag') then
    return input()
  end
  --- @param item tornado.Item
  local function label(item)
    return item.label
  end
  vim.ui.select(items, { prompt = prompt, kind = 'tornado', format_item = label }, function(item)
    if item and not item.value then
      vim.schedule(input)
    else
      answer(item and item.value)
    end
  end)
end

--- Neovim runs a request's handler in a coroutine, so it can wait for a picker.
--- @param question tornado.Question
--- @return string|vim.NIL
function M.on_prompt(_, question)
  local handler = coroutine.running()
  vim.schedule(function()
    ask(question, function(value)
      coroutine.resume(handler, value or vim.NIL)
    end)
  end)
  return coroutine.yield()
end

--- @return { uri: string, line: integer }|vim.NIL
function M.on_cursor()
  if not require('tornado.root').of_buffer(vim.api.nvim_get_current_buf()) then
    return vim.NIL
  end
  return { uri = vim.uri_from_bufnr(0), line = vim.fn.line('.') - 1 }
end

--- @param notice lsp.ShowMessageParams
function M.on_message(_, notice)
  M.say(notice.message, LEVELS[notice.type])
end

--- The server shows a command's result itself, and leaves its error to the plugin.
--- @param failure lsp.ResponseError?
function M.on_result(failure)
  if failure then
    M.say(failure.message, vim.log.levels.ERROR)
  end
end

return M
