-- Meshes that are not flat, against boxes of the same form, and against closed forms.
local api = require "support.api"
local grounds = require "support.grounds"
local play = require "support.play"
local space = require "support.space"
local topple = require "topple"
local trials = require "support.trials"

local vec, quat, near = topple.vec, topple.quat, api.near

--- Twin worlds: one of these boxes, and one of a single mesh of all their faces, each cut into cells about that wide.
local function twins(boxes, cell, fields)
  local solid, hollow, triangles = topple.world3d(), topple.world3d(), {}
  for _, box in ipairs(boxes) do
    solid:body(space.merge(box, { type = "static" }, fields or {}))
    local half, own = vec(box.box) / 2, {}
    grounds.add_box(own, -half, half, cell)
    for _, triangle in ipairs(own) do
      for i = 1, 3 do triangle[i] = (box.rotation or quat()) * vec(triangle[i]) + vec(box.position) end
      triangles[#triangles + 1] = triangle
    end
  end
  hollow:body(space.merge({ type = "static", mesh = grounds.loose(triangles) }, fields or {}))
  return solid, hollow
end

local FLOOR = { box = { 12, 1, 4 }, position = { 0, -0.5, 0 } }
local function ramp(angle)
  local turn = quat(space.Z, angle)
  return { box = { 6, 1, 4 }, rotation = turn, position = turn * vec(3, -0.5, 0) }
end

local LYING = quat(space.X, math.pi / 2)
local TRAVELLERS = {
  { "ball", { sphere = 0.3 } }, { "crate", { box = { 0.8, 0.6, 0.7 } } },
  { "log", { cylinder = { 0.6, 1 }, rotation = LYING } }, { "capsule", { capsule = { 0.6, 1.4 }, rotation = LYING } },
}

-- Each is met at x = 0 by what slides along the floor, at those speeds.
local OBSTACLES = {
  { "a wall", { FLOOR, { box = { 1, 3, 4 }, position = { 0.5, 1, 0 } } }, { 2, 8, 100 } },
  { "a low kerb", { FLOOR, { box = { 5, 0.2, 4 }, position = { 2.5, 0, 0 } } }, { 2 } },
  { "a gentle ramp", { FLOOR, ramp(0.05) }, { 2, 8, 20 } },
  { "a ramp", { FLOOR, ramp(0.3) }, { 2, 6 } },
  { "a ledge", { { box = { 6, 1, 4 }, position = { -3, -0.5, 0 } } }, { 3, 30 } },
}

for _, obstacle in ipairs(OBSTACLES) do
  describe(obstacle[1] .. " in a #3d mesh", function()
    for _, cell in ipairs { 20, 0.7, 0.15 } do
      it(("with cells of %g m is met as one of boxes is"):format(cell), function()
        local worlds = { twins(obstacle[2], cell, { friction = 0 }) }
        for _, traveller in ipairs(TRAVELLERS) do
          for _, speed in ipairs(obstacle[3]) do
            local ends = {}
            for i, world in ipairs(worlds) do
              local body = world:body(space.merge(traveller[2], { position = { -1.01, 0.3, 0.1 }, vx = speed }))
              world:run(math.max(2.2 / speed, 0.1))
              ends[i] = { body.position, body.velocity }
              body:remove()
            end
            local label = ("the %s at %g m/s"):format(traveller[1], speed)
            assert.near(0, ends[1][1]:distance(ends[2][1]), 0.04, label)
            assert.near(0, ends[1][2]:distance(ends[2][2]), 0.1 + 0.02 * math.min(speed, 20), label)
          end
        end
      end)
    end
  end)
end

describe("a #3d mesh", function()
  it("holds a slab on posts, on fences and on a plateau that are smaller than it", function()
    local function post(x, z) return { box = { 0.2, 1, 0.2 }, position = { x, -0.5, z } } end
    local function fence(x) return { box = { 0.001, 1, 4 }, position = { x, -0.5, 0 } } end
    for _, boxes in ipairs {
      { post(-0.7, -0.7), post(0.7, -0.7), post(0, 0.8) }, { fence(-0.6), fence(0.5) },
      { { box = { 0.5, 1, 0.5 }, position = { 0.1, -0.5, 0 } } },
    } do
      for _, cell in ipairs { 20, 0.1 } do
        local _, world = twins(boxes, cell)
        local slab = world:body { box = { 2, 0.2, 2 }, y = 0.3 }
        world:run(2)
        near({ 0, 0.1, 0 }, slab.position, 0.003)
        assert.is_false(slab.awake)
      end
    end
  end)

  it("does not lift what is pressed into the corner of a step and a wall", function()
    local step, wall = { box = { 2, 0.2, 4 }, position = { 1, 0.1, 0 } }, { box = { 12, 2, 1 }, position = { 0, 1, 1 } }
    for _, cell in ipairs { 20, 0.3 } do
      local _, world = twins({ FLOOR, step, wall }, cell, { friction = 0 })
      local crate = world:body { box = { 0.6, 1, 0.6 }, position = { -0.5, 0.5, 0 }, upright = true }
      world.gravity = { 30, -9.81, 30 }
      world:run(2, function() assert.near(0.5, crate.y, 0.005) end)
      near({ -0.3, 0.5, 0.2 }, crate.position, 0.005)
    end
  end)

  it("keeps most of the speed of a ball that slides up a fine curve", function()
    for _, speed in ipairs { 5, 30 } do
      local world = space.empty()
      local function height(x) return x > 0 and 10 - math.sqrt(100 - x * x) or 0 end
      world:body { type = "static", heightfield = grounds.heightfield(140, 0.1, height), friction = 0 }
      local ball = world:body { sphere = 0.5, position = { -1, 0.5, 0 }, vx = speed }
      world:run(5, function()
        if ball.x > 0 then assert.is_true(ball.position:distance(0, 10, 0) < 9.505) end
        return ball.x > 5
      end)
      assert.near(speed, ball.velocity:length(), 0.015 * speed)
    end
  end)

  it("brings every shape to rest on rough ground of any cell size, touching it and not sunk in it", function()
    for seed = 1, trials(3) do
      math.randomseed(seed)
      local cell, world, bodies = ({ 0.05, 0.3, 1.5 })[seed % 3 + 1], topple.world3d(), {}
      local function height(x, z) return (x * x + z * z) / 20 + play.between(-0.1, 0.1) * cell end
      world:body { type = "static", heightfield = grounds.heightfield(math.ceil(12 / cell), cell, height),
        layer = "land" }
      for i, kind in ipairs(space.KINDS) do
        bodies[i] = world:body(space.merge(space.random[kind](), { position = { play.between(-2, 2), 2, 0 }, group = 1,
          rotation = space.random_rotation(), rolling = 0.3, angular_drag = 1 }))
      end
      assert.is_true(world:run(20, function() return world:stats().awake == 0 end), "seed " .. seed)
      for i, body in ipairs(bodies) do
        local label = ("seed %d: the %s"):format(seed, space.KINDS[i])
        local spec = { [body.shape] = body[body.shape], rotation = body.rotation, position = body.position + space.Y }
        assert.near(1, world:shapecast(spec, space.Y * -2, { layer = "land" }).distance, 0.003, label)
      end
      assert.is_nil(world:audit())
    end
  end)

  it("that turns and rises carries every shape", function()
    for _, kind in ipairs { { box = { 1, 1, 1 } }, { cylinder = { 1, 1 } },
      { capsule = { 0.4, 1 }, upright = true } } do
      local ends = {}
      for i, part in ipairs { grounds.slab(10), { mesh = space.terrain(20, 0.5) } } do
        local world = topple.world3d()
        world:body { type = "kinematic", parts = { part }, angular_velocity = { 0, 0.8, 0 }, vy = 1 }
        local rider = world:body(space.merge(kind, { position = { 3, 0.5, 0 }, velocity = { 0, 1, -2.4 } }))
        world:run(3)
        ends[i] = rider.position
      end
      near(ends[1], ends[2], 0.02)
    end
  end)

  it("that is kinematic and fast hits what sleeps in its way", function()
    for _, speed in ipairs { 3, 200 } do
      local world = space.floored()
      local crate = world:body { box = { 1, 1, 1 }, y = 0.5, friction = 0 }
      world:run(1)
      local bat = world:body { type = "kinematic", mesh = space.terrain(4, 1), rotation = quat(space.Z, math.pi / 2),
        x = -2, vx = speed }
      world:run(4 / speed + 0.05)
      assert.is_true(crate.x > bat.x + 0.45)
      assert.near(speed, crate.vx, 0.05 * speed)
    end
  end)

  it("that is one-way lets every shape up through it, and then holds it", function()
    for _, traveller in ipairs(TRAVELLERS) do
      local world = topple.world3d()
      world:body { type = "static", mesh = space.terrain(16, 0.25), one_way = true }
      local body = world:body(space.merge(traveller[2], { y = -1, vy = 7 }))
      world:run(0.4)
      assert.near(7 - 0.4 * space.G, body.vy, 0.001, traveller[1])
      world:run(2)
      assert.near(0.3, body.y, 0.003, traveller[1])
    end
  end)

  it("that is a sensor reports what crosses it, at any speed, once", function()
    for _, speed in ipairs { 2, 500 } do
      local world = space.empty()
      world:body { type = "static", mesh = space.terrain(16, 0.25), sensor = true }
      local ball, log = world:body { sphere = 0.3, y = 1, vy = -speed }, api.listen(world, "enter exit")
      world:run(1)
      assert.equal("enter exit", api.story(log))
      assert.equal(-speed, ball.vy)
    end
  end)

  it("may become a sensor or a box under a body, and a mesh again", function()
    local world = topple.world3d()
    local groove = space.terrain(4, 1, function(x) return math.abs(x) end)
    local ground, ball = world:body { type = "static", mesh = groove }, world:body { sphere = 0.5, y = math.sqrt(0.5) }
    for _, change in ipairs {
      function() ground.sensor = true end, function() ground.sensor = false end,
      function() ground.box = { 4, 0.1, 4 } end, function() ground.mesh = groove end,
        function() ground.mesh = groove end,
    } do
      world:run(0.05)
      change()
      assert.is_nil(world:audit())
    end
    world:run(2)
    near({ 0, math.sqrt(0.5), 0 }, ball.position, 0.003)
    assert.is_true(ball:touching(ground))
  end)
end)

describe("hit.triangle in #3d", function()
  local MESH = { { 0, 0, 0, 0, 0, 4, 4, 0, 0, 4, 0, 4 }, { 1, 1, 2, 1, 2, 3, 2, 4, 3 } }
  local FIELD = { { 0, 0, 0, 0, 0, 0, 0, 0, 0 }, columns = 3, size = { 8, 8 } }

  it("counts from 1 in the order given, for rays, casts, bodies and movers", function()
    for _, case in ipairs {
      { { mesh = MESH }, 1, 1, 2 }, { { mesh = MESH }, 3, 3, 3 }, { { heightfield = FIELD }, -3, -1, 1 },
      { { heightfield = FIELD }, 3, -3, 4 }, { { heightfield = FIELD }, 1, 3, 7 }, { grounds.slab(10), 1, 1 },
    } do
      local world, above, expected = topple.world3d(), vec(case[2], 1, case[3]), case[4]
      world:body { type = "static", parts = { case[1] } }
      assert.equal(expected, world:raycast(above, above - space.Y * 2).triangle)
      assert.equal(expected, world:shapecast({ sphere = 0.2, position = above }, space.Y * -2).triangle)
      for _, kind in ipairs { "dynamic", "mover" } do
        local body, told = world:body { type = kind, sphere = 0.2, position = above }, {}
        body:on("enter", function(_, _, hit) told[1] = hit.triangle end)
        world:run(1)
        assert.same({ expected }, told)
        assert.equal(expected, body:contacts()[1].triangle)
        body:remove()
      end
    end
  end)
end)
