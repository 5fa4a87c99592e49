-- An agent's edits arriving in buffers.
local t = require('harness')
local cases = {}

function cases.typing_and_an_edit_on_an_older_blob_merge()
  t.write('a.txt', 'one\ntwo\nthree\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:type('Otyped<Esc>')
  t.contains(t.edit(header .. '@@ 2\nTWO\n@@ after 3\nfour\n'), 'unsaved')
  t.equal(editor:lines(), { 'typed', 'one', 'TWO', 'three', 'four' })
  t.equal(t.disk('a.txt'), 'one\ntwo\nthree\n')
  editor:type('u')
  t.equal(editor:lines(), { 'typed', 'one', 'two', 'three' })
end

function cases.an_edit_in_insert_mode_is_its_own_undo_step()
  t.write('a.txt', 'one\ntwo\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:type('GA before')
  t.edit(header .. '@@ 1\nONE\nmore\n')
  editor:type(' after<Esc>')
  t.equal(editor:lines(), { 'ONE', 'more', 'two before after' })
  for _, lines in ipairs({ { 'ONE', 'more', 'two before' }, { 'one', 'two before' }, { 'one', 'two' } }) do
    editor:type('u')
    t.equal(editor:lines(), lines)
  end
end

function cases.the_cursor_marks_and_folds_stay_with_their_text()
  t.write('a.txt', 'a\nb x\nc x end\nd\ne\nf\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:type('ma5GzfjggjjfembGkkkk3Gfe')
  t.edit(header .. '@@ before 1\nnew\nnew\n@@ 2-3 s/x/😀😀/\n')
  t.equal(editor:eval("{ vim.fn.line([['a]]), vim.fn.line([['b]]), vim.fn.foldclosed(8) }"), { 3, 5, 7 })
  t.equal(editor:eval("vim.fn.getline('.'):sub(vim.fn.col('.'))"), 'end')
  local marks = "#vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_get_namespaces()['stet.changed'], 0, -1, {})"
  editor:lua("require('stet.config').current.highlight = 2000")
  t.edit(t.header('a.txt') .. '@@ 6\nD\n')
  assert(editor:eval(marks) > 0)
  t.eventually(function()
    return editor:eval(marks) == 0
  end)
end

function cases.a_clean_buffer_is_saved_without_its_formatter()
  t.write('a.txt', 'one\n')
  local editor = t.editor('a.txt')
  editor:command('autocmd BufWritePre * %s/$/ formatted/')
  editor:command('autocmd BufWritePost * let g:written = 1')
  local receipt = t.edit(t.header('a.txt') .. '@@ 1\nONE\n')
  t.equal({ t.disk('a.txt'), editor:lines(), editor:modified() }, { 'ONE\n', { 'ONE' }, false })
  t.equal(t.header_of(receipt), t.header('a.txt'))
  t.equal(receipt:find('unsaved'), nil)
  t.equal(editor:eval('vim.g.written'), 1)
end

function cases.a_stale_clean_buffer_gives_way_to_the_disk()
  t.write('a.txt', 'one\ntwo\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  t.write('a.txt', 'zero\none\ntwo\n')
  t.edit(header .. '@@ 2\nTWO\n')
  t.equal({ t.disk('a.txt'), editor:lines() }, { 'zero\none\nTWO\n', { 'zero', 'one', 'TWO' } })

  editor:command('set noautoread')
  t.write('a.txt', 'zero\none\nTWO\nthree\n')
  t.edit(header .. '@@ 1\nONE\n')
  t.equal(t.disk('a.txt'), 'zero\nONE\nTWO\nthree\n')
end

-- Each script must give the same bytes through a buffer as it does on a closed file.
function cases.files_as_people_save_them_end_up_as_they_would_on_disk()
  local files = {
    'a\r\nb\r\nc\r\n',
    'a\r\nb\nc\r\n',
    '\239\187\191a\r\nb\r\nc\r\n',
    '😀 a\n😀é b 😀\n𝒳 c\n',
    'a\nb\nc',
    'a\r\nb\r\nc',
    'a\rx\nx\r b\nc\n',
    '\255\254a\0\n\0b\0\n\0c\0\n\0',
    'a \233\nb\nc\n',
    'a\nb\nc\n\n',
  }
  local scripts = {
    '@@ s/b/B/\n',
    '@@ after $\nx\ny\n',
    '@@ before 1\nx\n',
    '@@ delete 1-\n',
    '@@ delete $\n',
    '@@ $\nx\n\n',
    '@@ 1-\n\n',
    '@@ 2\nx\ny\n@@ 3 s/c/C/\n',
  }
  local trials = { { '', '@@ after 0\nx\ny\n' }, { '', '@@ after 0\n\n' }, { '\n', '@@ after 1\nx\n' } }
  for _, bytes in ipairs(files) do
    for _, script in ipairs(scripts) do
      table.insert(trials, { bytes, script })
    end
  end
  local editor = t.editor('first.txt')
  editor:command('set noautoread')
  for number, trial in ipairs(trials) do
    local bytes, script = unpack(trial)
    local closed, open = ('closed%d'):format(number), ('a dir/[open] %d #%%é'):format(number)
    t.write(closed, bytes)
    t.write(open, bytes)
    editor:open(open)
    local ticks = editor:eval('vim.fn.changenr()')
    local expected = t.header_of(t.edit(t.header(closed) .. script)):match('%x+\n')
    local blob = t.header_of(t.edit(t.header(open) .. script)):match('%x+\n')
    t.equal({ trial, t.disk(open), blob, editor:modified() }, { trial, t.disk(closed), expected, false })
    -- stet does not guess that a file is Latin-1, as Neovim does, so it edits that one on disk.
    t.equal({ trial, editor:eval('vim.fn.changenr()') > ticks }, { trial, not bytes:find('\233') })
  end
end

function cases.random_edits_give_the_same_bytes_in_a_buffer_as_on_disk()
  math.randomseed(tonumber(vim.env.STET_SEED) or 1)
  local function lines(count, ending)
    local words, text = { '', '', 'a', 'ab', '😀b', 'é' }, ''
    for _ = 1, count do
      text = text .. words[math.random(#words)] .. ending
    end
    return text
  end
  local editor = t.editor('first.txt')
  for number = 1, 60 do
    local count, ending = math.random(2, 4), math.random(2) == 1 and '\n' or '\r\n'
    local bytes = lines(count - 1, ending) .. (math.random(2) == 1 and lines(1, ending) or 'z')
    local script = ''
    for line = 1, count do
      local new = ' <<END\n' .. lines(math.random(2), '\n') .. 'END\n'
      local directives = { '', '@@ delete ' .. line .. '\n', '@@ ' .. line .. new, '@@ after ' .. line .. new }
      script = script .. directives[math.random(line == count and 2 or 1, #directives)]
    end
    local closed, open = 'closed' .. number, 'open' .. number
    t.write(closed, bytes)
    t.write(open, bytes)
    editor:open(open)
    t.edit(t.header(closed) .. script .. t.header(open) .. script)
    t.equal({ bytes, script, t.disk(open), editor:modified() }, { bytes, script, t.disk(closed), false })
  end
end

function cases.unsaved_files_keep_their_form()
  local editor = t.editor('first.txt')
  for name, trial in pairs({
    crlf = { 'a\r\nb\r\n', 'typed\r\na\r\nb\r\nz\r\n' },
    bom = { '\239\187\191a\nb\n', '\239\187\191typed\na\nb\nz\n' },
    unended = { 'a\nb', 'typed\na\nb\nz' },
  }) do
    t.write(name, trial[1])
    local header = t.header(name)
    editor:open(name)
    editor:type('Otyped<Esc>')
    t.edit(header .. '@@ after 2\nz\n')
    t.equal(t.disk(name), trial[1])
    editor:command('setlocal nofixendofline | write')
    t.equal(t.disk(name), trial[2])
  end
end

function cases.a_reloaded_or_renamed_buffer_is_followed()
  t.write('a.txt', 'one\ntwo\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:type('Odropped<Esc>:e!<CR>Okept<Esc>')
  editor:settle()
  t.edit(header .. '@@ 2\nTWO\n')
  t.equal({ editor:lines(), t.disk('a.txt') }, { { 'kept', 'one', 'TWO' }, 'one\ntwo\n' })

  editor:type(':saveas b.txt<CR>ggdd')
  editor:settle()
  t.edit(header .. '@@ 1\nold name\n')
  t.edit(t.header('b.txt') .. '@@ 1\nnew name\n')
  t.equal({ editor:lines(), t.disk('a.txt') }, { { 'new name', 'TWO' }, 'old name\ntwo\n' })
end

function cases.a_buffer_with_no_file_yet_is_live()
  local editor = t.editor('new/file.txt')
  editor:type('ione<Esc>')
  t.edit(t.header('new/file.txt') .. '@@ after 1\ntwo\n')
  t.equal({ editor:lines(), vim.uv.fs_stat('new') == nil }, { { 'one', 'two' }, true })
end

function cases.one_locked_buffer_stops_the_whole_script()
  local script = ''
  for _, name in ipairs({ 'a.txt', 'b.txt', 'closed.txt' }) do
    t.write(name, 'one\n')
    script = script .. t.header(name) .. '@@ 1\nONE\n'
  end
  local editor = t.editor('b.txt')
  editor:type('otyped<Esc>:set nomodifiable<CR>')
  editor:open('a.txt')
  t.contains(t.edit(script, 1), 'read-only')
  t.equal({ editor:lines(), t.disk('a.txt'), t.disk('closed.txt') }, { { 'one' }, 'one\n', 'one\n' })
end

function cases.a_stopped_editor_refuses_and_the_edit_never_lands()
  t.write('a.txt', 'one\n')
  t.write('b.txt', 'one\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:signal('sigstop')
  local ok, failure = pcall(function()
    t.contains(t.edit(header .. '@@ 1\nONE\n', 1), 'not answering')
    t.edit(t.header('b.txt') .. '@@ 1\nONE\n')
  end)
  editor:signal('sigcont')
  assert(ok, failure)
  editor:settle()
  t.equal({ editor:lines(), t.disk('a.txt') }, { { 'one' }, 'one\n' })
end

function cases.at_a_prompt_only_saved_files_can_be_read()
  t.write('saved.txt', 'one\n')
  t.write('typed.txt', 'one\n')
  local editor = t.editor('typed.txt')
  editor:type('otyped<Esc>')
  editor:open('saved.txt')
  vim.rpcrequest(editor.channel, 'nvim_input', 'f')
  t.eventually(function()
    return vim.rpcrequest(editor.channel, 'nvim_get_mode').blocking
  end)
  t.contains(t.edit(t.header('saved.txt') .. '@@ 1\nONE\n', 1), 'not answering')
  t.contains(t.stet({ 'read', 'typed.txt' }, nil, 1), 'not answering')
  editor:type('<Esc>')
  editor:settle()
  t.contains(t.stet({ 'read', 'typed.txt' }), 'typed\n')
  t.equal({ editor:lines(), t.disk('saved.txt') }, { { 'one' }, 'one\n' })
end

function cases.a_crashed_server_is_replaced()
  t.write('a.txt', 'one\n')
  local editor = t.editor('a.txt')
  editor:type('otyped<Esc>')
  editor:lua("vim.uv.kill(vim.api.nvim_get_proc_children(vim.fn.getpid())[1], 'sigkill')")
  t.eventually(function()
    return editor:eval('vim.lsp.get_clients({ bufnr = 0, id = 2 })[1] ~= nil')
  end)
  editor:settle()
  t.contains(t.stet({ 'read', 'a.txt' }), 'typed')
end

function cases.a_buffer_that_is_not_shared_stays_private()
  t.write('secret.txt', 'one\n')
  local editor = t.editor('first.txt')
  editor:lua("require('stet').setup({ cmd = { ..., 'lsp' }, share = function() return false end })", t.program)
  editor:open('secret.txt')
  editor:type('otyped<Esc>')
  t.equal(t.stet({ 'read', 'secret.txt' }):find('typed'), nil)
end

function cases.an_edit_that_arrives_after_its_deadline_is_dropped()
  t.write('a.txt', 'one\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:lua([[
    local handlers = require('stet.client').running().handlers
    local apply = handlers['stet/apply']
    handlers['stet/apply'] = function(...)
      vim.uv.sleep(6000)
      return apply(...)
    end
  ]])
  t.contains(t.edit(header .. '@@ 1\nONE\n', 1), 'not answering')
  editor:settle()
  t.equal({ editor:lines(), editor:eval('vim.fn.changenr()') }, { { 'one' }, 0 })
end

function cases.two_editors_agree_or_are_refused()
  t.write('a.txt', 'one\n')
  local first, second = t.editor('a.txt'), t.editor('a.txt')
  t.edit(t.header('a.txt') .. '@@ 1\nONE\n')
  local header = t.header('a.txt')
  t.equal({ first:lines(), second:lines(), t.disk('a.txt') }, { { 'ONE' }, { 'ONE' }, 'ONE\n' })
  first:type('ofirst<Esc>')
  second:type('osecond<Esc>')
  t.contains(t.edit(header .. '@@ 1\n1\n', 1), 'unsaved')
end

function cases.two_hundred_edits_land_during_steady_typing()
  local EDITS, lines = 200, {}
  for number = 1, EDITS do
    lines[number] = 'line ' .. number
  end
  local middle = EDITS / 2 + 1
  table.insert(lines, middle, 'typed:')
  t.write('a.txt', table.concat(lines, '\n') .. '\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:type(middle .. 'GA')

  local typed, timer = {}, assert(vim.uv.new_timer())
  local last_key, waiting_since = 0, vim.uv.now()
  local function press()
    -- An edit needs a gap between two keys. Widening the gaps while it waits finds the narrowest on any machine.
    if vim.uv.now() - last_key < (vim.uv.now() - waiting_since) / 5 then
      return
    end
    last_key = vim.uv.now()
    local key = #typed % 40 == 39 and '\n' or string.char(97 + #typed % 26)
    table.insert(typed, key)
    vim.rpcnotify(editor.channel, 'nvim_input', key == '\n' and '<CR>' or key)
  end
  timer:start(0, 20, vim.schedule_wrap(press))
  local running = true
  for step = 1, EDITS do
    local number = step * 77 % EDITS + 1
    local line, done = number + (number >= middle and 1 or 0), nil
    local script = ('%s@@ %d\nedit %d\nextra %d\n'):format(header, line, number, number)
    waiting_since = vim.uv.now()
    vim.system({ t.program, 'edit' }, { stdin = script }, function(result)
      done = result
    end)
    t.eventually(function()
      return done ~= nil
    end)
    t.equal({ done.code, done.code ~= 0 and done.stdout .. done.stderr }, { 0, false })
    lines[line] = ('edit %d\nextra %d'):format(number, number)
  end
  timer:stop()
  vim.schedule(function()
    running = false
  end)
  t.eventually(function()
    return not running
  end)

  editor:type('<Esc>')
  assert(#typed > 40)
  lines[middle] = 'typed:' .. table.concat(typed)
  t.equal(table.concat(editor:lines(), '\n'), table.concat(lines, '\n'))
end

-- Its `didChange` lags, and it answers `applied` to the stale edits that it skips.
function cases.the_stock_client_is_not_believed_when_it_skips_an_edit()
  t.write('a.txt', 'one\ntwo\n')
  local header = t.header('a.txt')
  local editor = t.editor('a.txt')
  editor:lua(
    [[
    require('stet.client').stop()
    vim.lsp.start({ name = 'stock', cmd = { ..., 'lsp' }, flags = { debounce_text_changes = 500 } })
  ]],
    t.program
  )
  t.eventually(function()
    return editor:eval("#vim.lsp.get_clients({ name = 'stock' }) == 1 and not vim.lsp.get_client_by_id(1)")
  end)
  editor:type('Ofirst<Esc>')
  t.eventually(function()
    return t.spawn({ 'read', 'a.txt' }):wait().stdout:find('first') ~= nil
  end)
  editor:type('Osecond<Esc>Othird<Esc>')
  t.edit(header .. '@@ 2\nTWO\n')
  t.equal(editor:lines(), { 'third', 'second', 'first', 'one', 'TWO' })
end

t.run(cases)
