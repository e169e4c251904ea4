local api = require "support.api"
local topple = require "topple"

local near, refuses, listen, story = api.near, api.refuses, api.listen, api.story

for _, unit in ipairs(api.units) do
  local meter, at, size = unit.meter, unit.at, unit.size

  describe("in " .. unit.name .. ", a hit", function()
    it("tells where, when and how hard, as each side sees it", function()
      local world = unit.world { gravity = { 0, 0 } }
      local ground = api.ground(world)
      local box = world:body { box = size(1, 1), mass = 2, position = at(3, 0.725), layer = "box" }
      box.velocity = at(0, -6)
      local log, reverse = listen(world, "enter impact", "box", "ground"), listen(world, "enter", "ground", "box")
      world:run(0.2)
      assert.equal("enter impact", story(log))
      for _, entry in ipairs(log) do
        local hit = entry.hit
        api.same_list({ box, ground, box, ground, ground }, { entry.a, entry.b, hit.part, hit.other_part, hit.other })
        near({ 0, -unit.up }, hit.normal)
        near(at(3, 0), hit.point, 0.01 * meter)
        near({ 0, 0.25 }, { hit.depth, hit.time }, 0.01)
        near(6, hit.speed / meter, 0.01)
        near(12, hit.impulse / meter, 0.6)
        assert.equal("bottom", hit.side)
      end
      near({ 0, unit.up }, reverse[1].hit.normal)
      assert.equal("top", reverse[1].hit.side)
    end)

    it("of an overlap has its depth, and time 0", function()
      for _, sensor in ipairs { false, true } do
        for side, way in pairs { left = { -1, 0 }, right = { 1, 0 }, top = { 0, 1 }, bottom = { 0, -1 } } do
          local world = unit.world { gravity = { 0, 0 } }
          local log = listen(world:body { box = size(1, 1), sensor = sensor }, "enter")
          world:body { type = "static", circle = meter / 2, position = at(0.8 * way[1], 0.8 * way[2]) }
          world:step()
          local hit = log[1].hit
          assert.same({ side, 0, 0 }, { hit.side, hit.time, hit.speed })
          near(0.2, hit.depth / meter, 1e-3)
          near(at(0.4 * way[1], 0.4 * way[2]), hit.point, 0.01 * meter)
        end
      end
    end)

    it("of a resting body has the impulse of its weight", function()
      local world = unit.world { sleep = false }
      local ground, box = api.ground(world), world:body { box = size(1, 1), mass = 3, position = at(0, 0.5) }
      local log = listen(box, "stay")
      world:run(1)
      near(3 * 9.81 / 60, log[#log].hit.impulse / meter, 0.005)
      local contacts = box:contacts()
      assert.same({ 1, "bottom" }, { #contacts, contacts[1].side })
      near(3 * 9.81 / 60, contacts[1].impulse / meter, 0.005)
      near(at(0, 0), contacts[1].point, 0.01 * meter)
      assert.same({ true, true, false }, { box:touching(ground), box:touching "ground", box:touching "default" })
      box.position = at(0, 3)
      assert.same({ 0, false }, { #box:contacts(), box:touching(ground) })
    end)
  end)

  describe("in " .. unit.name .. ", a pair", function()
    it("that lands has one enter and one impact, from any height", function()
      local shapes = { box = size(1, 1), circle = meter / 2, capsule = size(2, 1) }
      for height = 0.2, 6, 0.13 do
        for shape, value in pairs(shapes) do
          local world = unit.world()
          api.ground(world)
          local log = listen(world:body { [shape] = value, position = at(0, 0.5 + height) }, "enter impact exit")
          world:run(1.5)
          assert.equal("enter impact", story(log))
          near(math.sqrt(2 * 9.81 * height), log[2].hit.speed / meter, 0.2)
        end
      end
    end)

    it("that bounces has an enter, an impact and an exit each time", function()
      local world = unit.world()
      api.ground(world)
      local ball = world:body { circle = meter / 2, position = at(0, 3), restitution = 0.7 }
      local log = listen(ball, "enter impact exit")
      world:run(2.6)
      assert.equal("enter impact exit enter impact exit enter impact exit", story(log))
    end)

    it("that meets gently has no impact, and one that just misses has nothing", function()
      local world = unit.world { gravity = { 0, 0 } }
      world:body { type = "static", box = size(1, 1), position = at(1.5, 0) }
      local slow = listen(world:body { box = size(1, 1), velocity = at(0.9, 0) }, "enter impact")
      local fast = listen(world:body { circle = meter / 2, position = at(-9, 1.01), velocity = at(30, 0) }, "enter")
      world:run(1)
      assert.same({ "enter", "" }, { story(slow), story(fast) })
    end)

    it("that touches already has an impact where a beam's far end comes down", function()
      local world, lean = unit.world(), 0.5
      api.ground(world)
      local position = at(-2 * math.sin(lean), 2 * math.cos(lean) + 0.1 * math.sin(lean))
      local log = listen(world:body { box = size(0.2, 4), position = position, angle = lean * unit.up }, "enter impact")
      world:run(3)
      assert.matches("^enter impact", story(log))
      assert.is_true(#log <= 4 and log[2].hit.speed > 5 * meter and log[2].hit.point.x < -2 * meter)
    end)

    it("that slides or rolls stays, with no impacts", function()
      local world = unit.world()
      api.ground(world)
      world:body { box = size(1, 1), position = at(0, 0.5), velocity = at(9, 0) }
      world:body { circle = meter / 2, position = at(5, 0.5), velocity = at(20, 0) }
      local log = listen(world, "enter impact exit")
      world:run(3)
      assert.equal("enter enter", story(log))
    end)
  end)
end

describe("events", function()
  local world, ground
  before_each(function()
    world = topple.world()
    ground = api.ground(world)
  end)

  local function stool(spec)
    spec.y, spec.parts = 1, { { name = "left", box = { 1, 1 }, x = -1 }, { name = "right", box = { 1, 1 }, x = 1 } }
    return world:body(spec)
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
    body:add { box = { 1, 1 } }
    world:run(1)
    body:part("left"):remove()
    world:run(1)
    assert.equal("enter", story(whole))
    body.y = 9
    world:step()
    assert.equal("enter exit", story(whole))
  end)

  it("are for a part, however many pieces it has", function()
    ground.chain = { -20, 1, -1, 1, 0, 1, 1, 1, 2, 1, 20, 1 }
    local arch = world:body { polygon = { -2, 0, -1, 0, -1, 1, 1, 1, 1, 0, 2, 0, 2, 2, -2, 2 }, y = 0.1, vx = 3 }
    arch.friction = 0
    local log = listen(arch, "enter impact exit")
    world:run(2)
    assert.equal("enter impact", story(log))
    assert.equal(1, #arch:contacts())
  end)

  it("stay in each later step while one is awake, and sleep is no exit", function()
    local box = world:body { box = { 1, 1 }, y = 0.5 }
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
    world.gravity = { 0, 0 }
    local random, log = api.random(1), listen(world, "enter impact")
    for i = 1, 20 do
      local kind, y = i % 4 == 0 and "mover" or "dynamic", 0.5 + random.number(0.05, 0.95)
      world:body { type = kind, circle = 0.5, position = { 3 * i, y }, vy = -60, sensor = i % 3 == 0 }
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
      local box = world:body { box = { 1, 1 }, y = 0.5, layer = "box" }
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
    local box = world:body { box = { 1, 1 }, y = 0.5, mass = 2, awake = false }
    world:run(1)
    assert.equal("", story(log))
    box:apply_impulse(1, 0)
    world:run(2)
    assert.equal("wake sleep", story(log))
    assert.equal(box, log[1].a)
  end)

  describe("of presolve", function()
    it("skip a contact, with no other event, for as long as they return false", function()
      local box, is_solid = world:body { box = { 1, 1 }, y = 1 }, false
      world:on("presolve", function() return is_solid end)
      local log = listen(world, "enter impact stay exit")
      world:run(1.5)
      assert.equal("", story(log))
      near(-9.81 * 1.5, box.vy, 1e-3)
      box.y, box.vy, is_solid = 1, 0, true
      world:run(1)
      near(0.5, box.y, 0.01)
    end)

    it("set friction, restitution and surface speed for one step", function()
      local function run(field, value, spec)
        spec.box, spec.layer = { 1, 1 }, field
        local box = world:body(spec)
        local handle = world:on("presolve", field, "ground", function(_, _, hit) hit[field] = value end)
        world:run(0.5)
        handle:remove()
        return box
      end
      local slider = run("friction", 0, { position = { -50, 0.5 }, vx = 2 })
      near(2, slider.vx, 1e-3)
      near(1, run("surface_speed", 1, { y = 0.5 }).vx, 0.01)
      assert.is_true(run("restitution", 1, { position = { 50, 1 } }).vy > 1)
      near(0, slider.vx, 1e-3)
    end)

    it("may read the world, but not change it", function()
      local box, calls = world:body { box = { 1, 1 }, y = 0.5 }, 0
      box:on("presolve", function(_, _, hit)
        calls = calls + 1
        assert.same({ "bottom", 0.6 }, { hit.side, hit.friction })
        assert.equal(box, world:raycast(0, 5, 0, 0).body)
        refuses(function() box.vx = 1 end, "read-only")
        refuses(function() box:remove() end, "read-only")
        refuses(function() world:body {} end, "read-only")
      end)
      box:on("enter", function(_, _, hit)
        refuses(function() hit.friction = 0 end, "presolve")
      end)
      world:run(0.1)
      assert.equal(6, calls)
    end)
  end)

  describe("whose handler fails", function()
    for name, add in pairs {
      timer = function(fail) return world:every(0, fail) end,
      step = function(fail) return world:on("step", fail) end,
      force = function(fail) return world:force(fail) end,
      field = function(fail) return world:field(fail) end,
      presolve = function(fail) return world:on("presolve", fail) end,
      enter = function(fail) return world:on("enter", fail) end,
    } do
      it("(" .. name .. ") finish the step, and then raise the first error", function()
        local twin = topple.world()
        api.ground(twin)
        for _, each in ipairs { world, twin } do
          each:body { box = { 1, 1 }, y = 0.45, vx = 1 }
        end
        local first, second = add(function() error "first" end), add(function() error "second" end)
        local log = listen(world, "enter")
        local message = refuses(function() world:step() end, "events_spec.lua", "first", "traceback")
        assert.is_nil(message:find "second")
        assert.same({ 1, 1 }, { world.steps, #log })
        first:remove()
        second:remove()
        world:step()
        twin:run(2 / 60)
        assert.equal(twin:hash(), world:hash())
      end)
    end

    it("raise an error that is a table as it is", function()
      local fault = {}
      world:after(0, function() error(fault) end)
      assert.equal(fault, select(2, pcall(world.step, world)))
    end)

    it("include one that yields, though it may resume others", function()
      local resumed = coroutine.wrap(function() coroutine.yield(world:body { name = "made" }) end)
      world:after(0, resumed)
      world:after(0, coroutine.yield)
      refuses(coroutine.wrap(function() world:step() end), "yield")
      world:step()
      assert.same({ 2, "made" }, { world.steps, world:find("made").name })
    end)
  end)
end)
