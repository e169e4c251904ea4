local play = require "support.play"
local space = require "support.space"
local topple = require "topple"
local truth = require "support.truth"

local G, at_most, vec = truth.G, truth.at_most, topple.vec

play.in_every_world(function(where, new_stage, dimension)
  describe("a golf ball " .. where, function()
    it("slides and then rolls, at any speed", function()
      for _, speed in ipairs { 2, 20, 200 } do
        local stage = new_stage()
        stage:floor { box = { 8000, 1, 10 } }
        local ball = stage:body { circle = 0.0213, y = 0.0213, vx = speed, mass = 0.045 }
        stage:run(speed / 10)
        assert.near(1, stage:vx(ball) * (1 + dimension.roundness) / speed, 0.005, speed)
        assert.near(1, -stage:spin(ball) * 0.0213 / stage:vx(ball), 0.005, speed)
      end
    end)
  end)
end)

describe("a gyroscope in #3d", function()
  local ARM, ON_ITS_SIDE = 0.3, topple.quat(space.Z, math.pi / 2)

  -- A wheel of radius 0.5 that spins about +x, in steady precession about +y.
  local function precesses(spin, mount)
    local world, rate = topple.world3d(), G * ARM / (0.125 * spin)
    local motion = { x = ARM, rotation = ON_ITS_SIDE, angular_velocity = { spin, rate, 0 }, vz = -rate * ARM }
    local wheel = world:body(space.merge({ cylinder = { 1, 0.1 }, mass = 10 }, motion))
    mount(world, wheel, rate)
    world:run(30, function() at_most(0.01, math.abs(wheel.y / ARM), spin) end)
    at_most(0.02 * 30 * rate, wheel.position:distance(space.heading(30 * rate) * ARM) / ARM, spin)
    assert.near(1, wheel.angular_velocity:dot(wheel.position) / ARM / spin, 0.005)
  end

  it("on a ball joint precesses at m g r / (I omega), and does not sink", function()
    for _, spin in ipairs { 40, 100, 350 } do
      precesses(spin, function(world, wheel) world:joint { type = "ball", a = wheel, anchor = space.ZERO } end)
    end
  end)

  it("hinged on a light axle does the same", function()
    for _, spin in ipairs { 40, 100, 350 } do
      precesses(spin, function(world, wheel, rate)
        local axle = world:body {
          box = { ARM, 0.04, 0.04 }, x = ARM / 2, mass = 0.01, angular_velocity = { 0, rate, 0 },
        }
        world:joint { type = "ball", a = axle, anchor = space.ZERO }
        world:joint { type = "hinge", a = wheel, b = axle, axis = space.X }
      end)
    end
  end)

  it("on the floor, as a top, keeps its lean", function()
    local world, lean = space.floored({}, { friction = 0 }), 0.3
    local tilt = topple.quat(space.Z, lean)
    local top = world:body { cylinder = { 1, 0.1 }, rotation = tilt, y = 0.4 * math.cos(lean) + 0.02, friction = 0,
      parts = { { sphere = 0.02, y = -0.4 } }, angular_velocity = tilt * vec(0, 100, 0) }
    world:run(20, function() assert.near(lean, math.acos((top.rotation * space.Y).y), 0.03) end)
  end)
end)
