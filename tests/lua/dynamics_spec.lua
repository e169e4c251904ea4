local topple = require "topple"

local G = 9.81

local function with_floor(settings, floor)
  local world = topple.world(settings)
  local meter, up = world.meter, world.y_down and -1 or 1
  floor = floor or {}
  floor.type, floor.box, floor.position = "static", { 200 * meter, meter }, { 0, -0.5 * meter * up }
  world:body(floor)
  return world, meter, up
end

local function empty_space() return topple.world { gravity = { 0, 0 }, sleep = false } end

local UNITS = { metres = {}, pixels = { meter = 64, y_down = true } }

local function momentum(world)
  local linear, angular = topple.vec(0, 0), 0
  for _, body in ipairs(world:bodies()) do
    linear = linear + body.mass * body.velocity
    angular = angular + body.inertia * body.angular_velocity + body.mass * body.world_center:cross(body.velocity)
  end
  return linear, angular
end

describe("free motion", function()
  it("falls g t^2 / 2, and closer with more substeps", function()
    for substeps, tolerance in pairs { [4] = 0.025, [64] = 0.002 } do
      local world = topple.world { substeps = substeps }
      local stone = world:body { circle = 1 }
      world:run(1)
      assert.near(-G / 2, stone.y, tolerance)
      assert.near(-G, stone.vy, 1e-3)
    end
  end)

  it("slows as e^(-drag t), and falls at g / drag in the end", function()
    for _, drag in ipairs { 0.01, 1, 8, 5000 } do
      local world = topple.world { sleep = false }
      local body = world:body { box = { 1, 1 }, drag = drag, angular_drag = drag, velocity = { 3, 0 } }
      body.angular_velocity = 4
      world:run(1)
      assert.near(3 * math.exp(-drag), body.vx, 1e-3)
      assert.near(4 * math.exp(-drag), body.angular_velocity, 1e-3)
      assert.near(-G / drag * (1 - math.exp(-drag)), body.vy, 1e-3)
    end
  end)

  it("keeps to max_speed, and obeys gravity_scale", function()
    local world = topple.world()
    local capped = world:body { circle = 1, max_speed = 2, velocity = { 0, -2 } }
    local balloon = world:body { circle = 1, position = { 5, 0 }, gravity_scale = -0.5 }
    world:run(3)
    assert.near(-2, capped.vy, 1e-4)
    assert.near(-6, capped.y, 1e-3)
    assert.near(1.5 * G, balloon.vy, 1e-3)
  end)

  it("spins about the centre of mass, not the origin", function()
    local world = empty_space()
    local mallet = world:body { angular_velocity = 3, parts = {
      { box = { 2, 1 } }, { box = { 1, 1 }, position = { 1.5, 0 }, density = 4 },
    } }
    world:run(1)
    assert.near(0, mallet.world_center:distance(1, 0), 1e-3)
    assert.near(0, mallet.position:distance(1 - math.cos(3), -math.sin(3)), 5e-3)
  end)

  it("moves a kinematic body by its velocity alone", function()
    local world = with_floor()
    local ram = world:body { type = "kinematic", box = { 1, 1 }, position = { 0, 0.6 }, velocity = { 2, 0 } }
    local crate = world:body { box = { 1, 1 }, position = { 2, 0.5 }, density = 1000 }
    world:run(3)
    assert.near(0, ram.position:distance(6, 0.6), 1e-3)
    assert.near(7, crate.x, 0.02)
  end)
end)

describe("contact", function()
  for name, units in pairs(UNITS) do
    it("slides a box v^2 / (2 mu g), in " .. name, function()
      for _, friction in ipairs { 0.2, 0.6 } do
        local world, meter, up = with_floor(units, { friction = friction })
        local box = world:body { box = { meter, meter / 2 }, position = { 0, up * meter / 4 }, friction = friction }
        box.vx = 5 * meter
        world:run(4)
        assert.near(25 / (2 * friction * G), box.x / meter, 0.05)
      end
    end)

    it("rebounds to restitution squared of the drop, in " .. name, function()
      local shapes = { function(m) return { circle = m / 2 } end, function(m) return { box = { m, m } } end }
      for _, shape in ipairs(shapes) do
        for _, e in ipairs { 0.3, 0.5, 0.8, 1 } do
          for height = 2, 12, 1.25 do
            local world, meter, up = with_floor(units)
            local spec, top = shape(meter), 0
            spec.position, spec.restitution = { 0, up * (height + 0.5) * meter }, e
            local body = world:body(spec)
            world:run(3, function() return up * body.vy > 0 end)
            world:run(3, function()
              top = math.max(top, up * body.y / meter - 0.5)
              return up * body.vy < 0
            end)
            assert.near(e * e, top / height, 0.03 * e * e)
            assert.near(0, body.angular_velocity, 0.05)
          end
        end
      end
    end)

    it("stacks ten boxes, which sleep and wake together, in " .. name, function()
      local world, meter, up = with_floor(units)
      local boxes = {}
      for i = 1, 10 do boxes[i] = world:body { box = { meter, meter }, position = { 0, up * (i - 0.5) * meter } } end
      world:run(5)
      assert.near(0, boxes[10].position:distance(0, 9.5 * up * meter), 0.04 * meter)
      assert.equal(0, world:stats().awake)
      boxes[1]:apply_impulse(meter, 0)
      assert.equal(10, world:stats().awake)
    end)
  end

  it("does not bounce below 1 m/s", function()
    local world = with_floor()
    local ball = world:body { circle = 0.5, position = { 0, 0.53 }, restitution = 1 }
    assert.is_false(world:run(1, function() return ball.vy > 0.1 end))
  end)

  it("holds a box on a slope up to atan(mu), and lets it slide at g (sin - mu cos) past that", function()
    for _, slope in ipairs { 0.5, 0.6, 0.8 } do
      local world = topple.world()
      world:body { type = "static", box = { 100, 1 }, angle = slope }
      local box = world:body { box = { 1, 0.4 }, angle = slope, position = topple.vec(0, 0.7):rotated(slope) }
      world:run(2)
      assert.near(2 * math.max(0, G * (math.sin(slope) - 0.6 * math.cos(slope))), box.velocity:length(), 0.02)
    end
  end)

  it("rolls a disc down a slope at 2/3 g sin", function()
    local world = topple.world()
    world:body { type = "static", box = { 100, 1 }, angle = 0.3 }
    local disc = world:body { circle = 0.5, position = topple.vec(0, 1):rotated(0.3) }
    world:run(2)
    assert.near(2 * 2 / 3 * G * math.sin(0.3), disc.velocity:length(), 0.02)
    assert.near(disc.velocity:length() / 0.5, disc.angular_velocity, 0.02)
  end)

  it("swaps the velocities of equal elastic balls", function()
    local world = empty_space()
    local cue = world:body { circle = 0.5, velocity = { 4, 0 }, restitution = 1 }
    local ball = world:body { circle = 0.5, position = { 3.03, 0 } }
    world:run(1)
    assert.near(0, cue.vx, 1e-3)
    assert.near(4, ball.vx, 1e-3)
  end)

  it("conserves momentum, and makes no energy, in a crowd", function()
    math.randomseed(5)
    local world = empty_space()
    for i = 0, 59 do
      local position = topple.vec(1.5 * (i % 8) - 5, 1.5 * (i // 8) - 5)
      local spec = { position = position, velocity = -position * 0.6, angular_velocity = math.random(-3, 3) }
      spec[({ "box", "capsule" })[i % 2 + 1]] = { 0.4 + 0.6 * math.random(), 0.5 }
      spec.density, spec.restitution = math.random(1, 5), 0.5 * math.random()
      world:body(spec)
    end
    local function energy()
      local sum = 0
      for _, b in ipairs(world:bodies()) do
        sum = sum + b.mass * b.velocity:dot(b.velocity) + b.inertia * b.angular_velocity ^ 2
      end
      return sum
    end
    local linear, angular = momentum(world)
    local before = energy()
    world:run(3)
    local linear_after, angular_after = momentum(world)
    assert.near(0, linear:distance(linear_after), 0.01)
    assert.near(angular, angular_after, 0.5)
    assert.is_true(energy() < 0.5 * before)
  end)

  it("tips a plank off a ledge only when its centre of mass is past the edge", function()
    for _, weight_x in ipairs { -1.5, 0.4, 0.8 } do
      local world = topple.world()
      world:body { type = "static", box = { 4, 1 }, position = { -2, -0.5 } }
      local plank = world:body { box = { 4, 0.2 }, position = { -0.5, 0.1 } }
      plank:add { box = { 0.2, 0.2 }, position = { weight_x, 0.2 }, density = 200 }
      local overhangs = plank.world_center.x > 0
      world:run(4)
      assert.equal(overhangs, plank.y < -2)
    end
  end)

  it("stops a box that hits a wall flat without spinning it", function()
    for _, speed in ipairs { 5, 20, 310 } do
      local world = empty_space()
      world:body { type = "static", box = { 0.05, 6 }, position = { 5, 0 } }
      local box = world:body { box = { 0.3, 0.1 }, velocity = { speed, 0 } }
      world:run(1.5)
      assert.near(0, box.velocity:length(), 1e-3)
      assert.near(0, box.angular_velocity, 1e-3)
    end
  end)

  it("never rocks a roly-poly, or a plank on a log, higher than it began", function()
    local world = with_floor()
    local toy = world:body { circle = 0.8, position = { 0, 0.8 }, parts = { { mass = 9, position = { 0, -0.6 } } } }
    world:body { type = "static", circle = 1, position = { 20, 1 }, friction = 2 }
    local plank = world:body { box = { 6, 0.2 }, position = { 20, 2.1 } }
    toy.angular_velocity, plank.angular_velocity = 2, 0.3
    local function widest(seconds)
      local angles = { 0, 0 }
      world:run(seconds, function() angles = { math.max(angles[1], toy.angle), math.max(angles[2], plank.angle) } end)
      return angles
    end
    local first, later = widest(10), widest(60)
    for i = 1, 2 do assert.is_true(later[i] > 0.8 * first[i] and later[i] < 1.01 * first[i]) end
  end)

  it("gives an island the same bits in a crowd of others as alone", function()
    local function last_tower(count)
      local world, top = with_floor { sleep = false }, nil
      for tower = count, 1, -1 do
        for level = 0, 4 do
          top = world:body { box = { 0.4, 0.4 }, position = { 0.6 * tower - 99 + level / 100, 0.2 + 0.45 * level } }
        end
      end
      world:run(1)
      world:audit()
      return { top:pose() }
    end
    assert.same(last_tower(1), last_tower(300))
  end)

  it("never tips an upright body", function()
    local world = with_floor()
    local pawn = world:body { capsule = { 0.6, 1.8 }, position = { 0, 0.9 }, upright = true }
    pawn:apply_impulse({ 3, 0 }, { 0, 1.7 })
    world:run(2)
    assert.equal(0, pawn.angle)
    assert.near(0.9, pawn.y, 0.01)
  end)

  it("rests a polygon of 100 sides, and a beam under more contacts than there are colours", function()
    local world = with_floor()
    local wheel = world:body { polygon = topple.geometry.regular(100, 1), position = { -50, 2 } }
    local beam = world:body { box = { 60, 1 }, position = { 0, 0.5 } }
    local last
    for i = 1, 80 do last = world:body { box = { 0.5, 0.5 }, position = { 0.7 * i - 28, 1.25 } } end
    world:run(3)
    assert.near(1, wheel.y, 0.01)
    assert.near(0.5, beam.y, 0.01)
    assert.near(1.25, last.y, 0.02)
    assert.is_false(last.awake)
  end)

  it("stays finite with bodies at one point and a mass ratio of a million", function()
    local world = with_floor()
    for i = 1, 40 do world:body { box = { 1, 1 }, position = { 0, 0.5 }, density = i % 2 == 0 and 1e6 or 1 } end
    world:run(2)
    assert.has_no.errors(function() world:audit() end)
  end)

  it("allocates nothing in a steady step", function()
    local world = with_floor { sleep = false, threads = 1 }
    for i = 0, 199 do world:body { box = { 1, 1 }, position = { 1.1 * (i % 40), 0.5 + i // 40 } } end
    world:force(function() return 0.01, 0 end)
    world:field(function(b) return -0.01 * b.vx, 0 end)
    world:on("stay", function() end)
    world:run(2)
    local bytes = world:stats().bytes
    collectgarbage "stop"
    local kilobytes = collectgarbage "count"
    world:run(1)
    local grown = collectgarbage "count" - kilobytes
    collectgarbage "restart"
    assert.equal(0, grown)
    assert.equal(bytes, world:stats().bytes)
  end)
end)
