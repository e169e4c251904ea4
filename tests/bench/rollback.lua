-- Prints the table of costs in docs/guides/rollback.md.
-- usage: scripts/bench rollback
local topple = require "topple"

local HISTORY, REPEATS = 8, 40

local function stacks(count, is_3d)
  local function vec(x, y, z) return is_3d and { x, y, z } or { x, y } end
  local world = (is_3d and topple.world3d or topple.world) { threads = 1, sleep = false }
  world:body { type = "static", box = vec(800, 1, 800), y = -0.5 }
  for i = 0, count - 1 do world:body { box = vec(1, 1, 1), position = vec(i // 5 * 1.5, i % 5 + 0.5, 0) } end
  world:run(1)
  return world
end

--- The milliseconds of one call of `work`. `between` is not counted.
local function best(calls, work, between)
  local least = math.huge
  for _ = 1, 9 do
    collectgarbage()
    local spent = 0
    for call = 1, calls do
      if between then between() end
      local began = os.clock()
      work(call % HISTORY)
      spent = spent + os.clock() - began
    end
    least = math.min(least, spent)
  end
  return ("%.2g"):format(1000 * least / calls)
end

print "| world | a step | a snapshot | a restore | going back 8 steps | `encode` | `decode` | the string |"
print "| --- | --- | --- | --- | --- | --- | --- | --- |"
for dimensions = 2, 3 do
  for _, count in ipairs { 100, 1000 } do
    local world, ring = stacks(count, dimensions == 3), {}
    local bytes = world:encode()
    local function step() world:step() end
    local function keep(slot) ring[slot] = world:snapshot(ring[slot]) end
    local function go_back()
      world:restore(ring[0])
      for slot = 0, HISTORY - 1 do
        keep(slot)
        step()
      end
    end
    print(("| %d in %dD | %s | %s | %s | %s | %s | %s | %.0f kB |"):format(count, dimensions, best(REPEATS, step),
      best(REPEATS, keep, step), best(REPEATS, function(slot) world:restore(ring[slot]) end, step), best(5, go_back),
      best(1, function() world:encode() end), best(1, function() topple.decode(bytes):close() end), #bytes / 1000))
  end
end
