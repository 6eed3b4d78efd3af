-- Findings as a quickfix list in which no entry is a dead end.
local M = {}

local READ_TIMEOUT = 10000
local TYPES = { 'E', 'W', 'I', 'N' }

--- One jump enters a folder's buffer several times.
local is_jumping = false
local last_entry --- @type string?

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

--- A folder's finding is listed under the folder's name. Its echoes on files are left out.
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
      local folder = vim.fs.relpath(root, vim.api.nvim_buf_get_name(entry.bufnr)) or '.'
      entry.module = folder == '.' and 'this repository' or folder .. '/'
    end
    if not echoes[diagnostic.code .. diagnostic.bufnr] then
      table.insert(entries, entry)
    end
  end
  return entries
end

--- The finding of the entry that the quickfix list or the location list is at, if it is `folder`'s.
--- @param folder string
--- @return vim.Diagnostic?
--- @return string? entry What tells that entry from any other.
local function chosen_finding(folder)
  local what = { id = 0, idx = 0, items = true }
  for _, list in ipairs({ vim.fn.getloclist(0, what), vim.fn.getqflist(what) }) do
    local entry = list.items[list.idx]
    local name = entry and entry.bufnr > 0 and vim.api.nvim_buf_get_name(entry.bufnr)
    if name and vim.uv.fs_realpath(name) == vim.uv.fs_realpath(folder) then
      local finding = vim.iter(vim.diagnostic.get(entry.bufnr)):find(function(found)
        return found.source == 'tornado' and entry.text:find(found.message, 1, true)
      end)
      return finding, list.id .. ':' .. list.idx
    end
  end
end

--- A jump to a folder's finding, from any list of diagnostics, shows the first file that it is
--- about, and its evidence.
--- @param folder string
function M.on_folder(folder)
  local finding, entry = chosen_finding(folder)
  local is_from_list = vim.bo[vim.fn.winbufnr(vim.fn.winnr('#'))].buftype == 'quickfix'
  -- A list stays at its entry, so the user may only be browsing that folder now.
  if not finding or is_jumping or (entry == last_entry and not is_from_list) then
    return
  end
  is_jumping, last_entry = true, entry
  -- After a file browser has had its turn.
  vim.schedule(function()
    is_jumping = false
    local file = vim.iter(related(finding)):find(function(bufnr)
      return not is_folder(bufnr)
    end)
    if file then
      vim.bo[file].buflisted = true
      vim.api.nvim_win_set_buf(0, file)
    end
    local evidence = vim.tbl_get(finding, 'user_data', 'lsp', 'data', 'evidence')
    local client = type(evidence) == 'table' and require('tornado.client').current()
    if client then
      client:exec_cmd(evidence)
    end
  end)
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
