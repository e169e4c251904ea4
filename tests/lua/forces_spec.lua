local api = require "support.api"
local forces = require "topple.forces"
local play = require "support.play"

local near = api.near

play.in_both_dimensions(function(where, new_stage, dimension)
  local vec = dimension.vec

  describe("an attractor " .. where, function()
    it("accelerates by strength / r^falloff, whatever the mass, out to its radius", function()
      for _, falloff in ipairs { 0, 1, 2, 2.5 } do
        local stage, world = new_stage(play.SPACE)
        local light = stage:body { position = { 5, 1 } }
        local heavy = stage:body { circle = 1, position = { 1, -3 }, mass = 50 }
        local far, central = stage:body { circle = 1, position = { 1, 11 } }, stage:body { position = { 1, 1 } }
        forces.attractor(world, { position = vec(1, 1), strength = 60, falloff = falloff, radius = 9 })
        world:step()
        near({ -1 / 4 ^ falloff, 0 }, light.velocity, 1e-5)
        near({ 0, 1 / 4 ^ falloff }, heavy.velocity, 1e-5)
        near({ 0, 0 }, far.velocity + central.velocity, 0)
      end
    end)

    it("pulls along the line to it, from any side", function()
      local stage, world = new_stage(play.SPACE)
      local stone = stage:body { circle = 1, position = { 3, 5, -7 } }
      local offset = vec(1, 2, -1) - stone.position
      forces.attractor(world, { position = vec(1, 2, -1), strength = 60 })
      world:step()
      near(offset / offset:length() ^ 3, stone.velocity, 1e-6)
    end)

    it("follows a part", function()
      local stage, world = new_stage(play.SPACE)
      local crane = stage:static { x = -9, parts = { { position = { 9, 5 } } } }
      local nail = stage:body { circle = 0.1 }
      forces.attractor(world, { position = crane.parts[1], strength = 2, falloff = 0 })
      world:run(1)
      near({ 0, 2 }, nail.velocity, 1e-3)
    end)

    it("keeps a moon in its orbit round a moving body, until that is removed", function()
      local stage, world = new_stage(play.SPACE)
      local planet = stage:body { circle = 1, velocity = { 1, 0 } }
      local moon = stage:body { circle = 0.1, position = { 5, 0 }, velocity = { 1, math.sqrt(10) } }
      forces.attractor(world, { position = planet, strength = 50 })
      world:run(30, function() assert.near(5, moon.position:distance(planet.position), 0.05) end)
      near({ 1, 0 }, planet.velocity, 1e-5)
      planet:remove()
      world:step()
      local velocity = moon.velocity
      world:run(1)
      assert.equal(velocity, moon.velocity)
    end)
  end)

  describe("wind " .. where, function()
    it("closes the difference in velocity at the rate of its drag", function()
      local stage, world = new_stage(play.SPACE)
      local leaf, rock = stage:body { circle = 1, layer = "leaf" }, stage:body { circle = 1, position = { 0, 9 } }
      forces.wind(world, { velocity = vec(4, 0, -2), drag = 1.5, layer = "leaf" })
      world:run(1)
      near(vec(4, 0, -2) * (1 - math.exp(-1.5)), leaf.velocity, 0.05)
      near({ 0, 0 }, rock.velocity, 0)
    end)

    it("stays steady at any drag", function()
      local stage, world = new_stage(play.SPACE)
      local leaf = stage:body { circle = 1 }
      forces.wind(world, { velocity = vec(4, 0), drag = 1e6 })
      world:run(1, function() assert.is_true(leaf.vx < 5) end)
      near({ 4, 0 }, leaf.velocity, 1e-3)
    end)

    it("has options that stay assignable, and wakes bodies when they change", function()
      local stage, world = new_stage(play.SPACE)
      local leaf = stage:body { circle = 1 }
      local wind = forces.wind(world, { velocity = vec(0, 0), drag = 10 })
      world:run(2)
      assert.is_false(leaf.awake)
      wind.velocity = vec(0, 3)
      world:run(2)
      near({ 0, 3 }, leaf.velocity, 1e-3)
      assert.equal(vec(0, 3), wind.velocity)
      wind.enabled, wind.velocity = false, vec(9, 9)
      world:run(1)
      near({ 0, 3 }, leaf.velocity, 1e-3)
      wind:remove()
      wind:remove()
      assert.is_false(wind.alive)
    end)
  end)

  describe("an explosion " .. where, function()
    it("falls linearly from each body's nearest point, and says what it hit", function()
      local stage, world = new_stage(play.SPACE)
      local crate = stage:body { box = { 1, 1 }, position = { 103, 0 } }
      local pair = stage:body { position = { 100, 6 }, parts = { { circle = 1, position = { 0, 2 } }, { circle = 1 } } }
      stage:body { box = { 1, 1 }, position = { 111, 0 } }
      stage:body { type = "static", box = { 1, 1 }, position = { 98, 0 } }
      local blasts = forces.explode(world, { position = vec(100, 0), radius = 10, impulse = 8 })
      assert.equal(2, #blasts)
      near({ 6, 0 }, crate.velocity, 1e-4)
      assert.is_true(blasts[2].body == pair and blasts[2].part == pair.parts[2])
      near({ 100, 5 }, blasts[2].point, 1e-4)
      near({ 0, 4 }, blasts[2].impulse, 1e-4)
      near({ 0, 4 }, pair.velocity * pair.mass, 1e-4)
    end)

    it("passes over a body's sensors, and its parts that are only drawn", function()
      local stage, world = new_stage(play.SPACE)
      local aura, halo = { circle = 3, sensor = true }, { circle = 2, collide = false, mass = 0 }
      local crate = stage:body { box = { 1, 1 }, x = 4, parts = { aura, halo } }
      near({ 3.5, 0 }, forces.explode(world, { position = vec(0, 0), radius = 7, impulse = 1 })[1].point)
      near({ 0.5, 0 }, crate.velocity)
    end)

    it("pushes a body that it is inside away from it, at full strength", function()
      local stage, world = new_stage(play.SPACE)
      local crate = stage:body { box = { 2, 2 }, mass = 1 }
      forces.explode(world, { position = vec(-0.5, 0), radius = 3, impulse = 5 })
      near({ 5, 0 }, crate.velocity, 1e-5)
    end)

    it("keeps to its layer, and is blocked by a wall but not by the floor that it lies on", function()
      local stage, world = new_stage()
      stage:body { type = "static", box = { 40, 1 }, position = { 0, -0.5 }, layer = "rock" }
      stage:body { type = "static", box = { 0.2, 4 }, position = { -2, 2 }, layer = "rock" }
      local function crate(x, layer) return stage:body { box = { 1, 1 }, position = { x, 0.5 }, layer = layer } end
      local exposed = crate(4, "crate")
      crate(-4, "crate")
      crate(2, "ghost")
      world:run(2)
      local blasts = forces.explode(world, { position = vec(0, 0), radius = 9, impulse = 1, layer = "crate",
        blocked_by = "rock" })
      assert.same({ 1, true, true }, { #blasts, blasts[1].body == exposed, exposed.awake })
    end)
  end)

  describe("topple.forces " .. where, function()
    it("refuses bad input at the caller's line, and changes nothing", function()
      local stage, world = new_stage { gravity = { 0, 0 }, layers = { "leaf" } }
      local leaf = stage:body { circle = 1 }
      local wind = forces.wind(world, { velocity = vec(0, 0) })
      for message, call in pairs {
        ["did you mean 'strength'"] = function() forces.attractor(world, { position = vec(0, 0), strenth = 1 }) end,
        ["attractor.position: expected"] = function() forces.attractor(world, { strength = 1 }) end,
        ["wind.velocity: expected a vector of"] = function() forces.wind(world, { velocity = { 0 / 0, 1 } }) end,
        ["wind.velocity: expected a vector of " .. dimension.count] = function()
          wind.velocity = stage.is_3d and { 1, 0 } or { 1, 0, 0 }
        end,
        ["expected a world"] = function() forces.wind { velocity = { 1, 0 } } end,
        ["did you mean 'leaf'"] = function() forces.wind(world, { velocity = vec(1, 0), layer = "laef" }) end,
        ["buoyancy.region: expected"] = function() forces.buoyancy(world, {}) end,
        ["explode.radius: expected"] = function()
          forces.explode(world, { position = vec(2, 0), radius = -1, impulse = 1 })
        end,
        ["explode.radius: expected a length from 0 to the size limit"] = function()
          forces.explode(world, { position = vec(2, 0), radius = 1e9, impulse = 1 })
        end,
        ["a body of this world"] = function()
          forces.attractor(world, { position = new_stage():body {}, strength = 1 })
        end,
        ["unknown option 'wake'"] = function()
          forces.explode(world, { position = vec(2, 0), radius = 5, impulse = 1, wake = true })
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
end)
