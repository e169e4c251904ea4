local api = require "support.api"
local play = require "support.play"

local near = api.near

play.in_both_dimensions(function(where, new_stage)
  describe("two parts " .. where, function()
    for _, case in ipairs {
      { "meet by default", true, {}, {} },
      { "meet on different layers", true, { layer = "a" }, { layer = "b" } },
      { "meet if each takes a layer of the other", true, { layer = { "a", "c" } }, { collides_with = { "b", "c" } } },
      { "pass if one does not take the other", false, { layer = "a" }, { collides_with = "b" } },
      { "pass if one takes nothing", false, { collides_with = {} }, {} },
      { "pass in one named group", false, { group = "crew" }, { group = "crew" } },
      { "pass in one numbered group", false, { group = 1 }, { group = 1.0 } },
      { "meet in different groups", true, { group = 1 }, { group = "1" } },
      { "pass if one ignores a layer of the other", false, { ignore = { "x", "b" } }, { layer = { "a", "b" } } },
      { "meet if one ignores some other layer", true, { ignore = "b" }, { layer = "a" } },
      { "pass if one does not collide", false, { collide = false }, {} },
      { "pass if one is disabled", false, {}, { enabled = false } },
    } do
      it(case[1] .. ", as made or as assigned", function()
        for _, is_assigned in ipairs { false, true } do
          local bodies, stage, world = {}, new_stage(play.SPACE)
          local log = api.listen(world, "enter")
          for i = 1, 2 do
            local spec = { parts = { { box = { 1, 1 } } }, x = 3 * i, vx = i == 1 and 4 or 0 }
            bodies[i] = is_assigned and stage:body(spec)
            world:run(is_assigned and 0.2 or 0)
            for field, value in pairs(case[2 + i]) do
              (bodies[i] or spec)[field] = value
            end
            bodies[i] = bodies[i] or stage:body(spec)
          end
          world:run(1)
          near(case[2] and 2 or 4, bodies[1].vx, 0.01)
          assert.equal(case[2] and 1 or 0, #log)
        end
      end)
    end

    it("pass if one ignores the other, or its body, for as long as that holds", function()
      local stage, world = new_stage()
      local rack = stage:body { type = "static", parts = { { box = { 9, 1 } }, { box = { 9, 1 }, y = -3 } } }
      local top = rack.parts[1]
      local picky = stage:body { box = { 1, 1 }, position = { -2, 2 }, ignore = top }
      local ghost = stage:body { box = { 1, 1 }, position = { 2, 2 }, ignore = { rack } }
      world:run(2)
      near(-2, picky.y, 0.01)
      assert.is_true(ghost.y < -9)
      assert.equal(top, picky.ignore)
      top:remove()
      stage:add(rack, { box = { 9, 1 } })
      picky.y = 2
      world:run(2)
      near(1, picky.y, 0.01)
    end)

    it("that overlap, asleep, part once they may meet", function()
      local stage, world = new_stage(play.SPACE)
      local a, b = stage:body { circle = 1, group = 1 }, stage:body { circle = 1, x = 1, group = 1 }
      world:run(1)
      assert.is_false(a.awake or b.awake)
      b.group = nil
      world:run(2)
      assert.is_true(b.x - a.x > 1.98)
    end)
  end)

  describe("a disabled body " .. where, function()
    it("is found by no query, moved by no force, and holds no joint", function()
      local stage, world = new_stage()
      local body = stage:body { circle = 1 }
      local hanger = stage:body { circle = 1, y = -3 }
      stage:joint { type = "weld", a = hanger, b = body }
      body.enabled = false
      world:force(function(each) assert.equal(hanger, each) end)
      body:apply_impulse(stage:vec(5, 0))
      world:run(1)
      assert.is_nil(stage:raycast(-5, 0, 5, 0))
      near({ 0, 0 }, body.position + body.velocity)
      near(-9.81, hanger.vy, 1e-3)
      assert.same({ 2, 0 }, { #world:bodies(), #body:contacts() })
    end)
  end)

  describe("a kinematic body " .. where, function()
    it("fires events with every type, and nothing stops it", function()
      for _, other in ipairs { "static", "kinematic", "dynamic", "mover" } do
        local stage, world = new_stage(play.SPACE)
        local ram = stage:body { type = "kinematic", box = { 1, 1 }, vx = 3 }
        stage:body { type = other, box = { 1, 1 }, x = 2.02 }
        local log = api.listen(ram, "enter")
        world:run(1)
        near(3, ram.x)
        assert.equal("right", log[1].hit.side)
        assert.equal(1, #log)
      end
    end)
  end)
end)
