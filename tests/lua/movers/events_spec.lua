local movers = require "support.movers"
local play = require "support.play"

movers.each(function(mover_in, new_stage, new_mover)
  describe(mover_in, function()
    it("fires one enter for a floor, a wall and a coin, and stay in each step between", function()
      local stage, stays = new_stage(), 0
      stage:static { chain = { -5, 0, 0, 0, 1, 0.3, 2, 0.3, 3, 0, 9, 0 }, layer = "floor" }
      stage:static { box = { 1, 4 }, position = { 6, 2 }, layer = "wall" }
      stage:static { circle = 0.2, position = { 4, 1 }, sensor = true, layer = "coin" }
      local mover = new_mover(stage, -2, 0)
      local floor, wall, coin = play.log(mover, "floor"), play.log(mover, "wall"), play.log(mover, "coin")
      mover:on("stay", "floor", function() stays = stays + 1 end)
      local steering = movers.steer(stage, mover, 4)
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
end)
