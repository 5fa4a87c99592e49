from support import output

script = """
local function fails(code, why) return select(2, load(code)):find(why, 1, true) end

local kept, closed, i = {}, 0, 0
for n = 1, 4 do
  local guard <close> = setmetatable({}, {__close = function() closed = closed + 1 end})
  kept[n] = function() return n end
  for _, m in ipairs{1, 2} do if m == 1 then continue end i = i + m end
  if n % 2 == 0 then continue end
  local late = 100
  i = i + late
end
assert(i == 208 and closed == 4 and kept[2]() == 2 and kept[4]() == 4)
i = 0
while i < 3 do i = i + 1; local own = i; kept[i] = function() return own end; if i < 9 then continue end error() end
assert(kept[1]() == 1 and kept[3]() == 3)
repeat local done = i > 5; i = i + 1; if i > 0 then continue end error() until done
assert(i == 7)
assert(fails("repeat continue; local a until a", "jumps into the scope of local 'a'"))
assert(fails("\\nwhile true do local f = function() continue end end", "continue outside loop at line 2"))
assert(fails("break", "break outside loop") and not load("local continue"))

assert(1 != 2 and not (1 != 1) and not load("return !true"))

assert(0b1010 == 10 and math.type(0B1) == "integer" and tonumber(" -0b11 ") == -3 and "0b10" + 1 == 3)
assert(tonumber("0b" .. ("1"):rep(65)) == -1 and tonumber("0b") == nil and fails("return 0b12", "malformed number"))

local same = {__eq = function() return true end}
assert(table.find({5, 6, 5}, 5) == 1 and table.find({5, 6, 5}, 5, 2) == 3 and table.find({5}, 7) == nil)
assert(table.find({1, setmetatable({}, same)}, setmetatable({}, same)) == 2)
assert(table.find(setmetatable({}, {__len = function() return 9 end, __index = function(_, n) return 2 * n end}), 8) == 4)
"""
output("sh", "test.sh")
output("target/lua", stdin=script)
