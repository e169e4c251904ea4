local api = require "support.api"
local play = require "support.play"
local random_calls = require "support.api_calls"
local scenes = require "support.api_scenes"
local trials = require "support.trials"

-- Everything that the steps tell, as one string.
local function future(world, told, steps)
  local first = #told + 1
  for _ = 1, steps do
    world:step()
    told[#told + 1] = world:hash()
  end
  return table.concat(told, "\n", first)
end

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("a restored world " .. where, function()
    it("has the future and the events of its twin, from any step", function()
      local world, twin = scenes.mixed(30, nil, dimension), scenes.mixed(30, nil, dimension)
      local told, twin_told = scenes.record(world), scenes.record(twin)
      for round = 1, 60 do
        local snapshot = world:snapshot()
        local expected = future(twin, twin_told, 3)
        if round % 2 == 0 then
          local caller = random_calls(world, round, { hooks = true })
          for _ = 1, 10 do
            caller.edit()
          end
        end
        future(world, told, round % 5)
        world:restore(snapshot)
        assert.equal(expected, future(world, told, 3))
        assert.same({ twin.time, twin.steps }, { world.time, world.steps })
      end
      assert.is_true(#twin_told > 1000)
    end)

    it("answers the same calls with the same bits, as often as it is restored", function()
      for seed = 1, trials(4) do
        local world = scenes.mixed(10, nil, dimension)
        local told = scenes.record(world)
        local function outcome(calls_seed)
          local caller, first = random_calls(world, calls_seed, { hooks = true }), #told + 1
          for _ = 1, 25 do
            caller.edit()
            caller.step()
            caller.edit()
          end
          caller.stop()
          return table.concat(told, "\n", first) .. world:hash()
        end
        outcome(seed)
        local snapshot = world:snapshot()
        local expected = outcome(seed + 10)
        for _ = 1, 2 do
          world:restore(snapshot)
          assert.equal(expected, outcome(seed + 10))
        end
      end
    end)

    it("brings back what was removed, and ends what was made, both ways", function()
      local stage, world = new_stage()
      local body = stage:body { circle = 1, name = "old", color = "red", parts = { { name = "arm", circle = 1 } } }
      local arm, joint = body:part "arm", world:joint { type = "hinge", a = body }
      local before = world:snapshot()
      body.name, body.color, body.data.mark, world.gravity = "new", "blue", 1, stage:vec(0, 0)
      arm:detach():remove()
      joint:remove()
      local newcomer = stage:body { circle = 1, x = 4, name = "newcomer" }
      local after = world:snapshot()
      collectgarbage()

      world:restore(before)
      assert.same({ true, true, false }, { arm.alive, joint.alive, newcomer.alive })
      assert.same({ "old", "red", 1, 4 }, { body.name, arm.color, body.data.mark, newcomer.x })
      assert.same({ "body 'old'", "part 'arm'" }, { tostring(body), tostring(arm) })
      assert.equal(body, arm.parent)
      api.near({ 0, -9.81 }, world.gravity)
      api.refuses(function() return arm.velocity end, "only a body")
      api.refuses(function() return newcomer.mass end, "removed")
      assert.is_nil(stage:raycast(4, 5, 4, -5))
      local usurper = stage:body { circle = 1 }

      world:restore(after)
      assert.same({ false, false, true, false }, { arm.alive, joint.alive, newcomer.alive, usurper.alive })
      api.same_list({ body, newcomer }, world:bodies())
    end)

    it("has the handlers, forces and timers that it had", function()
      local calls, stage, world = {}, new_stage()
      local function note(name)
        return function() calls[name] = (calls[name] or 0) + 1 end
      end
      stage:body { circle = 1 }
      local handler, force = world:on("step", note "step"), world:force(note "force")
      world:after(0.1, note "timer")
      local snapshot = world:snapshot()
      handler:remove()
      force.enabled = false
      local late = world:every(0, note "late")
      world:run(0.2)
      world:restore(snapshot)
      calls = {}
      world:run(0.2)
      assert.same({ step = 12, force = 12, timer = 1 }, calls)
      assert.same({ true, false }, { handler.alive, late.alive })
    end)

    it("still owes the exit of a body that was removed just before", function()
      local stage, world = new_stage()
      stage:floor { layer = "ground" }
      local box, log = stage:body { box = { 1, 1 }, y = 0.5 }, api.listen(world, "exit", "default", "ground")
      world:run(1)
      box:remove()
      local snapshot = world:snapshot()
      world:step()
      world:restore(snapshot)
      world:step()
      api.same_list({ box, box }, { log[1].a, log[2].a, log[3] })
    end)
  end)
end)
