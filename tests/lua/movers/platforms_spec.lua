local movers = require "support.movers"
local play = require "support.play"

movers.each(function(mover_in, new_stage, new_mover)
  describe(mover_in, function()
    it("rides a platform whichever way it goes, with a velocity of its own of zero", function()
      for _, velocity in ipairs { { 3, 0 }, { 0, 4 }, { 1, -0.5 }, { -2, -6 }, { 30, 30 } } do
        local stage, label = new_stage(), table.concat(velocity, ", ")
        local lift = stage:body { type = "kinematic", box = { 4, 0.5 }, position = { 0, -0.25 } }
        local mover = new_mover(stage, 0.5, 0)
        local log = play.log(mover)
        stage:run(0.2)
        for _, direction in ipairs { 1, -1, 0 } do
          lift.velocity = stage:vec(velocity[1], velocity[2]) * direction
          stage:run(1, function()
            assert.equal(lift, mover.ground, label)
            local offset = mover.position - lift.position
            assert.near(0, offset:distance(stage:vec(0.5, 1.15)) / stage.meter, 0.005, label)
            assert.equal(0, mover.velocity:length(), label)
          end)
        end
        assert.same({ "enter" }, log, label)
      end
    end)

    it("that is put down on a moving platform goes with it from the start", function()
      for _, vy in ipairs { -0.5, 0, 2 } do
        local stage = new_stage()
        local lift = stage:body { type = "kinematic", box = { 4, 0.5 }, position = { 0, -0.25 },
          velocity = { 1, vy } }
        local mover = new_mover(stage, 0, 0)
        stage:run(2)
        assert.equal(lift, mover.ground)
        assert.near(stage:x(lift), stage:x(mover), 0.15)
        assert.near(stage:y(lift) + 1.15, stage:y(mover), 0.005)
      end
    end)

    it("takes its platform's speed along, and so lands where it jumped", function()
      local carriers = { { type = "kinematic", velocity = { 3, 1 } }, { type = "static", surface_speed = 3 } }
      for _, fields in ipairs(carriers) do
        local stage = new_stage()
        local ground = stage:body({ box = { 40, 0.5 }, position = { 0, -0.25 } }, fields)
        local mover = new_mover(stage, 0, 0)
        stage:run(0.5)
        local start = stage:x(mover)
        mover.vy = 4 * stage.meter * stage.up
        stage:run(0.2)
        assert.near(3, stage:vx(mover), 1e-3)
        stage:run(1.8)
        assert.equal(ground, mover.ground)
        assert.near(0, stage:vx(mover), 1e-3)
        assert.near(start + 6, stage:x(mover), 0.03)
      end
    end)

    it("walks on a conveyor at the sum of the speeds, and is thrown off its end", function()
      local stage = new_stage()
      stage:static { box = { 10, 0.5 }, position = { 0, -0.25 }, surface_speed = 2 }
      local mover = new_mover(stage, 0, 0)
      stage:run(0.1)
      local start = stage:x(mover)
      mover.vx = stage.meter
      stage:run(1)
      assert.near(start + 3, stage:x(mover), 0.01)
      stage:run(1.2)
      assert.is_false(mover.grounded)
      assert.near(3, stage:vx(mover), 1e-3)
    end)

    it("rides a platform that is driven round by move_to", function()
      local stage = new_stage()
      local lift = stage:body { type = "kinematic", box = { 4, 0.5 }, position = { 0, -0.25 } }
      local mover = new_mover(stage, 0, 0)
      local log = play.log(mover)
      stage:run(0.1)
      local start = stage.world.time
      lift:on("step", function()
        local turn = 4 * (stage.world.time - start)
        lift:move_to(stage:vec(3 * math.sin(turn), 2.75 - 3 * math.cos(turn)))
      end)
      stage:run(3)
      assert.near(0, (mover.position - lift.position):distance(stage:vec(0, 1.15)) / stage.meter, 0.005)
      assert.same({ "enter" }, log)
    end)

    it("is scraped off its platform by a wall, and crushed by it under a ceiling", function()
      local stage = new_stage()
      stage:static { box = { 0.1, 3 }, position = { 1.05, 1.6 } }
      stage:static { box = { 9, 0.1 }, position = { 0, 3.05 } }
      local lift = stage:body { type = "kinematic", box = { 9, 0.5 }, position = { 0, -0.25 }, velocity = { 2, 0 } }
      local mover = new_mover(stage, 0, 0)
      stage:run(1, function() assert.is_false(mover.crushed) end)
      assert.near(0.7, stage:x(mover), 0.003)
      lift.velocity = stage:vec(0, 2)
      stage:run(0.7)
      assert.is_true(mover.crushed)
      assert.near(2.1, stage:y(mover), 0.01)
    end)

    it("rides a raft that slides, and tips a seesaw", function()
      local stage = new_stage()
      stage:floor { friction = 0 }
      local raft = stage:body { box = { 4, 0.5 }, position = { 0, 0.25 }, velocity = { 2, 0 }, mass = 100 }
      local plank = stage:body { box = { 6, 0.2 }, position = { -20, 0.6 }, mass = 20 }
      stage:joint { type = "hinge", a = plank }
      local rider, child = new_mover(stage, 0, 0.5, { mass = 70 }), new_mover(stage, -18, 0.7, { mass = 70 })
      local log = play.log(child)
      stage:run(3)
      assert.near(stage:x(raft), stage:x(rider), 0.1)
      assert.near(-math.asin(0.5 / 3), stage:angle(plank), 0.01)
      assert.equal(plank, child.ground)
      assert.same({ "enter" }, log)
    end)

    it("rides a turning platform upright", function()
      local stage = new_stage()
      local plank = stage:body { type = "kinematic", box = { 10, 0.5 }, position = { 0, -0.25 } }
      local mover = new_mover(stage, 3, 0)
      stage:run(0.1)
      for _, spin in ipairs { 0.3, -0.3, -0.3, 0.3 } do
        plank.angular_velocity = stage:axial(spin)
        stage:run(1.5, function() assert.equal(plank, mover.ground) end)
      end
      assert.equal(0, stage:angle(mover))
      assert.near(3, stage:x(mover), 0.05)
    end)

    it("tilts with its ground only in the plane, and only if it turns_with_ground", function()
      local stage = new_stage()
      local plank = stage:body { type = "kinematic", box = { 10, 0.5 }, position = { 0, -0.25 } }
      local mover = new_mover(stage, 3, 0, { turns_with_ground = true })
      stage:run(0.1)
      plank.angular_velocity = stage:axial(0.3)
      stage:run(1, function() assert.equal(plank, mover.ground) end)
      assert.near(stage.is_3d and 0 or 0.3, stage:angle(mover), 1e-4)
    end)

    it("jumps as high from a lift of any speed, and lands on it again", function()
      for _, speed in ipairs { -5, 3, 25 } do
        local stage, top = new_stage(), 0
        local lift = stage:body { type = "kinematic", box = { 4, 0.2 }, y = -0.1, one_way = speed > 0 }
        local mover = new_mover(stage, 0, 0)
        stage:run(0.1)
        stage:set(lift, "vy", speed)
        stage:run(0.1)
        stage:set(mover, "vy", 5)
        stage:run(1.05, function() top = math.max(top, stage:y(mover) - stage:y(lift) - 1) end)
        assert.near(25 / 2 / 9.81, top, 0.005, speed)
        assert.equal(lift, mover.ground, speed)
      end
    end)

    it("keeps its place beside another mover and a crate on a fast ferry", function()
      local stage = new_stage()
      local ferry = stage:body { type = "kinematic", box = { 8, 0.2 }, y = -0.1 }
      local riders = { [0] = new_mover(stage, 0, 0), [0.61] = new_mover(stage, 0.61, 0),
        [-0.81] = stage:body { box = { 1, 1 }, position = { -0.81, 0.5 }, friction = 1 } }
      stage:run(0.2)
      stage:run(8, function() ferry.vx = ferry.vx + 0.05 * stage.meter end)
      for x, rider in pairs(riders) do assert.near(x, stage:x(rider) - stage:x(ferry), 0.005) end
    end)

    it("jumps up through a one-way platform in silence, and lands on it", function()
      for _, shape in ipairs { { box = { 4, 0.2 }, position = { 0, 1.9 } }, { chain = { -2, 2, 0, 2, 2, 2 } } } do
        local stage = new_stage()
        stage:floor()
        local ledge = stage:static(shape, { one_way = true, layer = "ledge" })
        local mover = new_mover(stage, 0, 0, { velocity = { 0, 5.8 } })
        local log = play.log(mover, "ledge", { "enter", "exit", "impact" })
        stage:run(1.5)
        assert.near(0.9, stage:y(mover), 0.003)
        assert.same({}, log)
        mover.vy = 7 * stage.meter * stage.up
        stage:run(2)
        assert.equal(ledge, mover.ground)
        assert.near(2.9, stage:y(mover), 0.003)
        assert.same({ "enter", "impact" }, log)
      end
    end)

    it("walks through the side of a one-way platform, and along a row of them", function()
      local stage = new_stage()
      for x = -1, 12 do stage:static { box = { 1, 0.2 }, position = { x, -0.1 }, one_way = true } end
      stage:static { box = { 2, 0.2 }, position = { 3, 0.5 }, one_way = true }
      stage:static { box = { 2, 0.2 }, position = { 7, 1.7 }, one_way = true }
      local mover = new_mover(stage, 0, 0, { velocity = { 5, 0 } })
      stage:run(2, function() assert.near(0.9, stage:y(mover), 0.003) end)
      assert.near(10, stage:x(mover), 0.01)
    end)

    it("is picked up by a one-way lift, and rides it up and down", function()
      local stage = new_stage()
      stage:floor()
      local lift = stage:body { type = "kinematic", box = { 4, 0.2 }, position = { 0, -1 }, velocity = { 0, 3 },
        one_way = true }
      local mover = new_mover(stage, 0, 0)
      stage:run(1)
      assert.equal(lift, mover.ground)
      assert.near(3, stage:y(mover), 0.005)
      lift.velocity = -lift.velocity
      stage:run(1, function() assert.is_true(mover.grounded) end)
      assert.near(0.9, stage:y(mover), 0.005)
    end)
  end)
end)
