local api = require "support.api"
local play = require "support.play"
local space = require "support.space"
local topple = require "topple"
local trials = require "support.trials"

local vec, near = topple.vec, api.near
local angular_momentum = require("support.dimensions")[2].angular_momentum

describe("a free spin in #3d", function()
  it("about any axis of a ball turns it by speed times time", function()
    math.randomseed(1)
    for _, speed in ipairs { 0.1, 3, 20 } do
      local world, axis, start = space.empty(), space.random_direction(), space.random_rotation()
      local ball = world:body { sphere = 1, rotation = start, angular_velocity = axis * speed }
      world:run(2)
      assert.near(0, space.turn_between(topple.quat(axis, 2 * speed) * start, ball.rotation), 2e-3 * speed + 1e-3)
      near(axis * speed, ball.angular_velocity, 1e-4 * speed)
    end
  end)

  it("keeps its angular momentum and its energy, whatever the tensor", function()
    for seed = 1, trials(10) do
      math.randomseed(seed)
      local world = space.empty()
      local body = world:body { box = { 0.3, 1, 2 }, angular_velocity = space.random_direction() * 6, parts = {
        { box = { 1, 0.2, 0.2 }, position = space.random_vec(1), rotation = space.random_rotation(), density = 9 },
      } }
      local momentum, energy = angular_momentum(body), space.energy(body)
      world:run(10, function() assert.is_true(space.energy(body) < 1.005 * energy, seed) end)
      assert.near(0, momentum:distance(angular_momentum(body)) / momentum:length(), 0.03, seed)
      assert.near(1, space.energy(body) / energy, 0.05, seed)
    end
  end)

  it("can be run back to where the step began, as sweeps do, however fast it tumbles", function()
    math.randomseed(2)
    for _, speed in ipairs { 5, 40, 150, 370 } do
      local world = space.empty()
      local body = world:body { box = { 0.1, 1, 2 }, angular_velocity = space.random_direction() * speed }
      for _ = 1, 20 do
        local before = body.rotation
        world:step()
        assert.near(0, space.turn_between(before, topple.quat(select(4, body:pose(0)))), 2e-3, speed)
      end
    end
  end)

  it("of a disc wobbles its axis round the angular momentum at L / I", function()
    local world = space.empty()
    local disc = world:body { cylinder = { 2, 0.2 }, angular_velocity = { 1, 4, 0 } }
    local momentum = angular_momentum(disc)
    for _ = 1, 4 do
      world:run(0.5)
      local wobble = topple.quat(momentum, world.time * momentum:length() / disc.inertia.x)
      near(wobble * space.Y, disc.rotation * space.Y, 0.03)
    end
  end)

  it("is steady about the longest and the shortest axis, and leaves the middle one at Euler's rate", function()
    local function stray(spin, seconds)
      local world, most = space.empty(), 0
      local book = world:body { box = { 1, 2, 3 }, angular_velocity = spin }
      world:run(seconds, function()
        most = math.max(most, (book.rotation:inverse() * book.angular_velocity):distance(spin))
      end)
      return most
    end
    assert.is_true(stray(vec(5, 0.01, 0.01), 10) < 0.05)
    assert.is_true(stray(vec(0.01, 0.01, 5), 10) < 0.05)
    local rate = 5 * math.sqrt((6.5 - 5) * (5 - 2.5) / (6.5 * 2.5))
    assert.near(rate, math.log(stray(vec(1e-4, 5, 0), 3) / stray(vec(1e-4, 5, 0), 2)), 0.05)
  end)

  it("of a needle or a blade gains no energy, however fast", function()
    for _, size in ipairs { { 0.01, 3, 0.01 }, { 0.01, 3, 0.5 } } do
      for _, speed in ipairs { 30, 300, 3000 } do
        local world = space.empty()
        local body = world:body { box = size, angular_velocity = vec(1, 2, 2) * speed / 3 }
        local energy = space.energy(body)
        world:run(3, function() assert.is_true(space.energy(body) < 1.01 * energy, speed) end)
        world:audit()
      end
    end
  end)

  it("keeps its quaternion at length 1", function()
    local world = space.empty()
    local body = world:body { box = { 1, 2, 3 }, angular_velocity = { 9, 20, 5 } }
    world:run(60)
    local _, _, _, x, y, z, w = body:pose()
    assert.near(1, x * x + y * y + z * z + w * w, 1e-5)
  end)

  it("is blended between two steps by pose", function()
    local world, axis = space.empty(), vec(2, -1, 2) / 3
    local ball = world:body { sphere = 1, velocity = { 6, 12, 18 }, angular_velocity = axis * 12 }
    world:step()
    local x, y, z, qx, qy, qz, qw = ball:pose(0.5)
    near({ 0.05, 0.1, 0.15 }, { x, y, z })
    assert.near(0, space.turn_between(topple.quat(axis, 0.1), topple.quat(qx, qy, qz, qw)), 2e-3)
  end)
end)

describe("a torque in #3d", function()
  it("adds to the angular momentum in the world's frame, from a call, a force or a field", function()
    local torque = vec(0.3, -0.5, 0.4)
    for name, apply in pairs {
      call = function(world, body) world:on("step", function() body:apply_torque(torque) end) end,
      numbers = function(world) world:force(function() return 0, 0, 0, torque:unpack() end) end,
      vectors = function(world) world:force(function() return space.ZERO, torque end) end,
      field = function(world) world:field(function() return 0, 0, 0, torque:unpack() end) end,
    } do
      local world = space.empty()
      local body = world:body { box = { 0.5, 1, 2 }, rotation = topple.quat({ 1, 2, 3 }, 1) }
      apply(world, body)
      world:run(2)
      assert.near(0, angular_momentum(body):distance(torque * 2), 0.02, name)
    end
  end)

  it("of gravity makes a fast top precess at m g r / (I omega), and not fall", function()
    local world, spin, arm = topple.world3d { sleep = false, substeps = 8 }, 60, 0.3
    local wheel = world:body { cylinder = { 2, 0.2 }, x = arm, rotation = topple.quat(space.Z, -math.pi / 2) }
    local rate = wheel.mass * space.G * arm / (wheel.inertia.y * spin)
    wheel.angular_velocity, wheel.velocity = { spin, rate, 0 }, { 0, 0, -rate * arm }
    world:joint { type = "ball", a = wheel, anchor = space.ZERO }
    world:run(5)
    near(space.heading(5 * rate), wheel.position / arm, 0.05)
  end)

  it("does not turn an upright body, which keeps a turn that it is given", function()
    local world, facing = space.empty(), topple.quat(space.Y, 1)
    local pawn = world:body { box = { 1, 2, 1 }, upright = true, rotation = facing }
    pawn:apply_angular_impulse(1, 2, 3)
    pawn:apply_torque(30, 20, 10)
    world:run(1)
    assert.near(0, space.turn_between(facing, pawn.rotation), 1e-3)
  end)
end)

describe("move_to in #3d", function()
  it("arrives at any pose in one step, by the shorter way", function()
    math.randomseed(2)
    for trial = 1, trials(20) do
      local world = space.empty()
      local lift = world:body { type = "kinematic", rotation = space.random_rotation(), parts = {
        { box = { 1, 2, 3 }, position = { 1, 0, 0.5 } },
      } }
      local angle, place = play.between(0, 1), space.random_vec(1)
      local rotation = topple.quat(space.random_direction(), angle + trial % 2 * 2 * math.pi) * lift.rotation
      lift:move_to(place, rotation)
      assert.near(angle, lift.angular_velocity:length() * world.dt, 0.02, trial)
      world:step()
      near(place, lift.position, 2e-3)
      assert.near(0, space.turn_between(rotation, lift.rotation), 2e-3, trial)
    end
  end)
end)
