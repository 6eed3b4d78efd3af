-- Keeps tornado's lenses drawn and current, with Neovim's own `vim.lsp.codelens`.
local M = {}

local METHOD = 'textDocument/codeLens'
--- Since 0.12, lenses are lines of their own, and Neovim asks for them again after an edit.
local HAS_PROVIDER = vim.fn.has('nvim-0.12') == 1

local group = vim.api.nvim_create_augroup('tornado.lenses', {})

--- `vim.lsp.codelens.enable` would turn on the lenses of the buffer's other servers too, so this
--- joins the buffer's provider as Neovim itself does.
--- @return table
local function providers()
  return vim.lsp._capability.all.codelens
end

--- @param client vim.lsp.Client
--- @param bufnr integer
local function request(client, bufnr)
  if not HAS_PROVIDER then
    local document = vim.lsp.util.make_text_document_params(bufnr)
    --- @diagnostic disable-next-line: deprecated
    client:request(METHOD, { textDocument = document }, vim.lsp.codelens.on_codelens, bufnr)
  elseif providers().active[bufnr] then
    providers().active[bufnr]:request(client.id)
  end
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

--- Neovim draws a row once for each version of the text, so it misses lenses that change, or come
--- from a second server, while the text stays the same.
--- @param bufnr integer
local function redraw(bufnr)
  local provider = providers().active[bufnr]
  if provider and vim.api.nvim_buf_is_loaded(bufnr) then
    provider.row_version = {}
    vim.api.nvim__redraw({ buf = bufnr, valid = true, flush = true })
    reveal(bufnr)
  end
end

--- @param client vim.lsp.Client
--- @param bufnr integer
local function keep_current(client, bufnr)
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
      local provider = HAS_PROVIDER and providers().active[bufnr]
      if provider then
        provider:on_detach(client.id)
      end
    end
  end)
  if not HAS_PROVIDER then
    return on({ 'TextChanged', 'InsertLeave' }, function()
      request(client, bufnr)
    end)
  end
  on('LspRequest', function(data)
    if data.request.method == METHOD and data.request.type == 'complete' then
      vim.schedule(function()
        redraw(bufnr)
      end)
    end
  end)
  on('BufWinEnter', function()
    vim.schedule(function()
      redraw(bufnr)
    end)
  end)
  -- Only on arriving at the top, or CTRL-E could never leave it.
  vim.api.nvim_create_autocmd('WinScrolled', {
    group = group,
    buffer = bufnr,
    callback = function()
      if vim.tbl_get(vim.v.event, 'all', 'topline') ~= 0 then
        reveal(bufnr)
      end
    end,
  })
end

--- @param client vim.lsp.Client
--- @param bufnr integer
function M.attach(client, bufnr)
  keep_current(client, bufnr)
  if HAS_PROVIDER then
    local _ = vim.lsp.codelens -- Loading it registers the provider.
    local provider = providers().active[bufnr] or providers():new(bufnr)
    provider:on_attach(client.id)
  else
    request(client, bufnr)
  end
end

--- Neovim 0.11 has no handler for this, and 0.12's ignores a buffer once it has been edited.
--- @param context lsp.HandlerContext
--- @return vim.NIL
function M.on_refresh(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if client then
    for bufnr in pairs(client.attached_buffers) do
      request(client, bufnr)
    end
  end
  return vim.NIL
end

return M
