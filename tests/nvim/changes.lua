-- What the person sees of an agent's edits afterwards, and what becomes of their files.
local t = require('harness')
local cases = {}

local SIGNS = [[vim.tbl_map(function(mark)
  return ('%d-%d %s'):format(mark[2] + 1, mark[4].end_row + 1, mark[4].sign_hl_group:sub(9))
end, vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('stet.signs'), 0, -1, { details = true }))]]

local function edited()
  t.write('a.txt', 'one\ntwo\nthree\nfour\nfive\nsix\n')
  t.write('closed.txt', 'one\n')
  local editor = t.editor('a.txt')
  t.edit(t.header('a.txt') .. '@@ 2\nTWO\n@@ after 3\nx\ny\n@@ delete 6\n' .. t.header('closed.txt') .. '@@ 1\nONE\n')
  editor:wait_for(SIGNS, { '2-2 Change', '4-5 Add', '7-7 Delete' })
  return editor
end

function cases.signs_follow_typing_and_stay_until_dismissed()
  local editor = edited()
  editor:type('ggOmine<Esc>3Gomine too<Esc>:write<CR>')
  editor:type('6G:Stet dismiss<CR>')
  editor:wait_for(SIGNS, { '3-3 Change', '9-9 Delete' })
  editor:type('3Gciwtwo<Esc>')
  editor:wait_for(SIGNS, { '9-9 Delete' })
  editor:open('closed.txt')
  editor:wait_for(SIGNS, { '1-1 Change' })
  editor:type(':Stet! dismiss<CR>')
  editor:wait_for(SIGNS, {})
  editor:type('<C-^>')
  editor:wait_for(SIGNS, {})
end

function cases.changes_are_walked_listed_and_shown()
  local editor = edited()
  for _, step in ipairs({ { 'next', 2 }, { 'next', 4 }, { 'next', 7 }, { 'next', 2 }, { 'prev', 7 }, { 'prev', 4 } }) do
    editor:type(':Stet ' .. step[1] .. '<CR>')
    editor:wait_for("vim.fn.line('.')", step[2])
  end
  editor:type('2G:Stet diff<CR>')
  editor:wait_for_windows(2)
  t.equal(vim.list_slice(editor:lines(), 2), { 'one', 'two', 'TWO', 'three' })
  editor:type('q:Stet changes<CR>')
  editor:wait_for('#vim.fn.getqflist()', 4)
  t.contains(editor:lines()[4], 'closed.txt|1| ~ ONE')
end

function cases.one_hunk_is_taken_back_and_typing_in_it_is_never_lost()
  local editor = edited()
  editor:type('5Gomine<Esc>4G:Stet revert<CR>')
  editor:wait_for_lines({ 'one', 'TWO', 'three', 'mine', 'four', 'five' })
  editor:wait_for(SIGNS, { '2-2 Change', '6-6 Delete' })
  editor:type('G:Stet revert<CR>')
  editor:wait_for_lines({ 'one', 'TWO', 'three', 'mine', 'four', 'five', 'six' })
  editor:type('2GciwMINE<Esc>:Stet revert<CR>')
  editor:wait_for_windows(2)
  t.contains(table.concat(editor:lines()), 'conflict')
  editor:type('q')
  t.equal({ editor:lines()[2], t.disk('closed.txt') }, { 'MINE', 'ONE\n' })
end

function cases.the_log_says_who_shows_diffs_and_stays_current()
  local editor = edited()
  editor:type(':Stet log<CR>')
  editor:wait_for_windows(2)
  local script = t.header('closed.txt') .. '@@ 1\nUNO\n'
  t.finish(vim.system({ t.program, 'edit' }, { stdin = script, env = { STET_CALLER = 'helper' } }), 0)
  editor:wait_for("{ vim.fn.line('$'), vim.fn.line('.') }", { 2, 2 })
  t.contains(editor:lines()[1], 'helper')
  editor:type('gg<CR>')
  editor:wait_for_lines({ 'closed.txt:1', 'ONE', 'UNO' })
  editor:type('q<C-w>bu')
  editor:wait_for("vim.fn.line('$')", 3)
  t.equal(t.disk('closed.txt'), 'ONE\n')
  t.equal(editor:eval("vim.fn.getcompletion('Stet undo ', 'cmdline')"), { '3', '1' })
end

function cases.an_event_follows_each_edit()
  t.write('a.txt', 'one\n')
  local editor = t.editor('a.txt')
  editor:lua([[
    vim.api.nvim_create_autocmd('User', { pattern = 'StetEdit', callback = function(event)
      local first, second = unpack(event.data.files)
      vim.api.nvim_buf_set_lines(first.buf, -1, -1, true, { ('%d %s %s'):format(event.data.id, first.kind, second.kind) })
    end })
  ]])
  t.edit(t.header('a.txt') .. '@@ 1\nONE\n@@@ create b.txt\nnew\n')
  editor:wait_for_lines({ 'ONE', '1 edit create' })
end

function cases.a_buffer_follows_its_file_and_a_deletion_is_told()
  t.write('a.txt', 'one\ntwo\n')
  local editor = t.editor('a.txt')
  editor:type('GA')
  t.edit('@@@ move ' .. t.header('a.txt'):sub(5, -2) .. ' "sub/b c.txt"\n')
  editor:type(' typed<Esc>')
  editor:wait_for_notice('moved a.txt to sub/b c.txt')
  editor:type(':write<CR>')
  t.equal({ t.disk('sub/b c.txt'), (vim.uv.fs_stat('a.txt')) }, { 'one\ntwo typed\n' })

  editor:settle()
  t.edit('@@@ move ' .. t.header('sub/b c.txt'):sub(5, -2) .. ' a.txt\n@@ 1\nONE\n')
  editor:wait_for_lines({ 'ONE', 'two typed' })
  t.equal(editor:eval("{ vim.fn.expand('%:.'), #vim.api.nvim_list_bufs() }"), { 'a.txt', 1 })
  editor:type('ox<Esc>')
  editor:settle()
  t.contains(t.stet({ 'read', 'a.txt' }), '3\tx')

  editor:type(':write<CR>')
  t.edit('@@@ delete ' .. t.header('a.txt'):sub(5))
  editor:wait_for_notice('deleted a.txt')
end

function cases.both_are_told_of_an_unsaved_edit_and_one_command_saves_it()
  t.write('a.txt', 'one\n')
  local editor = t.editor('draft.txt')
  editor:type('inot for saving<Esc>')
  editor:open('a.txt')
  editor:type('otyped<Esc>')
  t.contains(t.edit(t.header('a.txt') .. '@@ 1\nONE\n'), 'tests will see the old text')
  editor:wait_for_notice(':Stet save')
  editor:type(':Stet save<CR>')
  t.equal({ t.disk('a.txt'), (vim.uv.fs_stat('draft.txt')) }, { 'ONE\ntyped\n' })
end

function cases.the_save_option_writes_typing_too_but_never_over_a_newer_file()
  t.write('a.txt', 'one\n')
  local editor = t.editor('a.txt', { save = true })
  editor:type('otyped ')
  t.equal(t.edit(t.header('a.txt') .. '@@ 1\nONE\n'):find('old text'), nil)
  t.equal(t.disk('a.txt'), 'ONE\ntyped \n')
  editor:type('on')
  t.write('a.txt', 'from a checkout\n')
  t.contains(t.edit(t.header('a.txt') .. '@@ 1\n1\n'), 'old text')
  t.equal({ t.disk('a.txt'), editor:lines() }, { 'from a checkout\n', { '1', 'typed on' } })
end

function cases.an_agent_reads_the_selection()
  t.contains(t.stet({ 'read', '@selection' }, nil, 1), 'not in a file')
  t.write('a b.txt', 'one\ntwo words\nthree\n')
  local editor = t.editor('a b.txt')
  editor:type('Otyped<Esc>2j')
  t.contains(t.stet({ 'read', '@selection' }), 'cursor is on line 3')
  editor:type('0wve')
  t.contains(t.stet({ 'read', '@selection' }), 'selected `words`')
  -- The person leaves the file to talk to the agent.
  editor:type('Vk<Esc>:split | terminal cat<CR>i')
  local read = t.stet({ 'read', '@selection' })
  t.equal(vim.iter(read:gmatch('\n(%d+)\t')):totable(), { '2', '3' })
  t.edit(t.header_of(read) .. '@@ 2-3\nboth\n')
  editor:type([[<C-\><C-n><C-w>j]])
  t.equal(editor:lines(), { 'typed', 'both', 'three' })
end

t.run(cases)
