local api = require "support.api"
local topple = require "topple"
local trials = require "support.trials"

local vec, near, refuses = topple.vec, api.near, api.refuses

describe("a vec", function()
  it("has two or three components, by name and by number", function()
    local flat, deep = vec(1, 2), vec(1, 2, 3)
    assert.same({ 1, 2, 1, 2 }, { flat.x, flat.y, flat[1], flat[2], flat.z, flat[3] })
    assert.same({ 3, 3 }, { deep.z, deep[3] })
    assert.same({ 1, 2 }, { flat:unpack() })
    assert.same({ 1, 2, 3 }, { deep:unpack() })
    assert.equal("vec(1.5, -2)", tostring(vec(1.5, -2)))
  end)

  it("does arithmetic with vectors, tables and numbers", function()
    local v = vec(3, 4)
    assert.equal(vec(4, 6), v + vec(1, 2))
    assert.equal(vec(-2, -2), { 1, 2 } - v)
    assert.equal(vec(4, 6), v + { x = 1, y = 2 })
    assert.equal(vec(6, 8), v * 2)
    assert.equal(vec(6, 8), 2 * v)
    assert.equal(vec(1.5, 2), v / 2)
    assert.equal(vec(-3, -4), -v)
    assert.is_false(v == vec(3, 5) or v == vec(3, 4, 0))
    refuses(function() return v + 1 end, "vec(3, 4) + 1")
    refuses(function() return v + vec(1, 2, 3) end, "vec(1, 2, 3)")
  end)

  it("has methods that agree with the math library", function()
    local random = api.random(1)
    for _ = 1, trials(100) do
      local a, b, t = random.vec(9), random.vec(9), random.number(-7, 7)
      local length = math.sqrt(a.x ^ 2 + a.y ^ 2)
      near(length, a:length(), 1e-12)
      near(a / length, a:normalized(), 1e-12)
      near(a.x * b.x + a.y * b.y, a:dot(b), 1e-12)
      near(a.x * b.y - a.y * b.x, a:cross(b.x, b.y), 1e-12)
      near((a - b):length(), a:distance { b.x, b.y }, 1e-12)
      near(a + (b - a) * t, a:lerp(b, t), 1e-12)
      near(math.atan(a.y, a.x), a:angle(), 1e-12)
      near({ a.x * math.cos(t) - a.y * math.sin(t), a.x * math.sin(t) + a.y * math.cos(t) }, a:rotated(t), 1e-12)
    end
    assert.equal(vec(0, 0, 1), vec(1, 0, 0):cross(vec(0, 1, 0)))
    assert.equal(vec(0, 0), vec(0, 0):normalized())
  end)

  it("cannot be changed, or made of anything but finite numbers", function()
    local body = topple.world():body {}
    refuses(function() body.position.x = 1 end, "body.x")
    refuses(function() vec(1) end, "number")
    refuses(function() vec(0 / 0, 1) end, "nan")
    refuses(function() vec("1", 2) end, "'1'")
  end)
end)

describe("a vector argument", function()
  it("is a vec, a list, a record, or in a method bare numbers", function()
    local world = api.weightless()
    for _, push in ipairs { { vec(1, 2) }, { { 1, 2 } }, { { x = 1, y = 2 } }, { 1, 2 } } do
      local body = world:body { box = { 1, 1 } }
      body:apply_impulse(table.unpack(push))
      near({ 1, 2 }, body.velocity)
    end
    local body = world:body { box = { 1, 1 } }
    body:apply_impulse(0, 1, 1, 0)
    near(6, body.angular_velocity)
  end)

  it("goes in a list of points, which may also be flat", function()
    for _, points in ipairs { { 0, 0, 4, 0, 0, 3 }, { vec(0, 0), { 4, 0 }, { x = 0, y = 3 } } } do
      near(6, topple.world():body({ polygon = points }).mass)
    end
  end)
end)
