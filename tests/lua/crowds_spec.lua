-- Very many bodies at one place: those that pass through each other, and those that push each other out.
local api = require "support.api"
local play = require "support.play"
local trials = require "support.trials"

local function count_pairs(bodies, test)
  local count = 0
  for i, a in ipairs(bodies) do
    for j = i + 1, #bodies do count = count + (test(a, bodies[j]) and 1 or 0) end
  end
  return count
end

play.in_both_dimensions(function(where, new_stage, dimension)
  local function scatter(stage, count, reach, ...)
    local bodies = {}
    for i = 1, count do
      bodies[i] = stage:body({ circle = 0.5, position = play.random_place(dimension, reach) }, ...)
    end
    return bodies
  end

  describe("a crowd " .. where, function()
    local FILTERS = {
      { layer = "spark", collides_with = "probe" }, { group = "sparks" }, { layer = "spark", ignore = "spark" },
    }

    it("that its filters keep apart meets just those that they let in, as all of that changes", function()
      for seed = 1, trials(#FILTERS) do
        math.randomseed(seed)
        local stage, world = new_stage(play.SPACE, { sleep = false })
        local filter, met = FILTERS[seed % #FILTERS + 1], 0
        local all = scatter(stage, 400, 0.8, filter, { sensor = true })
        world:on("enter", function() end)
        local snapshot = world:snapshot()
        for round = 1, 12 do
          for _, body in ipairs(all) do
            if math.random(3) == 1 then stage:set(body, "position", play.random_place(dimension, 0.8)) end
          end
          local probe = play.pick(all)
          probe.layer, probe.collides_with, probe.group, probe.ignore = "probe", nil, nil, nil
          world:step()
          local touched = {}
          for _, hit in ipairs(probe:contacts()) do touched[hit.other], met = true, met + 1 end
          for _, body in ipairs(all) do
            local gap = body.position:distance(probe.position) - 1
            assert(body == probe or math.abs(gap) < 1e-3 or (gap < 0) == (touched[body] or false))
          end
          if round == 4 then snapshot = world:snapshot() elseif round == 8 then world:restore(snapshot) end
        end
        assert.is_true(met > 500 and world:stats().contacts < 12 * #all)
        world:audit()
      end
    end)
  end)

  describe("a pile-up " .. where, function()
    it("has few contacts, comes apart above the floor, and ends each touch that it begins", function()
      for seed = 1, trials(1) do
        math.randomseed(seed)
        local stage, world = new_stage()
        stage:floor { type = play.pick { "static", "kinematic" }, y = -0.9 }
        local all, open = scatter(stage, 300, 0.05, { drag = 1 }), 0
        world:on("enter", function() open = open + 1 end)
        world:on("exit", function() open = open - 1 end)
        stage:run(6, function() assert(world:stats().contacts < 15 * #all) end)
        assert.equal(0, count_pairs(all, function(a, b) return a.position:distance(b.position) < 0.9 end))
        for _, body in ipairs(all) do assert.is_true(body.y > 0) end
        assert.is_true(open > 0)
        for _, body in ipairs(all) do body:remove() end
        world:step()
        assert.equal(0, open)
      end
    end)

    it("touches whatever it overlaps, and a sensor sees all of it", function()
      math.randomseed(1)
      local stage, world = new_stage(play.SPACE)
      local all, zone = scatter(stage, 300, 0.4, { layer = "ball" }), stage:body { circle = 0.5, sensor = true }
      local entered = api.listen(zone, "enter")
      world:step()
      assert.equal(#all, #entered)
      assert.is_true(world:stats().contacts < 15 * #all)
      for i = 1, #all, 30 do
        local body, listed = all[i], {}
        for _, hit in ipairs(body:contacts()) do listed[hit.other] = true end
        for _, other in ipairs(all) do
          local gap = body.position:distance(other.position) - 1
          assert(other == body or math.abs(gap) < 0.03 or body:touching(other) == (gap < 0))
          assert(body:touching(other) == (listed[other] or false))
        end
      end
    end)

    it("of sensors has just the contacts that a handler could be told of", function()
      local stage, world = new_stage(play.SPACE)
      local all = scatter(stage, 200, 0, { sensor = true, layer = "eye" })
      world:on("enter", "player", "eye", function() end)
      world:run(1)
      assert.equal(0, world:stats().contacts)
      assert.is_true(all[1]:touching "eye" and #all[1]:contacts() == #all - 1)
      local entered = api.listen(all[1], "enter")
      world:step()
      assert.same({ #all - 1, #all - 1 }, { #entered, world:stats().contacts })
      world:on("exit", "eye", "eye", function() end)
      world:step()
      assert.equal(#all * (#all - 1) / 2, world:stats().contacts)
    end)

    it("is not made of long rods that only lie close", function()
      local stage, world = new_stage(play.SPACE)
      for i = 1, 300 do stage:body { box = { 40, 0.1 }, angle = math.pi / 4, x = 0.1 * math.sqrt(2) * i } end
      world:step()
      assert.equal(299, world:stats().contacts)
    end)

    it("moves alike on any threads, with queries, and after a restore", function()
      local function hash(threads, meddle)
        math.randomseed(1)
        local stage, world = new_stage { threads = threads }
        stage:floor { y = -0.9 }
        local all = scatter(stage, 1500, 0.3)
        for _ = 1, 8 do
          meddle(world, all)
          world:step()
        end
        return world:hash()
      end
      assert.equal(hash(1, function() end), hash(4, function(world, all)
        local snapshot = world:snapshot()
        world:step()
        world:restore(snapshot)
        all[1]:contacts()
      end))
    end)
  end)
end)
