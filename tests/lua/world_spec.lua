local api = require "support.api"
local topple = require "topple"

local near, refuses = api.near, api.refuses

describe("a world's fields", function()
  it("have their defaults", function()
    local world = topple.world()
    assert.same({ 1, false, 1 / 60, 4 }, { world.meter, world.y_down, world.dt, world.substeps })
    assert.same({ true, true, 0, 0 }, { world.sleep, world.continuous, world.time, world.steps })
    assert.is_nil(world.layers)
    assert.is_true(world.threads >= 1 and world.threads <= 8)
    near({ 0, -9.81 }, world.gravity)
    near({ 1e6, 1e6 }, world.bounds[2])
    near({ 0, 9.81 * 32 }, topple.world({ meter = 32, y_down = true }).gravity)
  end)

  it("read back as they were given or assigned", function()
    local world = topple.world { layers = { "a", "b" } }
    for field, value in pairs { dt = 0.01, substeps = 8, sleep = false, continuous = false, threads = 3 } do
      world[field] = value
      assert.equal(value, world[field])
      assert.equal(value, topple.world({ [field] = value })[field])
    end
    assert.same({ "a", "b" }, world.layers)
  end)

  it("wake the bodies that they disturb", function()
    for field, value in pairs { gravity = { 0, 5 }, sleep = false } do
      local world = topple.world()
      api.ground(world)
      local box = world:body { box = { 1, 1 }, y = 0.5 }
      world:run(1)
      world[field] = world[field]
      assert.is_false(box.awake)
      world[field] = value
      world:run(1)
      assert.is_true(box.awake)
    end
  end)
end)

describe("stepping", function()
  local world, body
  before_each(function()
    world = api.weightless()
    body = world:body { circle = 1, vx = 6 }
  end)

  it("takes dt, or what it is given, and does nothing for 0", function()
    world:step()
    world:step(0.5)
    world:step(0)
    assert.same({ 2, 0.5 + 1 / 60 }, { world.steps, world.time })
    near(3.1, body.x)
    world.dt = 0
    world:run(1)
    world:advance(1)
    assert.equal(2, world.steps)
  end)

  it("runs timers, step handlers, forces, physics and events in that order", function()
    local order = {}
    local function note(name)
      return function() order[#order + 1] = name .. (body.x > 0 and " after" or "") end
    end
    world:body { type = "static", circle = 1, sensor = true }
    world:on("enter", note "enter")
    world:force(note "force")
    world:on("step", note "step")
    world:after(0, note "timer")
    world:step()
    assert.same({ "timer", "step", "force", "enter after" }, order)
  end)

  it("by advance keeps the rest, and catches up by a quarter of a second at most", function()
    near(0.6, world:advance(0.01))
    assert.equal(0, world.steps)
    near(0.2, world:advance(0.01))
    near(0.02, (body:pose(0.2)))
    near(0.2, world:advance(10))
    assert.equal(16, world.steps)
    for _ = 1, 1440 do
      world:advance(1 / 144)
    end
    assert.equal(616, world.steps)
  end)

  it("by run is rounded to whole steps, and stops when done", function()
    assert.is_false(world:run(0.11))
    assert.equal(7, world.steps)
    assert.is_true(world:run(9, function() return body.x > 1.45 end))
    assert.equal(15, world.steps)
    assert.is_false(world:run(0.05, function() return false end))
  end)

  it("allocates nothing in Lua, once it is steady", function()
    world.sleep = false
    world:body { circle = 2, vx = 6, sensor = true }
    local calls = 0
    local function count() calls = calls + 1 end
    world:on("stay", count)
    world:every(0, count)
    world:force(count)
    world:field(function(b) return b.x * 0, 0 end)
    world:run(0.1)
    collectgarbage "stop"
    local before = collectgarbage "count"
    world:run(5)
    local grown = collectgarbage "count" - before
    collectgarbage "restart"
    assert.is_true(grown < 1 and calls > 1200)
  end)

  it("is refused during a step, as are snapshots", function()
    local snapshot, calls = world:snapshot(), 0
    world:on("step", function()
      for method, argument in pairs { step = 0.01, run = 1, advance = 1, snapshot = true, restore = snapshot } do
        refuses(function() world[method](world, argument) end, method, "during a step")
        calls = calls + 1
      end
    end)
    world:step()
    assert.same({ 5, 1 }, { calls, world.steps })
  end)
end)

describe("a world's lists", function()
  it("are new, and in order of creation, though slots are used again", function()
    local world = topple.world()
    local a, b, c = world:body { name = "x" }, world:body { layer = "odd" }, world:body { name = "x" }
    local first, second = world:joint { type = "weld", a = a }, world:joint { type = "weld", a = b }
    assert.equal(a, world:find "x")
    a:remove()
    local d = world:body { name = "x", parts = { { name = "y", layer = "odd" } } }
    local third = world:joint { type = "weld", a = d }
    table.remove(world:bodies())
    api.same_list({ b, c, d }, world:bodies())
    api.same_list({ b, d }, world:bodies "odd")
    api.same_list({}, world:bodies "unheard of")
    api.same_list({ second, third }, world:joints())
    assert.equal(c, world:find "x")
    assert.is_nil(world:find "y")
    assert.is_false(first.alive)
  end)
end)

describe("bounds", function()
  for _, unit in ipairs(api.units) do
    for _, kind in ipairs { "dynamic", "kinematic", "mover" } do
      it(("disable a %s body that leaves them, once, in %s"):format(kind, unit.name), function()
        local world = unit.world { gravity = { 0, 0 }, bounds = { unit.size(-5, -5), unit.size(5, 5) } }
        local body = world:body { type = kind, box = unit.size(1, 1), velocity = unit.at(6, 0) }
        local log, own = api.listen(world, "escape"), api.listen(body, "escape")
        world:run(2)
        assert.same({ 1, 1, false, true }, { #log, #own, body.enabled, body.alive })
        assert.equal(body, log[1].a)
        near(5.1, body.x / unit.meter, 0.11)
        body.x, body.enabled = 0, true
        world:run(2)
        assert.equal(2, #log)
      end)
    end
  end

  it("catch a sleeper when they shrink, and by default lie at the coordinate limit", function()
    local world = api.weightless()
    local sleeper, runaway = world:body { circle = 1, x = 9 }, world:body { circle = 1, x = 999000, vx = 5000 }
    world:run(1)
    assert.same({ true, false }, { sleeper.enabled, runaway.enabled })
    world.bounds = { { -5, -5 }, { 5, 5 } }
    world:step()
    assert.is_false(sleeper.enabled)
  end)
end)

describe("stats", function()
  it("count what there is", function()
    local world = topple.world { threads = 2 }
    api.ground(world)
    world:body { box = { 1, 1 }, y = 0.5 }
    world:joint { type = "hinge", a = world:body { circle = 1, y = 9 }, motor_speed = 1 }
    world:run(1)
    local stats = world:stats()
    assert.same({ 3, 1, 1, 1, 2 }, { stats.bodies, stats.awake, stats.contacts, stats.joints, stats.threads })
    assert.is_string(stats.simd)
    assert.is_number(select(2, next(stats.ms)))
    for i = 1, 500 do
      world:body { circle = 1, x = 3 * i }
    end
    assert.is_true(world:stats().bytes > stats.bytes)
  end)

  it("show that memory does not grow as things come and go", function()
    local world, random, bytes = topple.world(), api.random(1), {}
    api.ground(world)
    api.listen(world, "enter exit")
    for round = 1, 300 do
      local body = world:body { polygon = random.star(9, 1), name = "rock", color = "red", group = "rocks" }
      body:on("exit", function() end)
      body:add({ circle = 1, ignore = body }):detach():remove()
      pcall(world.body, world, { name = "lost", circle = -1 })
      world:step()
      body:remove()
      bytes[round] = world:stats().bytes
    end
    assert.is_true(bytes[300] <= bytes[100] + 2048)
  end)
end)

describe("draw", function()
  it("gives a pen each visible outline in world space, by order", function()
    local world, calls, pen = topple.world(), {}, {}
    world:body { circle = 1, scale = 2, position = { 1, 2 }, order = 1, color = "red" }
    world:body { box = { 2, 2 }, x = 5, parts = { { circle = 1, visible = false } } }
    world:body { type = "static", chain = { 0, 0, 1, 0, 1, 1 }, loop = true, y = 3 }
    for _, method in ipairs { "polygon", "circle", "line" } do
      pen[method] = function(self, ...) calls[#calls + 1] = { event = self == pen and method, ... } end
    end
    world:draw(pen)
    assert.equal("polygon line line line circle", api.story(calls))
    near({ 5, 0 }, topple.geometry.center(calls[1][1]))
    near({ 1, 4 }, calls[4][1])
    near({ 0, 3 }, calls[4][2])
    near({ 1, 2 }, calls[5][1])
    assert.same({ 2, { color = "red" } }, { calls[5][2], calls[5][3] })
    refuses(function() world:draw {} end, "polygon")
  end)
end)

describe("hash", function()
  it("follows each number of a pose and a velocity, and nothing else", function()
    local world = topple.world()
    local body = world:body { circle = 1 }
    local hash = world:hash()
    for _, field in ipairs { "x", "y", "angle", "vx", "vy", "angular_velocity" } do
      body[field] = 1e-6
      assert.are_not.equal(hash, world:hash())
      body[field] = 0
    end
    body.color = "red"
    assert.equal(hash, world:hash())
  end)
end)
