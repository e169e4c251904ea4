local movers = require "support.movers"
local play = require "support.play"

-- Ground that is level up to x = 0, climbs at `degrees` for 6 m, and is level again.
local function hill(stage, degrees)
  local rise = 6 * math.tan(math.rad(degrees))
  stage:floor()
  stage:static { polygon = { 0, 0, 6, rise, 30, rise, 30, 0 } }
  return rise
end

movers.each(function(mover_in, new_stage, new_mover)
  describe(mover_in, function()
    it("falls freely, lands, and tells what it stands on", function()
      local stage = new_stage()
      local floor, mover = stage:floor(), new_mover(stage, 0, 5)
      local log, hits = play.log(mover, nil, { "enter", "exit", "impact" })
      stage:run(0.5)
      assert.near(5.9 - 9.81 / 8, stage:y(mover), 0.002)
      assert.same({ false }, { mover.grounded, mover.ground, mover.ground_normal })
      stage:run(2)
      assert.near(0.9, stage:y(mover), 0.002)
      assert.equal(floor, mover.ground)
      assert.near(stage.up, mover.ground_normal.y, 1e-5)
      assert.equal(0, mover.velocity:length())
      assert.same({ "enter", "impact" }, log)
      assert.equal("bottom", hits[1].side)
      assert.near(math.sqrt(2 * 9.81 * 5), hits[1].speed / stage.meter, 0.2)
    end)

    it("stands still on less than max_slope, and slides on more", function()
      for _, degrees in ipairs { 10, 30, 49, 51, 70 } do
        local stage = new_stage()
        local mover = new_mover(stage, 4, hill(stage, degrees) * 4.3 / 6 + 0.01)
        stage:run(0.6)
        local before = mover.position
        stage:run(0.3)
        assert.equal(degrees < 50, mover.grounded, degrees)
        if degrees < 50 then
          assert.near(4, stage:x(mover), 1e-3, degrees)
          assert.near(0, before:distance(mover.position) / stage.meter, 1e-4, degrees)
        else
          assert.is_true(before:distance(mover.position) > stage.meter, degrees)
        end
      end
    end)

    it("slides down a steep slope as a frictionless body would", function()
      local stage = new_stage()
      stage:static { box = { 100, 1 }, angle = math.rad(60) }
      local mover = new_mover(stage, -1.2, 0)
      stage:run(1.5)
      local before = mover.velocity:length()
      stage:run(1)
      assert.near(9.81 * math.sin(math.rad(60)), (mover.velocity:length() - before) / stage.meter, 0.1)
    end)

    it("slides down a steep slope even while it is steered into it", function()
      local stage = new_stage()
      hill(stage, 70)
      local mover = new_mover(stage, 0.3, 2)
      movers.steer(stage, mover, 5)
      stage:run(2.5)
      assert.near(0.9, stage:y(mover), 0.01)
    end)

    it("keeps its pace and its footing up a hill and down again", function()
      for _, degrees in ipairs { 15, 45 } do
        for _, speed in ipairs { 2, 8 } do
          local stage, label = new_stage(), degrees .. " degrees at " .. speed
          local rise, mover = hill(stage, degrees), new_mover(stage, -2, 0)
          for _, direction in ipairs { 1, -1 } do
            local steering = movers.steer(stage, mover, direction * speed)
            stage:run(12 / speed, function() assert.is_true(mover.grounded, label) end)
            assert.near(4 + 6 * direction, stage:x(mover), 0.1, label)
            assert.near(0.9 + math.max(direction, 0) * rise, stage:y(mover), 0.003, label)
            steering:remove()
          end
        end
      end
    end)

    it("walks over a hill of square and triangular tiles", function()
      for _, speed in ipairs { 1.5, 9 } do
        local stage = new_stage()
        for x = -4, 12 do
          local low, high = math.min(x, 8 - x, 3), math.min(x + 1, 7 - x, 3)
          for y = -1, math.max(math.min(low, high), 0) - 1 do
            stage:static { box = { 1, 1 }, position = { x + 0.5, y + 0.5 } }
          end
          if low ~= high and math.min(low, high) >= 0 then
            stage:static { polygon = { x, low, x + 1, high, low < high and x + 1 or x, math.min(low, high) } }
          end
        end
        local mover = new_mover(stage, -2, 0, { velocity = { speed, 0 } })
        stage:run(12 / speed, function() assert.is_true(mover.grounded, speed) end)
        assert.near(10, stage:x(mover), 0.1, speed)
        assert.near(0.9, stage:y(mover), 0.003, speed)
      end
    end)

    it("rests in a valley that is too steep, and under a sloping roof, without jitter", function()
      for _, chain in ipairs { { -2, 6, 0, -2, 2, 6 }, { -9, 0, 9, 0, -9, 4 } } do
        local stage = new_stage()
        stage:static { chain = chain }
        local mover = new_mover(stage, -0.2, chain[2] == 6 and 3 or 0)
        movers.steer(stage, mover, 2)
        stage:run(3)
        local rest, log = mover.position, play.log(mover)
        stage:run(1, function() assert.near(0, rest:distance(mover.position) / stage.meter, 0.002, chain[1]) end)
        assert.same({ {}, false }, { log, mover.crushed })
        assert.near(0, stage:vy(mover), 0.2, chain[1])
      end
    end)

    it("cannot walk or jump its way up a slope that is too steep", function()
      for _, step_height in ipairs { 0, 0.3 } do
        local stage = new_stage()
        hill(stage, 60)
        local mover = new_mover(stage, -2, 0, { step_height = step_height })
        movers.steer(stage, mover, 5)
        stage:run(2, function() assert.is_true(mover.grounded) end)
        assert.near(0.9, stage:y(mover), 0.01)
        stage:run(3, function()
          if mover.grounded then mover.vy = 3 * stage.meter * stage.up end
          assert.is_true(stage:y(mover) < 0.9 + 0.5)
        end)
      end
    end)

    it("climbs a step of up to step_height, and no more", function()
      for _, case in ipairs { { 0.1, 0.3 }, { 0.25, 0.3 }, { 0.3, 0.3 }, { 0.5, 0.5 }, { 0.33, 0.3 }, { 0.2, 0 } } do
        for _, speed in ipairs { 0.5, 2, 10 } do
          local stage, height, step_height = new_stage(), table.unpack(case)
          local label = ("%g of %g at %g"):format(height, step_height, speed)
          stage:floor()
          stage:static { box = { 10, height }, position = { 6, height / 2 } }
          local mover = new_mover(stage, 0, 0, { step_height = step_height })
          movers.steer(stage, mover, speed)
          stage:run(2 / speed, function() assert.is_true(mover.grounded, label) end)
          assert.near(0.9 + (height <= step_height and height or 0), stage:y(mover), 0.005, label)
          assert.near(height <= step_height and 2 or 0.7, stage:x(mover), 0.05, label)
        end
      end
    end)

    it("slowly crosses a low fence, a round kerb and tiles that are a little uneven", function()
      for i, obstacle in ipairs {
        { segment = { 1, 0, 1, 0.2 } }, { circle = 0.12, position = { 1, 0.12 } },
        { circle = 1, position = { 1.2, -0.75 } }, { box = { 1, 1 }, position = { 1, -0.4981 } },
      } do
        local stage = new_stage()
        stage:floor()
        stage:static(obstacle)
        local mover = new_mover(stage, 0, 0, { step_height = obstacle.box and 0 or 0.3 })
        movers.steer(stage, mover, 0.5)
        stage:run(5)
        assert.near(0, stage:distance(mover.position, 2.5, 0.9), 0.02, i)
      end
    end)

    it("goes up and down stairs without leaving the ground", function()
      for _, speed in ipairs { 1, 4, 12 } do
        local stage = new_stage()
        stage:floor()
        for i = 1, 8 do stage:static { box = { 20, 0.2 }, position = { 11 + 0.3 * i, 0.2 * i - 0.1 } } end
        local mover = new_mover(stage, 0, 0, { step_height = 0.25 })
        for _, direction in ipairs { 1, -1 } do
          local steering = movers.steer(stage, mover, direction * speed)
          stage:run(6 / speed, function() assert.is_true(mover.grounded, direction * speed) end)
          assert.near(1.7 + 0.8 * direction, stage:y(mover), 0.005, direction * speed)
          assert.near(3 + 3 * direction, stage:x(mover), 0.2, direction * speed)
          steering:remove()
        end
      end
    end)

    it("does not climb a step with no room above it", function()
      local stage = new_stage()
      stage:floor()
      stage:static { box = { 10, 0.25 }, position = { 6, 0.125 } }
      stage:static { box = { 20, 1 }, position = { 0, 2.4 } }
      local mover = new_mover(stage, 0, 0, { step_height = 0.3 })
      movers.steer(stage, mover, 2)
      stage:run(2, function() assert.is_false(mover.crushed) end)
      assert.is_true(stage:x(mover) < 0.8)
    end)

    it("follows the ground down by snap, and falls off more", function()
      for _, case in ipairs { { 0.4, nil, true }, { 0.9, nil, false }, { 0.2, 0, false }, { 0.9, 1, true } } do
        local stage, stayed = new_stage(), true
        stage:floor()
        stage:static { box = { 4, case[1] }, position = { -1, case[1] / 2 } }
        local mover = new_mover(stage, 0, case[1], { snap = case[2] })
        assert.near(case[2] or 0.45, mover.snap / stage.meter, 1e-5)
        movers.steer(stage, mover, 3)
        stage:run(1.5, function() stayed = stayed and mover.grounded end)
        assert.equal(case[3], stayed, case[1])
        assert.near(0.9, stage:y(mover), 0.003)
        assert.near(4.5, stage:x(mover), 0.1)
      end
    end)

    it("jumps in a parabola, also uphill, and loses its rise at a ceiling", function()
      local stage, top = new_stage(), 0
      hill(stage, 30)
      local mover = new_mover(stage, -5, 0)
      stage:run(0.1)
      mover.velocity = stage:vec(0, 5)
      stage:run(1.2, function() top = math.max(top, stage:y(mover)) end)
      assert.near(0.9 + 25 / 2 / 9.81, top, 0.005)
      stage:static { box = { 4, 1 }, position = { -5, 2.5 } }
      mover.velocity = stage:vec(1, 5)
      stage:run(0.1)
      assert.is_true(stage:vy(mover) <= 0)
      assert.near(1, stage:vx(mover), 1e-4)
    end)

    it("with no gravity has no ground, and slides along everything", function()
      local stage = new_stage(play.SPACE)
      stage:static { box = { 100, 1 }, position = { 0, -2 }, angle = 0.3 }
      local mover = new_mover(stage, 0, 0, { velocity = { 0, -4 } })
      stage:run(2, function() assert.is_false(mover.grounded) end)
      local along = -4 * math.sin(0.3)
      assert.near(0, mover.velocity:distance(stage:vec(math.cos(0.3), math.sin(0.3)) * along) / stage.meter, 1e-3)
    end)

    it("stands still in a corner that it heads into, sharp or blunt", function()
      for _, half in ipairs { 0.15, 0.4, 1.2 } do
        local stage = new_stage(play.SPACE)
        for angle = -half, half, 2 * half do
          stage:static { box = { 2, 40 }, angle = angle, position = { 6 * math.cos(angle), 6 * math.sin(angle) } }
        end
        local body = new_mover(stage, 0, -0.9)
        body:on("step", function() body.velocity = stage:vec(6, 0.3) end)
        stage:run(4)
        local x, y = stage:position(body)
        stage:run(0.2, function() assert.near(0, stage:distance(body.position, x, y), 1e-3, half) end)
        assert.near(0, stage:distance(body.velocity, 0, 0), 1e-3, half)
      end
    end)

    it("is not grounded once it is moved or put in the air, or is no longer a mover", function()
      for i, change in ipairs {
        function(mover, stage) mover:move(stage:vec(0, 0.3)) end,
        function(mover, stage) mover.position = stage:vec(0, 9) end,
        function(mover, stage)
          mover.type = "dynamic"
          mover.position = stage:vec(0, 9)
          mover.type = "mover"
        end,
      } do
        local stage = new_stage()
        stage:floor()
        local mover = new_mover(stage, 0, 0)
        stage:run(0.1)
        mover:move(stage:vec(1, 0))
        assert.is_true(mover.grounded, i)
        change(mover, stage)
        assert.is_false(mover.grounded, i)
        local height = stage:y(mover)
        stage:run(1 / 60)
        assert.near(height, stage:y(mover), 0.002, i)
      end
    end)
  end)
end)
