-- Renaming files for the server. Neovim tells no other language server of a rename, so none would
-- mend the imports.
local ui = require('tornado.ui')

local M = {}

--- A server may first have to read a large project. Ctrl-C gives up sooner.
local ANSWER_TIMEOUT = 120000

--- @param filter lsp.FileOperationFilter
--- @param file string
--- @return boolean
local function matches(filter, file)
  local glob = filter.pattern.glob
  if vim.tbl_get(filter.pattern, 'options', 'ignoreCase') == true then
    glob, file = glob:lower(), file:lower()
  end
  local is_valid, pattern = pcall(vim.glob.to_lpeg, glob)
  return (type(filter.scheme) ~= 'string' or filter.scheme == 'file')
    and filter.pattern.matches ~= 'folder'
    and is_valid
    and pattern:match(file) ~= nil
end

--- @param client vim.lsp.Client
--- @param bufnr integer
--- @return boolean
local function serves(client, bufnr)
  local file = vim.api.nvim_buf_get_name(bufnr)
  return vim.lsp.buf_is_attached(bufnr, client.id)
    or vim.iter(client.workspace_folders or {}):any(function(folder)
      return vim.fs.relpath(vim.uri_to_fname(folder.uri), file) ~= nil
    end)
end

--- The servers of a file's project that have asked to hear of its renaming.
--- @param event 'willRename'|'didRename'
--- @param bufnr integer
--- @return vim.lsp.Client[]
local function listeners(event, bufnr)
  local file = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr), { expand_env = false })
  return vim.tbl_filter(function(client)
    local wanted = { 'workspace', 'fileOperations', event, 'filters' }
    local filters = vim.tbl_get(client.server_capabilities, unpack(wanted)) or {}
    return serves(client, bufnr)
      and vim.iter(filters):any(function(filter)
        return matches(filter, file)
      end)
  end, vim.lsp.get_clients())
end

--- Lets what is scheduled run, such as a server's attaching to a buffer.
local function catch_up()
  local has_run = false
  vim.schedule(function()
    has_run = true
  end)
  vim.wait(ANSWER_TIMEOUT, function()
    return has_run
  end, 1)
end

--- Loads the files that an edit changes.
--- @param edit lsp.WorkspaceEdit
--- @return integer[] # Those of their buffers that hold no unsaved edits of the user's.
local function load_targets(edit)
  local uris = vim.tbl_keys(type(edit.changes) == 'table' and edit.changes or {})
  for _, change in ipairs(type(edit.documentChanges) == 'table' and edit.documentChanges or {}) do
    uris[#uris + 1] = vim.tbl_get(change, 'textDocument', 'uri')
  end
  local buffers = vim.tbl_map(vim.uri_to_bufnr, uris)
  vim.iter(buffers):each(vim.fn.bufload)
  catch_up()
  return vim.tbl_filter(function(bufnr)
    return not vim.bo[bufnr].modified
  end, buffers)
end

--- One that cannot be written stays modified, and tornado's page names it.
--- @param bufnr integer
local function save(bufnr)
  vim.api.nvim_buf_call(bufnr, function()
    vim.cmd('silent! update')
  end)
end

--- @param change lsp.RenameFile
--- @param namespace integer That of tornado's diagnostics.
local function rename(change, namespace)
  local old, new = vim.uri_to_fname(change.oldUri), vim.uri_to_fname(change.newUri)
  if vim.uv.fs_lstat(new) then
    error(new .. ' exists', 0)
  end
  -- A server learns at once where an open file has gone, but of others only when it next looks.
  local bufnr = vim.uri_to_bufnr(change.oldUri)
  vim.fn.bufload(bufnr)
  catch_up()

  local params = { files = { { oldUri = change.oldUri, newUri = change.newUri } } }
  local to_tell, to_save = listeners('didRename', bufnr), {}
  for _, client in ipairs(listeners('willRename', bufnr)) do
    local answer, failure =
      client:request_sync('workspace/willRenameFiles', params, ANSWER_TIMEOUT, bufnr)
    if not answer then
      error(('%s gave no answer about %s (%s)'):format(client.name, old, failure), 0)
    elseif answer.err then
      ui.say(client.name .. ': ' .. answer.err.message, vim.log.levels.WARN)
    elseif type(answer.result) == 'table' then
      vim.list_extend(to_save, load_targets(answer.result))
      vim.lsp.util.apply_workspace_edit(answer.result, client.offset_encoding)
    end
  end
  -- At once, before a server looks for the mended imports' file and remembers that there is none.
  -- Silent, or each file's line would bring a prompt to press Enter.
  local words = 'silent lua vim.lsp.util.rename(vim.uri_to_fname(%q), vim.uri_to_fname(%q))'
  vim.cmd(words:format(change.oldUri, change.newUri))
  -- They came along with the buffer, where clearing the old path's would not reach them.
  vim.diagnostic.reset(namespace, bufnr)
  vim.iter(to_save):filter(vim.api.nvim_buf_is_loaded):each(save)
  for _, client in ipairs(to_tell) do
    client:notify('workspace/didRenameFiles', params)
  end
end

--- @param words string
local function show_progress(words)
  if #vim.api.nvim_list_uis() > 0 then
    vim.cmd.redraw()
    vim.api.nvim_echo({ { words } }, false, {})
  end
end

--- One file at a time. Asked about several, a server mends each as if the others stayed.
--- @param request lsp.ApplyWorkspaceEditParams
--- @param context lsp.HandlerContext
--- @return lsp.ApplyWorkspaceEditResult
function M.on_apply_edit(failure, request, context)
  local changes = vim.tbl_filter(function(change)
    return change.kind == 'rename'
  end, request.edit.documentChanges or {})
  if #changes == 0 then
    return vim.lsp.handlers[context.method](failure, request, context)
  end
  -- Its other changes are empty, and name the files that a server should have open.
  load_targets(request.edit)
  local namespace = vim.lsp.diagnostic.get_namespace(context.client_id)
  for place, change in ipairs(changes) do
    show_progress(('tornado: moving file %d of %d'):format(place, #changes))
    local is_done, reason = pcall(rename, change, namespace)
    show_progress('')
    if not is_done then
      return { applied = false, failureReason = tostring(reason), failedChange = place - 1 }
    end
  end
  return { applied = true }
end

return M
