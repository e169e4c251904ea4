local api = require "support.api"
local random_calls = require "support.api_calls"
local topple = require "topple"

-- TOPPLE_SEEDS=500 makes a longer search.
local SEEDS = tonumber(os.getenv "TOPPLE_SEEDS") or 6

local function arena()
  local world = topple.world { bounds = { { -30, -30 }, { 30, 30 } } }
  world:body { type = "static", chain = { -7, -5, 7, -5, 7, 9, -7, 9 }, loop = true }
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

describe("random calls", function()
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
            local names = { ("%p"):format(a), ("%p"):format(b) }
            table.sort(names)
            local key = scope .. table.concat(names)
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
        play(world, caller, 100)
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

  it("are safe from finalisers, which run at any allocation", function()
    local world, finalised, is_playing = arena(), 0, true
    local caller, faults = random_calls(world, 1, { hooks = true }), {}
    local function plant()
      setmetatable({}, {
        __gc = function()
          if not is_playing then return end
          finalised = finalised + 1
          faults[#faults + 1] = select(2, pcall(caller.edit))
          plant()
        end,
      })
    end
    collectgarbage("generational", 1)
    finally(function()
      is_playing = false
      collectgarbage "incremental"
    end)
    plant()
    play(world, caller, 25 * SEEDS)
    assert.same({}, faults)
    assert.is_true(finalised > 20)
  end)
end)
