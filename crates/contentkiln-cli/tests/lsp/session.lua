-- Types in a game's XML and in a vehicle without saving, and prints what Neovim is told.
local patience = 300000

local function say(...)
  io.stdout:write(string.format(...), "\n")
end

local function await(what, condition)
  assert(vim.wait(patience, condition), "no " .. what)
end

local function open(file)
  vim.cmd.edit(file)
  await("server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "kiln" }) > 0
  end)
end

local function ask(method, line, column)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local client = vim.lsp.get_clients({ bufnr = 0, name = "kiln" })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync("textDocument/" .. method, params, patience, 0).result
end

local function try(hover, line, text, column)
  say("hover: %s", ask("hover", hover[1], hover[2]).contents.value)
  vim.api.nvim_buf_set_lines(0, line - 1, line, true, { text })
  await("diagnostic", function()
    return #vim.diagnostic.get(0) > 0
  end)
  for _, found in ipairs(vim.diagnostic.get(0)) do
    say("diagnostic %d:%d: %s", found.lnum + 1, found.col + 1, found.message)
  end
  local labels = vim.tbl_map(function(item)
    return item.label
  end, ask("completion", line, column))
  say("completion: %s", table.concat(labels, " "))
end

vim.o.hidden = true
open("flee.xml")
try({ 2, 31 }, 2, '  <Asset Type="GameLib.Flee"><!--😀--><szie>1</szie></Asset>', 42)
open("cart.truck")
try({ 3, 5 }, 11, "2 ,7", 3)
vim.lsp.buf.format({ timeout_ms = patience })
say("formatted: %s", vim.api.nvim_buf_get_lines(0, 10, 11, true)[1])
