local play = require "support.play"

local SPACE = { gravity = { 0, 0 } }
local FIGURES = { { "box", { box = { 0.6, 1.8 } } }, { "capsule", { capsule = { 0.6, 1.8 } } } }

-- Ground that is level up to x = 0, climbs at `degrees` for 6 m, and is level again.
local function hill(stage, degrees)
  local rise = 6 * math.tan(math.rad(degrees))
  stage:floor()
  stage:static { polygon = { 0, 0, 6, rise, 30, rise, 30, 0 } }
  return rise
end

local function steer(stage, mover, speed)
  return mover:on("step", function() mover.vx = speed * stage.meter end)
end

play.in_both_units(function(units, new_stage)
  describe("body:move " .. units, function()
    it("stops at a wall, slides along it and loses its velocity into it, for any type of body", function()
      for _, kind in ipairs { "mover", "dynamic", "kinematic" } do
        local stage = new_stage(SPACE)
        local wall = stage:static { box = { 1, 100 }, position = { 5.5, 0 } }
        local box = stage:body { type = kind, box = { 2, 2 }, velocity = { 3, 1 } }
        local hits = box:move(stage:vec(8, 2))
        assert.near(4, stage:x(box), 0.002)
        assert.near(2, stage:y(box), 0.002)
        assert.near(0, box.velocity:distance(stage:vec(0, 1)), 1e-4)
        assert.equal(1, #hits)
        assert.same({ true, "right", 0 }, { hits[1].other == wall, hits[1].side, hits[1].depth })
        assert.near(0.5, hits[1].time, 0.001)
      end
    end)

    it("stops a static body too", function()
      for _, kind in ipairs { "static", "dynamic" } do
        local stage = new_stage(SPACE)
        stage:body { type = kind, box = { 1, 100 }, position = { 5.5, 0 } }
        local box = stage:static { box = { 2, 2 } }
        assert.equal(1, #box:move(stage:vec(8, 2)))
        assert.near(0, box.position:distance(stage:vec(4, 2)) / stage.meter, 0.002)
        stage:run(0.1)
      end
    end)

    it("leaves an overlap by normal times depth", function()
      local stage = new_stage(SPACE)
      stage:static { box = { 1, 100 }, position = { 5.5, 0 } }
      local box = stage:body { type = "mover", box = { 2, 2 }, position = { 4.3, 1 } }
      local hits = box:move(0, 0)
      assert.near(4, stage:x(box), 0.002)
      assert.near(1, stage:y(box), 1e-4)
      assert.near(0.3, hits[1].depth / stage.meter, 0.002)
      assert.equal(0, hits[1].time)
      assert.same({}, box:move(0, 0))
    end)

    it("leaves a floor of tiles upwards, however it straddles them", function()
      for x = 2, 3, 0.125 do
        local stage = new_stage(SPACE)
        for i = 0, 9 do stage:static { box = { 0.5, 0.5 }, position = { i / 2, -0.25 } } end
        local box = stage:body { type = "mover", box = { 0.6, 1 }, position = { x + 0.01, 0.2 } }
        box:move(0, 0)
        assert.near(x + 0.01, stage:x(box), 1e-3)
        assert.near(0.5, stage:y(box), 0.002)
      end
    end)

    it("returns the hits in order, and stops in a corner", function()
      local stage = new_stage(SPACE)
      local wall, floor = stage:static { box = { 1, 100 }, position = { 5.5, 0 } }, stage:floor()
      local ball = stage:body { type = "mover", circle = 0.5, position = { 0, 2.5 }, velocity = { 1, -1 } }
      local hits = ball:move(stage:vec(9, -9))
      assert.same({ 2, true, true }, { #hits, hits[1].other == floor, hits[2].other == wall })
      assert.same({ "bottom", "right" }, { hits[1].side, hits[2].side })
      assert.near(2 / 9, hits[1].time, 0.001)
      assert.near(0.5, hits[2].time, 0.001)
      assert.near(0, ball.position:distance(stage:vec(4.5, 0.5)) / stage.meter, 0.003)
      assert.near(0, ball.velocity:length(), 1e-4)
    end)

    it("goes through sensors and what it does not meet", function()
      local stage = new_stage(SPACE)
      stage:static { box = { 1, 9 }, position = { 2, 0 }, sensor = true }
      stage:static { box = { 1, 9 }, position = { 4, 0 }, layer = "glass" }
      stage:static { box = { 1, 9 }, position = { 6, 0 }, collide = false }
      local ball = stage:body { type = "mover", circle = 0.5, ignore = "glass" }
      assert.same({}, ball:move(stage:vec(9, 0)))
      assert.near(9, stage:x(ball), 1e-5)
    end)

    it("and steps give the same bits again after a restore, in the middle of a push", function()
      local stage = new_stage()
      stage:floor()
      stage:body { box = { 1, 1 }, position = { 1, 0.5 } }
      local mover = stage:body { type = "mover", capsule = { 0.6, 1.8 }, position = { 0, 0.9 } }
      steer(stage, mover, 2)
      stage:run(0.5)
      local snapshot = stage.world:snapshot()
      local function future()
        stage:run(0.5)
        mover:move(stage:vec(0.1, 0.5))
        stage:run(0.5)
        return stage.world:hash()
      end
      local hash = future()
      stage.world:restore(snapshot)
      assert.equal(hash, future())
    end)

    it("never ends inside anything, among random obstacles", function()
      for seed = 1, 12 do
        math.randomseed(seed)
        local stage = new_stage(seed % 2 == 0 and SPACE or nil)
        stage:static { chain = { -6, -6, 6, -6, 6, 6, -6, 6 }, loop = true }
        for _ = 1, 25 do
          stage:static(play.random_shape(0.3, 2),
            { position = { play.between(-6, 6), play.between(-6, 3) }, angle = play.between(0, 6) })
        end
        local shape = play.pick { { circle = 0.4 }, { box = { 0.8, 0.8 } }, { capsule = { 0.6, 1.2 } } }
        local core = shape.circle and { circle = 0.39 } or shape.box and { box = { 0.78, 0.78 } }
          or { capsule = { 0.58, 1.18 } }
        local mover = stage:body(shape, { type = "mover", position = { 0, 5.2 }, step_height = 0.3 })
        for move = 1, 200 do
          local delta = stage:vec(play.between(-3, 3), play.between(-3, 3))
          if move % 2 == 0 then mover:move(delta) else mover.velocity = delta * 20 end
          stage.world:step()
          local probe = stage:spec(core, { position = { stage:position(mover) } })
          assert.equal(0, #stage.world:query(probe, { ignore = mover }), seed .. ", move " .. move)
          assert.is_false(mover.crushed, seed .. ", move " .. move)
        end
      end
    end)
  end)

  for _, figure in ipairs(FIGURES) do
    -- Its feet are at (x, y).
    local function new_mover(stage, x, y, fields)
      return stage:body(figure[2], { type = "mover", position = { x, y + 0.9 } }, fields or {})
    end

    describe("a " .. figure[1] .. " mover " .. units, function()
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
        steer(stage, mover, 5)
        stage:run(2.5)
        assert.near(0.9, stage:y(mover), 0.01)
      end)

      it("keeps its pace and its footing up a hill and down again", function()
        for _, degrees in ipairs { 15, 45 } do
          for _, speed in ipairs { 2, 8 } do
            local stage, label = new_stage(), degrees .. " degrees at " .. speed
            local rise, mover = hill(stage, degrees), new_mover(stage, -2, 0)
            for _, direction in ipairs { 1, -1 } do
              local steering = steer(stage, mover, direction * speed)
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
          steer(stage, mover, 2)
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
          steer(stage, mover, 5)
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
            steer(stage, mover, speed)
            stage:run(2 / speed, function() assert.is_true(mover.grounded, label) end)
            assert.near(0.9 + (height <= step_height and height or 0), stage:y(mover), 0.005, label)
            assert.near(height <= step_height and 2 or 0.7, stage:x(mover), 0.05, label)
          end
        end
      end)

      it("goes up and down stairs without leaving the ground", function()
        for _, speed in ipairs { 1, 4, 12 } do
          local stage = new_stage()
          stage:floor()
          for i = 1, 8 do stage:static { box = { 20, 0.2 }, position = { 11 + 0.3 * i, 0.2 * i - 0.1 } } end
          local mover = new_mover(stage, 0, 0, { step_height = 0.25 })
          for _, direction in ipairs { 1, -1 } do
            local steering = steer(stage, mover, direction * speed)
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
        steer(stage, mover, 2)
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
          steer(stage, mover, 3)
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
        stage.world:joint { type = "hinge", a = plank }
        local rider, child = new_mover(stage, 0, 0.5, { mass = 70 }), new_mover(stage, -18, 0.7, { mass = 70 })
        local log = play.log(child)
        stage:run(3)
        assert.near(stage:x(raft), stage:x(rider), 0.1)
        assert.near(-math.asin(0.5 / 3), plank.angle * stage.up, 0.01)
        assert.equal(plank, child.ground)
        assert.same({ "enter" }, log)
      end)

      it("rides a turning platform upright", function()
        local stage = new_stage()
        local plank = stage:body { type = "kinematic", box = { 10, 0.5 }, position = { 0, -0.25 } }
        local mover = new_mover(stage, 3, 0)
        stage:run(0.1)
        for _, spin in ipairs { 0.3, -0.3, -0.3, 0.3 } do
          plank.angular_velocity = spin
          stage:run(1.5, function() assert.equal(plank, mover.ground) end)
        end
        assert.equal(0, mover.angle)
        assert.near(3, stage:x(mover), 0.05)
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

      it("pushes a light crate at its own pace, and not one that is too heavy for push_force", function()
        for _, case in ipairs { { 20, nil, true }, { 1000, nil, false }, { 20, 50, false }, { 1000, 2e4, true } } do
          local stage, label = new_stage(), case[1] .. " kg"
          stage:floor()
          local crate = stage:body { box = { 1.5, 1 }, position = { 1.25, 0.5 }, mass = case[1], layer = "crate" }
          local mover = new_mover(stage, 0, 0, { mass = 70, push_force = case[2] })
          assert.near(case[2] or 2 * 70 * 9.81, mover.push_force / stage.meter, 0.01)
          local log = play.log(mover, "crate")
          stage:run(1)
          steer(stage, mover, 2)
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
          steer(stage, mover, 2)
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
        steer(stage, mover, 4)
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
        assert.near(0, mover.position:distance(stage:vec(0, 0.9)) / stage.meter, 0.003)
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
        assert.near(0, mover.position:distance(stage:vec(0.2, 1.9)) / stage.meter, 0.01)
        assert.near(0, crate.velocity:length() / stage.meter, 0.01)
        crate:remove()
        assert.is_nil(mover.ground)
        stage:run(1)
        assert.near(0.9, stage:y(mover), 0.003)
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
        steer(stage, walker, 3)
        stage:run(2)
        assert.near(2, stage:x(still), 1e-3)
        assert.near(1.4, stage:x(walker), 0.005)
        assert.equal(still, upper.ground)
        assert.same({ "enter", "enter" }, log)
        steer(stage, still, 1)
        stage:run(2)
        assert.near(stage:x(still), stage:x(upper), 0.03)
      end)

      it("takes forces and impulses through its mass", function()
        local stage = new_stage(SPACE)
        local mover = new_mover(stage, 0, 0, { mass = 4 })
        mover:apply_impulse(stage:vec(8, 0), stage:vec(0, 2))
        assert.near(2, stage:vx(mover), 1e-5)
        mover:apply_force(stage:vec(240, 0))
        stage.world:force(function() return stage:vec(0, 4) end)
        stage:run(1)
        assert.near(0, mover.velocity:distance(stage:vec(3, 1)) / stage.meter, 1e-3)
        assert.equal(0, mover.angle)
      end)

      it("with no gravity has no ground, and slides along everything", function()
        local stage = new_stage(SPACE)
        stage:static { box = { 100, 1 }, position = { 0, -2 }, angle = 0.3 }
        local mover = new_mover(stage, 0, 0, { velocity = { 0, -4 } })
        stage:run(2, function() assert.is_false(mover.grounded) end)
        local along = -4 * math.sin(0.3)
        assert.near(0, mover.velocity:distance(stage:vec(math.cos(0.3), math.sin(0.3)) * along) / stage.meter, 1e-3)
      end)

      it("fires one enter for a floor, a wall and a coin, and stay in each step between", function()
        local stage, stays = new_stage(), 0
        stage:static { chain = { -5, 0, 0, 0, 1, 0.3, 2, 0.3, 3, 0, 9, 0 }, layer = "floor" }
        stage:static { box = { 1, 4 }, position = { 6, 2 }, layer = "wall" }
        stage:static { circle = 0.2, position = { 4, 1 }, sensor = true, layer = "coin" }
        local mover = new_mover(stage, -2, 0)
        local floor, wall, coin = play.log(mover, "floor"), play.log(mover, "wall"), play.log(mover, "coin")
        mover:on("stay", "floor", function() stays = stays + 1 end)
        local steering = steer(stage, mover, 4)
        stage:run(3)
        assert.same({ { "enter" }, { "enter" }, { "enter", "exit" }, 179 }, { floor, wall, coin, stays })
        assert.is_true(mover:touching "wall")
        steering:remove()
        mover.velocity = stage:vec(-1, 3)
        stage:run(0.1)
        assert.same({ { "enter", "exit" }, { "enter", "exit" } }, { floor, wall })
      end)

      it("senses with a child part, which nothing stops", function()
        local stage = new_stage()
        stage:floor()
        stage:static { box = { 1, 4 }, position = { 3, 2 }, layer = "wall" }
        local mover = new_mover(stage, 0, 0, { velocity = { 3, 0 } })
        local log = play.log(mover:add(stage:spec { circle = 1.5, sensor = true }), "wall")
        stage:run(2)
        assert.near(2.2, stage:x(mover), 0.003)
        assert.same({ "enter" }, log)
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

      it("goes through what presolve skips", function()
        local stage = new_stage()
        stage:floor()
        stage:static { box = { 4, 0.2 }, position = { 0, 3 }, layer = "cloud" }
        local mover = new_mover(stage, 0, 6)
        mover:on("presolve", "cloud", function() return false end)
        local log = play.log(mover, "cloud")
        stage:run(2)
        assert.near(0.9, stage:y(mover), 0.003)
        assert.same({}, log)
      end)
    end)
  end
end)
