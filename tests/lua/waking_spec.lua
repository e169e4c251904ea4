local play = require "support.play"

play.in_both_dimensions(function(where, new_stage)
  describe("a change wakes what it disturbs " .. where, function()
    local stage, world
    before_each(function() stage, world = new_stage(play.SPACE) end)

    for name, change in pairs {
      ["removing the shelf"] = function(shelf) shelf:remove() end,
      ["moving the shelf"] = function(shelf) shelf.x = 9 end,
      ["moving its board"] = function(shelf) shelf.parts[1].x = 9 end,
      ["shrinking its board"] = function(shelf) stage:set(shelf.parts[1], "box", { 0.1, 0.1 }) end,
      ["scaling the shelf"] = function(shelf) shelf.scale = 0.1 end,
      ["detaching its board"] = function(shelf) shelf.parts[1]:detach() end,
      ["disabling the shelf"] = function(shelf) shelf.enabled = false end,
      ["making the shelf dynamic"] = function(shelf) shelf.type = "dynamic" end,
      ["making the shelf a sensor"] = function(shelf) shelf.sensor = true end,
      ["turning off its collisions"] = function(shelf) shelf.collide = false end,
      ["filtering the boxes out"] = function(shelf) shelf.ignore = "default" end,
      ["starting a conveyor"] = function(shelf) shelf.surface_speed = 9 end,
      ["removing the lower box"] = function(_, lower) lower:remove() end,
      ["shrinking the lower box"] = function(_, lower) stage:set(lower, "circle", 0.1) end,
      ["striking the lower box"] = function(_, lower) lower:apply_impulse(stage:vec(30, 0)) end,
    } do
      it(name, function()
        world.gravity = stage:vec(0, -10)
        local shelf = stage:body { type = "static", y = -1, depth = 2, parts = { { box = { 2, 1 }, y = 0.5 } } }
        local lower, upper = stage:body { box = { 1, 1 }, y = 0.5 }, stage:body { box = { 1, 1 }, y = 1.5 }
        world:run(1.5)
        lower.color, lower.friction, lower.x, shelf.name = "red", lower.friction, lower.x, "shelf"
        assert.is_false(upper.awake)
        change(shelf, lower)
        world:run(1.5)
        assert.is_true(upper.y < 1.2)
      end)
    end

    it("a wall that is put where a body sleeps", function()
      local ball = stage:body { circle = 0.5 }
      world:run(1)
      stage:body { type = "static", box = { 1, 9 }, x = 0.7 }
      world:run(2)
      assert.is_true(ball.x < -0.29)
    end)
  end)
end)
