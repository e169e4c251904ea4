local api = require "support.api"
local play = require "support.play"

play.in_both_dimensions(function(where, new_stage)
  describe("a timer " .. where, function()
    local stage, world, rings
    local function ring() rings[#rings + 1] = world.steps + 1 end
    before_each(function()
      rings, stage, world = {}, new_stage()
    end)

    it("from after fires once, in the step that reaches its time", function()
      local timer = world:after(0.5, ring)
      world:after(0.51, ring)
      world:after(0, ring)
      world:run(2)
      assert.same({ 1, 30, 31 }, rings)
      assert.is_false(timer.alive)
    end)

    it("from every does not drift", function()
      world:every(0.025, ring)
      world:run(100)
      assert.same({ 4000, 2, 3, 6000 }, { #rings, rings[1], rings[2], rings[4000] })
    end)

    it("fires at most once a step", function()
      world:every(0, ring)
      world:every(0.001, ring)
      world:step()
      world:step(0.5)
      world:step(0)
      assert.same({ 1, 1, 2, 2 }, rings)
    end)

    it("that is due earlier in a step fires first", function()
      for i, seconds in ipairs { 0.3, 0.1, 0.2, 0.1 } do
        world:after(seconds, function() rings[#rings + 1] = i end)
      end
      world:step(0.5)
      assert.same({ 2, 4, 3, 1 }, rings)
    end)

    it("can be removed, by itself or by one that fires just before", function()
      local first, second
      first = world:every(0.1, function()
        ring()
        first:remove()
        first:remove()
        second:remove()
      end)
      second = world:every(0.1, ring)
      world:run(1)
      assert.same({ 6 }, rings)
    end)

    it("that a timer adds starts with the next step, and counts from the end of this one", function()
      world:after(0.5, function()
        world:after(0, ring)
        world:after(0.5, ring)
      end)
      world:run(2)
      assert.same({ 31, 60 }, rings)
    end)

    it("on a part ends with it, but outlasts a detach", function()
      local body = stage:body { circle = 1, parts = { { name = "kept" }, { name = "lost" } } }
      body:part("kept"):every(0.5, ring)
      body:part("kept"):detach()
      local lost = body:part("lost"):after(1.25, ring)
      body:on("step", function() return body.mass end)
      world:after(1.25, function() end)
      world:run(1.2)
      body:remove()
      world:run(0.8)
      assert.same({ 30, 60, 90, 120 }, rings)
      assert.is_false(lost.alive)
    end)

    it("needs a time and a function", function()
      api.refuses(function() world:after(-1, ring) end, "seconds", "-1")
      api.refuses(function() world:every(1) end, "function")
    end)
  end)
end)
