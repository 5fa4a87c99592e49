-- `:Stet`, the Lua API and the health check.
local t = require('harness')
local cases = {}

local SOURCE = 'class Parser:\n    def parse(self):\n        return 1\n\n\ndef main():\n    pass\n'

function cases.edit_previews_a_range_and_undo_takes_it_back()
  t.write('a.txt', 'one\ntwo\n')
  t.write('notes', 'not a script\n' .. t.header('a.txt') .. '@@ 2\nTWO\nnor this\n')
  local editor = t.editor('notes', { review = true })
  for _, key in ipairs({ 'q', '<CR>' }) do
    editor:type(':2,4Stet edit<CR>')
    editor:wait_for_windows(2)
    t.contains(table.concat(editor:lines(), '\n'), '-two\n+TWO')
    t.equal(t.disk('a.txt'), 'one\ntwo\n')
    editor:type(key)
  end
  t.eventually(function()
    return editor:eval('notices[1]') == 'stet: changed a.txt'
  end)
  t.equal(t.disk('a.txt'), 'one\nTWO\n')

  editor:type(':Stet log<CR>')
  editor:wait_for_windows(2)
  t.contains(table.concat(editor:lines(), '\n'), 'a.txt')
  editor:type('q:Stet undo<CR>')
  t.eventually(function()
    return t.disk('a.txt') == 'one\ntwo\n'
  end)
end

function cases.a_preview_that_has_gone_stale_is_shown_again()
  t.write('a.txt', 'one\ntwo\n')
  local editor = t.editor('a.txt')
  editor:type(':Stet vi dd<CR>')
  editor:wait_for_windows(2)
  t.contains(table.concat(editor:lines(), '\n'), '-one')
  t.edit(t.header('a.txt') .. '@@ after 0\nzero\n')
  editor:type('<CR>')
  t.eventually(function()
    return editor:eval('notices[1]') ~= vim.NIL
  end)
  t.equal(t.disk('a.txt'), 'zero\none\ntwo\n')
  t.contains(table.concat(editor:lines(), '\n'), '-zero')
  editor:type('<CR>')
  editor:wait_for_lines({ 'one', 'two' })
end

function cases.a_refusal_is_shown()
  t.write('script.stet', '@@@ missing.txt\n@@ s/a/b/\n')
  local editor = t.editor('script.stet')
  t.equal(editor:eval('vim.bo.syntax'), 'stet')
  editor:type(':Stet! edit<CR>')
  editor:wait_for_windows(2)
  t.contains(table.concat(editor:lines(), '\n'), 'missing.txt')
end

function cases.vi_starts_at_the_cursor_and_needs_no_review()
  t.write('a.txt', 'one\n😀 two three\n')
  local editor = t.editor('a.txt', { review = true })
  editor:type('Gft:Stet! vi ciw 2<CR>')
  editor:wait_for_lines({ 'one', '😀 2 three' })
end

function cases.outline_jumps_to_a_symbol()
  t.write('a.py', SOURCE)
  local editor = t.editor('a.py')
  editor:lua([[
    vim.ui.select = function(items, options, choose)
      _G.labels = vim.tbl_map(options.format_item, items)
      choose(items[2])
    end
  ]])
  editor:type('Oimport os<Esc>:Stet outline<CR>')
  t.eventually(function()
    return editor:eval('labels ~= nil')
  end)
  t.equal(editor:eval('labels'), { 'class Parser', '  def parse(self)', 'def main()' })
  t.equal(editor:eval('vim.api.nvim_win_get_cursor(0)'), { 3, 4 })
end

function cases.a_reference_lets_an_agent_edit_with_no_read()
  t.write('a b.txt', 'one\ntwo\nthree\n')
  local editor = t.editor('a b.txt')
  editor:type('Otyped<Esc>jVj:Stet reference<CR>')
  t.eventually(function()
    return editor:eval('#notices') > 0
  end)
  local reference = editor:eval([[vim.fn.getreg('"')]])
  t.contains(reference, '\n2\tone\n3\ttwo\n')
  t.edit(t.header_of(reference) .. '@@ 2-3\nboth\n')
  t.equal(editor:lines(), { 'typed', 'both', 'three' })
end

function cases.subcommands_complete()
  local editor = t.editor('a.txt')
  t.equal(editor:eval("vim.fn.getcompletion('Stet re', 'cmdline')"), { 'reference', 'revert', 'review' })
  t.equal(editor:eval("vim.fn.getcompletion('Stet review o', 'cmdline')"), { 'on', 'off' })
  editor:type(':Stet<CR>')
  local usage = table.concat(editor:lines(), '\n')
  for _, name in ipairs(editor:eval("vim.fn.getcompletion('Stet ', 'cmdline')")) do
    t.contains(usage, ' ' .. name)
  end
  editor:type('q:Stet nonsense<CR>')
  t.contains(editor:eval('notices[1]'), 'outline')
end

function cases.the_api_blocks_or_calls_back()
  t.write('a.py', SOURCE)
  vim.opt.runtimepath:prepend(t.plugin)
  local stet = require('stet')
  stet.setup({ cmd = { t.program, 'lsp' } })
  vim.cmd.edit('a.py')
  local blob = stet.outline({ path = 'a.py' }).blob
  t.equal(stet.edit({ script = '@@@ a.py ' .. blob .. '\n@@ before 1\nimport os\n' }).applied, true)
  t.equal(vim.fn.getline(1), 'import os')

  local line
  stet.resolve({ path = 'a.py', blob = blob, place = 'main' }, function(_, result)
    line = result.range.start.line
  end)
  t.eventually(function()
    return line == 6
  end)
  t.equal(stet.read({ path = 'missing' }).refused, true)
  t.contains(select(2, pcall(stet.read, {})), 'path')
end

function cases.the_api_searches_lists_and_edits_by_pattern_glob_and_range()
  t.write('src/a.py', SOURCE)
  t.write('src/b.py', 'size = len(1)\n')
  vim.opt.runtimepath:prepend(t.plugin)
  local stet = require('stet')
  t.contains(stet.ls({ path = 'src' }).text, 'b.py')
  local file = stet.grep({ pattern = 'PASS', ignoreCase = true, globs = { '*.py' } }).files[1]
  t.equal({ file.path, file.lines[1].line }, { 'src/a.py', 7 })
  stet.edit({ edits = { { path = file.path, blob = file.blob, op = 'replace', place = '7-7', text = '    len(2)' } } })
  stet.edit({ script = '@@@ src/*.py\n@@ s/len\\((\\d)\\)/count($1)/r\n' })
  t.contains(stet.diff({ path = file.path, blob = file.blob }).text, 'count(2)')
  t.equal(t.disk('src/b.py'), 'size = count(1)\n')
end

function cases.the_api_finds_uses_and_renames_by_meaning()
  t.write('a.py', SOURCE .. '\n\ndef parse(other):\n    return other.parse()\n')
  local editor = t.editor('b.py')
  editor:type('ifrom a import Parser<CR>Parser.parse(Parser())<Esc>')
  t.contains(editor:eval("require('stet').refs({ symbol = 'Parser.parse' }).text"), 'Parser.parse(Parser())')
  t.equal(editor:eval("require('stet').rename({ old = 'Parser.parse', new = 'read' }).refused"), true)
  t.equal(
    editor:eval("require('stet').rename({ old = 'Parser.parse', new = 'read', also = { 'other' } }).applied"),
    true
  )
  t.equal(editor:lines()[2], 'Parser.read(Parser())')
  t.contains(t.disk('a.py'), 'def parse(other):\n    return other.read()')
end

function cases.symbols_are_left_to_another_server()
  t.write('a.py', SOURCE)
  local editor = t.editor('a.py')
  local answering = [[
    local params = { textDocument = vim.lsp.util.make_text_document_params() }
    local names = {}
    for id, answer in pairs(vim.lsp.buf_request_sync(0, 'textDocument/documentSymbol', params, 30000)) do
      table.insert(names, vim.lsp.get_client_by_id(id).name .. ' ' .. answer.result[1].name)
    end
    return names
  ]]
  t.equal(editor:lua(answering), { 'stet Parser' })
  editor:lua("vim.lsp.start({ name = 'other', cmd = { ..., 'lsp' } })", t.program)
  t.eventually(function()
    return editor:eval('#vim.lsp.get_clients({ bufnr = 0 })') == 2
  end)
  t.equal(editor:lua(answering), { 'other Parser' })
end

function cases.health_and_help_work()
  local editor = t.editor('a.txt')
  local function health()
    editor:command('checkhealth stet')
    t.eventually(function()
      return editor:eval('vim.bo.filetype') == 'checkhealth'
    end)
    return table.concat(editor:lines(), '\n')
  end
  t.contains(health(), 'agents reach your buffers')
  editor:lua("require('stet').setup({ cmd = { 'no-such-stet' } })")
  t.contains(editor:eval('notices[1]'), 'put it on PATH')
  t.contains(health(), '`no-such-stet` was not found')

  t.write('doc/stet.txt', t.disk(t.plugin .. '/doc/stet.txt'))
  editor:command('helptags doc | help stet.edit()')
  t.equal(t.disk(t.plugin .. '/doc/tags'), t.disk('doc/tags'))
  t.contains(editor:eval("vim.fn.getline('.')"), 'stet.edit(')
end

t.run(cases)
