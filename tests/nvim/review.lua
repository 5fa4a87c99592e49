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
  for script, shown in pairs({
    ['@@ after 2\nthree\n'] = { '-😀 two!', '+😀 two!', '+three' },
    ['@@ 2 s/two/2/\n'] = { '-😀 two!', '+😀 2!' },
  }) do
    local path = #shown .. '.txt'
    t.write(path, 'one\n😀 two!')
    local editor = t.editor(path, { review = true })
    local agent = t.spawn({ 'edit' }, t.header(path) .. script)
    editor:wait_for_windows(2)
    editor:type(':Stet review<CR>')
    t.equal(editor:lines(), { ('@@ %s:2 @@'):format(path), ' one', unpack(shown) })
    editor:type('a')
    t.finish(agent, 0)
  end
end

t.run(cases)
