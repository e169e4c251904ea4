local api = require "support.api"
local topple = require "topple"

local vec, near, refuses, PI = topple.vec, api.near, api.refuses, math.pi

local TRAITS = {
  { "density", 1, 2.5, 4 },
  { "friction", 0.6, 0.1, 0.9 },
  { "restitution", 0, 0.3, 1 },
  { "rolling", 0, 0.05, 0.2 },
  { "surface_speed", 0, -2, 3 },
  { "collide", true, false, true },
  { "sensor", false, true, false },
  { "one_way", false, true, vec(1, 0) },
  { "layer", "default", "a", { "a", "b" } },
  { "collides_with", nil, "a", { "a", "b" } },
  { "group", nil, "crew", 7 },
  { "ignore", nil, "a", { "a", "b" } },
  { "color", nil, "#ff8000", { 0.1, 0.2, 0.3, 1 } },
  { "visible", true, false, true },
  { "order", 0, -1, 2.5 },
}

local world
before_each(function() world = api.weightless() end)

describe("a body's field", function()
  for _, case in ipairs {
    { "position", vec(0, 0), vec(1, 2) },
    { "x", 0, 1.5 },
    { "y", 0, -2 },
    { "angle", 0, 0.5 },
    { "scale", 1, 2 },
    { "scale", 1, vec(-1, 2) },
    { "name", nil, "crate" },
    { "image", nil, "crate.png" },
    { "image", nil, { path = "sheet.png", rect = { 0, 8, 8, 8 }, size = { 1, 1 } } },
    { "round", 0, 0.1 },
    { "loop", false, true },
    { "mass", 2, 5 },
    { "own_mass", 2, 5 },
    { "type", "dynamic", "static" },
    { "type", "dynamic", "kinematic" },
    { "type", "dynamic", "mover" },
    { "velocity", vec(0, 0), vec(3, 4) },
    { "vx", 0, 3 },
    { "vy", 0, 4 },
    { "angular_velocity", 0, 2 },
    { "drag", 0, 0.1 },
    { "angular_drag", 0, 0.2 },
    { "gravity_scale", 1, -0.5 },
    { "max_speed", nil, 12 },
    { "upright", false, true },
    { "bullet", false, true },
    { "enabled", true, false },
    { "awake", true, false },
    table.unpack(TRAITS),
  } do
    local field, default, value = case[1], case[2], case[3]
    it(field .. " has its default, and is given or assigned", function()
      local body = world:body { box = { 2, 1 } }
      assert.same(default, body[field])
      body[field] = value
      assert.same(value, body[field])
      assert.same(value, world:body({ box = { 2, 1 }, [field] = value })[field])
    end)
  end

  it("or call is an error on a child part", function()
    local part = world:body({ parts = { {} } }).parts[1]
    for _, field in ipairs { "type", "velocity", "vx", "drag", "enabled", "awake", "inertia", "center_of_mass" } do
      refuses(function() return part[field] end, field, "only a body")
    end
    refuses(function() part.bullet = true end, "bullet", "only a body")
    refuses(function() part:add { upright = true } end, "upright", "only a body")
    for _, method in ipairs { "pose", "apply_force", "apply_torque", "move_to", "velocity_at", "split", "contacts" } do
      refuses(function() part[method](part, 1, 1) end, method, "only a body")
    end
  end)
end)

describe("an inherited field", function()
  for _, trait in ipairs(TRAITS) do
    local field, default, first, second = table.unpack(trait, 1, 4)
    it(field .. " follows the parent until it is set, and is kept by detach and attach", function()
      local body = world:body { [field] = first, parts = { { parts = { { circle = 1 } } } } }
      local arm, hand = body.parts[1], body.parts[1].parts[1]
      assert.same(first, hand[field])
      body[field] = second
      assert.same(second, hand[field])
      arm[field] = first
      assert.same({ second, first }, { body[field], hand[field] })
      arm[field] = nil
      assert.same(second, hand[field])
      body[field] = nil
      assert.same(default, hand[field])

      body[field] = first
      arm:detach()
      body[field] = second
      assert.same(first, hand[field])
      body:attach(arm)
      assert.same(first, hand[field])
      arm[field] = nil
      assert.same(second, hand[field])
    end)
  end
end)

describe("mass", function()
  local disc, bar = PI / 4, 2
  for _, case in ipairs {
    { "a box", { box = { 2, 3 } }, 6, { 0, 0 }, 6 * 13 / 12 },
    { "a circle", { circle = 2, density = 3 }, 12 * PI, { 0, 0 }, 24 * PI },
    { "a capsule", { capsule = { 3, 1 } }, bar + disc, { 0, 0 }, bar * 5 / 12 + disc * (1 / 8 + 1 + 4 / (3 * PI)) },
    { "a square capsule", { capsule = { 2, 2 } }, PI, { 0, 0 }, PI / 2 },
    { "a triangle", { polygon = { 0, 0, 0, 3, 6, 0 } }, 9, { 2, 1 }, 9 * 45 / 18 },
    { "a cup", { polygon = { 0, 0, 3, 0, 3, 2, 2, 2, 2, 1, 1, 1, 1, 2, 0, 2 } }, 5, { 1.5, 0.9 }, 5 / 6 + 5.2 },
    { "a box rounded all the way", { box = { 2, 2 }, round = 1 }, PI, { 0, 0 }, PI / 2 },
    { "a stretched box", { box = { 1, 1 }, scale = { 2, -3 } }, 6, { 0, 0 }, 6 * 13 / 12 },
    { "a mirrored triangle", { polygon = { 0, 0, 0, 3, 6, 0 }, scale = { -1, 1 } }, 9, { -2, 1 }, 9 * 45 / 18 },
    { "a box of given mass", { box = { 2, 3 }, mass = 12 }, 12, { 0, 0 }, 13 },
    { "a chain", { chain = { 0, 0, 1, 0, 1, 1 } }, 0, { 0, 0 }, 0 },
    { "a segment of given mass", { segment = { 0, 0, 2, 0 }, mass = 3 }, 3, { 0, 0 }, 0 },
    { "a sensor", { circle = 1, sensor = true }, 0, { 0, 0 }, 0 },
    { "a sensor of given mass", { circle = 1, sensor = true, mass = 2 }, 2, { 0, 0 }, 1 },
    { "a part that does not collide", { circle = 1, collide = false }, PI, { 0, 0 }, PI / 2 },
    { "a hammer", { box = { 2, 1 }, parts = { { box = { 1, 1 }, x = 1.5, density = 4 } } }, 6, { 1, 0 }, 4.5 },
    {
      "nested points",
      {
        parts = { { mass = 2, x = 1, parts = { { mass = 1, x = 1 } } }, { mass = 1, y = 4 }, { circle = 9, mass = 0 } },
      },
      4, { 1, 1 }, 14,
    },
  } do
    it("of " .. case[1] .. " has its closed form", function()
      local body = world:body(case[2])
      near(case[3], body.mass)
      near(case[4], body.center_of_mass)
      near(case[5], body.inertia)
    end)
  end

  it("is not converted between units", function()
    assert.equal(1024, topple.world({ meter = 32 }):body({ box = { 32, 32 } }).mass)
  end)

  it("of random trees agrees with the sum over their outlines", function()
    local random = api.random(1)
    local function spec(depth)
      local size, mirror = random.number(0.5, 1.5), random.pick { 1, -1 }
      return random.shape({
        position = random.vec(2), angle = random.number(-3, 3), scale = { size * mirror, size },
        density = random.number(0.5, 3), parts = depth > 0 and { spec(depth - 1), spec(depth - 1) } or nil,
      }, 1)
    end
    for _ = 1, 30 do
      local body, mass, moment, polar = world:body(spec(2)), 0, vec(0, 0), 0
      for _, part in ipairs(api.tree(body)) do
        local outline = part:vertices()
        for i, a in ipairs(outline) do
          local b = outline[i % #outline + 1]
          local share = part.density * a:cross(b) / 2
          mass, moment = mass + share, moment + (a + b) * share / 3
          polar = polar + share * (a:dot(a) + a:dot(b) + b:dot(b)) / 6
        end
      end
      near(mass, body.mass, 0.004 * mass)
      near(moment / mass, body.world_center, 0.01)
      near(polar - moment:dot(moment) / mass, body.inertia, 0.008 * body.inertia)
    end
  end)

  it("on a body is the total, and setting it scales every part's once", function()
    local body = world:body { box = { 1, 1 }, parts = { { box = { 1, 1 }, x = 2, density = 3 } }, mass = 8 }
    assert.same({ 8, 2, 6 }, { body.mass, body.own_mass, body.parts[1].mass })
    body:add { box = { 1, 1 } }
    near(9, body.mass)
    body.own_mass = 5
    near(12, body.mass)
    body.mass = 6
    assert.same({ 2.5, 3, 0.5 }, { body.own_mass, body.parts[1].mass, body.parts[2].own_mass })
  end)

  it("that was given stays, even if the density would have given the same", function()
    local body = world:body { box = { 1, 1 }, mass = 1 }
    body.box = { 2, 2 }
    assert.equal(1, body.mass)
    body.mass = nil
    assert.equal(4, body.mass)
  end)

  it("follows every change of the tree at once", function()
    local body = world:body { box = { 1, 1 } }
    local part = body:add { box = { 1, 1 }, x = 2 }
    for _, change in ipairs {
      { "density", 3, 4, 1.5 }, { "x", 4, 4, 3 }, { "box", { 1, 3 }, 10, 3.6 }, { "scale", { 1, 1 / 9 }, 2, 2 },
      { "sensor", true, 1, 0 }, { "mass", 7, 8, 3.5 },
    } do
      part[change[1]] = change[2]
      near({ change[3], change[4] }, { body.mass, body.center_of_mass.x })
    end
    part:remove()
    near({ 1, 0 }, { body.mass, body.center_of_mass.x })
  end)

  it("of nothing acts as 1, and with no inertia nothing turns it", function()
    local body = world:body {}
    body:apply_impulse({ 0, 2 }, { 5, 0 })
    body:apply_torque(9)
    world:run(1)
    near({ 0, 2 }, body.position)
    assert.same({ 0, 0 }, { body.mass, body.angle })
  end)
end)

describe("a shape", function()
  it("replaces the old one, for queries too", function()
    local body = world:body { box = { 4, 4 } }
    body.circle = 1
    assert.same({ "circle", 1 }, { body.shape, body.circle, body.box })
    near({ -1, 0 }, world:raycast(-5, 0, 5, 0).point)
    body.polygon = { 2, -1, 3, -1, 2, 1 }
    near({ 3, -1 }, body.polygon[2])
    near({ 2, 0 }, world:raycast(-5, 0, 5, 0).point)
    body.polygon = nil
    assert.is_nil(body.shape or world:raycast(-5, 0, 5, 0))
  end)

  it("is rounded within its outline", function()
    local corner = 0.25 - PI / 16
    for _, case in ipairs {
      { { box = { 4, 2 } }, 8 - 4 * corner },
      { { polygon = { -2, -1, 2, -1, 2, 1, -2, 1 } }, 8 - 4 * corner },
      { { polygon = { -2, -1, 2, -1, 2, 0.2, 0, 0.2, 0, 1, -2, 1 } }, 6.4 - 5 * corner },
    } do
      case[1].round = 0.5
      local body = world:body(case[1])
      local low, high = body:bounds()
      near({ -2, -1 }, low, 1e-3)
      near({ 2, 1 }, high, 1e-3)
      near(case[2], body.mass, 2e-3)
      near(1.5 * math.sqrt(2) - 0.5, select(2, body:closest_point(-3, -2)), 1e-3)
    end
    refuses(function() world:body { box = { 1, 1 }, round = 0.6 } end, "round")
  end)

  it("cannot be round or turned under an uneven scale", function()
    refuses(function() world:body { circle = 1, scale = { 1, 2 } } end, "uneven")
    refuses(function() world:body { box = { 1, 1 }, round = 0.1, scale = { 1, 2 } } end, "uneven")
    for _, child in ipairs { { capsule = { 1, 2 } }, { box = { 1, 1 }, angle = 0.3 } } do
      local body = world:body { parts = { child } }
      refuses(function() body.scale = { 1, 2 } end, "scale", "uneven")
      assert.equal(1, body.scale)
      refuses(function() world:body({ scale = { 1, 2 } }):add(child) end, "uneven")
    end
  end)
end)

describe("poses", function()
  it("compose down the tree, and mirror", function()
    local body = world:body {
      position = { 10, 0 },
      parts = { { x = 1, angle = PI / 2, scale = 2, parts = { { name = "tip", x = 1, box = { 1, 0.5 } } } } },
    }
    local tip = body:part "tip"
    near({ 11, 2 }, tip.world_position)
    near({ 9, 4 }, tip:to_world(1, 1))
    near({ 1, 1 }, tip:to_local { 9, 4 })
    body.scale = { -1, 1 }
    near({ 11, 4 }, tip:to_world(1, 1))
    near({ 8.5, 1 }, (body:bounds()))
    assert.equal(tip, world:raycast(0, 2, 20, 2).part)
    near({ 8.5, 2 }, world:raycast(0, 2, 20, 2).point)
    near({ 9.5, 3 }, (body:closest_point(12, 7)))
    assert.equal(body, tip.parent.parent)
    assert.is_nil(body.parent or body:part "none" or tip:part "tip")
  end)

  it("that are assigned are not swept or blended", function()
    world:body { type = "static", box = { 1, 9 }, x = 5 }
    world:body { type = "static", box = { 1, 9 }, x = 7, sensor = true }
    local body, log = world:body { circle = 0.5, vx = 6 }, api.listen(world, "enter")
    world:step()
    near(0.05, (body:pose(0.5)))
    body.x = 10
    assert.same({ 10, 0, 0 }, { body:pose(0.5) })
    world:step()
    near(10.1, body.x)
    assert.equal(0, #log)
  end)

  it("are read without allocating", function()
    local body = world:body { circle = 1, vx = 1 }
    world:step()
    collectgarbage "stop"
    local before = collectgarbage "count"
    for _ = 1, 1000 do
      body:pose(0.5)
      body:pose()
    end
    local grown = collectgarbage "count" - before
    collectgarbage "restart"
    assert.is_true(grown < 2)
  end)
end)

describe("a body's motion", function()
  it("takes a force for one step, and impulses at once", function()
    local body = world:body { box = { 2, 1 }, x = 3 }
    body:apply_force({ 0, 120 }, { 4, 0 })
    body:apply_torque(-70)
    world:run(0.5)
    near({ 0, 1 }, body.velocity)
    near(1, body.angular_velocity)
    body:apply_angular_impulse(5 / 6)
    near({ 0, 3 }, body:velocity_at(body.position + { 1, 0 }))
  end)

  it("arrives by move_to in one step", function()
    local lift = world:body { type = "kinematic", polygon = { 1, 0, 3, 0, 1, 1 } }
    lift:move_to({ 1, 2 }, 0.5)
    world:step()
    near({ 1, 2 }, lift.position)
    near(0.5, lift.angle)
  end)

  it("is kept while it is disabled", function()
    local body = world:body { circle = 1, vx = 2, angular_velocity = 1 }
    body.enabled = false
    world:run(1)
    body.enabled = true
    world:run(1)
    near({ 2, 1 }, { body.x, body.angle })
  end)
end)

describe("a change wakes what it disturbs:", function()
  for name, change in pairs {
    ["removing the shelf"] = function(shelf) shelf:remove() end,
    ["moving the shelf"] = function(shelf) shelf.x = 9 end,
    ["moving its board"] = function(shelf) shelf.parts[1].x = 9 end,
    ["shrinking its board"] = function(shelf) shelf.parts[1].box = { 0.1, 0.1 } end,
    ["scaling the shelf"] = function(shelf) shelf.scale = 0.1 end,
    ["detaching its board"] = function(shelf) shelf.parts[1]:detach() end,
    ["disabling the shelf"] = function(shelf) shelf.enabled = false end,
    ["making the shelf dynamic"] = function(shelf) shelf.type = "dynamic" end,
    ["making the shelf a sensor"] = function(shelf) shelf.sensor = true end,
    ["turning off its collisions"] = function(shelf) shelf.collide = false end,
    ["filtering the boxes out"] = function(shelf) shelf.ignore = "default" end,
    ["starting a conveyor"] = function(shelf) shelf.surface_speed = 9 end,
    ["removing the lower box"] = function(_, lower) lower:remove() end,
    ["shrinking the lower box"] = function(_, lower) lower.circle = 0.1 end,
    ["striking the lower box"] = function(_, lower) lower:apply_impulse(30, 0) end,
  } do
    it(name, function()
      world.gravity = { 0, -10 }
      local shelf = world:body { type = "static", y = -1, parts = { { box = { 2, 1 }, y = 0.5 } } }
      local lower, upper = world:body { box = { 1, 1 }, y = 0.5 }, world:body { box = { 1, 1 }, y = 1.5 }
      world:run(1.5)
      lower.color, lower.friction, lower.x, shelf.name = "red", lower.friction, lower.x, "shelf"
      assert.is_false(upper.awake)
      change(shelf, lower)
      world:run(1.5)
      assert.is_true(upper.y < 1.2)
    end)
  end

  it("a wall that is put where a body sleeps", function()
    local ball = world:body { circle = 0.5 }
    world:run(1)
    world:body { type = "static", box = { 1, 9 }, x = 0.7 }
    world:run(2)
    assert.is_true(ball.x < -0.29)
  end)
end)
