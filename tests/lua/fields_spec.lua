local topple = require "topple"
local play = require "support.play"

local m = topple.math

local function space(fields)
  local world = topple.world(fields)
  world.gravity = { 0, 0 }
  return world
end

-- Each function with its twin in plain Lua, and the ranges of its arguments.
local FUNCTIONS = {
  { "sqrt", math.sqrt, { 0, 1e4 } },
  { "abs", math.abs, { -9, 9 } },
  { "min", math.min, { -9, 9 }, { -9, 9 } },
  { "max", math.max, { -9, 9 }, { -9, 9 } },
  { "clamp", function(x, low, high) return math.min(math.max(x, low), high) end, { -9, 9 }, { -3, 0 }, { 0, 3 } },
  { "sin", math.sin, { -300, 300 } },
  { "cos", math.cos, { -300, 300 } },
  { "atan", math.atan, { -50, 50 } },
  { "atan", math.atan, { -9, 9 }, { -9, 9 } },
  { "exp", math.exp, { -9, 5 } },
  { "log", math.log, { 1e-3, 1e3 } },
  { "pow", function(x, y) return x ^ y end, { 0.1, 5 }, { -2, 3 } },
}

describe("topple.math", function()
  for _, entry in ipairs(FUNCTIONS) do
    local name, twin, ranges = entry[1], entry[2], { table.unpack(entry, 3) }

    it(("%s of %d agrees with Lua's, on numbers and on columns"):format(name, #ranges), function()
      math.randomseed(1)
      local world, cases = space(), {}
      for i = 1, 150 do
        local given = {}
        for k, range in ipairs(ranges) do given[k] = play.between(range[1], range[2]) end
        local expected = twin(table.unpack(given))
        assert.near(expected, m[name](table.unpack(given)), 1e-12 * math.max(1, math.abs(expected)))
        local body = world:body { position = { given[1], given[2] or 0 }, velocity = { given[3] or 0, 0 }, mass = 1 }
        cases[i] = { body, twin(table.unpack({ body.x, body.y, body.vx }, 1, #ranges)) }
      end
      world:field(function(b, dt) return 0, m[name](table.unpack({ b.x, b.y, b.vx }, 1, #ranges)) / dt end)
      world:step()
      for _, case in ipairs(cases) do assert.near(case[2], case[1].vy, 1e-5 * math.max(1, math.abs(case[2]))) end
    end)
  end

  it("agrees with Lua's at the edges", function()
    for _, x in ipairs { 0, -0.0, 1, -1, 2, -2, 0.5, -3, math.huge, -math.huge } do
      local function agree(expected, actual, label)
        local is_close = math.abs(expected - actual) <= 1e-13 * math.abs(expected)
        assert.is_true(expected == actual or is_close or (expected ~= expected and actual ~= actual),
          ("%s: %s, not %s"):format(label, expected, actual))
      end
      for _, name in ipairs { "sqrt", "exp", "log", "atan" } do agree(math[name](x), m[name](x), name .. " " .. x) end
      for _, y in ipairs { 0, 1, -1, 2, 3, 0.5, -2 } do
        agree(math.atan(x, y), m.atan(x, y), ("atan %s %s"):format(x, y))
        if x > -math.huge then agree(x ^ y, m.pow(x, y), ("pow %s %s"):format(x, y)) end
      end
    end
  end)

  it("selects by less", function()
    for x, expected in ipairs { 7, 8, 8 } do assert.equal(expected, m.select(m.less(x, 2), 7, 8)) end
  end)
end)

describe("a field", function()
  it("does what the same force does body by body, for any number of bodies", function()
    local function swirl(b, x, y)
      local r = m.max(m.sqrt(x * x + y * y), 1)
      local side = m.select(m.less(b.vx, b.vy), 1, 0.999)
      return -20 * b.mass * x / r ^ 3 - side * b.vy / 9, b.vx / 9 - y, m.sin(b.angle) - b.angular_velocity
    end
    for _, count in ipairs { 1, 7, 37, 300 } do
      local function run(add)
        math.randomseed(count)
        local world = space()
        for i = 1, count do
          world:body(play.random_shape(0.5, 1)).position = { play.between(-9, 9), play.between(-9, 9) }
          local body = world:bodies()[i]
          body.group, body.angle, body.type = "all", play.between(-1, 1), i % 9 == 0 and "mover" or "dynamic"
        end
        add(world)
        world:run(0.5)
        return world:bodies()
      end
      local by_field = run(function(world) world:field(function(b) return swirl(b, b.x, b.y) end) end)
      local by_force = run(function(world) world:force(function(b) return swirl(b, b.world_center:unpack()) end) end)
      for i, body in ipairs(by_field) do
        assert.near(0, body.position:distance(by_force[i].position), 1e-3)
        assert.near(body.angle, by_force[i].angle, 1e-3)
      end
    end
  end)

  it("leaves the world read-only, and its columns are of no use afterwards", function()
    local world, kept = space(), nil
    local body = world:body { circle = 1 }
    world:field(function(b)
      kept = b.x
      body.x = 5
    end)
    assert.error_matches(function() world:step() end, "read%-only")
    assert.equal(0, body.x)
    assert.error_matches(function() return kept + 1 end, "column")
  end)
end)

for _, kind in ipairs { "force", "field" } do
  describe("world:" .. kind, function()
    local function push(world, options) return world[kind](world, function(b) return b.mass, 0 end, options) end

    local function moved(world)
      world:run(0.1)
      local names = {}
      for _, body in ipairs(world:bodies()) do
        if body.vx > 0 then names[#names + 1] = body.name end
        if body.type ~= "static" then body.vx = 0 end
      end
      return table.concat(names, " ")
    end

    local function cast()
      local world = space()
      for i, spec in ipairs { { name = "a", layer = "red" }, { name = "b", layer = "blue" },
        { name = "mover", type = "mover", layer = "red" }, { name = "lift", type = "kinematic" },
        { name = "off", enabled = false } } do
        spec.circle, spec.position = 1, { 0, 3 * i }
        world:body(spec)
      end
      return world
    end

    it("acts on dynamic bodies and movers, while it is enabled and alive", function()
      local world = cast()
      local handle = push(world)
      assert.equal("a b mover", moved(world))
      handle.enabled = false
      assert.equal("", moved(world))
      handle.enabled = true
      assert.equal("a b mover", moved(world))
      handle:remove()
      assert.equal("", moved(world))
    end)

    it("keeps to its layer, its bodies and its region", function()
      local world = cast()
      local a, b = world:find "a", world:find "b"
      local region = world:body { type = "static", circle = 2, position = { 0, 7.5 }, sensor = true }
      for _, case in ipairs {
        { { layer = "red" }, "a mover" }, { { layer = { "red", "blue" } }, "a b mover" },
        { { bodies = { b, a, b } }, "a b" }, { { bodies = {} }, "" }, { { region = region }, "b mover" },
        { { region = region, layer = "red" }, "mover" }, { { region = region, bodies = { a, b } }, "b" },
      } do
        local handle = push(world, case[1])
        assert.equal(case[2], moved(world))
        handle:remove()
      end
    end)

    it("outlives its bodies and its region", function()
      local world = cast()
      local region = world:body { type = "static", circle = 20, sensor = true }
      push(world, { bodies = { world:find "a", world:find "b" }, region = region })
      world:find("a"):remove()
      assert.equal("b", moved(world))
      region:remove()
      assert.equal("", moved(world))
    end)

    it("lets bodies sleep, unless it is to wake them", function()
      for _, wake in ipairs { false, true } do
        local world = space()
        local body = world:body { circle = 1 }
        world[kind](world, function() return 0, 0 end, { wake = wake })
        world:run(2)
        assert.equal(wake, body.awake)
      end
    end)

    it("holds a body still with a force equal to its weight", function()
      local world = topple.world { sleep = false }
      local bodies = { world:body { circle = 1 }, world:body { type = "mover", circle = 1, position = { 5, 0 } } }
      world[kind](world, function(b) return 0, 9.81 * b.mass end)
      world:run(10)
      for _, body in ipairs(bodies) do assert.near(0, body.y, 1e-3) end
    end)

    it("keeps the energy of a spring and of an orbit", function()
      for _, type in ipairs { "dynamic", "mover" } do
        local world = space { sleep = false }
        local bob = world:body { type = type, circle = 0.1, position = { 1, 0 }, mass = 2 }
        local moon = world:body { type = type, circle = 0.1, position = { 5, 0 }, velocity = { 0, math.sqrt(10) } }
        world[kind](world, function(b) return -40 * b.x, 0 end, { bodies = { bob } })
        world[kind](world, function(b)
          local pull = -50 * b.mass / (b.x * b.x + b.y * b.y) ^ 1.5
          return pull * b.x, pull * b.y
        end, { bodies = { moon } })
        world:run(60)
        assert.near(20, 20 * bob.x ^ 2 + bob.vx ^ 2, 1.6, type)
        assert.near(5, moon.position:length(), 0.05, type)
      end
    end)

    it("completes the step without a force that is NaN, and then raises", function()
      local world = space()
      local body = world:body { circle = 1, velocity = { 60, 0 } }
      world[kind](world, function(b) return b.y / b.y, 0 end)
      assert.error_matches(function() world:step() end, "[Nn][Aa][Nn]")
      assert.near(1, body.x, 1e-5)
    end)

    it("refuses an unknown option with the nearest name", function()
      assert.error_matches(function() push(space(), { regoin = 1 }) end, "did you mean 'region'")
    end)
  end)
end

describe("a force", function()
  it("may return a vector, nothing, or a torque too", function()
    local world = space()
    local results = { { topple.vec(60, 0) }, { { 0, 60 } }, {}, { 60, 60, 10 } }
    for i = 1, #results do world:body { box = { 1, 1 }, position = { 3 * i, 0 }, data = { result = results[i] } } end
    world:force(function(body) return table.unpack(body.data.result) end)
    world:step()
    for i, expected in ipairs { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 0 }, { 1, 1, 1 } } do
      local body = world:bodies()[i]
      assert.near(0, body.velocity:distance(expected[1], expected[2]), 1e-5)
      assert.near(expected[3], body.angular_velocity, 1e-5)
    end
  end)
end)
