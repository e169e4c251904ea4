local api = require "support.api"
local dimensions = require "support.dimensions"
local saved = require "support.saved"
local topple = require "topple"
local trials = require "support.trials"

--- A world, and its objects by name. Some have been removed.
local function build(dimension)
  local world = dimension.world()
  local function body(spec) return world:body(dimension.lift(spec, 1)) end
  local cast = { world = world, guard = body { name = "guard", circle = 1, parts = { { name = "hat" } } } }
  cast.hat, cast.dog = cast.guard:part "hat", body { name = "dog", circle = 1, x = 3 }
  cast.lead = world:joint { type = "rope", a = cast.guard, b = cast.dog }
  cast.thief = body { name = "thief", x = 5, y = 2, angle = 0.5, layer = { "foe", "quick" }, parts = { { y = 1 } } }
  cast.sack, cast.glove = cast.thief.parts[1], cast.guard:add { name = "glove", x = 0.25 }
  cast.grip = world:joint { type = "weld", name = "grip", a = cast.thief }
  cast.thief:remove()
  cast.glove:remove()
  return cast
end

--- Fails unless the two have the same shape: what is one table or handle in the first is one in the second.
local function assert_same_graph(first, second)
  local twins, taken, waiting = {}, {}, {}
  local function match(a, b)
    local kind = topple.type(a) or type(a)
    assert(kind == (topple.type(b) or type(b)), kind)
    if kind == "vec" or kind == "quat" then
      for i = 1, math.max(#a, #b) do match(a[i], b[i]) end
    elseif type(a) ~= "table" and type(a) ~= "userdata" then
      assert(("%q"):format(a) == ("%q"):format(b))
    elseif twins[a] then
      assert(rawequal(twins[a], b), "one became two")
    else
      assert(not taken[b], "two became one")
      twins[a], taken[b], waiting[#waiting + 1] = b, true, a
    end
  end
  match(first, second)
  for _, a in ipairs(waiting) do
    local b = twins[a]
    if type(a) == "table" then
      local keys, count = {}, 0
      for key in pairs(b) do keys[type(key) == "userdata" and tostring(key) or key], count = key, count + 1 end
      for key, value in pairs(a) do
        local twin = keys[type(key) == "userdata" and tostring(key) or key]
        match(key, twin)
        match(value, b[twin])
        count = count - 1
      end
      assert(count == 0, "keys were added")
    else
      match(a.data, b.data)
      for _, name in ipairs(topple.type(a) ~= "world" and { "name", "alive", "id", "world" } or {}) do
        match(a[name], b[name])
      end
    end
  end
end

local function random_data(cast, seed)
  local random, tables = api.random(seed), {}
  local handles = { cast.guard, cast.hat, cast.dog, cast.lead, cast.thief, cast.sack, cast.glove, cast.grip }
  local plain = { 0, -1, math.mininteger, math.maxinteger, 1.0, -0.0, 0.1, -1 / 0, true, false, "", "\255", "$x" }
  local vectors = { topple.vec(0.1, 2), topple.vec(1, -1, 1) / 0, topple.quat({ 1, 2, 3 }, 1) }
  for i = 1, 20 do tables[i] = handles[i] and handles[i].data or {} end
  for _ = 1, 50 do
    local into = random.pick(tables)
    local key = random.pick(random.pick { { #into + 1 }, { "a", "b" }, plain, handles })
    into[key] = random.pick(random.pick { tables, tables, plain, handles, vectors })
  end
  cast.world.data = { handles, tables[20] }
end

for _, dimension in ipairs(dimensions) do
  for way, carry in pairs {
    saved = function(world) return saved.load(saved.text(world)) end,
    encoded = function(world) return topple.decode(world:encode()) end,
  } do
    describe(("%s data in %dD"):format(way, dimension.count), function()
      it("keeps any graph of tables and handles", function()
        for seed = 1, trials(15) do
          local cast = build(dimension)
          random_data(cast, seed)
          assert_same_graph(cast.world, carry(cast.world))
        end
      end)

      it("keeps a ring, and a chain of bodies' tables, that are longer than tables may nest", function()
        local cast, ring = build(dimension), {}
        for i = 1, 400 do ring[i] = { number = i } end
        for i = 1, 400 do ring[i].next = ring[i % 400 + 1] end
        cast.dog.data.route = ring[1]
        local last = {}
        cast.world.data = { last }
        for i = 2, 400 do
          last.next = {}
          cast.world.data[i], last = last.next, last.next
        end
        local copy = carry(cast.world)
        assert_same_graph(cast.world, copy)
        assert_same_graph(cast.dog, copy:find "dog")
      end)

      it("keeps an empty `data` that something else refers to", function()
        local cast = build(dimension)
        cast.guard.data.pet = cast.dog.data
        local copy = carry(cast.world)
        assert.equal(copy:find("dog").data, copy:find("guard").data.pet)
      end)

      it("brings back what was removed as removed, with all that it still answers", function()
        local cast = build(dimension)
        cast.world.data = { cast.sack, cast.glove, cast.grip }
        cast.thief.data.loot = 3
        local copy = carry(cast.world)
        local sack, glove, grip = table.unpack(copy.data)
        local thief = sack.body
        assert.same({ false, false, false, false }, { thief.alive, sack.alive, glove.alive, grip.alive })
        assert.same({ "body 'thief' (removed)", "joint 'grip' (removed)" }, { tostring(thief), tostring(grip) })
        assert.same({ 3, true, false }, { thief.data.loot, thief:is "quick", thief:is "default" })
        assert.same({ cast.sack.position, cast.sack.world_position }, { sack.position, sack.world_position })
        assert.near(0.5, dimension.angle(thief), 1e-6)
        api.same_list({ thief, copy:find "guard" }, { thief.body, glove.body })
        assert.is_nil(copy:get(thief.id))
        api.refuses(function() return thief.mass end, "body 'thief' was removed")
        thief:remove()
        copy:run(0.5)
        cast.world:run(0.5)
        copy:audit()
        assert.equal(cast.world:hash(), copy:hash())
      end)
    end)
  end
end
