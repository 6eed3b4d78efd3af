local M = {}

--- The current change, any alarm and the goal, in a few words. It is in 'statusline' format, so
--- text from a repository is never taken for an item.
--- @return string
function M.statusline()
  return (table.concat(require('tornado.overview').briefs(), ' · '):gsub('%%', '%%%%'))
end

return M
