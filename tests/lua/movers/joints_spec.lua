local movers = require "support.movers"
local saved = require "support.saved"

local G = 9.81

movers.each(function(mover_in, new_stage, new_mover)
  describe(mover_in, function()
    it("moves on a joint of any type as an upright dynamic body does", function()
      for _, joint in ipairs {
        { type = "rope", anchor_b = { 3, 2 }, length = 4 }, { type = "distance", anchor_b = { 3, 2 } },
        { type = "spring", anchor_b = { 3, 2 }, hertz = 1, damping = 0 }, { type = "hinge" }, { type = "weld" },
        { type = "slider", axis = { 1, 1 }, limits = { -2, 2 } }, { type = "wheel" }, { type = "target" },
      } do
        local ends = {}
        for i, kind in ipairs { "mover", "dynamic" } do
          local stage = new_stage()
          local body = new_mover(stage, 0, -0.9, { type = kind, upright = true, mass = 70, vx = 1 })
          local made = stage:joint(joint, { a = body })
          stage:run(3)
          ends[i] = { body.position / stage.meter, made.force / stage.meter }
        end
        assert.near(0, ends[1][1]:distance(ends[2][1]), 0.02, joint.type)
        assert.near(0, ends[1][2]:distance(ends[2][2]), 0.02 * 70 * G, joint.type)
      end
    end)

    it("hangs from a chain of light links, and swings on after a save", function()
      local stage, last = new_stage(), nil
      for i = 1, 6 do
        local link = stage:body { box = { 0.1, 0.5, 0.1 }, y = 0.25 - 0.5 * i, mass = 0.5 }
        stage:joint { type = "hinge", a = link, b = last, anchor = { 0, 0.5 - 0.5 * i } }
        last = link
      end
      local mover = new_mover(stage, 0, -5, { mass = 80, vx = 4, name = "mover" })
      stage:joint { type = "rope", a = mover, b = last, anchor_b = { 0, -3 } }
      stage:run(2, function() assert.near(4.1, stage:distance(mover.position, 0, 0), 0.02) end)
      stage.world = saved.load(saved.text(stage.world))
      local top = -math.huge
      stage:run(4, function() top = math.max(top, stage:y(stage.world:find "mover")) end)
      assert.near(16 / 2 / G - 4.1, top, 0.08)
    end)

    it("walks to the end of a tether and no farther, and stands still there", function()
      for _, kind in ipairs { "rope", "distance" } do
        for _, height in ipairs { 0, 0.9, 2.5 } do
          local stage, label = new_stage(), kind .. height
          stage:floor()
          local reach = math.sqrt(16 - (height - 0.9) ^ 2)
          local mover = new_mover(stage, kind == "rope" and 1 or reach, 0, { mass = 70 })
          stage:joint { type = kind, a = mover, anchor_b = { 0, height }, length = 4 }
          local steering = movers.steer(stage, mover, height > 1 and 0.2 or 3)
          stage:run(height > 1 and 15 or 3, function()
            assert.is_true(stage:distance(mover.position, 0, height) < 4.02, label)
          end)
          assert.near(reach, stage:x(mover), height > 1 and 0.3 or 0.01, label)
          steering:remove()
          movers.steer(stage, mover, 0)
          stage:run(4)
          assert.is_true(mover.grounded, label)
        end
      end
    end)

    it("jumps as high on a slack rope, and is lifted by a winch, however slow", function()
      for _, speed in ipairs { 0.05, 2 } do
        local stage, top = new_stage(), 0
        stage:floor()
        local mover = new_mover(stage, 0, 0, { mass = 70, vy = 5 })
        local rope = stage:joint { type = "rope", a = mover, anchor_b = { 0, 9.9 }, length = 9.02 }
        stage:run(1.5, function() top = math.max(top, stage:y(mover)) end)
        assert.near(0.9 + 25 / 2 / G, top, 0.002)
        assert.is_true(mover.grounded)
        stage:run(2, function() rope.length = rope.length - speed * stage.meter / 60 end)
        assert.near(0.88 + 2 * speed, stage:y(mover), 0.005 + speed / 50, speed)
        assert.is_false(mover.grounded)
        assert.near(70 * G, rope.force:length() / stage.meter, 10, speed)
      end
    end)

    it("holds a far heavier body that hangs under its ground, and breaks a weak rope", function()
      local stage = new_stage()
      stage:floor()
      local mover, load = new_mover(stage, 0, 0, { mass = 70 }), stage:body { circle = 0.5, y = -3, mass = 2000 }
      stage:joint { type = "rope", a = mover, b = load }
      local hanger = new_mover(stage, 5, -5, { mass = 70 })
      local thread = stage:joint { type = "rope", a = hanger, anchor_b = { 5, -2 }, break_force = 500 * stage.meter }
      stage:run(3)
      assert.near(-3, stage:y(load), 0.02)
      assert.near(0, stage:distance(mover.position, 0, 0.9), 0.003)
      assert.is_false(thread.alive)
    end)

    it("shares its momentum through a rope with a dynamic body or a mover", function()
      for _, kind in ipairs { "dynamic", "mover" } do
        local stage = new_stage()
        stage:floor { friction = 0 }
        local sled = new_mover(stage, -2, 0, { type = kind, mass = 30, upright = true })
        local mover = new_mover(stage, 0, 0, { mass = 70, vx = 5 })
        stage:joint { type = "rope", a = sled, b = mover, length = 3 }
        stage:run(2)
        assert.near(3.5, stage:vx(mover), 0.05, kind)
        assert.near(3.5, stage:vx(sled), 0.05, kind)
        assert.near(3, stage:x(mover) - stage:x(sled), 0.05, kind)
      end
    end)

    it("is hauled by a kinematic body, but not through a wall", function()
      local stage = new_stage()
      stage:floor()
      stage:static { chain = { 5, 0, 5, 3 } }
      local mover = new_mover(stage, 0, 0)
      stage:joint { type = "rope", a = mover, b = stage:body { type = "kinematic", position = { 2, 0.9 }, vx = 2 } }
      stage:run(2)
      assert.near(4, stage:x(mover), 0.02)
      stage:run(2)
      assert.near(0, stage:distance(mover.position, 4.7, 0.9), 0.005)
    end)

    it("is not flung by a rope that a lift stretches", function()
      for _, kind in ipairs { "rope", "distance" } do
        local stage = new_stage()
        stage:body { type = "kinematic", box = { 20, 0.2 }, y = -0.1, vy = 2 }
        local mover = new_mover(stage, 0.5, 0, { mass = 70 })
        stage:joint { type = kind, a = mover, anchor_b = { 0, 0 } }
        stage:run(4, function() assert.near(0, stage:x(mover), 1, kind) end)
      end
    end)

    it("that is shovable shares the momentum of a blow, in the air or on the ground", function()
      for _, case in ipairs { { 10, 20, 0 }, { 1500, 25, 0 }, { 1500, 90, 0 }, { 200, 2, 0 }, { 80, 6, 1 } } do
        for _, gravity in ipairs { 0, -G } do
          local stage, mass, speed, restitution = new_stage { gravity = { 0, gravity } }, table.unpack(case)
          local label = ("%g kg at %g under %g"):format(mass, speed, gravity)
          stage:floor()
          local mover = new_mover(stage, 0, 0.001, { mass = 80, shovable = true })
          local ram = stage:body { box = { 0.5, 0.8 }, position = { -2, 0.9 }, vx = speed, mass = mass,
            gravity_scale = 0, restitution = restitution, upright = true }
          stage:run(1.5)
          local shared = speed * mass / (mass + 80)
          assert.near(shared * (1 + restitution), stage:vx(mover), 0.02 * shared, label)
          assert.near(speed * mass, stage:vx(ram) * mass + stage:vx(mover) * 80, 0.01 * speed * mass, label)
          assert.is_true(stage:x(mover) - stage:x(ram) > 0.53, label)
        end
      end
    end)

    it("that is shovable is pushed to a wall, and holds what pushes it there", function()
      local stage = new_stage()
      stage:floor { friction = 0 }
      stage:static { chain = { 4, 0, 4, 3 } }
      local mover = new_mover(stage, 0, 0, { mass = 80, shovable = true })
      local dozer = stage:body { box = { 2, 1.6 }, position = { -1.3, 0.8 }, mass = 920 }
      dozer:on("step", function() dozer:apply_force(stage:vec(2000, 0)) end)
      stage:run(1)
      assert.near(2, stage:vx(mover), 0.05)
      stage:run(3)
      assert.near(0, stage:distance(mover.position, 3.7, 0.9), 0.003)
      assert.near(2.4, stage:x(dozer), 0.02)
    end)

    it("that is shovable pushes with no more than push_force, and lets what rests on it sleep", function()
      local stage = new_stage()
      stage:floor()
      local crate = stage:body { box = { 1.5, 1 }, position = { 1.25, 0.5 }, mass = 500 }
      local pusher, bearer = new_mover(stage, 0, 0, { mass = 70 }), new_mover(stage, -5, 0, { mass = 70 })
      local hat = stage:body { box = { 1, 0.4 }, position = { -5, 2.5 }, upright = true, mass = 1000 }
      pusher.shovable, bearer.shovable = true, true
      movers.steer(stage, pusher, 3)
      stage:run(4)
      assert.near(1.25, stage:x(crate), 0.05)
      assert.near(0, stage:distance(hat.position, -5, 2), 0.01)
      assert.is_false(hat.awake)
      assert.is_true(bearer.grounded)
    end)

    it("rides a dynamic lift, shovable or not", function()
      for _, shovable in ipairs { false, true } do
        local stage = new_stage()
        local lift = stage:body { box = { 4, 0.5 }, position = { 0, -0.25 }, mass = 200 }
        local motor = stage:joint { type = "slider", a = lift, axis = { 0, stage.up }, motor_speed = 0 }
        local mover = new_mover(stage, 0, 0.5, { mass = 70, shovable = shovable })
        stage:run(2)
        motor.motor_speed = 4 * stage.meter
        stage:run(1, function() assert.equal(lift, mover.ground) end)
        assert.near(3.75, stage:y(lift), 0.05)
        assert.near(stage:y(lift) + 1.15, stage:y(mover), 0.005)
      end
    end)
  end)
end)
