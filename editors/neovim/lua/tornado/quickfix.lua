-- Findings as a quickfix list in which every entry leads to a file.
local M = {}

local READ_TIMEOUT = 10000
local TYPES = { 'E', 'W', 'I', 'N' }

--- @param diagnostic vim.Diagnostic
--- @return integer[] # The buffers of the files that it is about.
local function related(diagnostic)
  local places = vim.tbl_get(diagnostic, 'user_data', 'lsp', 'relatedInformation') or {}
  return vim.tbl_map(function(place)
    return vim.uri_to_bufnr(place.location.uri)
  end, places)
end

--- @param bufnr integer
--- @return boolean
local function is_folder(bufnr)
  return vim.fn.isdirectory(vim.api.nvim_buf_get_name(bufnr)) == 1
end

--- A folder's finding is listed under the folder's name, and leads to the first of its files. Its
--- echoes on those files are left out.
--- @param diagnostics vim.Diagnostic[]
--- @param root string
--- @return vim.quickfix.entry[]
local function entries_of(diagnostics, root)
  local echoes, entries = {}, {} --- @type table<string, true>, vim.quickfix.entry[]
  for _, diagnostic in ipairs(diagnostics) do
    for _, bufnr in ipairs(is_folder(diagnostic.bufnr) and related(diagnostic) or {}) do
      echoes[diagnostic.code .. bufnr] = not is_folder(bufnr) or nil
    end
  end
  for _, diagnostic in ipairs(diagnostics) do
    local entry = {
      bufnr = diagnostic.bufnr,
      lnum = diagnostic.lnum + 1,
      col = diagnostic.col + 1,
      type = TYPES[diagnostic.severity],
      text = diagnostic.message,
    }
    if is_folder(entry.bufnr) then
      entry.module = (vim.fs.relpath(root, vim.api.nvim_buf_get_name(entry.bufnr)) or '.') .. '/'
      entry.bufnr = related(diagnostic)[1] or entry.bufnr
    end
    if not echoes[diagnostic.code .. diagnostic.bufnr] then
      table.insert(entries, entry)
    end
  end
  return entries
end

function M.open()
  local client = require('tornado.client').current()
  if not client then
    return
  end
  -- The overview follows the diagnostics, so with it they have all arrived.
  local is_read = vim.wait(READ_TIMEOUT, function()
    return require('tornado.overview').of(client) ~= nil
  end, 5)
  local namespace = vim.lsp.diagnostic.get_namespace(client.id)
  local diagnostics = vim.diagnostic.get(nil, { namespace = namespace })
  table.sort(diagnostics, function(one, other)
    if one.severity ~= other.severity then
      return one.severity < other.severity
    end
    return vim.fn.bufname(one.bufnr) < vim.fn.bufname(other.bufnr)
  end)
  local entries = entries_of(diagnostics, client.root_dir)
  local is_ours = vim.fn.getqflist({ title = true }).title == 'tornado'
  if #entries > 0 or is_ours then
    vim.fn.setqflist({}, is_ours and 'r' or ' ', { title = 'tornado', items = entries })
    vim.cmd('botright cwindow')
  end
  if #entries == 0 then
    require('tornado.ui').say(is_read and 'no findings' or 'the project has not been read yet')
  end
end

return M
