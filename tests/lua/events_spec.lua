local api = require "support.api"
local play = require "support.play"

local near, listen, story = api.near, api.listen, api.story

play.in_both_dimensions(function(where, new_stage)
  describe("events " .. where, function()
    local stage, world, ground
    before_each(function()
      stage, world = new_stage()
      ground = stage:floor { layer = "ground" }
    end)

    local function stool(spec)
      spec.y, spec.parts = 1, { { name = "left", box = { 1, 1 }, x = -1 }, { name = "right", box = { 1, 1 }, x = 1 } }
      return stage:body(spec)
    end

    it("go to handlers of any pair, of one layer, of two, and of a part", function()
      local body = stool { layer = "stool" }
      body:part("right").layer = "odd"
      local logs = {
        listen(world, "enter"), listen(world, "enter", "ground"), listen(world, "enter", "odd"),
        listen(world, "enter", { "stool", "odd" }, "ground"), listen(world, "enter", "stool", "odd"),
        listen(body, "enter"), listen(body:part "left", "enter", "ground"), listen(body, "enter", "water"),
      }
      world:run(1)
      for i, count in ipairs { 2, 2, 1, 2, 0, 2, 1, 0 } do
        assert.equal(count, #logs[i])
      end
      api.same_list({ ground, body, body }, { logs[2][1].a, logs[3][1].a, logs[7][1].a })
      assert.equal("left", logs[7][1].hit.part.name)
    end)

    it("are for the pair of bodies when asked, with the impulses summed", function()
      local body = stool {}
      local parts, whole = listen(world, "enter"), listen(world, "enter exit", { per = "body" })
      world:run(1)
      near(parts[1].hit.impulse + parts[2].hit.impulse, whole[1].hit.impulse)
      stage:add(body, { box = { 1, 1 } })
      world:run(1)
      body:part("left"):remove()
      world:run(1)
      assert.equal("enter", story(whole))
      body.y = 9
      world:step()
      assert.equal("enter exit", story(whole))
    end)

    it("are for a part, however many pieces it has", function()
      stage:set(ground, "chain", { -20, 0.5, -1, 0.5, 0, 0.5, 1, 0.5, 2, 0.5, 20, 0.5 })
      local arch = { -2, 0, -1, 0, -1, 1, 1, 1, 1, 0, 2, 0, 2, 2, -2, 2 }
      -- In 3D only a mesh has pieces.
      local body = stage:body { polygon = stage.is_3d and { -2, 0, 2, 0, 0, 2 } or arch, y = 0.1, vx = 3, friction = 0 }
      local log = listen(body, "enter impact exit")
      world:run(2)
      assert.equal("enter impact", story(log))
      assert.equal(1, #body:contacts())
    end)

    it("stay in each later step while one is awake, and sleep is no exit", function()
      local box = stage:body { box = { 1, 1 }, y = 0.5 }
      local log = listen(box, "enter stay exit sleep wake")
      world:run(2, function() return not box.awake end)
      local steps = world.steps
      world:run(1)
      assert.matches("^enter" .. (" stay"):rep(steps - 2) .. "[ stay]* sleep$", story(log))
      local count = #log
      box.vy = 5
      world:run(0.1)
      assert.same({ "exit", "wake" }, { log[count + 1].event, log[count + 2].event, log[count + 3] })
    end)

    it("come in order of time", function()
      world.gravity = stage:vec(0, 0)
      local random, log = api.random(1), listen(world, "enter impact")
      for i = 1, 20 do
        local kind, y = i % 4 == 0 and "mover" or "dynamic", 0.5 + random.number(0.05, 0.95)
        stage:body { type = kind, circle = 0.5, position = { 3 * i, y }, vy = -60, sensor = i % 3 == 0 }
      end
      world:step()
      assert.equal(34, #log)
      for i = 2, #log do
        assert.is_true(log[i - 1].hit.time <= log[i].hit.time and log[i].hit.time > 0)
      end
    end)

    for name, part_them in pairs {
      removed = function(box) box:remove() end,
      disabled = function(box) box.enabled = false end,
      ["filtered out"] = function(box) box.ignore = "ground" end,
      ["moved to another layer"] = function(box) box.layer = "other" end,
      ["left without a shape"] = function(box) box.box = nil end,
      ["made static"] = function(box) box.type = "static" end,
    } do
      it("include an exit, with the next step, when a sleeper is " .. name, function()
        local box = stage:body { box = { 1, 1 }, y = 0.5, layer = "box" }
        local log = listen(world, "enter exit", "box", "ground")
        world:run(2)
        part_them(box)
        assert.equal("enter", story(log))
        world:step()
        assert.equal("enter exit", story(log))
        api.same_list({ box, ground, box }, { log[2].a, log[2].b, log[2].hit.part })
        world:run(1)
        assert.equal(2, #log)
      end)
    end

    it("are not delivered for a part that an earlier handler removed", function()
      local body = stool {}
      world:on("enter", function() body:remove() end)
      local late, own = listen(world, "enter stay"), listen(body, "exit")
      local exits = listen(world, "exit")
      world:run(1)
      assert.same({ 0, 1, 1 }, { #late, #exits, #own })
    end)

    it("stop when their handle is removed, and a new handler starts with the next step", function()
      local steps, handle = {}, nil
      world:after(0, function()
        handle = world:on("step", function(dt)
          steps[#steps + 1] = { world.steps, dt }
          if #steps == 2 then handle:remove() end
        end)
      end)
      for _ = 1, 5 do
        world:step(0.01)
      end
      assert.same({ { 1, 0.01 }, { 2, 0.01 } }, steps)
    end)

    it("tell of sleeping and waking, but not of being made asleep", function()
      local log = listen(world, "sleep wake")
      local box = stage:body { box = { 1, 1 }, y = 0.5, mass = 2, awake = false }
      world:run(1)
      assert.equal("", story(log))
      box:apply_impulse(stage:vec(1, 0))
      world:run(2)
      assert.equal("wake sleep", story(log))
      assert.equal(box, log[1].a)
    end)
  end)
end)
