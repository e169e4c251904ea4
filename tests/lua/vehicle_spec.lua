local api = require "support.api"
local cars = require "support.cars"
local play = require "support.play"
local topple = require "topple"
local trials = require "support.trials"
local vehicle = require "topple.vehicle"

local near, m, G, MASS = api.near, topple.math, 9.81, cars.MASS

local function total_load(car)
  local sum = 0
  for _, wheel in ipairs(car.wheels) do sum = sum + wheel.load end
  return sum
end

for _, kind in ipairs(cars.KINDS) do
  local function at(x, y, z) return cars.vec(kind, x, y, z) end

  describe("a car seen " .. kind, function()
    it("stands where it was put, and sleeps", function()
      local world = cars.world(kind)
      local car, body = cars.new(kind, world)
      world:run(1.5)
      near(0, body.position:distance(at(0, 0.65, 0)), 1e-3)
      near(MASS * G, total_load(car), 10)
      assert.is_false(body.awake)
      car.throttle = 0.2
      world:run(1)
      near(0.2 * G - 0.015 * G, car.speed, 0.03)
    end)

    it("gains the energy that its power gives", function()
      local world = cars.world(kind)
      local car = cars.new(kind, world, { power = 30000, rolling = 0, throttle = 1 }, { velocity = at(20, 0, 0) })
      world:run(5)
      near(math.sqrt(20 * 20 + 2 * 30000 * 5 / MASS), car.speed, 0.02)
    end)

    for _, grip in ipairs { 0.3, 0.9 } do
      it("stops in the distance that a grip of " .. grip .. " allows", function()
        local world = cars.world(kind)
        local _, body = cars.new(kind, world, { grip = grip, brake = 1 }, { velocity = at(-25, 0, 0) })
        world:run(25 / (grip * G) + 3)
        near(-25 * 25 / (2 * grip * G), body.x, 0.3)
        assert.is_false(body.awake)
      end)
    end

    it("rolls to a stop", function()
      local world = cars.world(kind)
      local _, body = cars.new(kind, world, { rolling = 0.1 }, { velocity = at(3, 0, 0) })
      world:run(5)
      near(9 / (2 * 0.1 * G), body.x, 0.03)
    end)

    it("is held by its brakes against a steady force", function()
      local world = cars.world(kind)
      local _, body = cars.new(kind, world, { brake = 1 })
      world:force(function() return at(3000, 0, 2000) end, { wake = true })
      world:run(3)
      local before = body.position
      world:run(5)
      near(0, body.position:distance(before), 2e-3)
    end)

    it("goes on with the same bits after a restore, and after an encoding", function()
      local world = cars.world(kind)
      local car = cars.new(kind, world, { throttle = 0.7, steering = 0.2 })
      world:run(2)
      world.data.car = car:save()
      local snapshot, twin = world:snapshot(), topple.decode(world:encode())
      local function drive(own, driven)
        own:run(0.5)
        driven.handbrake, driven.steering, driven.wheels[1].driven = true, -0.3, false
        own:run(1)
        return own:hash()
      end
      local hash = drive(world, car)
      world:restore(snapshot)
      assert.same({ false, 0.2, true }, { car.handbrake, car.steering, car.wheels[1].driven })
      assert.equal(hash, drive(world, car))
      assert.equal(hash, drive(twin, vehicle.load(twin.data.car)))
    end)

    if kind ~= "side" then
      for _, speed in ipairs { 2, 8, -4 } do
        it("turns by its geometry at " .. speed .. " m/s, and keeps its speed", function()
          local world = cars.world(kind)
          local car, body = cars.new(kind, world, { steering = 0.2, rolling = 0 }, { velocity = at(speed, 0, 0) })
          world:run(2)
          local before = car.speed
          world:run(2)
          near(car.speed * math.tan(0.2) / cars.BASE, cars.yaw_rate(body), 0.015 * math.abs(speed) * 0.08)
          near(before, car.speed, 0.015 * math.abs(speed))
          assert.is_true(car.wheels[3].steering > 0.2 and car.wheels[4].steering < 0.2)
        end)
      end

      it("slides once a turn asks for more than its grip, and does not spin", function()
        local world = cars.world(kind)
        local car, body = cars.new(kind, world, { steering = 0.3, grip = 0.7 }, { velocity = at(30, 0, 0) })
        world:run(2)
        local before = body.velocity
        world:run(0.1)
        near(0.7 * G, body.velocity:distance(before) / 0.1, 0.07 * G)
        assert.is_true(car.wheels[3].slides and car.speed > 0.98 * body.velocity:length())
      end)

      it("swings its tail out under the handbrake", function()
        local world = cars.world(kind)
        local car, body = cars.new(kind, world, { steering = 0.2, handbrake = true }, { velocity = at(20, 0, 0) })
        world:run(1.2)
        assert.is_true(car.speed < 0.8 * body.velocity:length())
      end)

      it("straightens after a swerve at 80 m/s", function()
        local world = cars.world(kind)
        local car, body = cars.new(kind, world, { throttle = 1, steering = 0.02 }, { velocity = at(80, 0, 0) })
        world:run(0.5)
        car.steering = 0
        world:run(4)
        near(0, cars.yaw_rate(body), 1e-3)
        assert.is_true(car.speed > 80)
      end)
    end

    if kind == "above" then return end

    it("bounces at its hertz", function()
      local world = cars.world(kind)
      local _, body = cars.new(kind, world, { hertz = 2, damping = 0 }, { y = 0.68 })
      local crossings, was_above = {}, true
      world:run(3, function()
        if (body.y > 0.65) ~= was_above then was_above, crossings[#crossings + 1] = not was_above, world.time end
      end)
      near(2, (#crossings - 1) / 2 / (crossings[#crossings] - crossings[1]), 0.03)
    end)

    it("stands level under an uneven load", function()
      local world = cars.world(kind)
      local car, body = cars.new(kind, world, { brake = 1 })
      body:add { position = at(0.9, 0.3, 0.3), mass = 900 }
      world:run(2)
      local moment = 0
      for _, wheel in ipairs(car.wheels) do
        near(0, wheel.compression, 2e-3)
        moment = moment + wheel.load * wheel.position.x
      end
      near(900 * G * 0.9, moment, 50)
    end)

    for _, hertz in ipairs { 1.5, 4 } do
      for _, share in ipairs { 0.2, 1 } do
        it(("sinks as a spring of %g Hz does, under a load of %g of its weight"):format(hertz, share), function()
          local sag = share * G / (2 * math.pi * hertz) ^ 2
          local world = cars.world(kind)
          local _, carrier = cars.new(kind, world, { hertz = hertz, brake = 1 })
          local _, pressed = cars.new(kind, world, { hertz = hertz }, { position = at(10, 0.65, 0), vx = 5 })
          world:body { box = at(2, 0.4, 1), y = 1.1, mass = share * MASS }
          world:on("step", function() pressed:apply_force(at(0, -share * MASS * G, 0)) end)
          world:run(5)
          near(sag, 0.65 - carrier.y, 0.02 * sag)
          near(sag, 0.65 - pressed.y, 0.02 * sag)
          assert.is_false(carrier.awake)
        end)
      end
    end

    for _, case in ipairs { { 60, 1.5, 10 }, { 60, 6, 10 }, { 60, 12, 3 }, { 30, 4, 5 }, { 30, 6, 3 } } do
      local rate, hertz, share = case[1], case[2], case[3]
      it(("parks on a slope at 1/%d s and %g Hz, under %d times its mass"):format(rate, hertz, share), function()
        local world = cars.world(kind)
        world.dt, world.gravity = 1 / rate, at(-0.2 * G, -G, 0)
        local _, body = cars.new(kind, world, { hertz = hertz, brake = 1 })
        local cargo = world:body { box = at(2, 0.4, 1), x = 0.3, y = 1.1, mass = share * MASS }
        world:run(10)
        assert.is_false(body.awake)
        near({ 0, 0.3 }, { body.x, cargo.x - body.x }, 0.15)
      end)
    end

    it("lands on its bump stops, and not on its chassis", function()
      local world = cars.world(kind)
      local _, body = cars.new(kind, world, nil, { y = 3 })
      local lowest = math.huge
      world:run(4, function() lowest = math.min(lowest, body.y) end)
      assert.is_true(lowest > 0.65 - 0.175 - 0.07)
      near(0.65, body.y, 2e-3)
    end)

    for _, hold in ipairs { { brake = 1 }, { handbrake = true } } do
      it("stays parked on a slope with its " .. next(hold) .. ", and rolls once that is let go", function()
        local world = cars.world(kind)
        world.gravity, world.sleep = at(-0.3 * G, -G, 0.2 * G), false
        local car, body = cars.new(kind, world, { brake = hold.brake, handbrake = hold.handbrake })
        world:run(3)
        local before = body.position
        world:run(10)
        near(0, body.position:distance(before), 1e-3)
        world.sleep = true
        world:run(1)
        assert.is_false(body.awake)
        car.brake, car.handbrake = 0, false
        world:run(2)
        near(-2 * (0.3 - 0.015) * G, car.speed, 0.1)
      end)
    end

    it("has less grip on ice", function()
      local world = cars.world(kind, { box = at(500, 2, 500), y = -1, friction = 0.6 / 16 })
      local _, body = cars.new(kind, world, { brake = 1 }, { velocity = at(10, 0, 0) })
      world:run(6)
      near(100 / (2 * G / 4), body.x, 0.2)
    end)

    it("pushes back the raft that it drives on, and weighs on it", function()
      local world = cars.world(kind, { box = at(500, 2, 500), y = -1.5, friction = 0 })
      local raft = world:body { box = at(40, 0.5, 10), y = -0.25, mass = 2400 }
      local car, body = cars.new(kind, world, { throttle = 0.3 })
      world:run(2)
      near(0, (body.vx * MASS + raft.vx * 2400) / MASS, 0.01)
      assert.is_true(raft.vx < -2)
      near(body.vx - raft.vx, car.speed, 0.1)
    end)

    it("sags a sprung platform by its weight, and both sleep", function()
      local world = cars.world(kind, false)
      local deck = world:body { box = at(6, 0.5, 4), y = -0.25, mass = 600, gravity_scale = 0 }
      world:joint { type = "slider", a = deck, axis = at(0, 1, 0), hertz = 4, damping = 1 }
      local _, body = cars.new(kind, world, { brake = 1 })
      world:run(8)
      near(-0.25 - MASS * G / (600 * (2 * math.pi * 4) ^ 2), deck.y, 1e-3)
      assert.same({ false, false }, { body.awake, deck.awake })
    end)

    it("drives over a light plank without throwing it", function()
      local world = cars.world(kind)
      local plank = world:body { box = at(3, 0.05, 3), position = at(6, 0.025, 0), mass = 2 }
      local car, body = cars.new(kind, world, { throttle = 0.15 }, { velocity = at(4, 0, 0) })
      local fastest = 0
      world:run(3, function() fastest = math.max(fastest, plank.velocity:length()) end)
      assert.is_true(fastest < 10 and body.x > 15 and car.speed > 7, fastest)
    end)

    it("is carried by a platform and by a conveyor", function()
      for _, ground in ipairs { { type = "kinematic", vx = 2 }, { surface_speed = 2 } } do
        ground.box, ground.y = at(100, 2, 100), -1
        local world = cars.world(kind, ground)
        local car, body = cars.new(kind, world, { brake = 1 })
        world:run(3)
        near(2, body.vx, 0.01)
        near(0, car.speed, 0.01)
      end
    end)

    it("does not drop when something wakes it", function()
      local world = cars.world(kind)
      local _, body = cars.new(kind, world)
      world:run(1)
      world:body { box = at(0.1, 0.1, 0.1), position = at(0, 1.2, 0), mass = 0.01 }
      local lowest = math.huge
      world:run(1, function() lowest = math.min(lowest, body.y) end)
      assert.is_true(lowest < 0.65 and lowest > 0.647, lowest)
    end)

    it("falls when the ground goes from under it in its sleep", function()
      local world, floor = cars.world(kind)
      local _, body = cars.new(kind, world)
      world:run(2)
      floor:remove()
      world:run(1)
      near(-G, body.vy, 0.01)
    end)

    it("does not stand on what its chassis passes through", function()
      for _, fields in ipairs {
        { group = 1 }, { collides_with = "road" }, { layer = "ghost" }, { ignore = "default" },
      } do
        local world = cars.world(kind, { box = at(50, 2, 50), y = -1, group = 1, collides_with = "default" })
        local _, body = cars.new(kind, world, nil, fields)
        world:run(1)
        near(-G, body.vy, 0.01)
      end
    end)
  end)
end

describe("a car in space", function()
  local function hills(columns, size, height)
    local heights = {}
    for i = 0, columns * columns - 1 do
      heights[i + 1] = height * m.sin(i % columns * 0.5) * m.cos(math.floor(i / columns) * 0.4)
    end
    return { heights, columns = columns, size = { size, size } }
  end

  for name, floor in pairs {
    mesh = { mesh = cars.grid(60, 2400) }, field = { heightfield = hills(161, 2400, 0.15) },
  } do
    it("goes from a standstill to 80 m/s on a " .. name, function()
      local world = cars.world("space", floor)
      local car, body = cars.new("space", world, { throttle = 1, power = 300000 }, { x = -1150, y = 0.9, z = 3 })
      assert.is_true(world:run(25, function()
        assert.is_true((body.rotation * topple.vec(0, 1, 0)).y > 0.995)
        return car.speed >= 80
      end))
      near(3, body.z, 10)
      near(0, cars.yaw_rate(body), 0.02)
    end)
  end

  it("never gains energy from the ground, however it is steered", function()
    local field = hills(41, 120, 1)
    for seed = 1, trials(6) do
      math.randomseed(seed)
      local world = cars.world("space", { heightfield = field })
      local settings = { hertz = play.between(0.8, 4), damping = play.between(0.2, 1), grip = play.between(0.3, 1.5) }
      local velocity = topple.vec(play.between(-12, 12), 0, play.between(-5, 5))
      local car, body = cars.new("space", world, settings, { y = 2, velocity = velocity })
      local function energy() return body.velocity:dot(body.velocity) / 2 + G * body.y end
      local most = energy() + 0.01
      world:run(3, function()
        if world.steps % 20 == 0 then car.steering, car.handbrake = play.between(-0.6, 0.6), math.random() < 0.2 end
        assert.is_true(energy() < most and body.y > -1, "seed " .. seed)
      end)
    end
  end)
end)

describe("a car's chassis", function()
  for _, kind in ipairs { "space", "side" } do
    it("scales its wheels and their travel, seen " .. kind, function()
      local world = cars.world(kind)
      local car, body = cars.new(kind, world, nil, { scale = 2, position = cars.vec(kind, 0, 3, 0) })
      world:step()
      near(-0.35, car.wheels[1].compression, 1e-6)
      near(body.y - 2 * (0.3 + 0.175), car.wheels[1].part:to_world(cars.vec(kind, 0, 0, 0)).y, 1e-4)
      world:run(3)
      near({ 1.3, 0 }, { body.y, car.wheels[1].part:bounds().y }, 2e-3)
    end)
  end

  for _, kind in ipairs { "space", "above" } do
    it("shows its wheels steered the way that they go when it is mirrored, seen " .. kind, function()
      local world, scale = cars.world(kind), kind == "space" and { -1, 1, 1 } or { -1, 1 }
      local car, body = cars.new(kind, world, { throttle = 0.2, steering = 0.3 }, { scale = scale })
      world:run(1)
      local part = car.wheels[3].part
      local hub = part:to_world(cars.vec(kind, 0, 0, 0))
      local axle = part:to_world(kind == "space" and { 0, 1, 0 } or { 0, 1 }) - hub
      near(0, axle:dot(body:velocity_at(hub):normalized()), 0.02)
    end)
  end

  it("sleeps on its roof, and falls when the ground goes", function()
    local world, floor = cars.world "space"
    local _, body = cars.new("space", world, nil, { rotation = topple.quat({ 1, 0, 0 }, math.pi), y = 0.3 })
    world:run(2)
    assert.is_false(body.awake)
    floor:remove()
    world:run(0.5)
    near(-G / 2, body.vy, 0.2)
  end)
end)

describe("a car from the side", function()
  it("drives the other way when it is mirrored, in pixels with y down", function()
    local world = topple.world { meter = 50, y_down = true }
    world:body { type = "static", box = { 40000, 100 }, y = 50 }
    local body = world:body { box = { 200, 25 }, y = -32.5, mass = 1200, scale = { -1, 1 } }
    local wheels = {
      { position = { -60, 15 }, radius = 17.5, driven = true }, { position = { 60, 15 }, radius = 17.5 },
    }
    local car = vehicle.new(body, { wheels = wheels, throttle = 0.2 })
    world:run(2)
    near(2 * 0.185 * G * 50, car.speed, 3)
    near(-car.speed, body.vx, 0.1)
    near(-32.5, body.y, 0.5)
  end)
end)

describe("vehicle.new", function()
  local function fails(message, action)
    assert.has_error(action) assert.matches(message, select(2, pcall(action)), 1, true)
  end
  local wheel = { position = { 0, 0 }, radius = 1 }

  it("names what is wrong, and changes nothing", function()
    local world = topple.world()
    local body = world:body { circle = 1 }
    local function new(spec) return function() vehicle.new(body, spec) end end
    fails("expected a body", function() vehicle.new(world, { wheels = { wheel } }) end)
    fails("vehicle.wheels: expected a list of 1 to 64", new {})
    fails("did you mean 'grip'", new { wheels = { wheel }, grp = 1 })
    fails("vehicle.wheels[2].radius", new { wheels = { wheel, { position = { 0, 0 } } } })
    fails("a vector of 2 numbers", new { wheels = { { position = { 0, 0, 0 }, radius = 1 } } })
    fails("vehicle.wheels[2]", new { wheels = { wheel, { position = { 0, 0 }, radius = 1e-9 } } })
    assert.same({}, body.parts)

    local car = vehicle.new(body, { wheels = { wheel } })
    fails("from -1 to 1", function() car.throttle = 0 / 0 end)
    fails("cannot be assigned", function() car.speed = 1 end)
    fails("did you mean 'steers'", function() car.wheels[1].steer = true end)
    fails("vehicle.load.settings", function() vehicle.load { body = body, settings = {} } end)
    car:remove()
    assert.same({}, body.parts)
  end)
end)
