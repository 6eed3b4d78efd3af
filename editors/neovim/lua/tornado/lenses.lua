-- Keeps tornado's lenses drawn and current.
--
-- Neovim 0.12 turns lenses on for all of a buffer's servers at once. So where the user has them
-- off, tornado's are drawn here, and where they are on, Neovim draws them.
local M = {}

local METHOD = 'textDocument/codeLens'
local REFRESH = 'workspace/codeLens/refresh'
local HAS_SWITCH = vim.fn.has('nvim-0.12') == 1

local group = vim.api.nvim_create_augroup('tornado.lenses', {})
local namespace = vim.api.nvim_create_namespace('tornado.lenses')

--- @param bufnr integer
--- @return boolean
local function neovim_draws(bufnr)
  return HAS_SWITCH and vim.lsp.codelens.is_enabled({ bufnr = bufnr })
end

--- Lines above the first are out of view until the window is scrolled up to them.
--- @param bufnr integer
local function reveal(bufnr)
  for _, window in ipairs(vim.fn.win_findbuf(bufnr)) do
    vim.api.nvim_win_call(window, function()
      if vim.fn.line('w0') == 1 then
        local above = vim.api.nvim_win_text_height(0, { end_row = 0, end_vcol = 0 }).fill
        vim.fn.winrestview({ topfill = above })
      end
    end)
  end
end

--- @param bufnr integer
--- @param lenses lsp.CodeLens[]
local function draw(bufnr, lenses)
  local rows = {} --- @type table<integer, [string, string][]>
  for _, lens in ipairs(lenses) do
    local row = rows[lens.range.start.line] or {}
    if #row > 0 then
      table.insert(row, { ' | ', 'LspCodeLensSeparator' })
    end
    table.insert(row, { lens.command.title, 'LspCodeLens' })
    rows[lens.range.start.line] = row
  end
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  for line, row in pairs(rows) do
    if line < vim.api.nvim_buf_line_count(bufnr) then
      local above = { virt_lines = { row }, virt_lines_above = true }
      vim.api.nvim_buf_set_extmark(bufnr, namespace, line, 0, above)
    end
  end
  reveal(bufnr)
end

--- @param client vim.lsp.Client
--- @param bufnr integer
local function request(client, bufnr)
  local document = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
  if not HAS_SWITCH then
    --- @diagnostic disable-next-line: deprecated
    client:request(METHOD, document, vim.lsp.codelens.on_codelens, bufnr)
  elseif not neovim_draws(bufnr) then
    client:request(METHOD, document, function(_, lenses)
      if vim.lsp.buf_is_attached(bufnr, client.id) and not neovim_draws(bufnr) then
        draw(bufnr, lenses or {})
      end
    end, bufnr)
  end
end

--- Has Neovim ask again, and draw what it has. By itself it draws a row once for each version of
--- the text, and so misses the lenses of whichever server answers second.
--- @param client vim.lsp.Client
local function have_neovim_redraw(client)
  vim.lsp.handlers[REFRESH](nil, nil, { client_id = client.id, method = REFRESH })
end

--- @param client vim.lsp.Client
--- @param bufnr integer
function M.attach(client, bufnr)
  --- @param events string|string[]
  --- @param callback fun(data: any)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      buffer = bufnr,
      callback = function(event)
        callback(event.data)
      end,
    })
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })
  on('LspDetach', function(data)
    if data.client_id == client.id then
      vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })
      vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
    end
  end)
  on({ 'TextChanged', 'InsertLeave', 'BufWinEnter' }, function()
    request(client, bufnr)
    reveal(bufnr)
  end)
  on('LspRequest', function(data)
    if
      data.request.method == METHOD
      and data.request.type == 'complete'
      and neovim_draws(bufnr)
    then
      vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
      vim.schedule(function()
        if data.client_id ~= client.id then
          have_neovim_redraw(client)
        end
        vim.cmd.redraw()
        reveal(bufnr)
      end)
    end
  end)
  -- Only on arriving at the top, or CTRL-E could never leave it.
  on('WinScrolled', function()
    if vim.tbl_get(vim.v.event, 'all', 'topline') ~= 0 then
      reveal(bufnr)
    end
  end)
  request(client, bufnr)
end

--- @param context lsp.HandlerContext
--- @return vim.NIL
function M.on_refresh(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if not client then
    return vim.NIL
  end
  for bufnr in pairs(client.attached_buffers) do
    if neovim_draws(bufnr) then
      -- Neovim's own handler passes over a buffer once it has been edited.
      vim.lsp.codelens.enable(false, { bufnr = bufnr })
      vim.lsp.codelens.enable(true, { bufnr = bufnr })
    else
      request(client, bufnr)
    end
  end
  return vim.NIL
end

return M
