-- Which project a buffer belongs to.
local M = {}

--- Neovim sends a server the whole text, and no source file is this large.
local SIZE_LIMIT = 8 * 1024 * 1024
--- What marks a project that has no git.
local MANIFESTS = { 'tornado.toml', 'Cargo.toml', 'go.mod', 'package.json', 'pyproject.toml' }

--- The folder where the server keeps a project's pages and drafts, if `file` is in one.
--- @param file string
--- @return string?
function M.kept_folder(file)
  return vim.fs.normalize(file):match('^.*/tornado/[^/]*%-' .. ('%x'):rep(12) .. '/')
end

--- @param file string
--- @return string?
local function kept_for(file)
  local folder = M.kept_folder(file)
  local tag = folder and folder .. 'repository'
  return tag and vim.fn.filereadable(tag) == 1 and vim.fn.readfile(tag)[1] or nil
end

--- Outside the working folder, a manifest is most likely a dependency's.
--- @param file string
--- @return string?
local function without_git(file)
  local folder = vim.fn.getcwd()
  local is_project = vim.iter(MANIFESTS):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
  end)
  return is_project and vim.fs.relpath(folder, file) and folder or nil
end

--- @param bufnr integer
--- @return boolean
local function is_ordinary_file(bufnr)
  local name = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr))
  return vim.bo[bufnr].buftype == ''
    and name ~= ''
    and vim.startswith(vim.uri_from_bufnr(bufnr), 'file://')
    and not name:find('/%.git/')
    and vim.fn.isdirectory(name) == 0
    and vim.fn.getfsize(name) <= SIZE_LIMIT
end

--- Nil for help, netrw, git's own files, and whatever is in no project.
--- @param bufnr integer
--- @return string?
function M.of_buffer(bufnr)
  if not is_ordinary_file(bufnr) then
    return nil
  end
  local file = vim.api.nvim_buf_get_name(bufnr)
  local root = kept_for(file) or vim.fs.root(file, '.git') or without_git(file)
  return root and vim.uv.fs_realpath(root)
end

--- @return string
function M.of_working_folder()
  local folder = vim.fn.getcwd()
  return vim.uv.fs_realpath(vim.fs.root(folder, '.git') or folder) or folder
end

return M
