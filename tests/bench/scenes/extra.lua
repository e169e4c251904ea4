-- Scenes in the plane that the published tables leave out: unlike sizes, unlike masses, ropes and sleep.
local kit = require "scenes.kit"

local function bin(world, width, height)
  world:body { type = "static", parts = kit.room(width, height), position = { 0, height / 2 } }
end

return {
  { name = "gravel", about = "5,000 circles, of sizes up to 30 to 1", steps = 300, floor = 0.002,
    build = function(world)
      local random, all, grains = kit.random(11), {}, {}
      bin(world, 60, 80)
      for i = 0, 13 do all[i + 1] = world:body { circle = random(1, 1.9), position = { 4.2 * i - 27.5, 26 } } end
      for i = 14, 4999 do
        local x, y = 0.52 * (i % 112) - 29, 0.3 + 0.52 * math.floor(i / 112)
        local is_grain = i % 2 == 0
        all[i + 1] = world:body { circle = is_grain and 0.24 or random(0.06, 0.24), position = { x, y } }
        if is_grain then grains[#grains + 1] = all[i + 1] end
      end
      return function() return kit.overlap(grains, 0.24) + kit.escaped(all, function(_, y) return y > 0 end) end
    end },

  { name = "anvils", about = "300 stacks, each under 30 times a crate's weight", steps = 300, floor = 0.005,
    build = function(world)
      local crates = {}
      bin(world, 920, 10)
      for i = 0, 1799 do
        local level = i % 6
        local position = { 3 * math.floor(i / 6) - 450, level + 0.5 }
        crates[i + 1] = world:body { box = { 1, 1 }, position = position, density = level == 5 and 30 or 1 }
      end
      return kit.drift(crates)
    end },

  { name = "ropes", about = "300 swinging ropes of 20 hinged links", steps = 240, floor = 0.002,
    build = function(world)
      local links, gaps = {}, {}
      for i = 0, 5999 do
        local x = 25 * math.floor(i / 20) + i % 20 / 2
        links[i + 1] = world:body { capsule = { 0.5, 0.1 }, position = { x + 0.25, 0 }, group = 1 }
        gaps[i + 1] = kit.hinge(world, links[i + 1], i % 20 > 0 and links[i] or nil, x, 0)
      end
      return kit.mean_gap(gaps)
    end },

  { name = "dozing", about = "20,000 sleeping boxes, and 200 circles stirred", steps = 1500, floor = 0.005,
    sleep = true,
    build = function(world)
      local boxes, balls = {}, {}
      bin(world, 5000, 100)
      for i = 0, 19999 do
        local x, y = 1.1 * math.floor(i / 5) - 2000, 0.25 + i % 5 / 2
        boxes[i + 1] = world:body { box = { 1, 0.5 }, position = { x, y } }
      end
      for i = 1, 200 do balls[i] = world:body { circle = 0.3, position = { -2450 + 2 * i, 1 } } end
      return kit.drift(boxes), function(step) balls[step % 200 + 1]:apply_impulse(0, 2) end
    end },
}
