local api = require "support.api"
local play = require "support.play"

local near, G = api.near, 9.81

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("free motion " .. where, function()
    it("falls g t^2 / 2, and closer with more substeps", function()
      for substeps, tolerance in pairs { [4] = 0.025, [64] = 0.002 } do
        local stage, world = new_stage { substeps = substeps }
        local stone = stage:body { circle = 1 }
        world:run(1)
        assert.near(-G / 2, stone.y, tolerance)
        assert.near(-G, stone.vy, 1e-3)
      end
    end)

    it("slows as e^(-drag t), and falls at g / drag in the end", function()
      for _, drag in ipairs { 0.01, 1, 8, 5000 } do
        local stage, world = new_stage { sleep = false }
        local body = stage:body { box = { 1, 1 }, drag = drag, angular_drag = drag, vx = 3, angular_velocity = 4 }
        world:run(1)
        assert.near(3 * math.exp(-drag), body.vx, 1e-3)
        assert.near(4 * math.exp(-drag), stage:spin(body), 1e-3)
        assert.near(-G / drag * (1 - math.exp(-drag)), body.vy, 1e-3)
      end
    end)

    it("keeps to max_speed, and obeys gravity_scale", function()
      local stage, world = new_stage()
      local capped = stage:body { circle = 1, max_speed = 2, velocity = { 0, -2 } }
      local balloon = stage:body { circle = 1, position = { 5, 0 }, gravity_scale = -0.5 }
      world:run(3)
      assert.near(-2, capped.vy, 1e-4)
      assert.near(-6, capped.y, 1e-3)
      assert.near(1.5 * G, balloon.vy, 1e-3)
    end)

    it("spins about the centre of mass, not the origin", function()
      local stage, world = new_stage(play.SPACE, { sleep = false })
      local mallet = stage:body { angular_velocity = 3, parts = {
        { box = { 2, 1 } }, { box = { 1, 1 }, position = { 1.5, 0 }, density = 4 },
      } }
      world:run(1)
      assert.near(0, stage:distance(mallet.world_center, 1, 0), 1e-3)
      assert.near(0, stage:distance(mallet.position, 1 - math.cos(3), -math.sin(3)), 5e-3)
    end)

    it("moves a kinematic body by its velocity alone", function()
      local stage, world = new_stage()
      stage:floor()
      local ram = stage:body { type = "kinematic", box = { 1, 1 }, position = { 0, 0.6 }, velocity = { 2, 0 } }
      local crate = stage:body { box = { 1, 1 }, position = { 2, 0.5 }, density = 1000 }
      world:run(3)
      assert.near(0, stage:distance(ram.position, 6, 0.6), 1e-3)
      assert.near(7, crate.x, 0.02)
    end)
  end)

  describe("a body's motion " .. where, function()
    local stage, world
    before_each(function() stage, world = new_stage(play.SPACE) end)

    it("takes a force for one step, and impulses at once", function()
      local body = stage:body { box = { 2, 1 }, x = 3 }
      body:apply_force(stage:vec(0, 120), stage:vec(4, 0))
      body:apply_torque(stage:axial(-70))
      world:run(0.5)
      near({ 0, 1 }, body.velocity)
      near(1, stage:spin(body))
      body:apply_angular_impulse(stage:axial(5 / 6))
      near({ 0, 3 }, body:velocity_at(body.position + stage:vec(1, 0)))
    end)

    it("arrives by move_to in one step", function()
      local lift = stage:body { type = "kinematic", polygon = { 1, 0, 3, 0, 1, 1 } }
      lift:move_to(stage:vec(1, 2), dimension.turn(0.5))
      world:step()
      near({ 1, 2 }, lift.position)
      near(0.5, stage:angle(lift))
    end)

    it("is kept while it is disabled", function()
      local body = stage:body { circle = 1, vx = 2, angular_velocity = 1 }
      body.enabled = false
      world:run(1)
      body.enabled = true
      world:run(1)
      near({ 2, 1 }, { body.x, stage:angle(body) })
    end)
  end)
end)
