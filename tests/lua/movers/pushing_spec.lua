local movers = require "support.movers"
local play = require "support.play"

movers.each(function(mover_in, new_stage, new_mover)
  describe(mover_in, function()
    it("pushes a light crate at its own pace, and not one that is too heavy for push_force", function()
      for _, case in ipairs { { 20, nil, true }, { 1000, nil, false }, { 20, 50, false }, { 1000, 2e4, true } } do
        local stage, label = new_stage(), case[1] .. " kg"
        stage:floor()
        local crate = stage:body { box = { 1.5, 1 }, position = { 1.25, 0.5 }, mass = case[1], layer = "crate" }
        local mover = new_mover(stage, 0, 0, { mass = 70, push_force = case[2] })
        assert.near(case[2] or 2 * 70 * 9.81, mover.push_force / stage.meter, 0.01)
        local log = play.log(mover, "crate")
        stage:run(1)
        movers.steer(stage, mover, 2)
        stage:run(3)
        assert.near(case[3] and 6 or 0.2, stage:x(mover), case[3] and 0.5 or 0.03, label)
        assert.near(stage:x(mover) + 1.05, stage:x(crate), 0.04, label)
        assert.same({ "enter" }, log, label)
      end
    end)

    it("pushes a row of crates at its own pace, with gravity or without", function()
      for _, gravity in ipairs { -9.81, 0 } do
        local stage, last = new_stage { gravity = { 0, gravity } }, nil
        stage:floor()
        for x = 1, 3 do
          last = stage:body { box = { 1, 1.8 }, position = { x, 0.9 }, mass = 10, drag = 3, upright = true }
        end
        local mover = new_mover(stage, 0, 0, { mass = 70 })
        movers.steer(stage, mover, 2)
        stage:run(3)
        assert.is_true(stage:x(mover) > 5, stage:x(mover))
        assert.near(stage:x(mover) + 2.8, stage:x(last), 0.05)
      end
    end)

    it("cannot push a crate into a wall", function()
      local stage = new_stage()
      stage:floor()
      stage:static { box = { 0.1, 4 }, position = { 3.05, 2 } }
      local crate = stage:body { box = { 1, 1 }, position = { 1, 0.5 }, mass = 5 }
      local mover = new_mover(stage, 0, 0, { mass = 70 })
      movers.steer(stage, mover, 4)
      stage:run(3)
      assert.near(2.5, stage:x(crate), 0.02)
      assert.near(1.7, stage:x(mover), 0.03)
    end)

    it("is not shoved by what hits it, and carries what lands on it", function()
      local stage = new_stage()
      stage:floor()
      local mover = new_mover(stage, 0, 0)
      local rock = stage:body { circle = 0.5, position = { -3, 1.2 }, velocity = { 20, 0 }, mass = 1000 }
      local hat = stage:body { box = { 1, 0.4 }, position = { 0, 3 }, upright = true, mass = 1000 }
      local log = play.log(mover, nil, { "enter" })
      stage:run(2)
      assert.near(0, stage:distance(mover.position, 0, 0.9), 0.003)
      assert.is_true(stage:x(rock) < -0.7)
      assert.near(2, stage:y(hat), 0.01)
      assert.equal(3, #log)
    end)

    it("stands on a crate, which comes to rest, and falls when that is removed", function()
      local stage = new_stage()
      stage:floor()
      local crate = stage:body { box = { 1, 1 }, position = { 0, 0.5 }, mass = 10 }
      local mover = new_mover(stage, 0.2, 1.5, { mass = 70 })
      stage:run(3)
      assert.equal(crate, mover.ground)
      assert.near(0, stage:distance(mover.position, 0.2, 1.9), 0.01)
      assert.near(0, crate.velocity:length() / stage.meter, 0.01)
      crate:remove()
      assert.is_nil(mover.ground)
      stage:run(1)
      assert.near(0.9, stage:y(mover), 0.003)
    end)

    it("presses with its whole weight on a light scale, and falls no faster on a light plank", function()
      local stage = new_stage()
      local pan = stage:body { box = { 2, 0.2 }, y = -0.1, mass = 5 }
      local scale = stage:joint { type = "slider", a = pan, axis = { 0, 1 }, limits = { 0, 0 } }
      local plank = stage:body { box = { 2, 0.2 }, position = { 5, -0.1 }, mass = 1 }
      local bolt = stage:joint { type = "weld", a = plank }
      new_mover(stage, 0, 0, { mass = 70 })
      local faller = new_mover(stage, 5, 0, { mass = 70 })
      stage:run(0.4)
      assert.near(75 * 9.81, scale.force:length() / stage.meter, 5)
      bolt:remove()
      stage:run(1)
      assert.near(0.9 - 9.81 / 2, stage:y(faller), 0.3)
    end)

    it("is pushed by a kinematic wall, and crushed when it has nowhere to go", function()
      for _, press in ipairs { { -1.5, 1, 1, 0 }, { 0, 3.8, 0, -1 } } do
        local stage = new_stage()
        stage:floor()
        stage:static { box = { 1, 4 }, position = { 1.3, 2 } }
        local piston = stage:body { type = "kinematic", box = { 2, 2 }, position = { press[1], press[2] },
          velocity = { press[3], press[4] } }
        local mover = new_mover(stage, 0, 0)
        stage:run(0.6, function() assert.is_false(mover.crushed) end)
        assert.near(0.4 * press[3], stage:x(mover), 0.005)
        stage:run(0.5)
        assert.is_true(mover.crushed)
        piston.velocity = -piston.velocity
        stage:run(1)
        assert.is_false(mover.crushed)
        assert.near(0.5 * press[3], stage:x(mover), 0.02)
        assert.near(0.9, stage:y(mover), 0.005)
      end
    end)

    it("is swept ahead of a thin, fast kinematic wall", function()
      local stage = new_stage()
      stage:floor()
      local wall = stage:body { type = "kinematic", box = { 0.1, 3 }, position = { -2, 1.5 }, velocity = { 50, 0 } }
      local mover = new_mover(stage, 0, 0)
      stage:run(0.5)
      assert.near(stage:x(wall) + 0.35, stage:x(mover), 0.01)
    end)

    it("blocks another, and stands on its head", function()
      local stage = new_stage()
      stage:floor()
      local still, walker, upper = new_mover(stage, 2, 0), new_mover(stage, 0, 0), new_mover(stage, 2, 3)
      local log = play.log(walker)
      movers.steer(stage, walker, 3)
      stage:run(2)
      assert.near(2, stage:x(still), 1e-3)
      assert.near(1.4, stage:x(walker), 0.005)
      assert.equal(still, upper.ground)
      assert.same({ "enter", "enter" }, log)
      movers.steer(stage, still, 1)
      stage:run(2)
      assert.near(stage:x(still), stage:x(upper), 0.03)
    end)

    it("takes forces and impulses through its mass", function()
      local stage = new_stage(play.SPACE)
      local mover = new_mover(stage, 0, 0, { mass = 4 })
      mover:apply_impulse(stage:vec(8, 0), stage:vec(0, 2))
      assert.near(2, stage:vx(mover), 1e-5)
      mover:apply_force(stage:vec(240, 0))
      stage.world:force(function() return stage:vec(0, 4) end)
      stage:run(1)
      assert.near(0, mover.velocity:distance(stage:vec(3, 1)) / stage.meter, 1e-3)
      assert.equal(0, stage:angle(mover))
    end)
  end)
end)
