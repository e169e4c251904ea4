-- Runs right. It jumps walls, spikes and gaps, lands on slimes, and waits at an edge for somewhere to land.
return function(scene)
  local world, input = scene.world, scene.input
  local hero, landing = world:find "hero", nil
  local SOLID = { ignore = { "hero", "slime" } }

  local function floor_at(ahead, above)
    return world:raycast(hero.position + { ahead, -above }, hero.position + { ahead, 130 }, SOLID)
  end

  --- A floor that will be in reach, and is not moving away.
  local function find_landing()
    for ahead = 28, 68, 8 do
      local hit = floor_at(ahead, 20)
      if hit and hit.normal.y < -0.9 and floor_at(ahead - 8, 20) and hit.point.y < hero.y + 30 and hit.body.vx < 15 then
        return { body = hit.body, at = hit.body:to_local(hit.point) }
      end
    end
  end

  local function is_threatened()
    local ahead = { box = { 26, 40 }, position = hero.position + { 18, 12 } }
    return #world:query(ahead, { layer = { "slime", "spikes" }, sensors = true }) > 0
  end

  local function towards(x)
    local gap = x - hero.x - 0.06 * hero.vx
    return gap > 2 and 1 or gap < -2 and -1 or 0
  end

  return function()
    local direction, wants_jump = 1, false
    if hero.grounded then
      landing = nil
      if not floor_at(10, 8) and not world:raycast(hero.position, hero.position + { 12, 0 }, SOLID) then
        landing = find_landing()
        direction, wants_jump = landing and 1 or 0, landing ~= nil
      else
        local wall = world:raycast(hero.position, hero.position + { 12, 0 }, SOLID)
        local is_walled = wall and wall.normal.x < -0.9
        wants_jump = is_threatened() or is_walled and hero.ground.type ~= "kinematic"
      end
    elseif landing then
      direction = towards(landing.body:to_world(landing.at).x)
    else
      local slime = world:query({ box = { 50, 70 }, position = hero.position + { 8, 35 } }, { layer = "slime" })[1]
      local floor = floor_at(20, 60)
      direction = slime and towards(slime.x) or floor and floor.body.type == "static" and 1 or 0
    end
    input:set("right", direction > 0)
    input:set("left", direction < 0)
    local is_held = input:down "space"
    input:set("space", wants_jump and not is_held or is_held and not hero.grounded and hero.vy < 0)
  end
end
