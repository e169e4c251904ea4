local api = require "support.api"
local play = require "support.play"
local random_calls = require "support.api_calls"
local scenes = require "support.api_scenes"
local trials = require "support.trials"

local function objects_of(world)
  local list = world:bodies()
  for _, part in ipairs(list) do table.move(part.parts, 1, #part.parts, #list + 1, list) end
  local joints = world:joints()
  return table.move(joints, 1, #joints, #list + 1, list)
end

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("an id " .. where, function()
    it("counts parts and joints in order of creation, and not handlers or changes of parent", function()
      local stage, world = new_stage()
      local body = stage:body { circle = 1, parts = { { name = "arm", circle = 1 } } }
      world:on("step", function() end)
      local arm = body:part("arm"):detach()
      local joint = world:joint { type = "hinge", a = body }
      assert.same({ 1, 2, 3 }, { body.id, arm.id, joint.id })
      assert.same({ "integer", "body #1" }, { math.type(body.id), tostring(body) })
      api.same_list({ body, arm, joint }, { world:get(1), world:get(2.0), world:get(3) })
    end)

    it("outlives its object, which is no longer found", function()
      local stage, world = new_stage()
      local body = stage:body { circle = 1 }
      local joint = world:joint { type = "hinge", a = body }
      assert.equal(body, world:get(1))
      body:remove()
      assert.same({ 1, 2, 3 }, { body.id, joint.id, stage:body({ circle = 1 }).id })
      for _, id in ipairs { 0, 1, 2, 4, -3, math.maxinteger, math.mininteger } do assert.is_nil(world:get(id)) end
    end)

    it("cannot be given, and must be a whole number", function()
      local stage, world = new_stage()
      api.refuses(function() stage:body { id = 4 } end, "id", "read-only")
      api.refuses(function() stage:body({}).id = 4 end, "id", "read-only")
      for _, id in ipairs { "1", 1.5, {}, 0 / 0 } do api.refuses(function() world:get(id) end, "expected an id") end
    end)

    it("is the same on a peer that rolled back as on one that did not", function()
      local stage, world = new_stage()
      local steady_stage, steady = new_stage()
      local snapshot = world:snapshot()
      local guess = stage:body { circle = 1, name = "guess" }
      local guessed = world:snapshot()
      assert.equal(guess, world:get(1))
      world:restore(snapshot)
      assert.is_nil(world:get(1))
      local shot = stage:body { circle = 1 }
      assert.equal(steady_stage:body({ circle = 1 }).id, shot.id)
      assert.same({ false, true }, { guess.alive, world:get(steady:bodies()[1].id) == shot })
      world:restore(guessed)
      assert.same({ false, true }, { shot.alive, world:get(1) == guess })
    end)

    it("finds just what is alive, through random edits, steps and restores", function()
      for seed = 1, trials(2) do
        local world = scenes.mixed(10, nil, dimension)
        scenes.record(world)
        local caller, snapshot, highest = random_calls(world, seed, { hooks = true }), world:snapshot(), 0
        for round = 1, 40 do
          caller.edit()
          caller.edit()
          if round % 2 == 0 then caller.step() end
          if round % 7 == 0 then snapshot = world:snapshot() end
          if round % 11 == 0 then world:restore(snapshot) end
          local alive = {}
          for _, object in ipairs(objects_of(world)) do
            assert(not alive[object.id])
            alive[object.id], highest = object, math.max(highest, object.id)
          end
          for id = 1, highest + 1 do assert(world:get(id) == alive[id], id) end
        end
      end
    end)
  end)
end)
