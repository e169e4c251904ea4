local api = require "support.api"
local collector = require "support.collector"
local dimensions = require "support.dimensions"
local random_calls = require "support.api_calls"
local trials = require "support.trials"

local SEEDS = trials(3)
local CALLS = trials(3000)

local function make_arena(dimension)
  local vec = dimension.vec
  local world = dimension.world { bounds = { vec(-30, -30, -30), vec(30, 30, 30) } }
  world:body(dimension.lift({ type = "static", chain = { -7, -5, 7, -5, 7, 9, -7, 9 }, loop = true }, 1))
  return world
end

-- A refusal is the library's own error, raised at the line of the call.
local function check_refusal(message)
  local is_lua_error = message:find "attempt to" or message:find "assertion failed" or message:find "at fault"
  assert(message:find "api_calls%.lua:%d+: " and not is_lua_error, message)
end

local function play(world, caller, steps)
  for _ = 1, steps do
    caller.edit()
    caller.edit()
    caller.step()
  end
  return world:hash()
end

local function pair_name(a, b)
  local first, second = ("%p"):format(a), ("%p"):format(b)
  return first < second and first .. second or second .. first
end

local IS_CENTRED = { box = true, circle = true, sphere = true, capsule = true, cylinder = true }

local function is_plain(part)
  return part.collide and not (part.group or part.ignore or part.collides_with or part.one_way) and part.body.enabled
end

-- The pairs that queries find to overlap well, and that no filter or joint keeps apart.
local function find_overlaps(world)
  local found, jointed = {}, {}
  for _, joint in ipairs(world:joints()) do
    local is_gear = joint.type == "gear"
    for _, a in ipairs(is_gear and { joint.a.a, joint.a.b } or { joint.a }) do
      for _, b in ipairs(is_gear and { joint.b.a, joint.b.b } or { joint.b }) do
        jointed[pair_name(a.body, b.body)] = true
      end
    end
  end
  for _, a in ipairs(api.all_parts(world)) do
    local _, parts = world:query({ point = a.world_position }, { sensors = true })
    for _, b in ipairs(is_plain(a) and IS_CENTRED[a.shape] and parts or {}) do
      local may_meet = a.body ~= b.body and is_plain(b) and not jointed[pair_name(a.body, b.body)]
      local is_tested = a.body.type ~= "static" or b.body.type ~= "static"
      if may_meet and is_tested then found[pair_name(a, b)] = { a, b } end
    end
  end
  return found
end

local function describe_in(dimension)
  local function arena() return make_arena(dimension) end

  for seed = 1, SEEDS do
    it("keep the engine whole, from inside every kind of callback (seed " .. seed .. ")", function()
      local world = arena()
      play(world, random_calls(world, seed, { hooks = true, refused = check_refusal }), 150)
      assert.is_true(world.steps > 100)
    end)

    it("keep it whole with bad and extreme values, and restores (seed " .. seed .. ")", function()
      local world, snapshots, random = arena(), {}, api.random(seed)
      local caller = random_calls(world, seed, { hooks = true, odd = 0.15, refused = check_refusal })
      for round = 1, 12 do
        snapshots[round] = { hash = play(world, caller, 10), snapshot = world:snapshot() }
        if random.chance(0.4) then
          local earlier = random.pick(snapshots)
          world:restore(earlier.snapshot)
          assert.equal(earlier.hash, world:hash())
        end
      end
    end)

    it("give twin worlds the same bits (seed " .. seed .. ")", function()
      local first, second = arena(), arena()
      assert.equal(
        play(first, random_calls(first, seed, { hooks = true }), 60),
        play(second, random_calls(second, seed, { hooks = true }), 60)
      )
    end)

    it("leave no overlap untold, and no far pair told (seed " .. seed .. ")", function()
      local world, open, checked = arena(), {}, 0
      local caller = random_calls(world, seed, {})
      world.gravity = dimension.vec(0, -seed % 2)
      world:on("enter", function(_, _, hit) open[pair_name(hit.part, hit.other_part)] = hit end)
      world:on("exit", function(_, _, hit) open[pair_name(hit.part, hit.other_part)] = nil end)
      for round = 1, 25 do
        local kind = round % 2 == 0 and "static" or nil
        world:body(dimension.lift({ circle = 2, x = round % 5 - 2, sensor = true, type = kind }, 1))
        for _ = 1, 8 do
          caller.edit()
        end
        local before = find_overlaps(world)
        world:step()
        local between = find_overlaps(world)
        world:step()
        for name, pair in pairs(find_overlaps(world)) do
          checked = checked + 1
          assert(open[name] or not (before[name] and between[name]), ("untold: %s and %s"):format(pair[1], pair[2]))
        end
        for _, hit in pairs(open) do
          assert(hit.part.body ~= hit.other_part.body and hit.part.body.enabled and hit.part.collide)
          local low, high = hit.part:bounds()
          local is_resting = not hit.part.body.awake and not hit.other_part.body.awake
          local _, distance = hit.other_part:closest_point((low + high) / 2)
          assert(not is_resting or distance < low:distance(high) / 2 + 0.05, "told, but apart")
        end
        world:run(seed % 3 * 0.3)
      end
      assert.is_true(checked > 0)
    end)

    for _, per in ipairs { "part", "body" } do
      it(("give one exit for each enter, per %s (seed %d)"):format(per, seed), function()
        local world, open, enters, random = arena(), {}, 0, api.random(seed)
        local caller = random_calls(world, seed, { refused = check_refusal })
        local is_editing = true
        local function listen(event, was_open, is_open, ...)
          local scope, arguments = table.concat({ ... }, " "), { ... }
          table.insert(arguments, function(a, b, hit)
            if per == "part" then
              a, b = hit.part, hit.other_part
            end
            local key = scope .. pair_name(a, b)
            assert(event == "exit" or a.alive and b.alive, event .. " of a removed part")
            assert((open[key] ~= nil) == was_open, event .. " out of turn")
            open[key], enters = is_open and { a, b } or nil, enters + (was_open and 0 or 1)
          end)
          table.insert(arguments, { per = per })
          world:on(event, table.unpack(arguments))
        end
        for _, layers in ipairs { {}, { "red", "green" } } do
          listen("enter", false, true, table.unpack(layers))
          listen("stay", true, true, table.unpack(layers))
          listen("exit", true, false, table.unpack(layers))
        end
        for _, event in ipairs { "enter", "exit", "impact", "step" } do
          world:on(event, function()
            if is_editing and random.chance(0.1) then caller.edit() end
          end)
        end
        repeat
          play(world, caller, 100)
        until enters > 10 or world.steps > 1000
        is_editing = false
        for _, body in ipairs(world:bodies()) do
          body:remove()
        end
        world:step()
        assert.is_nil(next(open))
        assert.is_true(enters > 10)
      end)
    end
  end

  -- Finalisers make up to a third of the calls. Each leaves another to be finalised at some later allocation.
  it("of any function, with any arguments, are safe under an eager collector and from finalisers", function()
    local caller, faults, finalised, calls, seed = nil, {}, 0, 0, 0
    local function plant(own_caller)
      collector.finaliser(function()
        if caller ~= own_caller then return end
        if 3 * finalised < calls + caller.count then
          finalised = finalised + 1
          faults[#faults + 1] = select(2, pcall(caller.edit))
        end
        plant(caller)
      end)
    end
    local function check_probe(message) assert(not tostring(message):find "at fault", message) end
    finally(function()
      caller = nil
      collector.reset()
    end)
    while calls < CALLS do
      seed = seed + 1
      collector.hurry(seed % 4 ~= 0)
      local world = arena()
      caller = random_calls(world, seed, { hooks = true, odd = seed % 3 * 0.1, probes = 0.5, refused = check_probe })
      plant(caller)
      local ok, message = pcall(play, world, caller, 150)
      assert(ok and #faults == 0, ("seed %d: %s"):format(seed, faults[1] or message))
      calls = calls + caller.count
    end
    assert.is_true(finalised > 10)
  end)
end

for _, dimension in ipairs(dimensions) do
  describe(("random calls in %dD"):format(dimension.count), function() describe_in(dimension) end)
end
