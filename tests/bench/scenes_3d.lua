-- Scenes in space, in the form of scenes.lua.
local topple = require "topple"
local vec = topple.vec

local function between(low, high) return low + (high - low) * math.random() end

local function ground(world) world:body { type = "static", box = { 200, 1, 200 }, y = -0.5 } end

local function mean(list, measure)
  local total = 0
  for i, item in ipairs(list) do total = total + measure(item, i) end
  return total / #list
end

local function hills(cells)
  local points, triangles = {}, {}
  for row = 0, cells do
    for column = 0, cells do
      local x, z = column - cells / 2, row - cells / 2
      points[#points + 1] = { x, (x * x + z * z) / 90 + 0.3 * topple.math.sin(x) * topple.math.cos(0.7 * z), z }
      if row > 0 and column > 0 then
        local last = #points
        triangles[#triangles + 1] = { last - cells - 2, last - 1, last }
        triangles[#triangles + 1] = { last - cells - 2, last, last - cells - 1 }
      end
    end
  end
  return { points, triangles }
end

--- Drops bodies from a square grid. The error is the mean of each one's deepest overlap.
local function shower(world, count, across, make_spec)
  local bodies = {}
  math.randomseed(3)
  for i = 0, count - 1 do
    local spec = make_spec(i)
    spec.position = vec(i % across - across / 2, 4 + i // (across * across), i // across % across - across / 2) * 1.3
    spec.rotation = topple.quat({ between(-1, 1), 1, between(-1, 1) }, between(0, 6))
    bodies[i + 1] = world:body(spec)
  end
  return function()
    return mean(bodies, function(body)
      local deepest = 0
      for _, hit in ipairs(body:contacts()) do deepest = math.max(deepest, hit.depth) end
      return deepest
    end)
  end
end

local function pebble()
  local points = {}
  for i = 1, 14 do points[i] = vec(between(-1, 1), between(-1, 1), between(-1, 1)):normalized() * 0.5 end
  return { hull = points }
end

return {
  { name = "silo", about = "3D: a round wall of 2,400 bricks", steps = 120, is_3d = true, build = function(world)
    local bricks, starts = {}, {}
    ground(world)
    for i = 0, 2399 do
      local level = i // 120
      local turn = topple.quat({ 0, 1, 0 }, (i + level / 2) * 2 * math.pi / 120)
      starts[i + 1] = turn * vec(0, level * 0.5 + 0.25, 21)
      bricks[i + 1] = world:body { box = { 1, 0.5, 0.8 }, position = starts[i + 1], rotation = turn }
    end
    return function() return mean(bricks, function(brick, i) return brick.position:distance(starts[i]) end) end
  end },

  { name = "scree", about = "3D: 1,500 hulls, boxes and capsules on a mesh", steps = 200, is_3d = true,
    build = function(world)
      world:body { type = "static", mesh = hills(60) }
      return shower(world, 1500, 16, function(i)
        return i % 3 == 0 and pebble() or i % 3 == 1 and { box = { 0.7, 0.4, 0.6 } } or { capsule = { 0.4, 1 } }
      end)
    end },

  { name = "barrels", about = "3D: 600 cylinders in a heap", steps = 200, is_3d = true, build = function(world)
    ground(world)
    return shower(world, 600, 8, function() return { cylinder = { 0.7, 0.9 } } end)
  end },

  { name = "snakes", about = "3D: 2,700 ball joints with cones", steps = 200, is_3d = true, build = function(world)
    local links, along = {}, topple.quat({ 0, 0, 1 }, -math.pi / 2)
    ground(world)
    for i = 0, 2999 do
      local x, y, z = i % 10 * 0.6, 1 + i // 1000 + i % 10 * 0.02, i // 10 % 100 * 0.7 - 35 + i // 1000 * 0.1
      links[i + 1] = world:body { capsule = { 0.25, 0.6 }, position = { x, y, z }, rotation = along }
      if i % 10 > 0 then
        local joint = world:joint { type = "ball", a = links[i + 1], b = links[i], anchor = { x - 0.3, y, z },
          axis = { 1, 0, 0 }, cone = 0.6, twist = { -0.3, 0.3 } }
        links[i + 1].data.ends = { links[i + 1]:to_local(joint.anchor), links[i]:to_local(joint.anchor) }
      end
    end
    return function()
      return mean(links, function(link, i)
        local ends = link.data.ends
        return ends and link:to_world(ends[1]):distance(links[i - 1]:to_world(ends[2])) or 0
      end)
    end
  end },
}
