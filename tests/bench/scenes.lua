-- Each scene builds into a world, and returns a function that measures its error and perhaps one to run each step.
-- They keep to a small part of the API, so that another engine behind a thin adaptor can run them too.

local function generator(seed)
  return function(low, high)
    seed = (seed * 48271) % 2147483647
    return low + (high - low) * (seed / 2147483647)
  end
end

local function bin(world, width, height)
  world:body { type = "static", parts = {
    { box = { width + 4, 2 }, position = { 0, -1 } },
    { box = { 2, height }, position = { -width / 2 - 1, height / 2 } },
    { box = { 2, height }, position = { width / 2 + 1, height / 2 } },
  } }
end

--- The mean distance that the bodies have moved since this was called.
local function movement(bodies)
  local xs, ys = {}, {}
  for i, body in ipairs(bodies) do xs[i], ys[i] = body:pose() end
  return function()
    local total = 0
    for i, body in ipairs(bodies) do
      local x, y = body:pose()
      total = total + math.sqrt((x - xs[i]) ^ 2 + (y - ys[i]) ^ 2)
    end
    return total / #bodies
  end
end

--- The overlap for each ball, from a list of { body, radius }; a ball under the floor counts as a metre.
local function squash(balls)
  return function()
    local spans, total = {}, 0
    for i, ball in ipairs(balls) do
      local x, y = ball[1]:pose()
      spans[i] = { left = x - ball[2], x = x, y = y, radius = ball[2] }
      if y < 0 then total = total + 1 end
    end
    table.sort(spans, function(a, b) return a.left < b.left end)
    for i, a in ipairs(spans) do
      local j = i + 1
      while spans[j] and spans[j].left < a.x + a.radius do
        local b = spans[j]
        total = total + math.max(0, a.radius + b.radius - math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2))
        j = j + 1
      end
    end
    return total / #balls
  end
end

local function wall(world, columns, rows, left, bricks)
  for row = 0, rows - 1 do
    for column = 0, columns - 1 - row % 2 do
      local position = { left + column + row % 2 / 2, 0.25 + row / 2 }
      bricks[#bricks + 1] = world:body { box = { 0.98, 0.5 }, position = position }
    end
  end
  return bricks
end

return {
  { name = "wall", about = "one island of 6,000 bricks", steps = 200, floor = 0.005,
    build = function(world)
      bin(world, 160, 2)
      return movement(wall(world, 150, 40, -75, {}))
    end },

  { name = "huts", about = "400 islands of 27 bricks", steps = 150, floor = 0.005,
    build = function(world)
      local bricks = {}
      bin(world, 2500, 2)
      for i = 0, 399 do wall(world, 5, 6, 6 * i - 1200, bricks) end
      return movement(bricks)
    end },

  { name = "gravel", about = "5,000 balls, the largest 30 times as wide as the smallest", steps = 300, floor = 0.002,
    build = function(world)
      local random, balls = generator(11), {}
      bin(world, 60, 80)
      for i = 0, 4999 do
        local big = i < 14
        local radius = big and random(1, 1.9) or random(0.06, 0.24)
        local position = big and { 4.2 * i - 27.5, 26 } or { 0.52 * (i % 112) - 29, 0.3 + 0.52 * (i // 112) }
        balls[i + 1] = { world:body { circle = radius, position = position }, radius }
      end
      return squash(balls)
    end },

  { name = "anvils", about = "300 stacks, each under 30 times a crate's weight", steps = 300, floor = 0.005,
    build = function(world)
      local crates = {}
      bin(world, 920, 2)
      for i = 0, 1799 do
        local level = i % 6
        local position = { 3 * (i // 6) - 450, level + 0.5 }
        crates[i + 1] = world:body { box = { 1, 1 }, position = position, density = level == 5 and 30 or 1 }
      end
      return movement(crates)
    end },

  { name = "rubble", about = "2,500 polygons and composites poured on pegs", steps = 300, floor = 0.002,
    build = function(world)
      local random, balls = generator(12), {}
      bin(world, 70, 120)
      for i = 0, 32 do world:body { type = "static", circle = 0.3, position = { 2.1 * i - 34, 9 + i % 2 * 2 } } end
      for i = 0, 2499 do
        local spec = { position = { 1.1 * (i % 62) - 34, 13 + 1.1 * (i // 62) }, angle = random(0, 6) }
        if i % 3 == 0 then
          spec.polygon = { -0.3, -0.2, 0.35, -0.25, 0.4, 0.1, 0, 0.35, -0.35, 0.15 }
        elseif i % 3 == 1 then
          spec.capsule = { 0.7, 0.3 }
        else
          spec.circle, spec.parts = 0.2, { { box = { 0.45, 0.12 }, position = { 0.25, 0 } } }
        end
        local body = world:body(spec)
        if spec.circle then balls[#balls + 1] = { body, spec.circle } end
      end
      return squash(balls)
    end },

  { name = "ropes", about = "300 swinging ropes of 20 hinged links", steps = 240, floor = 0.002,
    build = function(world)
      local links = {}
      for i = 0, 5999 do
        local x, y = 25 * (i // 20) + i % 20 / 2, 0
        links[i + 1] = world:body { capsule = { 0.5, 0.1 }, position = { x + 0.25, y }, group = 1 }
        world:joint { type = "hinge", a = links[i + 1], b = i % 20 > 0 and links[i] or nil, anchor = { x, y } }
      end
      local function tip(link, side)
        local x, y, angle = link:pose()
        return x + side * math.cos(angle), y + side * math.sin(angle)
      end
      return function()
        local total = 0
        for i = 2, #links do
          local ax, ay = tip(links[i - 1], 0.25)
          local bx, by = tip(links[i], -0.25)
          if i % 20 ~= 1 then total = total + math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2) end
        end
        return total / #links
      end
    end },

  { name = "dust", about = "10,000 bodies drifting far apart", steps = 300, gravity = { 0, 0 }, floor = 0.002,
    build = function(world)
      local random, balls = generator(13), {}
      for i = 1, 10000 do
        local position, velocity = { random(-1000, 1000), random(200, 2200) }, { random(-8, 8), random(-8, 8) }
        balls[i] = { world:body { circle = 0.5, position = position, velocity = velocity }, 0.5 }
      end
      return squash(balls)
    end },

  { name = "dozing", about = "20,000 sleeping bricks, and a few stirred", steps = 1500, sleep = true, floor = 0.005,
    build = function(world)
      local bricks, balls = {}, {}
      bin(world, 5000, 2)
      for i = 0, 739 do wall(world, 5, 6, 6 * i - 2000, bricks) end
      for i = 1, 200 do balls[i] = world:body { circle = 0.3, position = { -2450 + 2 * i, 1 } } end
      return movement(bricks), function(step) balls[step % 200 + 1]:apply_impulse(0, 2) end
    end },
}
