local play = require "support.play"

play.in_every_world(function(where, new_stage, dimension)
  describe("a conveyor " .. where, function()
    it("brings what lies on it to its speed, at the rate that friction allows", function()
      for _, speed in ipairs { 2, -3 } do
        local stage = new_stage()
        stage:floor { surface_speed = speed, friction = 0.2 }
        local box = stage:body { box = { 1, 1 }, position = { 0, 0.5 }, friction = 0.2 }
        stage:run(0.5)
        assert.near(0.2 * 9.81 * 0.5, math.abs(stage:vx(box)), 0.03)
        stage:run(3)
        assert.near(speed, stage:vx(box), 0.01)
      end
    end)

    it("runs towards its own +x, when it is tilted, mirrored, a chain or younger than its load", function()
      for _, case in ipairs {
        { { box = { 40, 1 }, angle = 0.2 }, 2 * math.cos(0.2) },
        { { box = { 40, 1 }, scale = { -1, 1 } }, -2 },
        { { chain = { 20, 0.5, 1, 0.5, -20, 0.5 } }, 2 },
        { { parts = { { box = { 40, 1 } } } }, 2 },
      } do
        local stage = new_stage()
        local box = stage:body { box = { 1, 1 }, position = { 0, 1.05 }, angle = case[1].angle }
        stage:static(case[1], { surface_speed = 2 })
        stage:run(2)
        assert.near(case[2], stage:vx(box), 0.02)
      end
    end)

    it("wakes its load when it starts, and lets it rest when it stops", function()
      local stage = new_stage()
      local belt, box = stage:floor(), stage:body { box = { 1, 1 }, position = { 0, 0.5 } }
      stage:run(2)
      belt.surface_speed = stage.meter
      stage:run(2)
      assert.near(1, stage:vx(box), 0.01)
      belt.surface_speed = 0
      stage:run(2)
      assert.is_false(box.awake)
    end)

    it("drives a body that has it as a tread", function()
      local stage = new_stage()
      stage:floor()
      local tank = stage:body { box = { 3, 1 }, position = { 0, 0.5 }, surface_speed = 2 }
      stage:run(2)
      assert.near(2, stage:vx(tank), 0.01)
    end)
  end)

  describe("rolling resistance " .. where, function()
    local function roll(ball_fields, floor_fields, seconds)
      local stage = new_stage()
      stage:floor(floor_fields)
      local ball = stage:body(ball_fields, { circle = 0.5, position = { 0, 0.5 }, velocity = { 4, 0 },
        angular_velocity = -8 })
      stage:run(seconds)
      return stage:vx(ball), ball
    end

    it("slows a ball by rolling times gravity over 1 + I / m r^2, from either part", function()
      local slowed = 4 - 2 * 0.1 * 9.81 / (1 + dimension.roundness)
      assert.near(4, roll({}, {}, 2), 0.01)
      assert.near(slowed, roll({ rolling = 0.1 }, {}, 2), 0.03)
      assert.near(slowed, roll({}, { rolling = 0.1 }, 2), 0.03)
    end)

    it("brings a ball to sleep", function()
      local speed, ball = roll({ rolling = 0.2 }, {}, 5)
      assert.near(0, speed, 1e-3)
      assert.is_false(ball.awake)
    end)

    it("holds a ball on a slope that is gentler than it", function()
      for _, case in ipairs { { 0.1, true }, { 0.3, false } } do
        local stage = new_stage()
        stage:static { box = { 40, 1 }, angle = case[1] }
        local ball = stage:body { circle = 0.5, position = { 0, 1 / math.cos(case[1]) }, rolling = 0.2 }
        stage:run(3)
        assert.equal(case[2], math.abs(stage:x(ball)) < 0.01)
      end
    end)
  end)
end)
