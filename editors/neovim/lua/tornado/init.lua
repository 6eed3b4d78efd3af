local M = {}

--- The current change, any alarm and the goal, in a few words. It is in 'statusline' format, so
--- text from a repository is never taken for an item.
--- @return string
function M.statusline()
  return (table.concat(require('tornado.overview').briefs(), ' · '):gsub('%%', '%%%%'))
end

--- Fills the quickfix list with the project's findings, and opens it.
function M.findings()
  require('tornado.quickfix').open()
end

return M
