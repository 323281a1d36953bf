-- A user's session with project.txtar. Run by TestNeovim, with the manual's init.lua.

local function eventually(what, holds)
  if not vim.wait(60000, holds, 20) then
    error(('never happened: %s\n%s'):format(what, vim.inspect(vim.diagnostic.get())))
  end
  print('ok: ' .. what)
end

local function open(name)
  vim.cmd.edit(name)
  eventually('the server attaches to ' .. name, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'thawcheck' }) == 1
  end)
end

local function diagnostics(name)
  return vim.diagnostic.get(vim.fn.bufadd(name))
end

local function shows(name, ...)
  local want = { ... }
  return function()
    local codes = vim.tbl_map(function(d) return d.code or 'no code' end, diagnostics(name))
    table.sort(codes)
    return vim.deep_equal(codes, want)
  end
end

local function quick_fix(line, title)
  local before = vim.b.changedtick
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title, 1, true) end })
  eventually('the fix "' .. title .. '" is applied', function() return vim.b.changedtick > before end)
end

local status
vim.lsp.config('thawcheck', { on_exit = function(code) status = code end })

open('client.py')
eventually('a closed file gets its finding', shows('settings.py', 'deserialize-network'))

local function type_source()
  vim.cmd([[let &undolevels = &undolevels | 7s/b"N."/requests.get(url).content/]])
  eventually('a typed source raises the error in another file', shows('codec.py', 'deserialize-network'))
end
type_source()
local source = diagnostics('codec.py')[1].user_data.lsp.relatedInformation[1].location
assert(vim.endswith(source.uri, '/client.py') and source.range.start.line == 6, vim.inspect(source))
vim.cmd('silent undo')
eventually('undo clears it', shows('codec.py'))
type_source()

open('codec.py')
eventually('the range covers the call, after an emoji', function()
  local d = diagnostics('codec.py')[1]
  return d and vim.fn.getline(d.lnum + 1):sub(d.col + 1, d.end_col) == 'pickle.loads(blob)'
end)
vim.fn.search('loads')
local hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 60000)
assert(vim.inspect(hover):find('client.py:7', 1, true), vim.inspect(hover))

quick_fix(5, 'Suppress')
eventually('a suppression needs a reason', shows('codec.py', 'deserialize-network', 'invalid-suppression'))
vim.cmd('5normal! Aour own server')
eventually('with a reason it silences the finding', shows('codec.py'))

open('settings.py')
quick_fix(6, 'safe_load')
eventually('the repair clears its finding', shows('settings.py'))

local message
vim.lsp.handlers['window/showMessage'] = function(_, params) message = params.message end
vim.fn.writefile({ 'level = [' }, 'thawcheck.toml')
vim.cmd('silent write')
eventually('a bad config is shown', function() return message and message:find('thawcheck.toml', 1, true) ~= nil end)
eventually('open files are marked as unchecked', shows('settings.py', 'no code'))
vim.fn.delete('thawcheck.toml')
vim.cmd('silent write')
eventually('checking resumes', shows('settings.py'))

vim.lsp.get_clients({ name = 'thawcheck' })[1]:stop()
eventually('the server exits cleanly', function() return status == 0 end)
