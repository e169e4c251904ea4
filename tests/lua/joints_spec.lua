local play = require "support.play"

local G = 9.81
local RESTLESS = { sleep = false }

local function ball(stage, x, y) return stage:body { circle = 0.5, mass = 1, position = { x, y or 0 } } end

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("a hinge " .. where, function()
    it("swings a rod with its period, and keeps its swing", function()
      local stage, world = new_stage(RESTLESS)
      local rod = stage:body { box = { 0.1, 2 }, position = { math.sin(0.05), -math.cos(0.05) }, angle = 0.05 }
      stage:joint { type = "hinge", a = rod, anchor = { 0, 0 } }
      local expected = 2 * math.pi * math.sqrt((stage:inertia(rod) + rod.mass) / (rod.mass * G))
      assert.near(expected, play.period(world, function() return stage:angle(rod) end), 0.005)
      local widest = 0
      world:run(3, function() widest = math.max(widest, stage:angle(rod)) end)
      assert.near(0.05, widest, 0.002)
    end)

    it("stops at its limits, even past half a turn", function()
      for _, limit in ipairs { 0.5, 9 } do
        local stage, world = new_stage(RESTLESS)
        local joint = stage:joint { type = "hinge", a = ball(stage, 0), limits = { -limit, limit }, motor_speed = 5 }
        joint.motor_force = 10
        world:run(3)
        assert.near(limit, joint.angle, 0.01)
        joint.motor_speed, joint.motor_force = -10, nil
        world:run(3)
        assert.near(-limit, joint.angle, 0.01)
      end
    end)

    it("has a motor that is held to its force, brakes at 0 and is off at nil", function()
      local stage, world = new_stage(RESTLESS)
      local wheel = ball(stage, 0)
      local joint = stage:joint { type = "hinge", a = wheel, motor_speed = 100, motor_force = 0.25 }
      world:run(1)
      assert.near(0.25 / stage:inertia(wheel), joint.speed, 0.01)
      assert.near(0.25, dimension.about_z(joint.torque), 1e-3)
      joint.motor_speed = nil
      world:run(1)
      assert.near(1 / dimension.roundness, stage:spin(wheel), 0.01)
      joint.motor_speed, joint.motor_force = 0, nil
      world:step()
      assert.near(0, stage:spin(wheel), 1e-4)
    end)

    it("springs about its rest angle at its hertz, wherever the pivot is", function()
      for _, pivot in ipairs { 0, -2 } do
        local stage, world = new_stage(RESTLESS, play.SPACE)
        local joint = stage:joint { type = "hinge", a = ball(stage, 0), anchor = { pivot, 0 } }
        joint.hertz, joint.damping, joint.rest = 1, 0, -0.2
        assert.near(1, play.period(world, function() return joint.angle + 0.2 end), 0.01)
      end
    end)

    it("turns its two bodies against each other", function()
      local stage, world = new_stage(RESTLESS, play.SPACE)
      local small, large = ball(stage, 0), stage:body { circle = 1, mass = 1 }
      stage:joint { type = "hinge", a = small, b = large, motor_speed = 5 }
      world:run(1)
      assert.near(4, stage:spin(small), 1e-3)
      assert.near(-1, stage:spin(large), 1e-3)
    end)

    it("keeps its bodies from meeting unless they are to collide", function()
      local stage, world = new_stage(RESTLESS, play.SPACE)
      local a, b = ball(stage, 0), ball(stage, 0.5)
      local joint = stage:joint { type = "rope", a = a, b = b, length = 5 }
      world:run(1)
      assert.near(0.5, b.x - a.x, 1e-4)
      joint.collide = true
      world:run(1)
      assert.is_true(b.x - a.x > 0.99)
    end)
  end)

  describe("a slider " .. where, function()
    it("lets a body down its axis at g sin, without turning, as far as its limit", function()
      local stage, world = new_stage(RESTLESS)
      local bead = ball(stage, 0)
      local joint = stage:joint { type = "slider", a = bead, anchor = { 1, 1 }, axis = { 4, 3 }, limits = { -5, 1 } }
      world:run(1)
      assert.near(-0.6 * G, joint.speed, 0.01)
      world:run(2)
      assert.near(-5, joint.translation, 0.01)
      assert.near(0, stage:distance(bead.position, -4, -3), 0.01)
      assert.near(0, stage:angle(bead), 1e-3)
      assert.near(0, stage:distance(joint.force, 0, G), 0.05)
    end)

    it("lifts with a motor only if that is stronger than the weight", function()
      for force, speed in pairs { [20] = 1, [G / 2] = -G } do
        local stage, world = new_stage(RESTLESS)
        local joint = stage:joint { type = "slider", a = ball(stage, 0), axis = { 0, 1 }, motor_speed = 1 }
        joint.motor_force = force
        world:run(2)
        assert.near(speed, joint.speed, 0.01)
      end
    end)
  end)

  describe("joints between two points " .. where, function()
    it("keep a distance, where a rope only pulls", function()
      local stage, world = new_stage(RESTLESS)
      local rod = stage:joint { type = "distance", a = ball(stage, 0, 2), anchor_b = { 0, 0 } }
      local rope = stage:joint { type = "rope", a = ball(stage, 10, 2), anchor_b = { 10, 0 }, length = 3 }
      assert.equal(2, rod.length)
      world:run(3)
      assert.near(2, rod.a.y, 0.005)
      assert.near(-3, rope.a.y, 0.005)
      assert.near(G, rope.force.y, 0.05)
      rope.length = 2
      world:run(3)
      assert.near(-2, rope.a.y, 0.005)
    end)

    it("swing a bob with a pendulum's period", function()
      local stage, world = new_stage(RESTLESS)
      local bob = ball(stage, 2 * math.sin(0.1), -2 * math.cos(0.1))
      stage:joint { type = "distance", a = bob, anchor_b = { 0, 0 } }
      assert.near(2 * math.pi * math.sqrt(2 / G), play.period(world, function() return bob.x end), 0.01)
    end)

    it("sag g / omega^2 on a spring, and ring at its hertz", function()
      local stage, world = new_stage(RESTLESS)
      local damped = stage:joint { type = "spring", a = ball(stage, 0), anchor_b = { 0, 2 }, hertz = 1, damping = 1 }
      local free = stage:joint { type = "spring", a = ball(stage, 5), anchor_b = { 5, 2 }, hertz = 2, damping = 0 }
      assert.near(0.5, play.period(world, function() return free.a.y + G / (4 * math.pi) ^ 2 end), 0.005)
      world:run(3)
      assert.near(-G / (2 * math.pi) ^ 2, damped.a.y, 0.002)
    end)
  end)

  describe("a weld " .. where, function()
    it("holds a cantilever, and reads the torque that takes", function()
      local stage, world = new_stage(RESTLESS)
      local joint = stage:joint { type = "weld", a = ball(stage, 3), anchor = { 0, 0 } }
      world:run(2)
      assert.near(0, joint.a.y, 0.001)
      assert.near(3 * G, dimension.about_z(joint.torque), 0.1)
    end)

    it("gives by g / omega^2 when it is soft", function()
      local stage, world = new_stage(RESTLESS)
      local joint = stage:joint { type = "weld", a = ball(stage, 0), hertz = 2, damping = 1 }
      world:run(3)
      assert.near(-G / (4 * math.pi) ^ 2, joint.a.y, 0.002)
    end)
  end)

  describe("wheels " .. where, function()
    it("carry a car on their springs, and drive it at the speed of their rims", function()
      local stage, world = new_stage()
      stage:body { type = "static", box = { 400, 1 }, position = { 0, -0.5 }, friction = 1 }
      local car, joints = stage:body { box = { 3, 0.4 }, position = { 0, 1 }, mass = 2 }, {}
      for i, x in ipairs { -1, 1 } do
        joints[i] = stage:joint { type = "wheel", a = ball(stage, x, 0.5), b = car, motor_speed = -8, motor_force = 3 }
      end
      world:run(6)
      assert.near(4, car.vx, 0.02)
      assert.near(-8, joints[1].speed, 0.02)
      assert.is_true(joints[1].translation > 0.005 and joints[1].translation < 0.1)
      assert.near(car.x - 1, joints[1].a.x, 0.01)
    end)
  end)

  describe("a target " .. where, function()
    it("pulls its anchor there, with no more than its force", function()
      local stage, world = new_stage(RESTLESS, play.SPACE)
      local free = stage:joint { type = "target", a = ball(stage, 0), anchor = { 0.3, 0 } }
      free.a.angular_drag = 5 -- or it would whirl round its anchor, and stretch the spring
      local weak = stage:joint { type = "target", a = ball(stage, 0, 9), target = { 500, 9 }, motor_force = 2 }
      free.target = stage:vec(4, -3)
      world:run(2)
      assert.near(0, stage:distance(free.anchor, 4, -3), 0.01)
      assert.near(4, weak.a.vx, 0.01)
    end)
  end)

  describe("every joint " .. where, function()
    it("breaks once above its force or torque, and is there for its event", function()
      local broken, stage, world = {}, new_stage()
      local sound = stage:joint { type = "hinge", a = ball(stage, 0), break_force = 1.2 * G }
      local torn = stage:joint { type = "hinge", a = ball(stage, 3), break_force = 0.8 * G }
      local bent = stage:joint { type = "weld", a = ball(stage, 9), anchor = { 7, 0 }, break_torque = 1.5 * G }
      world:on("break", function(joint) broken[joint] = (broken[joint] or 0) + joint.a.mass end)
      world:run(1)
      assert.same({ true, false, false }, { sound.alive, torn.alive, bent.alive })
      assert.same({ 1, 1 }, { broken[torn], broken[bent] })
      assert.same({ sound }, world:joints())
    end)

    it("sleeps with its bodies, and wakes them when it changes or goes", function()
      local stage, world = new_stage()
      local bob = ball(stage, 0)
      local joint = stage:joint { type = "hinge", a = bob }
      world:run(2)
      assert.is_false(bob.awake)
      joint.motor_speed = 0.01
      world:run(3)
      assert.near(0.03, stage:angle(bob), 1e-3)
      joint.motor_speed = 0
      world:run(2)
      joint:remove()
      world:run(1)
      assert.near(-G, bob.vy, 1e-3)
    end)

    it("holds more joints on one body than there are colours", function()
      local stage, world = new_stage(RESTLESS)
      local hub, last = stage:body { circle = 0.5, mass = 50 }, nil
      local pin = stage:joint { type = "hinge", a = hub }
      for i = 1, 30 do
        last = stage:body { circle = 0.1, mass = 1, position = { 0, -1 - i / 4 } }
        stage:joint { type = "distance", a = last, b = hub }
      end
      world:run(2)
      assert.near(80 * G, pin.force.y, 1)
      assert.near(-8.5, last.y, 0.005)
    end)

    it("names what is wrong with it", function()
      local stage, world = new_stage()
      local a = ball(stage, 0)
      local function refused(spec, words)
        spec.a = a
        assert.error_matches(function() stage:joint(spec) end, words, 1, true)
      end
      refused({ type = "hnge" }, "did you mean 'hinge'")
      refused({ type = "rope", limits = { 0, 1 } }, "a rope has no 'limits'")
      refused({ type = "hinge", limits = { 1, 0 } }, "limits")
      refused({ type = "slider", axis = { 0, 0 } }, "axis")
      refused({ type = "weld", b = a }, "same body")
      assert.same({}, world:joints())
    end)
  end)

  describe("a chain of 30 half-metre links under 50 times a link's mass " .. where, function()
    local function worst_stretch(type, lean)
      local stage, world = new_stage(RESTLESS)
      local down = stage:vec(math.sin(lean), -math.cos(lean))
      local links = {}
      for i = 1, 31 do
        local spec = i <= 30 and { box = { 0.1, 0.5, 0.1 }, mass = 1 } or { circle = 0.25, mass = 50 }
        spec.position, spec.angle, spec.group = down * (i - 0.5) / 2, lean, 1
        links[i] = stage:body(spec)
        local anchor = down * (i - 1) / 2
        local joint = { type = type, a = links[i], b = links[i - 1], anchor = type == "hinge" and anchor or nil }
        if type ~= "hinge" and i == 1 then joint.anchor_b = { 0, 0 } end
        stage:joint(joint)
      end
      local worst = 0
      world:run(5, function()
        local length, from = 0, stage:vec(0, 0)
        for i = 1, 30 do
          local to = type == "hinge" and links[i]:to_world(stage:vec(0, -0.25)) or links[i].position
          length, from = length + to:distance(from), to
        end
        worst = math.max(worst, length / (type == "hinge" and 15 or 14.75) - 1)
      end)
      return worst
    end

    for _, type in ipairs { "hinge", "distance", "rope" } do
      it("stretches under 2 % on " .. type .. "s, hanging or let go from level", function()
        assert.near(0, worst_stretch(type, 0), 0.02)
        assert.near(0, worst_stretch(type, math.pi / 2), 0.02)
      end)
    end
  end)
end)
