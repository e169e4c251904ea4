-- Works towards each satellite in turn: a lower orbit to catch up, a higher one to drop back, and then straight at it.
local topple = require "topple"

local PULL, BELT = 150, 11.5

local function angle_between(a, b) return math.atan(a:cross(b), a:dot(b)) end

local function wanted_velocity(ship, target)
  local towards, radius = target.position - ship.position, ship.position:length()
  if towards:length() < 3 then return target.velocity + towards:normalized() * 0.8 end
  local lead = angle_between(ship.position, target.position) % (2 * math.pi)
  local depth = lead > 5 and -1.5 or math.min(1 + 2 * lead, 3.5)
  local wanted = math.max(5, target.position:length() - depth)
  if math.abs(wanted - BELT) < 1.5 then wanted = BELT + (radius < BELT and -1.5 or 1.5) end
  local out = ship.position / radius
  return out:rotated(math.pi / 2) * math.sqrt(PULL / radius) + out * math.max(-0.6, math.min(wanted - radius, 0.6))
end

return function(scene)
  local world, input = scene.world, scene.input
  local ship = world:find "ship"
  return function()
    local target = world:bodies("satellite")[1]
    if not target then return end
    local change = wanted_velocity(ship, target) - ship.velocity
    local turn = angle_between(topple.vec(1, 0):rotated(ship.angle), change)
    input:set("left", turn > 0.05)
    input:set("right", turn < -0.05)
    input:set("up", math.abs(turn) < 0.3 and change:length() > 0.25)
  end
end
