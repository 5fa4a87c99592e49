-- Review mode.
local t = require('harness')
local cases = {}

local function review(script)
  t.write('a.txt', 'one\ntwo\nthree\nfour\nfive\n')
  local editor = t.editor('a.txt', { review = true })
  local agent = t.spawn({ 'edit' }, t.header('a.txt') .. script)
  editor:wait_for_windows(2)
  return editor, agent
end

function cases.review_takes_hunks_one_by_one_while_typing_goes_on()
  local editor, agent = review('@@ 1\nONE\n@@ 3\nTHREE\n@@ 5\nFIVE\n')
  editor:type('Oa r<Esc>:Stet review<CR>ara')
  t.contains(t.finish(agent, 0), 'rejected')
  editor:wait_for_windows(1)
  t.equal(editor:lines(), { 'a r', 'ONE', 'two', 'three', 'four', 'FIVE' })
end

function cases.closing_a_review_rejects_the_edit()
  local editor, agent = review('@@ 1\nONE\n')
  editor:type(':Stet review<CR>q')
  t.contains(t.finish(agent, 1), 'rejected')
  t.equal(editor:lines()[1], 'one')
end

function cases.a_review_closes_when_the_agent_has_gone()
  local editor, agent = review('@@ 1\nONE\n')
  agent:kill('sigkill')
  editor:wait_for_windows(1)
  t.equal(editor:lines()[1], 'one')
end

function cases.a_hunk_at_an_unended_last_line_is_shown_as_whole_lines()
  t.write('a.txt', 'one\n😀 two!')
  local editor = t.editor('a.txt', { review = true })
  local agent = t.spawn({ 'edit' }, t.header('a.txt') .. '@@ 2 s/two/2/\n@@ after 2\nthree\n')
  editor:wait_for_windows(2)
  editor:type(':Stet review<CR>')
  t.equal(editor:lines(), { 'a.txt:2', 'one', '😀 two!', '😀 2!', 'three' })
  editor:type('a')
  t.finish(agent, 0)
  t.equal(t.disk('a.txt'), 'one\n😀 2!\nthree')
end

function cases.a_review_covers_closed_new_deleted_and_moved_files()
  local editor = t.editor('elsewhere.txt', { review = true })
  for keys, expected in pairs({
    rrra = { closed = 'one\n', gone = 'one\n', moved = 'one\n' },
    aaar = { closed = 'ONE\n', new = 'new\n', old = 'one\n' },
  }) do
    for _, name in ipairs({ 'closed', 'gone', 'old' }) do
      t.write(keys .. '/' .. name, 'one\n')
    end
    local script = ('%s@@ 1\nONE\n@@@ create D/new\nnew\n@@@ delete %s@@@ move %s D/moved\n'):format(
      t.header(keys .. '/closed'),
      t.header(keys .. '/gone'):sub(5),
      t.header(keys .. '/old'):sub(5, -2)
    )
    local agent = t.spawn({ 'edit' }, (script:gsub('D/', keys .. '/')))
    editor:wait_for_windows(2)
    t.equal(t.disk(keys .. '/closed'), 'one\n')
    editor:type(':Stet review<CR>' .. keys)
    local receipt, found = t.finish(agent, 0), {}
    for name in vim.fs.dir(keys) do
      found[name] = t.disk(keys .. '/' .. name)
    end
    t.equal(found, expected)
    t.contains(receipt, keys == 'rrra' and 'rejected the new file rrra/new' or 'rejected moving aaar/old to aaar/moved')
  end
end

function cases.a_stopped_editor_in_review_mode_refuses_an_edit_to_a_closed_file()
  t.write('closed.txt', 'one\n')
  local editor = t.editor('a.txt', { review = true })
  editor:signal('sigstop')
  local ok, refusal = pcall(t.edit, t.header('closed.txt') .. '@@ 1\nONE\n', 1)
  editor:signal('sigcont')
  assert(ok, refusal)
  t.contains(refusal, 'not answering')
  t.equal(t.disk('closed.txt'), 'one\n')
end

function cases.an_amendment_and_a_reason_reach_the_agent()
  local editor, agent = review('@@ 1\nONE\n@@ 5\nFIVE\n')
  editor:type(':Stet review<CR>eA, mine<CR>too<Esc>:w<CR>')
  editor:wait_for("vim.fn.getline('.')", 'a.txt:5')
  editor:type('Rno shouting<CR>')
  local receipt = t.finish(agent, 0)
  t.contains(receipt, 'amended `ONE` at a.txt:1 to:\nONE, mine\ntoo\n')
  t.contains(receipt, 'rejected `FIVE` at a.txt:5, and says: no shouting')
  t.equal(t.disk('a.txt'), 'ONE, mine\ntoo\ntwo\nthree\nfour\nfive\n')

  agent = t.spawn({ 'edit' }, t.header('a.txt') .. '@@ delete 3\n')
  editor:wait_for_windows(2)
  editor:type(':Stet review<CR>Rit is needed<CR>')
  t.contains(t.finish(agent, 1), 'and says: it is needed')
end

function cases.closing_its_window_leaves_a_review_waiting()
  local editor, agent = review('@@ 1\nONE\n')
  editor:type(':only<CR>')
  editor:wait_for_notice('still waiting')
  editor:type(':Stet review<CR>a')
  t.finish(agent, 0)
  t.equal(t.disk('a.txt'):sub(1, 4), 'ONE\n')
end

function cases.a_review_may_start_and_end_in_the_command_line_window()
  local editor, agent = review('@@ 1\nONE\n')
  editor:lua([[
    local handlers = require('stet.client').running().handlers
    for _, name in ipairs({ 'review', 'endReview' }) do
      local handler = handlers['stet/' .. name]
      handlers['stet/' .. name] = function(...)
        vim.g[name] = true
        return handler(...)
      end
    end
  ]])
  editor:type('q:')
  agent:kill('sigkill')
  agent = t.spawn({ 'edit' }, t.header('a.txt') .. '@@ 2\nTWO\n')
  editor:wait_for('{ vim.g.review, vim.g.endReview }', { true, true })
  editor:type(':quit<CR>')
  editor:wait_for("{ vim.fn.winnr('$'), vim.fn.getbufline(vim.fn.winbufnr(2), 1)[1] }", { 2, 'a.txt:2' })
  editor:type(':Stet review<CR>a')
  t.equal(editor:eval('vim.v.errmsg'), '')
  t.finish(agent, 0)
end

function cases.a_review_has_the_colours_of_each_language_and_marks_changed_words()
  t.write('a.py', 'def f():\n    return tax\n')
  t.write('b.rs', 'fn g() {}\n')
  local editor = t.editor('a.py', { review = true })
  local agent = t.spawn({ 'edit' }, t.header('a.py') .. '@@ 2 s/tax/vat/\n' .. t.header('b.rs') .. '@@ 1 s/g/h/\n')
  editor:wait_for_windows(2)
  editor:type(':Stet review<CR>')
  local function group(line, column)
    return editor:eval(("vim.fn.synIDattr(vim.fn.synID(%d, %d, 1), 'name')"):format(line, column))
  end
  t.equal({ group(4, 5), group(7, 1) }, { 'pythonStatement', 'rustKeyword' })
  local words = editor:lua([[
    local words = {}
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if (mark[4].hl_group or ''):match('Word$') then
        table.insert(words, vim.fn.getline(mark[2] + 1):sub(mark[3] + 1, mark[4].end_col))
      end
    end
    return words
  ]])
  t.equal(words, { 'tax', 'vat', 'g', 'h' })
  editor:type('A')
  t.finish(agent, 0)
end

t.run(cases)
