local api = require "support.api"
local play = require "support.play"

local near = api.near

play.in_every_world(function(where, new_stage)
  describe("a sensor " .. where, function()
    local TYPES = { "dynamic", "static", "kinematic", "mover" }
    for _, own in ipairs(TYPES) do
      for _, other in ipairs(TYPES) do
        it(("on a %s body, put over a resting %s body"):format(own, other), function()
          local stage, world = new_stage(play.SPACE)
          local resting = stage:body { type = other, box = { 1, 1 } }
          world:run(1)
          local sensor = stage:body { type = own, circle = 1, x = 0.5, sensor = true }
          local log, reports = api.listen(sensor, "enter exit impact"), own ~= "static" or other ~= "static"
          world:run(2)
          assert.equal(reports and "enter" or "", api.story(log))
          assert.equal(reports, resting:touching(sensor))
          near({ 0, 0 }, resting.position)
          near(stage:vec(0.5, 0), sensor.position)
          for i, x in ipairs { 9, 0, 1.505 } do
            sensor.position = stage:vec(x, 0)
            world:run(1)
            assert.equal(reports and i + 1 or 0, #log)
          end
        end)
      end
    end

    it("sees another sensor, and respects layers", function()
      local stage, world = new_stage(play.SPACE)
      local eye = stage:body { circle = 1, sensor = true, collides_with = "seen" }
      local seen = stage:body { circle = 1, sensor = true, layer = "seen" }
      stage:body { circle = 1 }
      local log = api.listen(eye, "enter")
      world:run(1)
      assert.equal(1, #log)
      assert.equal(seen, log[1].b)
    end)

    it("that turns solid goes on touching, and pushes", function()
      local stage, world = new_stage(play.SPACE)
      local gate = stage:body { type = "static", box = { 1, 9 }, sensor = true }
      local ball, log = stage:body { circle = 0.5, x = 0.8 }, api.listen(world, "enter exit")
      world:run(1)
      gate.sensor = false
      world:run(1)
      assert.is_true(stage:x(ball) > 0.99)
      assert.matches("^enter ?e?x?i?t?$", api.story(log))
    end)
  end)
end)
