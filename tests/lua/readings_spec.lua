local api = require "support.api"
local play = require "support.play"
local topple = require "topple"

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("world:poses " .. where, function()
    it("has the pose of each body, blended or not, and nothing that was in the list before", function()
      local stage, world = new_stage()
      for i = 1, 5 do stage:body { box = { 1, 1 }, x = 3 * i, vx = i, angular_velocity = i, about = { 1, 2, i } } end
      stage:floor()
      world:run(0.1)
      local bodies, into = world:bodies(), {}
      for _, blend in ipairs { false, 0, 0.3, 1 } do
        local expected = {}
        for _, body in ipairs(bodies) do
          for _, number in ipairs { body:pose(blend or nil) } do expected[#expected + 1] = number end
        end
        assert.same(expected, world:poses(bodies, nil, blend or nil))
        assert.equal(into, world:poses(bodies, into, blend or nil))
        assert.same(expected, into)
        table.remove(bodies, 1)
      end
      assert.same({}, world:poses({}, into))
    end)

    it("refuses what is not a live body of the world, and then leaves the list alone", function()
      local stage, world = new_stage()
      local body, gone, into = stage:body { parts = { {} } }, stage:body {}, { "old" }
      gone:remove()
      for words, bad in pairs {
        removed = gone, ["expected a body"] = body.parts[1], ["another world"] = dimension.world():body {},
        ["got 7"] = 7,
      } do
        api.refuses(function() world:poses({ body, bad }, into) end, "bodies[2]", words)
      end
      api.refuses(function() world:poses({ body }, into, 2) end, "blend")
      assert.same({ "old" }, into)
    end)
  end)

  describe("world:energy " .. where, function()
    it("is kinetic and potential, of the bodies that forces move", function()
      local stage, world = new_stage()
      assert.same({ 0, 0 }, { world:energy() })
      stage:body { circle = 2, mass = 3, position = { 7, 5 }, vx = 4, angular_velocity = 6, gravity_scale = 0.5 }
      stage:body { type = "mover", circle = 1, mass = 2, y = -1, vy = 3 }
      stage:body { type = "kinematic", circle = 1, y = 20, vx = 9 }
      stage:body { type = "static", circle = 1, y = 30 }
      stage:body { circle = 1, y = 40, vx = 9, enabled = false }
      local kinetic, potential = world:energy()
      assert.near(3 * 16 / 2 + dimension.roundness * 3 * 4 * 36 / 2 + 2 * 9 / 2, kinetic, 1e-3)
      assert.near(9.81 * (3 * 5 * 0.5 - 2), potential, 1e-3)
    end)

    it("adds up to the same through the flight of a lopsided body, in a slanted gravity", function()
      local stage, world = new_stage { gravity = { 3, -4 } }
      local body = stage:body {
        box = { 2, 0.5, 1 }, parts = { { circle = 0.5, x = 2 } }, vy = 5, angular_velocity = 2, about = { 1, 2, 3 },
      }
      local kinetic, potential = world:energy()
      local spin, momentum = body.angular_velocity, dimension.angular_momentum(body)
      local turning = topple.type(spin) and spin:dot(momentum) or spin * momentum
      assert.near((body.mass * body.velocity:dot(body.velocity) + turning) / 2, kinetic, 1e-3)
      world:run(1)
      local later_kinetic, later_potential = world:energy()
      assert.is_true(math.abs(later_potential - potential) > 0.1 * kinetic)
      assert.near(kinetic + potential, later_kinetic + later_potential, 0.01 * kinetic)
    end)
  end)
end)
