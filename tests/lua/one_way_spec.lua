local play = require "support.play"
local trials = require "support.trials"

local SHAPES = { { box = { 1, 1 } }, { circle = 0.5 }, { capsule = { 1.6, 1 } },
  { polygon = { -1, -0.5, 1, -0.5, 1, 0.5, 0, 0, -1, 0.5 } } }
local EVERY_EVENT = { "enter", "exit", "impact", "stay" }

-- Their tops are at y = 2.
local LEDGES = {
  { "a box", function(stage)
    stage:static { box = { 8, 0.2 }, position = { 0, 1.9 }, one_way = true, layer = "ledge" }
  end },
  { "a chain", function(stage) stage:static { chain = { -4, 2, 0, 2, 4, 2 }, one_way = true, layer = "ledge" } end },
  { "tiles", function(stage)
    for x = -3.75, 4, 0.5 do
      stage:static { box = { 0.5, 0.5 }, position = { x, 1.75 }, one_way = true, layer = "ledge" }
    end
  end },
}

play.in_every_world(function(where, new_stage, dimension)
  for _, ledge in ipairs(LEDGES) do
    describe("a one-way platform of " .. ledge[1] .. " " .. where, function()
      local stage

      before_each(function()
        stage = new_stage()
        ledge[2](stage)
      end)

      it("lets a body up through it in silence, and holds it when it comes down", function()
        for i, shape in ipairs(SHAPES) do
          for _, speed in ipairs { 7.2, 9, 80 } do
            local body = stage:body(shape, { velocity = { 0, speed } })
            local log = play.log(body, "ledge", EVERY_EVENT)
            stage.world:run(10, function() return stage:vy(body) < 0 or stage:y(body) > 6 end)
            assert.same({}, log, i .. " at " .. speed)
            body.vy = 0
            stage:run(2)
            assert.near(2.5, stage:y(body), 0.01, i .. " at " .. speed)
            body:remove()
          end
        end
      end)

      it("lets a body that got only part of the way fall back", function()
        for i, shape in ipairs(SHAPES) do
          for _, top in ipairs { 1.4, 2, 2.4 } do
            local body = stage:body(shape, { velocity = { 0, math.sqrt(2 * 9.81 * top) } })
            local log = play.log(body, "ledge", EVERY_EVENT)
            stage:run(1.5)
            assert.is_true(stage:y(body) < 0, i .. " up to " .. top)
            assert.same({}, log, i .. " up to " .. top)
            body:remove()
          end
        end
      end)

      it("stops what lands at any speed", function()
        for i, shape in ipairs(SHAPES) do
          for _, speed in ipairs { 0, 30, 200, 5000 } do
            local body = stage:body(shape, { position = { 0.1, 5 }, velocity = { 0, -speed }, upright = true })
            stage:run(1, function() assert.is_true(stage:y(body) > 2.3, i .. " at " .. speed) end)
            body:remove()
          end
        end
      end)

      it("lets a body through from the side", function()
        -- In 3D the concave shape is two parts, and the sloping underside of one does land.
        for i, shape in ipairs { table.unpack(SHAPES, 1, stage.is_3d and 3 or 4) } do
          for _, y in ipairs { 1.5, 1.9, 2.3 } do
            for _, speed in ipairs { 6, 100 } do
              local body = stage:body(shape, { position = { -6, y }, velocity = { speed, 0 }, gravity_scale = 0 })
              local log = play.log(body, "ledge", EVERY_EVENT)
              stage:run(12 / speed)
              assert.same({}, log, ("%d at %g, %g"):format(i, y, speed))
              assert.near(speed, stage:vx(body), 1e-4)
              body:remove()
            end
          end
        end
      end)

      it("carries what slides along it, and a stack that sleeps", function()
        for i, shape in ipairs(SHAPES) do
          local body = stage:body(shape, { position = { -3, 2.5 }, velocity = { 6, 0 }, friction = 0 })
          stage:run(1)
          assert.near(6, stage:vx(body), 0.02, i)
          assert.near(2.5, stage:y(body), 0.01, i)
          body:remove()
        end
        local top
        for y = 2.5, 7 do top = stage:body { box = { 1, 1 }, position = { 0.1, y } } end
        stage:run(3)
        assert.near(6.5, stage:y(top), 0.02)
        assert.is_false(top.awake)
      end)

      it("stops the tip of a rod that swings down on it", function()
        local rod = stage:body { box = { 2, 0.1, 0.1 }, y = 2.5, angular_velocity = 12, gravity_scale = 0 }
        stage:run(0.2, function()
          local low, high = rod:bounds()
          assert.is_true(math.min(low.y * stage.up, high.y * stage.up) / stage.meter > 1.97)
        end)
      end)

      it("keeps tumbling bodies that land on it", function()
        for seed = 1, trials(30) do
          math.randomseed(seed)
          local body = stage:body(play.random_shape(dimension, 0.3, 1), { y = 4, angle = play.between(0, 6),
            about = play.random_axis(dimension),
            velocity = { 0, -play.between(0, 30) }, angular_velocity = play.between(-10, 10) })
          stage.world:run(1.5, function()
            local x, y, z = stage:read(body.world_center)
            assert.is_true(y > 1.95, "seed " .. seed)
            return math.abs(x) > 3 or math.abs(z or 0) > 9 -- a metre from an edge
          end)
          body:remove()
        end
      end)
    end)
  end

  describe("a one-way part " .. where, function()
    it("is solid on the side that it is given, in its own frame", function()
      for _, case in ipairs { { 0, 1 }, { math.pi, -1 } } do
        for side = -1, 1, 2 do
          local stage = new_stage(play.SPACE)
          stage:static { box = { 0.2, 4 }, angle = case[1], one_way = { 1, 0 } }
          local ball = stage:body { circle = 0.3, position = { 2 * side, 0 }, velocity = { -4 * side, 0 } }
          stage:run(1)
          assert.near(side == case[2] and 0.4 * side or -2 * side, stage:x(ball), 0.01)
        end
      end
    end)

    it("drops what lies on it when it is turned over, and holds again when it is made solid", function()
      local stage = new_stage()
      local ledge = stage:static { box = { 4, 0.2 }, position = { 0, -0.1 }, one_way = true }
      local lower = stage:static { box = { 4, 0.2 }, position = { 0, -5.1 }, one_way = stage:vec(0, -1) }
      local box = stage:body { box = { 1, 1 }, position = { 0, 0.5 } }
      stage:run(2)
      stage:set(ledge, "angle", math.pi)
      lower.one_way = false
      stage:run(2)
      assert.near(-4.5, stage:y(box), 0.01)
    end)

    it("lifts what it rises under", function()
      local stage = new_stage()
      stage:floor()
      stage:body { type = "kinematic", box = { 4, 0.2 }, position = { 0, -1.1 }, velocity = { 0, 3 }, one_way = true }
      local box = stage:body { box = { 1, 1 }, position = { 0, 0.5 } }
      stage:run(2)
      assert.near(5.5, stage:y(box), 0.02)
    end)
  end)
end)
