-- Shoots the nearest guard in sight, keeps clear of barrels, and otherwise walks the shortest way to a guard.
local topple = require "topple"

local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local OBSTACLES = { layer = { "wall", "crate", "barrel" } }

local function cell_of(point) return topple.vec(math.floor(point.x + 0.5), math.floor(point.y + 0.5)) end
local function key_of(cell) return cell.x * 100 + cell.y end

--- The next cell on a shortest way to any of the bodies.
local function way_to(world, from, bodies)
  local queue, seen = {}, {}
  for i, body in ipairs(bodies) do queue[i] = cell_of(body.position) end
  for _, cell in ipairs(queue) do
    for _, step in ipairs(STEPS) do
      local near = cell + step
      if near == from then return cell end
      if not seen[key_of(near)] then
        seen[key_of(near)] = true
        if #world:query({ circle = 0.3, position = near }, OBSTACLES) == 0 then queue[#queue + 1] = near end
      end
    end
  end
  return from
end

local function target_of(world, player)
  local best, nearest = nil, 14
  for _, guard in ipairs(world:bodies "guard") do
    local towards = guard.position - player.position
    local hit = world:shapecast({ circle = 0.15, position = player.position }, towards, { ignore = { player, "shot" } })
    local is_worth_it = hit and (hit.body == guard or hit.body:is "barrel" and hit.distance > 4)
    if is_worth_it and towards:length() < nearest then best, nearest = guard, towards:length() end
  end
  return best
end

return function(scene, is_unarmed)
  local world, input = scene.world, scene.input
  local player, next_cell = world:find "player", nil
  return function()
    local target = not is_unarmed and target_of(world, player) or nil
    input:set("mouse1", target ~= nil)
    if target then
      input:set("mouse", target.position + target.velocity * (target.position:distance(player.position) / 26))
    end
    if not next_cell or world.steps % 10 == 0 then
      local aid = world:bodies "aid"
      local goals = scene.data.health < 5 and aid[1] and aid or world:bodies "guard"
      next_cell = way_to(world, cell_of(player.position), goals)
    end
    local way = (next_cell - player.position) * (target and 0 or 1)
    input:set("d", way.x > 0.15)
    input:set("a", way.x < -0.15)
    input:set("w", way.y > 0.15)
    input:set("s", way.y < -0.15)
  end
end
