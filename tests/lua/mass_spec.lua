local api = require "support.api"
local play = require "support.play"

local near = api.near

play.in_both_dimensions(function(where, new_stage)
  describe("mass " .. where, function()
    local stage, world
    before_each(function() stage, world = new_stage(play.SPACE) end)

    it("on a body is the total, and setting it scales every part's once", function()
      local body = stage:body { box = { 1, 1 }, parts = { { box = { 1, 1 }, x = 2, density = 3 } }, mass = 8 }
      assert.same({ 8, 2, 6 }, { body.mass, body.own_mass, body.parts[1].mass })
      stage:add(body, { box = { 1, 1 } })
      near(9, body.mass)
      body.own_mass = 5
      near(12, body.mass)
      body.mass = 6
      assert.same({ 2.5, 3, 0.5 }, { body.own_mass, body.parts[1].mass, body.parts[2].own_mass })
    end)

    it("that was given stays, even if the density would have given the same", function()
      local body = stage:body { box = { 1, 1 }, mass = 1 }
      stage:set(body, "box", { 2, 2 })
      assert.equal(1, body.mass)
      body.mass = nil
      assert.equal(4, body.mass)
    end)

    it("follows every change of the tree at once", function()
      local body = stage:body { box = { 1, 1 } }
      local part = stage:add(body, { box = { 1, 1 }, x = 2 })
      for _, change in ipairs {
        { "density", 3, 4, 1.5 }, { "x", 4, 4, 3 }, { "box", { 1, 3 }, 10, 3.6 }, { "scale", { 1 / 9, 1 }, 2, 2 },
        { "sensor", true, 1, 0 }, { "mass", 7, 8, 3.5 },
      } do
        stage:set(part, change[1], change[2])
        near({ change[3], change[4] }, { body.mass, body.center_of_mass.x })
      end
      part:remove()
      near({ 1, 0 }, { body.mass, body.center_of_mass.x })
    end)

    it("of nothing acts as 1, and with no inertia nothing turns it", function()
      local body = stage:body {}
      body:apply_impulse(stage:vec(0, 2), stage:vec(5, 0))
      body:apply_torque(stage:axial(9))
      world:run(1)
      near({ 0, 2 }, body.position)
      assert.same({ 0, 0 }, { body.mass, stage:angle(body) })
    end)
  end)
end)
