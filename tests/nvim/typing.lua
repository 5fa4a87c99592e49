-- What the person is in the middle of, while an agent changes the text round it or moves it.
local t = require('harness')
local cases = {}

-- Keys before and after the edit. They start on the first of two lines, `aa bb aa` and `cc aa dd`.
local ACTIONS = {
  { 'Vj', 'd' },
  { 'wvjl', 'd' },
  { 'jVk', '>' },
  { '<C-v>j', 'I#<Esc>' },
  { 'jl<C-v>k$', 'Ax<Esc>' },
  { 'wgh<Right>', 'x<Esc>' },
  { 'wRxy', 'z<Esc>' },
  { 'wRxy', '<BS>z<Esc>' },
  { 'wgRxy', 'z<Esc>' },
  { 'Axy', '<BS>z<Esc>' },
  { 'o', 'opened<Esc>' },
  { 'A x é', '<C-u>z<Esc>' },
  { 'Axy', '<C-w>z<Esc>' },
  { 'Ax y', '<C-w><C-v><C-w><Esc>' },
  { 'ciwxy', 'z<Esc>j0.' },
  { '3ix', 'y<Esc>' },
  { 'qqAx', 'y<Esc>qj@q' },
  { 'wmajmb', "`ax'bx" },
  { 'Vj<Esc>', 'gvU' },
  { '<C-v>jI#', '#<Esc>', waits = true },
  { '<C-v>jlc#', '#<Esc>', waits = true },
  { 'wd', 'w', waits = true },
  { 'wd/dd', '<CR>', waits = true },
  { 'wv/dd', '<CR>d', waits = true },
  { 'Vj:', 'd<CR>', waits = true },
  { 'A c<C-n>', '<C-e>!<Esc>', waits = true },
  { 'A<C-x>', '<Esc>', waits = true },
  { 'A<C-o>', '0x<Esc>', waits = true },
  { ':s/bb/B', '/<CR>', waits = true },
  { ':<C-r>=line(".")<CR>', 'd<CR>', waits = true },
  { ':.,+s/aa/A/gc<CR>y', 'ny', waits = true },
  { '/dd', '<CR>x', waits = true },
  { '/tail', '<Esc>x', waits = true },
  { 'q:', 'is/bb/B/<CR>', waits = true },
  { 'gQ', 's/bb/B/<CR>visual<CR>', waits = true },
  { 'Q', '!', waits = true },
}

local function editor_with_mapping(path)
  local editor = t.editor(path)
  editor:lua([[
    -- Like a motion plug-in, it holds a position while it waits for a key.
    vim.keymap.set('n', 'Q', function()
      local line = vim.fn.line('.')
      vim.fn.setline(line, vim.fn.getcharstr())
    end)
    local handlers = require('stet.client').running().handlers
    local buffers = handlers['stet/buffers']
    handlers['stet/buffers'] = function(...)
      vim.g.asked = (vim.g.asked or 0) + 1
      return buffers(...)
    end
  ]])
  return editor
end

local function index_of(lines, wanted)
  return assert(
    vim.iter(ipairs(lines)):find(function(_, line)
      return line == wanted
    end),
    wanted
  )
end

-- The lines of the person's block, and all the others.
local function split(lines)
  local first, last = index_of(lines, 'head mine'), index_of(lines, 'tail mine')
  local others = vim.list_extend(vim.list_slice(lines, 1, first - 1), lines, last + 1)
  return vim.list_slice(lines, first, last), others, first, last
end

-- A directive, and what it does to the lines outside the person's block.
local function random_directive(lines, round)
  local _, others, first, last = split(lines)
  local index = math.random(#others)
  local line, kind = index_of(lines, others[index]), math.random(5)
  if kind == 1 then
    table.insert(others, index + 1, 'agent ' .. round)
    return ('@@ after %d\nagent %d\n'):format(line, round), others
  elseif kind == 2 then
    table.remove(others, index)
    return ('@@ delete %d\n'):format(line), others
  elseif kind == 3 and index > 1 then
    table.insert(others, 1, table.remove(others, index))
    return ('@@ move %d before %d\n'):format(line, index_of(lines, others[2])), others
  end
  return ('@@ move %d-%d %s %d\n'):format(first, last, line < first and 'before' or 'after', line), others
end

-- A second Neovim gets the same keys and no agent.
function cases.keys_in_every_mode_do_the_same_while_an_agent_inserts_deletes_and_moves()
  math.randomseed(tonumber(vim.env.STET_SEED) or 1)
  local text = {}
  for number = 1, 40 do
    text[number] = number == 20 and 'head mine\ntail mine' or 'other ' .. number
  end
  t.write('a.txt', table.concat(text, '\n') .. '\n')
  t.write('control.txt', 'head mine\ntail mine\n')
  local editor, control = editor_with_mapping('a.txt'), editor_with_mapping('control.txt')
  local landed = 0
  for round = 1, #ACTIONS * 2 do
    local action = ACTIONS[round % #ACTIONS + 1]
    local start = '/^head mine<CR>V/^tail mine<CR>"_chead mine<CR>aa bb aa<CR>cc aa dd<CR>tail mine<Esc>2k0'
      .. action[1]
    control:type(start .. action[2])
    editor:type(start)
    local file = vim.json.decode(t.stet({ 'read', '--json', 'a.txt' })).files[1]
    local lines = vim.tbl_map(function(line)
      return line.text
    end, file.lines)
    local directive, others = random_directive(lines, round)
    local asked, agent =
      editor:eval('vim.g.asked'), t.spawn({ 'edit' }, ('@@@ a.txt %s\n%s'):format(file.blob, directive))
    if action.waits then
      t.eventually(function()
        return editor:eval('vim.g.asked') > asked + 2 or agent:is_closing()
      end)
    else
      t.finish(agent, 0)
    end
    editor:type(action[2])
    -- Lines that the person has changed since the read may be too much to move.
    if agent:wait(60000).code == 0 then
      landed = landed + 1
    else
      t.contains(directive, 'move')
      others = select(2, split(lines))
    end
    local mine, rest = split(editor:lines())
    t.equal({ action, directive, mine, rest }, { action, directive, control:lines(), others })
  end
  assert(landed > #ACTIONS, landed)
end

local SOURCE = table.concat({
  'def first(a):',
  '    if a:',
  '        a += 1',
  '        a *= 2',
  '    return a',
  '',
  '',
  'def second(b):',
  '    b -= 1',
  '    return b',
  '',
  '',
  'class Last:',
  '    size = 1',
  '',
}, '\n')

local function at(position)
  return ('vim.fn.getline(%s):sub(vim.fn.col(%s))'):format(position, position)
end

function cases.the_cursor_marks_and_folds_follow_a_moved_function()
  -- The cursor is in the function that moves, in one that it passes, and out of the way.
  for name, keys in pairs({ ['a.py'] = '5G$', ['b.py'] = '10G$', ['c.py'] = '14G$' }) do
    t.write(name, SOURCE)
    local editor = t.editor(name)
    editor:type('9Gf-mb3Gf+mamA2Gzf2jzo1Gzf4jzo2Gzc8Gzf2jzo' .. keys .. ':split<CR><C-w>j1G$<C-w>k')
    local before = editor:eval(at("'.'"))
    t.edit(t.header(name) .. '@@ move first after second\n')
    t.equal({ editor:lines()[1], editor:eval(at("'.'")) }, { 'def second(b):', before })
    t.equal(
      { editor:eval(at([["'a"]])), editor:eval(at([["'b"]])), editor:eval([[vim.fn.line("'A")]]) },
      { '+= 1', '-= 1', 8 }
    )
    local folds = editor:lua([[
      local levels = vim.tbl_map(vim.fn.foldlevel, vim.fn.range(1, 11))
      return { table.concat(levels), vim.fn.foldclosed(1), vim.fn.foldclosed(6), vim.fn.foldclosed(7), vim.fn.foldclosedend(7) }
    ]])
    t.equal({ name, folds }, { name, { '11100122210', -1, -1, 7, 9 } })
    editor:type('<C-w>j')
    t.equal(editor:eval("vim.fn.getline('.')"), 'def first(a):')
  end
end

function cases.typing_goes_on_in_a_function_that_becomes_a_method_or_changes_file()
  t.write('a.py', SOURCE)
  t.write('b.py', 'import os\n')
  local editor = t.editor('a.py')
  editor:type('9GA0')
  t.edit(t.header('a.py') .. '@@ move second after 14\n')
  editor:type('0')
  t.contains(table.concat(editor:lines(), '\n'), 'b -= 100\n')
  t.edit(t.header('b.py') .. '@@ move ' .. t.header('a.py'):sub(5, -2) .. ' second after $\n')
  editor:type('0<Esc>')
  t.equal(editor:eval("{ vim.fn.expand('%:t'), vim.fn.getline('.') }"), { 'b.py', '    b -= 1000' })
  editor:type('u')
  t.equal(editor:lines(), vim.split(t.disk('b.py'), '\n', { trimempty = true }))
end

function cases.erasing_stops_where_the_typing_began_after_its_line_has_shifted()
  t.write('a.txt', 'one\ntwo\n')
  local editor = t.editor('a.txt')
  for _, key in ipairs({ '<C-u>', '<C-w>' }) do
    editor:type('GAxy')
    t.edit(t.header('a.txt') .. '@@ before 1\nnew\n')
    editor:type(key .. '<Esc>')
    t.equal(editor:eval("vim.fn.getline('$')"), 'two')
  end
end

function cases.a_selection_that_a_move_splits_takes_in_nothing_new()
  t.write('a.txt', 'a\nb\nc\nd\ne\n')
  local editor = t.editor('a.txt')
  editor:type('Vj')
  t.edit(t.header('a.txt') .. '@@ move 1 after 5\n')
  editor:type('d')
  t.equal(editor:lines(), { 'c', 'd', 'e', 'a' })
end

function cases.typing_at_the_end_of_an_unended_file_goes_with_its_line()
  t.write('a.txt', 'a\nb\nc')
  local editor = t.editor('a.txt')
  editor:type('GA1')
  t.edit(t.header('a.txt') .. '@@ move 3 before 1\n')
  editor:type('2')
  t.edit(t.header('a.txt') .. '@@ move 1 after 3\n')
  editor:type('3')
  t.edit(t.header('a.txt') .. '@@ after 3\nd\n')
  editor:type('4<Esc>')
  t.equal(editor:lines(), { 'a', 'b', 'c1234', 'd' })
end

t.run(cases)
