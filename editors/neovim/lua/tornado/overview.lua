-- What each server last said of its project.
local M = {}

--- @class tornado.Row
--- @field label string
--- @field detail string
--- @field tone string
--- @field uri? string|vim.NIL
--- @field command? lsp.Command|vim.NIL
--- @field goal? lsp.Command|vim.NIL For an item of Fix first, the command that drafts its goal.
--- @field nested boolean Whether it goes under the last row that does not.

--- @class tornado.Section
--- @field title string
--- @field summary string
--- @field tone string
--- @field brief? string|vim.NIL A few words for a status line.
--- @field command? lsp.Command|vim.NIL
--- @field rows tornado.Row[]

--- By client.
--- @type table<integer, tornado.Section[]>
local sections = {}

--- @param overview { projects: { root: string, sections: tornado.Section[] }[] }
--- @param context lsp.HandlerContext
function M.on_overview(_, overview, context)
  -- Projects come in order of root, so the client's own is before any nested in it.
  local project = overview.projects[1]
  sections[context.client_id] = project and project.sections
  vim.api.nvim_exec_autocmds('User', { pattern = 'TornadoOverview', modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

--- Nil until the project has been read.
--- @param client vim.lsp.Client
--- @return tornado.Section[]?
function M.of(client)
  return sections[client.id]
end

--- Those of the current buffer's project.
--- @return string[]
function M.briefs()
  -- A status line is drawn before any server starts, and should not be what loads `vim.lsp`.
  local client = next(sections) and vim.lsp.get_clients({ name = 'tornado', bufnr = 0 })[1]
  local briefs = {}
  for _, section in ipairs(client and M.of(client) or {}) do
    if type(section.brief) == 'string' then
      table.insert(briefs, section.brief)
    end
  end
  return briefs
end

return M
