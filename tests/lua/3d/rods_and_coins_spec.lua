local oracle = require "support.oracle_3d"
local play = require "support.play"
local space = require "support.space"
local topple = require "topple"
local trials = require "support.trials"

local vec = topple.vec
local DIP = 0.005

local GROUNDS = {
  { "a box", { box = { 400, 2, 400 }, y = -1 } },
  { "a mesh", { mesh = space.terrain(20, 20) } },
}

local function grounded(ground)
  local world = topple.world3d()
  world:body(space.merge(ground, { type = "static" }))
  return world
end

local function depth_of(spec, pose)
  return oracle.extent(oracle.figure(spec, function(point) return pose.rotation * point + pose.position end), -space.Y)
end

local function energy_of(body) return space.energy(body) / body.mass + space.G * body.y end

-- Nearly on its side, and touching the ground.
local function leaning(shape)
  local pose = { position = space.ZERO, rotation = topple.quat(space.X, play.between(1.2, 1.45)) }
  return { rotation = pose.rotation, y = depth_of(shape, pose) }
end

local STARTS = {
  { "dropped", function() return { y = play.between(1.2, 3), rotation = space.random_rotation() } end },
  { "thrown", function()
    return {
      y = play.between(1.2, 3), rotation = space.random_rotation(), velocity = space.random_direction() * 2,
      angular_velocity = space.random_direction() * play.between(5, 15),
    }
  end },
  { "spun", function(shape)
    return space.merge(leaning(shape), { angular_velocity = space.Y * play.between(5, 20) })
  end },
  { "rolled", function(shape)
    local start, speed = leaning(shape), play.between(0.3, 1)
    local radius = (shape.cylinder or shape.capsule)[1] / 2
    return space.merge(start, { vx = speed, angular_velocity = start.rotation * vec(0, -speed / radius, 0) })
  end },
}

local function settle(world, shape, start, trial)
  local body = world:body(space.merge(shape, start))
  local energy = energy_of(body)
  assert.is_true(world:run(90, function()
    assert(depth_of(shape, body) < DIP, trial)
    assert(energy_of(body) < 1.02 * energy + space.G * DIP, trial)
    -- A coin that has come upright is a wheel, and rolls on.
    return not body.awake or world.time > 20 and math.abs((body.rotation * space.Y).y) < 0.05
  end), trial)
  assert.near(0, depth_of(shape, body), 0.001, trial)
end

describe("in #3d", function()
  for _, ground in ipairs(GROUNDS) do
    for _, case in ipairs {
      { "a rod", { cylinder = { 0.02, 1 }, rolling = 0.05 } },
      { "a pencil", { cylinder = { 0.01, 0.2 }, rolling = 0.05 } },
      { "a needle", { capsule = { 0.02, 1 }, rolling = 0.05 } },
      { "a plate", { cylinder = { 0.5, 0.02 } } }, { "a coin", { cylinder = { 0.1, 0.005 } } },
    } do
      for _, start in ipairs(STARTS) do
        local scene = ("%s that is %s on %s"):format(case[1], start[1], ground[1])

        for _, restitution in ipairs { 0, 0.5, 0.8 } do
          it(("%s with restitution %g stays on top, gains no energy and sleeps"):format(scene, restitution), function()
            for trial = 1, trials(2) do
              math.randomseed(trial)
              settle(grounded(ground[2]), case[2], space.merge(start[2](case[2]), { restitution = restitution }), trial)
            end
          end)
        end
      end
    end
  end

  it("a thin stick that is spun on the floor gains no energy", function()
    for trial = 1, trials(6) do
      math.randomseed(trial)
      local world, shape = space.floored(), { box = { 0.02, 1, 0.02 } }
      local body = world:body(space.merge(shape, leaning(shape), { angular_velocity = space.Y * play.between(5, 40) }))
      local energy = energy_of(body)
      assert.is_true(world:run(20, function()
        assert(energy_of(body) < 1.02 * energy, trial)
        return not body.awake
      end), trial)
      assert.near(0.01, body.y, 0.001, trial)
    end
  end)

  it("an upright wheel rolls on at its own speed and height", function()
    for _, speed in ipairs { 0.2, 3, 28 } do
      local world = grounded(GROUNDS[1][2])
      local wheel = world:body {
        cylinder = { 0.7, 0.25 }, rotation = topple.quat(space.X, math.pi / 2), y = 0.35, vx = speed,
        angular_velocity = { 0, 0, -speed / 0.35 },
      }
      world:run(5, function() assert.near(0.35, wheel.y, 0.001) end)
      assert.near(speed, wheel.vx, 1e-3 * speed)
    end
  end)

  it("a disc that leans on a step rocks ever less, and sleeps", function()
    for trial = 1, trials(4) do
      math.randomseed(trial)
      local world, shape = space.floored(), { cylinder = { 0.8, 0.08 } }
      world:body { type = "static", cylinder = { 0.8, 0.2 }, x = 0.55, y = 0.1 }
      local rotation = topple.quat(space.Z, 0.35) * topple.quat(space.X, play.between(-0.15, 0.15))
      local disc = world:body(space.merge(shape, { rotation = rotation, y = 0.22 }))
      assert.is_true(world:run(30, function() return not disc.awake end), trial)
      assert.near(0, depth_of(shape, disc), 0.001, trial)
    end
  end)

  for _, kind in ipairs { "cylinder", "capsule" } do
    it("a heap of thin " .. kind .. "s settles", function()
      for trial = 1, trials(1) do
        math.randomseed(trial)
        local world, rods = space.floored(), {}
        for i = 1, 12 do
          rods[i] = world:body { [kind] = { 0.03, 1 }, y = 1.1 * i, rotation = space.random_rotation(), rolling = 0.1 }
        end
        assert.is_true(world:run(30, function() return world:stats().awake == 0 end), trial)
        for _, rod in ipairs(rods) do assert.is_true(rod.y > 0.015 - DIP and rod.y < 0.3, trial) end
      end
    end)
  end
end)
