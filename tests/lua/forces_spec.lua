local topple = require "topple"
local forces = require "topple.forces"
local play = require "support.play"

local function space() return topple.world { gravity = { 0, 0 } } end
local function near_vec(x, y, actual, tolerance) assert.near(0, actual:distance(x, y), tolerance, tostring(actual)) end

describe("an attractor", function()
  it("accelerates by strength / r^falloff, whatever the mass, out to its radius", function()
    for _, falloff in ipairs { 0, 1, 2, 2.5 } do
      local world = space()
      local light = world:body { position = { 5, 1 } }
      local heavy = world:body { circle = 1, position = { 1, -3 }, mass = 50 }
      local far, central = world:body { circle = 1, position = { 1, 11 } }, world:body { position = { 1, 1 } }
      forces.attractor(world, { position = { 1, 1 }, strength = 60, falloff = falloff, radius = 9 })
      world:step()
      near_vec(-1 / 4 ^ falloff, 0, light.velocity, 1e-5)
      near_vec(0, 1 / 4 ^ falloff, heavy.velocity, 1e-5)
      near_vec(0, 0, far.velocity + central.velocity, 0)
    end
  end)

  it("keeps a moon in its orbit round a moving body, until that is removed", function()
    local world = space()
    local planet = world:body { circle = 1, velocity = { 1, 0 } }
    local moon = world:body { circle = 0.1, position = { 5, 0 }, velocity = { 1, math.sqrt(10) } }
    forces.attractor(world, { position = planet, strength = 50 })
    world:run(30, function() assert.near(5, moon.position:distance(planet.position), 0.05) end)
    near_vec(1, 0, planet.velocity, 1e-5)
    planet:remove()
    world:step()
    local velocity = moon.velocity
    world:run(1)
    assert.equal(velocity, moon.velocity)
  end)
end)

describe("wind", function()
  it("closes the difference in velocity at the rate of its drag", function()
    local world = space()
    local leaf, rock = world:body { circle = 1, layer = "leaf" }, world:body { circle = 1, position = { 0, 9 } }
    forces.wind(world, { velocity = { 4, 0 }, drag = 1.5, layer = "leaf" })
    world:run(1)
    near_vec(4 * (1 - math.exp(-1.5)), 0, leaf.velocity, 0.03)
    near_vec(0, 0, rock.velocity, 0)
  end)

  it("stays steady at any drag", function()
    local world = space()
    local leaf = world:body { circle = 1 }
    forces.wind(world, { velocity = { 4, 0 }, drag = 1e6 })
    world:run(1, function() assert.is_true(leaf.vx < 5) end)
    near_vec(4, 0, leaf.velocity, 1e-3)
  end)

  it("has options that stay assignable, and wakes bodies when they change", function()
    local world = space()
    local leaf = world:body { circle = 1 }
    local wind = forces.wind(world, { velocity = { 0, 0 }, drag = 10 })
    world:run(2)
    assert.is_false(leaf.awake)
    wind.velocity = { 0, 3 }
    world:run(2)
    near_vec(0, 3, leaf.velocity, 1e-3)
    assert.equal(topple.vec(0, 3), wind.velocity)
    wind.enabled, wind.velocity = false, { 9, 9 }
    world:run(1)
    near_vec(0, 3, leaf.velocity, 1e-3)
    wind:remove()
    wind:remove()
    assert.is_false(wind.alive)
  end)
end)

play.in_both_units(function(units, new_stage)
  describe("buoyancy " .. units, function()
    local function pool(options)
      local stage = new_stage()
      options.region = stage:static { box = { 200, 40 }, position = { 0, -20 }, sensor = true }
      return stage, forces.buoyancy(stage.world, options)
    end

    it("floats a raft level at its density, and follows a change of the fluid's", function()
      local stage, water = pool { density = 1, drag = 3 }
      local raft = stage:body { box = { 4, 1 }, density = 0.25, position = { 0, 1 }, angle = 0.3 }
      stage:run(20)
      assert.near(0.25, stage:y(raft), 0.02)
      assert.near(0, raft.angle, 0.02)
      water.density = 0.5
      stage:run(20)
      assert.near(0, stage:y(raft), 0.02)
    end)

    it("lifts any submerged shape by the weight of its area of fluid", function()
      math.randomseed(2)
      for trial = 1, 30 do
        local stage = pool { density = 3, drag = 0 }
        local shape = play.random_shape(0.5, 2, { "box", "circle", "capsule", "rounded", "convex", "concave" })
        local body = stage:body(shape, { position = { 0, -10 }, density = 2, angle = trial })
        stage:run(0.5)
        assert.near(9.81 / 4, stage:vy(body), 0.005, trial)
        assert.near(0, body.angular_velocity, 0.01, trial)
      end
    end)

    it("half sinks a ball of half its density, and carries it with the flow", function()
      local stage, water = pool { drag = 4 }
      water.flow = stage:vec(2, 0)
      local ball = stage:body { circle = 1, density = 0.5 }
      stage:run(10)
      assert.near(0, stage:y(ball), 0.01)
      assert.near(2, stage:vx(ball), 0.01)
    end)

    it("floats a mover too", function()
      local stage = pool { drag = 3 }
      local swimmer = stage:body { type = "mover", box = { 1, 2 }, density = 0.75, position = { 0, -4 } }
      stage:run(20)
      assert.near(-0.5, stage:y(swimmer), 0.02)
    end)
  end)
end)

describe("an explosion", function()
  it("falls linearly from each body's nearest point, and says what it hit", function()
    local world = space()
    local crate = world:body { box = { 1, 1 }, position = { 103, 0 } }
    local pair = world:body { position = { 100, 6 }, parts = { { circle = 1, position = { 0, 2 } }, { circle = 1 } } }
    world:body { box = { 1, 1 }, position = { 111, 0 } }
    world:body { type = "static", box = { 1, 1 }, position = { 98, 0 } }
    local blasts = forces.explode(world, { position = { 100, 0 }, radius = 10, impulse = 8 })
    assert.equal(2, #blasts)
    near_vec(6, 0, crate.velocity, 1e-4)
    assert.is_true(blasts[2].body == pair and blasts[2].part == pair.parts[2])
    near_vec(100, 5, blasts[2].point, 1e-4)
    near_vec(0, 4, blasts[2].impulse, 1e-4)
    near_vec(0, 4, pair.velocity * pair.mass, 1e-4)
  end)

  it("pushes a body that it is inside away from it, at full strength", function()
    local world = space()
    local crate = world:body { box = { 2, 2 }, mass = 1 }
    forces.explode(world, { position = { -0.5, 0 }, radius = 3, impulse = 5 })
    near_vec(5, 0, crate.velocity, 1e-5)
  end)

  it("keeps to its layer, and is blocked by a wall but not by the floor that it lies on", function()
    local world = topple.world()
    world:body { type = "static", box = { 40, 1 }, position = { 0, -0.5 }, layer = "rock" }
    world:body { type = "static", box = { 0.2, 4 }, position = { -2, 2 }, layer = "rock" }
    local function crate(x, layer) return world:body { box = { 1, 1 }, position = { x, 0.5 }, layer = layer } end
    local exposed = crate(4, "crate")
    crate(-4, "crate")
    crate(2, "ghost")
    world:run(2)
    local blasts = forces.explode(world, { position = { 0, 0 }, radius = 9, impulse = 1, layer = "crate",
      blocked_by = "rock" })
    assert.same({ 1, true, true }, { #blasts, blasts[1].body == exposed, exposed.awake })
  end)
end)

describe("topple.forces", function()
  it("refuses bad input at the caller's line, and changes nothing", function()
    local world = topple.world { gravity = { 0, 0 }, layers = { "leaf" } }
    local leaf = world:body { circle = 1 }
    local wind = forces.wind(world, { velocity = { 0, 0 } })
    for message, call in pairs {
      ["did you mean 'strength'"] = function() forces.attractor(world, { position = { 0, 0 }, strenth = 1 }) end,
      ["attractor.position: expected"] = function() forces.attractor(world, { strength = 1 }) end,
      ["wind.velocity: expected a vector"] = function() forces.wind(world, { velocity = { 0 / 0, 1 } }) end,
      ["expected a world"] = function() forces.wind { velocity = { 1, 0 } } end,
      ["did you mean 'leaf'"] = function() forces.wind(world, { velocity = { 1, 0 }, layer = "laef" }) end,
      ["buoyancy.region: expected"] = function() forces.buoyancy(world, {}) end,
      ["explode.radius: expected"] = function()
        forces.explode(world, { position = { 2, 0 }, radius = -1, impulse = 1 })
      end,
      ["unknown option 'wake'"] = function()
        forces.explode(world, { position = { 2, 0 }, radius = 5, impulse = 1, wake = true })
      end,
      ["wind.drag: expected"] = function() wind.drag = math.huge end,
      ["did you mean 'drag'"] = function() wind.darg = 1 end,
      ["did you mean 'velocity'"] = function() return wind.velocty end,
      ["lead"] = function() wind.layer = "lead" end,
    } do
      local _, text = pcall(call)
      assert.matches(message, text, 1, true)
      assert.matches("^[^:]*forces_spec.lua:%d+: ", text)
    end
    world:step()
    assert.same({ 0, 1 }, { leaf.velocity:length(), wind.drag })
  end)
end)
