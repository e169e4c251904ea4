local api = require "support.api"
local play = require "support.play"

local near, listen, story = api.near, api.listen, api.story

play.in_every_world(function(where, new_stage, dimension)
  describe("a hit " .. where, function()
    local vec = dimension.vec
    local SIDES = { left = vec(-1, 0), right = vec(1, 0), top = vec(0, 1), bottom = vec(0, -1) }
    if dimension.count == 3 then SIDES.front, SIDES.back = vec(0, 0, 1), vec(0, 0, -1) end

    it("tells where, when and how hard, as each side sees it", function()
      local stage, world = new_stage(play.SPACE)
      local ground = stage:floor { layer = "ground" }
      local box = stage:body { box = { 1, 1 }, mass = 2, position = { 3, 0.725 }, layer = "box" }
      box.velocity = stage:vec(0, -6)
      local log, reverse = listen(world, "enter impact", "box", "ground"), listen(world, "enter", "ground", "box")
      world:run(0.2)
      assert.equal("enter impact", story(log))
      for _, entry in ipairs(log) do
        local hit = entry.hit
        api.same_list({ box, ground, box, ground, ground }, { entry.a, entry.b, hit.part, hit.other_part, hit.other })
        near({ 0, -stage.up }, hit.normal)
        near(stage:vec(3, 0), hit.point, 0.01 * stage.meter)
        near({ 0, 0.25 }, { hit.depth, hit.time }, 0.01)
        near(6, hit.speed / stage.meter, 0.01)
        near(12, hit.impulse / stage.meter, 0.6)
        assert.equal("bottom", hit.side)
      end
      near({ 0, stage.up }, reverse[1].hit.normal)
      assert.equal("top", reverse[1].hit.side)
    end)

    it("of an overlap has its depth, and time 0", function()
      for _, sensor in ipairs { false, true } do
        for side, way in pairs(SIDES) do
          local stage, world = new_stage(play.SPACE)
          local log = listen(stage:body { box = { 1, 1 }, sensor = sensor }, "enter")
          stage:body { type = "static", circle = 0.5, position = way * 0.8 }
          world:step()
          local hit = log[1].hit
          assert.same({ side, 0, 0 }, { hit.side, hit.time, hit.speed })
          near(0.2, hit.depth / stage.meter, 1e-3)
          near(stage:vec((way * 0.4):unpack()), hit.point, 0.01 * stage.meter)
        end
      end
    end)

    it("of a resting body has the impulse of its weight", function()
      local stage, world = new_stage { sleep = false }
      local ground, box = stage:floor { layer = "ground" }, stage:body { box = { 1, 1 }, mass = 3, y = 0.5 }
      local log = listen(box, "stay")
      world:run(1)
      near(3 * 9.81 / 60, log[#log].hit.impulse / stage.meter, 0.005)
      local contacts = box:contacts()
      assert.same({ 1, "bottom" }, { #contacts, contacts[1].side })
      near(3 * 9.81 / 60, contacts[1].impulse / stage.meter, 0.005)
      near(stage:vec(0, 0), contacts[1].point, 0.01 * stage.meter)
      assert.same({ true, true, false }, { box:touching(ground), box:touching "ground", box:touching "default" })
      box.position = stage:vec(0, 3)
      assert.same({ 0, false }, { #box:contacts(), box:touching(ground) })
    end)
  end)

  describe("a pair " .. where, function()
    it("that lands has one enter and one impact, from any height", function()
      local shapes = { box = { 1, 1 }, circle = 0.5, capsule = { 2, 1 } }
      for height = 0.2, 6, 0.13 do
        for shape, value in pairs(shapes) do
          local stage, world = new_stage()
          stage:floor { layer = "ground" }
          local log = listen(stage:body { [shape] = value, position = { 0, 0.5 + height } }, "enter impact exit")
          world:run(1.5)
          assert.equal("enter impact", story(log))
          near(math.sqrt(2 * 9.81 * height), log[2].hit.speed / stage.meter, 0.2)
        end
      end
    end)

    it("that bounces has an enter, an impact and an exit each time", function()
      local stage, world = new_stage()
      stage:floor { layer = "ground" }
      local ball = stage:body { circle = 0.5, position = { 0, 3 }, restitution = 0.7 }
      local log = listen(ball, "enter impact exit")
      world:run(2.6)
      assert.equal("enter impact exit enter impact exit enter impact exit", story(log))
    end)

    it("that meets gently has no impact, and one that just misses has nothing", function()
      local stage, world = new_stage(play.SPACE)
      stage:body { type = "static", box = { 1, 1 }, position = { 1.5, 0 } }
      local slow = listen(stage:body { box = { 1, 1 }, velocity = { 0.9, 0 } }, "enter impact")
      local fast = listen(stage:body { circle = 0.5, position = { -9, 1.01 }, velocity = { 30, 0 } }, "enter")
      world:run(1)
      assert.same({ "enter", "" }, { story(slow), story(fast) })
    end)

    it("that touches already has an impact where a beam's far end comes down", function()
      local lean, stage, world = 0.5, new_stage()
      stage:floor { layer = "ground" }
      local position = { -2 * math.sin(lean), 2 * math.cos(lean) + 0.1 * math.sin(lean) }
      local log = listen(stage:body { box = { 0.2, 4 }, position = position, angle = lean }, "enter impact")
      world:run(3)
      assert.matches("^enter impact", story(log))
      assert.is_true(#log <= 4 and log[2].hit.speed > 5 * stage.meter and log[2].hit.point.x < -2 * stage.meter)
    end)

    it("that slides or rolls stays, with no impacts", function()
      local stage, world = new_stage()
      stage:floor { layer = "ground" }
      stage:body { box = { 1, 1 }, position = { 0, 0.5 }, velocity = { 9, 0 } }
      stage:body { circle = 0.5, position = { 5, 0.5 }, velocity = { 20, 0 } }
      local log = listen(world, "enter impact exit")
      world:run(3)
      assert.equal("enter enter", story(log))
    end)
  end)
end)
