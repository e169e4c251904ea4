-- Drags the sling back for a full-strength shot at the lowest imp, and waits for the dust to settle.
local topple = require "topple"

local SPEED, GRAVITY, SLING = 23, 9.81, topple.vec(0, 3.2)

local function angle_to(target)
  local x, y = (target - SLING):unpack()
  return math.atan(SPEED ^ 2 - math.sqrt(SPEED ^ 4 - GRAVITY * (GRAVITY * x * x + 2 * y * SPEED ^ 2)), GRAVITY * x)
end

return function(scene)
  local world, input = scene.world, scene.input
  return coroutine.wrap(function()
    while true do
      local imps = world:bodies "imp"
      table.sort(imps, function(a, b) return a.x + a.y < b.x + b.y end)
      if imps[1] then
        local pull = topple.vec(3, 0):rotated(angle_to(imps[1].position + { 0, 0.6 }))
        input:set("mouse", SLING)
        input:set("mouse1", true)
        coroutine.yield()
        input:set("mouse", SLING - pull)
        coroutine.yield()
        input:set("mouse1", false)
      end
      for _ = 1, 240 do coroutine.yield() end
    end
  end)
end
