local api = require "support.api"
local topple = require "topple"
local trials = require "support.trials"

local vec, near, refuses, PI = topple.vec, api.near, api.refuses, math.pi

local world
before_each(function() world = api.weightless() end)

describe("in #2d, the mass", function()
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
    for _ = 1, trials(30) do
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
end)

describe("in #2d, a shape", function()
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
    refuses(function() world:body { box = { 1, 1 }, round = 0.1, scale = { 1, 2 } } end, "uneven")
  end)

  it("reads back its rounding and its loop", function()
    for field, values in pairs { round = { 0, 0.1 }, loop = { false, true } } do
      local body = world:body { box = { 2, 1 } }
      assert.equal(values[1], body[field])
      body[field] = values[2]
      assert.same({ values[2], values[2] }, { body[field], world:body({ box = { 2, 1 }, [field] = values[2] })[field] })
    end
  end)
end)
