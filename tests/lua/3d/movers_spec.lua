local api = require "support.api"
local character = require "topple.character"
local space = require "support.space"
local topple = require "topple"

local vec, near = topple.vec, api.near

for _, figure in ipairs { { "box", { 0.6, 1.8, 0.6 } }, { "capsule", { 0.6, 1.8 } }, { "cylinder", { 0.6, 1.8 } } } do
  describe("a " .. figure[1] .. " mover in #3d", function()
    local function mover(world, fields)
      return world:body(space.merge({ type = "mover", [figure[1]] = figure[2], y = 0.9 }, fields))
    end

    local function steer(body, velocity)
      return body:on("step", function() body.vx, body.vz = velocity.x, velocity.z end)
    end

    -- Its near face is `distance` from the origin along `heading`.
    local function wall(world, heading, distance, height)
      return world:body {
        type = "static", box = { 20, height or 6, 40 }, rotation = topple.quat(space.Y, heading),
        position = space.heading(heading) * (distance + 10) + space.Y * (height or 6) / 2,
      }
    end

    it("slides along a wall that faces any way, at the part of its speed that lies along it", function()
      for heading = 0.3, 6, 1.1 do
        local world = space.floored()
        wall(world, heading, 1)
        local walker = mover(world)
        steer(walker, space.heading(heading + 0.5) * 4)
        world:run(1)
        local before = walker.position
        world:run(1, function() assert.is_true(walker.grounded) end)
        near(space.heading(heading + math.pi / 2) * 4 * math.sin(0.5), walker.position - before, 0.02)
      end
    end)

    it("stops in a corner of any angle, without jitter, and can still jump there", function()
      for _, half in ipairs { 0.3, math.pi / 4, 1.2 } do
        local world = space.floored()
        wall(world, 1 + half, 1)
        wall(world, 1 - half, 1)
        local walker = mover(world)
        steer(walker, space.heading(1.1) * 4)
        world:run(2)
        local stuck = walker.position
        world:run(0.5, function() near(stuck, walker.position, 3e-3) end)
        assert.is_true(walker.grounded and not walker.crushed)
        walker.vy = 5
        world:run(0.5)
        near(stuck + space.Y * (2.5 - space.G / 8), walker.position, 0.06)
      end
    end)

    it("climbs a step that it meets at a slant, and keeps its course", function()
      for heading = 0, 1, 0.5 do
        local world = space.floored()
        local kerb = wall(world, heading, 1, 0.25)
        local walker = mover(world, { step_height = 0.3 })
        steer(walker, space.X * 3)
        world:run(2)
        assert.equal(kerb, walker.ground)
        near({ 6, 1.15, 0 }, walker.position, 0.35)
      end
    end)

    it("crosses a hillside on a straight course, and stands still on it", function()
      local world, tilt = topple.world3d(), topple.quat({ 1, 0, 2 }, 0.5)
      world:body { type = "static", box = { 60, 1, 60 }, rotation = tilt, position = tilt * vec(0, -0.5, 0) }
      local walker = mover(world, { y = 1.5 })
      world:run(1)
      near(tilt * space.Y, walker.ground_normal, 1e-3)
      local start, way = walker.position, space.heading(0.7)
      local steering = steer(walker, way * 3)
      world:run(2, function() assert.is_true(walker.grounded) end)
      near(way * 6, (walker.position - start) * vec(1, 0, 1), 0.05)
      steering:remove()
      walker.velocity, start = space.ZERO, walker.position
      world:run(1)
      near(start, walker.position, 2e-3)
    end)

    it("keeps its footing over the hills of a mesh", function()
      local world = topple.world3d()
      local hills = space.terrain(24, 0.7, function(x, z) return math.sin(x) * math.cos(z) / 2 end)
      world:body { type = "static", mesh = hills }
      local walker = mover(world, { position = { -6, 2, -4 } })
      world:run(1)
      steer(walker, vec(3, 0, 2))
      world:run(4, function() assert.is_true(walker.grounded) end)
      near({ 6, 4 }, { walker.x, walker.z }, 0.3)
    end)

    it("slides down the crease between two slopes that are too steep", function()
      local world = topple.world3d()
      world:body { type = "static", mesh = space.terrain(2, 40, function(x, z) return 2 * math.abs(x) - z / 2 end) }
      local walker = mover(world, { y = 2 })
      world:run(2)
      assert.is_false(walker.grounded)
      near(vec(0, -1, 2):normalized(), walker.velocity:normalized(), 0.03)
      assert.near(2 * space.G / math.sqrt(5), walker.velocity:length(), 0.3)
    end)

    it("goes round with a turntable", function()
      local world = topple.world3d()
      local turntable = world:body { type = "kinematic", cylinder = { 9, 1 }, y = -0.5, angular_velocity = { 0, 1, 0 } }
      local rider = mover(world, { x = 3 })
      world:run(6)
      near({ 3, 1.4, 0 }, turntable:to_local(rider.position), 0.1)
      near(space.ZERO, rider.velocity)
    end)

    it("pushes a stack of crates before it, in any direction", function()
      for heading = 0, 3 do
        local world, way = space.floored(), space.heading(heading)
        local facing, top = topple.quat(space.Y, heading), nil
        for level = 0, 1 do
          top = world:body {
            box = { 1.2, 1, 1.2 }, position = way * 1.2 + space.Y * (level + 0.5), rotation = facing, mass = 2,
          }
        end
        local porter = mover(world, { mass = 70, rotation = facing })
        steer(porter, way)
        world:run(2)
        assert.is_true(porter.position:dot(way) > 1.6)
        near(porter.position + way * 0.9 + space.Y * 0.6, top.position, 0.1)
      end
    end)
  end)
end

describe("a character in #3d", function()
  it("walks no faster on a diagonal, turns at its acceleration, and jumps as high on the way", function()
    local world, top = space.floored(), 0
    local hero = character.new(world, {
      capsule = { 0.6, 1.8 }, y = 0.9, speed = 4, acceleration = 20, jump_height = 1,
    })
    hero:walk { 1, 0, 1 }
    world:run(1)
    near(vec(1, 0, 1):normalized() * 4, hero.body.velocity, 1e-3)
    hero:walk { -1, 0, -1 }
    world:run(0.1)
    near(vec(1, 0, 1):normalized() * 2, hero.body.velocity, 1e-3)
    hero:jump()
    world:run(1.5, function() top = math.max(top, hero.body.y - 0.9) end)
    assert.near(1, top, 0.02)
  end)
end)
