local api = require "support.api"
local space = require "support.space"
local topple = require "topple"

local vec, near, G = topple.vec, api.near, space.G
local HEADINGS = { 0, 0.3, math.pi / 4, 1.2, math.pi / 2, 2.5, 4, 5.5 }
local LYING = topple.quat(space.X, math.pi / 2) -- from along y to along z

local function level(vector) return vector * vec(1, 0, 1) end

-- A floor that falls by `angle` along `heading`, and the rotation that it has.
local function slope(angle, heading, fields)
  local world, frame = topple.world3d(), topple.quat(space.Y, heading) * topple.quat(space.Z, -angle)
  world:body(space.merge({
    type = "static", box = { 200, 2, 200 }, rotation = frame, position = frame * -space.Y,
  }, fields))
  return world, frame
end

describe("friction in #3d", function()
  it("stops a slide after v^2 / (2 mu g), on a straight line, in every direction", function()
    for _, shape in ipairs { { box = { 1, 0.4, 1.5 } }, { cylinder = { 1.2, 0.4 } } } do
      for _, heading in ipairs(HEADINGS) do
        local world, way = space.floored(), space.heading(heading)
        local puck = world:body(space.merge(shape, { y = 0.2, velocity = way * 5 }))
        world:run(2)
        near(way * 25 / (2 * 0.6 * G), level(puck.position), 0.04)
        assert.near(0, space.turn_between(topple.quat(), puck.rotation), 0.02, heading)
      end
    end
  end)

  it("holds up to atan(mu), whichever way the slope falls", function()
    for _, heading in ipairs(HEADINGS) do
      for _, angle in ipairs { 0.52, 0.58 } do
        local world, frame = slope(angle, heading)
        local box = world:body {
          box = { 1, 0.3, 1 }, rotation = frame * topple.quat(space.Y, 1), position = frame * space.Y * 0.15,
        }
        world:run(2)
        near(frame * space.X * 2 * G * math.max(0, math.sin(angle) - 0.6 * math.cos(angle)), box.velocity, 0.03)
      end
    end
  end)

  it("slows a twist steadily, as a load spread between the middle and the rim would", function()
    for _, case in ipairs {
      { { cylinder = { 2, 0.2 } }, 2 / 3, 1 }, { { box = { 2, 0.2, 2 } }, 0.765, math.sqrt(2) },
    } do
      local world = space.floored()
      local plate = world:body(space.merge(case[1], { y = 0.1, angular_velocity = { 0, 12, 0 } }))
      world:run(0.5)
      local arm = (12 - plate.angular_velocity.y) / 0.5 * plate.inertia.y / (0.6 * plate.mass * G)
      assert.is_true(arm > 0.9 * case[2] and arm < 1.05 * case[3], arm)
      assert.is_true(world:run(3, function() return not plate.awake end))
      near({ 0, 0.1, 0 }, plate.position, 0.03)
    end
  end)

  it("holds against a small twist, and against none on ice", function()
    for friction, turns in pairs { [0.6] = false, [0] = true } do
      local world = space.floored({ sleep = false }, { friction = friction })
      local crate = world:body { box = { 1, 1, 1 }, y = 0.5 }
      world:run(0.5)
      world:force(function() return 0, 0, 0, 0, 1, 0 end)
      world:run(1)
      assert.near(turns and 6 or 0, crate.angular_velocity.y, 0.03)
    end
  end)

  it("carries a crate round on a turntable", function()
    local world = topple.world3d()
    local turntable = world:body { type = "kinematic", cylinder = { 8, 1 }, y = -0.5, angular_velocity = { 0, 0.5, 0 } }
    local crate = world:body { box = { 1, 1, 1 }, position = { 2, 0.5, 0 }, velocity = { 0, 0, -1 } }
    crate.angular_velocity = turntable.angular_velocity
    world:run(4)
    near({ 2, 1, 0 }, turntable:to_local(crate.position), 0.06)
    assert.near(0, space.turn_between(turntable.rotation, crate.rotation), 0.02)
  end)

  it("runs a conveyor along its own +x, whichever way that faces", function()
    for _, heading in ipairs(HEADINGS) do
      local world = space.floored({}, { surface_speed = 2, rotation = topple.quat(space.Y, heading) })
      local parcel = world:body { box = { 1, 1, 1 }, y = 0.5 }
      world:run(1)
      near(space.heading(heading) * 2, parcel.velocity, 0.02)
    end
  end)
end)

describe("rolling in #3d", function()
  it("begins at 5/7 of a ball's slide, in every direction", function()
    for _, heading in ipairs(HEADINGS) do
      local world, way = space.floored(), space.heading(heading)
      local ball = world:body { sphere = 0.5, y = 0.5, velocity = way * 7 }
      world:run(2)
      near(way * 5, ball.velocity, 0.03)
      near(space.Y:cross(way) * 10, ball.angular_velocity, 0.1)
    end
  end)

  it("curves a ball that has side spin, by 2/7 of its slip", function()
    local world = space.floored()
    local ball = world:body { sphere = 0.5, y = 0.5, vx = 7, angular_velocity = { 14, 0, 0 } }
    world:run(2)
    near({ 5, 0, 2 }, ball.velocity, 0.03)
  end)

  for _, kind in ipairs { "cylinder", "capsule" } do
    it("takes a " .. kind .. " straight down a slope at g sin / (1 + I / m r^2)", function()
      for _, heading in ipairs { 0, 1 } do
        local world, frame = slope(0.2, heading)
        local roller = world:body { [kind] = { 1, 2 }, rotation = frame * LYING, position = frame * space.Y * 0.5 }
        world:run(2)
        local speed = 2 * G * math.sin(0.2) / (1 + roller.inertia.y / roller.mass / 0.25)
        near(frame * space.X * speed, roller.velocity, 0.04)
      end
    end)

    it("keeps a " .. kind .. " going on the level, with no bumps", function()
      local world = space.floored()
      local roller = world:body {
        [kind] = { 1, 2 }, rotation = LYING, y = 0.5, vx = 3, angular_velocity = { 0, 0, -6 },
      }
      world:run(5, function() assert.near(0.5, roller.y, 0.003) end)
      near({ 3, 0, 0 }, roller.velocity, 0.03)
    end)
  end

  it("is resisted the same in every direction", function()
    for _, heading in ipairs(HEADINGS) do
      local world, way = space.floored(), space.heading(heading)
      local ball = world:body { sphere = 0.5, y = 0.5, velocity = way * 3, rolling = 0.1 }
      ball.angular_velocity = space.Y:cross(way) * 6
      world:run(2)
      near(way * (3 - 2 * 0.1 * G / 1.4), ball.velocity, 0.04)
    end
  end)

  it("resistance also stops a ball that spins on the spot", function()
    local world = space.floored()
    local ball = world:body { sphere = 0.5, y = 0.5, angular_velocity = { 0, 5, 0 }, rolling = 0.1 }
    assert.is_true(world:run(10, function() return not ball.awake end))
  end)
end)
