local api = require "support.api"
local topple = require "topple"
local trials = require "support.trials"

local geometry, vec, near, refuses = topple.geometry, topple.vec, api.near, api.refuses
local box = geometry.box

local function as_float(number) return (string.unpack("f", string.pack("f", number))) end

local function edges(polygon)
  local i = 0
  return function()
    i = i + 1
    return polygon[i], polygon[i % #polygon + 1]
  end
end

local function signed_area(polygon)
  local twice = 0
  for a, b in edges(polygon) do
    twice = twice + a:cross(b)
  end
  return twice / 2
end

local function winds_round(polygon, point)
  local turn = 0
  for a, b in edges(polygon) do
    turn = turn + math.atan((a - point):cross(b - point), (a - point):dot(b - point))
  end
  return math.abs(turn) > math.pi
end

local function extent(polygon, axis)
  local low, high = math.huge, -math.huge
  for _, point in ipairs(polygon) do
    low, high = math.min(low, point:dot(axis)), math.max(high, point:dot(axis))
  end
  return low, high
end

-- The least overlap along any edge's normal, which is negative for polygons that are apart.
local function least_overlap(a, b)
  local least = math.huge
  for _, polygon in ipairs { a, b } do
    for p, q in edges(polygon) do
      local axis = vec(q.y - p.y, p.x - q.x):normalized()
      local a_low, a_high = extent(a, axis)
      local b_low, b_high = extent(b, axis)
      least = math.min(least, a_high - b_low, b_high - a_low)
    end
  end
  return least
end

local function moved(polygon, shift) return geometry.transform(polygon, { position = shift }) end

local function random_convex(random, reach)
  local hull = geometry.hull(random.star(random.integer(3, 14), 2))
  return geometry.transform(hull, { position = random.vec(reach), scale = { random.pick { 1, -1 }, 1 } })
end

-- A skyline: whole numbers, with many points in line and repeated.
local function random_comb(random)
  local count = random.integer(3, 20)
  local points = { vec(count, 0), vec(0, 0) }
  for x = 0, count - 1 do
    local height = random.integer(1, 4)
    table.move({ vec(x, height), vec(x + 1, height) }, 1, 2, #points + 1, points)
  end
  return points
end

local function spiral(turns)
  local points = {}
  for i = 0, 12 * turns do
    table.insert(points, vec(1.5 + i / 12, 0):rotated(i * math.pi / 6))
    table.insert(points, 1, vec(1 + i / 12, 0):rotated(i * math.pi / 6))
  end
  return points
end

describe("geometry.sat", function()
  it("gives nil for polygons that are apart or only touch", function()
    for _, at in ipairs { { 5, 0 }, { 2, 0 }, { 2, 2 }, { 0.3, -2 } } do
      assert.is_nil(geometry.sat(box(2, 2), box(2, 2, at)))
    end
  end)

  it("gives the way out for known pairs", function()
    local diamond = geometry.transform(box(1, 1), { position = { 2.2, 0 }, angle = math.pi / 4, scale = 2 })
    for _, case in ipairs {
      { box(2, 2), box(2, 2, { 1.5, 0.2 }), { 1, 0 }, 0.5, { 0.75, 0.1 } },
      { box(2, 2), diamond, { 1, 0 }, math.sqrt(2) - 1.2, { (3.2 - math.sqrt(2)) / 2, 0 } },
      { box(10, 10), box(2, 2, { 3, 0 }), { 1, 0 }, 3, { 3.5, 0 } },
      { { 0, 0, 0, 2, 2, 0 }, box(1, 1, { 1.25, 1.25 }), vec(1, 1):normalized(), math.sqrt(2) / 4, { 0.875, 0.875 } },
    } do
      local normal, depth, point = geometry.sat(case[1], case[2])
      near(case[3], normal)
      near(case[4], depth)
      near(case[5], point)
      near(-normal, (geometry.sat(case[2], case[1])))
    end
  end)

  it("agrees with trying every axis", function()
    local random, overlaps = api.random(1), 0
    for _ = 1, trials(300) do
      local a, b = random_convex(random, 1.5), random_convex(random, 1.5)
      local normal, depth = geometry.sat(a, b)
      near(math.max(least_overlap(a, b), 0), depth or 0)
      if normal then
        overlaps = overlaps + 1
        near(0, least_overlap(a, moved(b, normal * depth)))
      end
    end
    assert.is_true(overlaps > trials(100))
  end)

  it("refuses a concave polygon", function()
    refuses(function() geometry.sat(box(1, 1), spiral(1)) end, "not convex")
  end)
end)

describe("geometry.sweep", function()
  it("meets a thin wall, misses what it passes, and starts at 0 in an overlap", function()
    local time, normal, point = geometry.sweep(box(1, 1), { 100, 0 }, box(0.2, 4, { 25.6, 0 }))
    near(0.25, time)
    near({ 1, 0 }, normal)
    near({ 25.5, 0 }, point, 1e-3)
    assert.is_nil(geometry.sweep(box(1, 1), { 100, 0 }, box(1, 1, { 25, 2 })))
    assert.is_nil(geometry.sweep(box(1, 1), { 100, 0 }, box(1, 1, { 25, 1 })))
    assert.is_nil(geometry.sweep(box(1, 1), { -1, 0 }, box(1, 1, { 1, 0 })))
    assert.equal(0, (geometry.sweep(box(1, 1), { 0, 0 }, box(1, 1, { 0.5, 0 }))))
  end)

  it("stops where the polygons first touch", function()
    local random, meetings = api.random(2), 0
    for _ = 1, trials(60) do
      local a, b = moved(random_convex(random, 1), { -7, 0 }), random_convex(random, 2)
      local delta = vec(12, 0) + random.vec(4)
      local time, normal = geometry.sweep(a, delta, b)
      for i = 0, 10 do
        assert.is_true(least_overlap(moved(a, delta * (time or 1) * i / 10), b) < 1e-4)
      end
      if time then
        meetings = meetings + 1
        near(select(2, extent(a, normal)) + delta:dot(normal) * time, (extent(b, normal)), 1e-3)
        near(0, least_overlap(moved(a, delta * time), b), 1e-3)
      end
    end
    assert.is_true(meetings > trials(15))
  end)
end)

describe("a polygon", function()
  it("is measured in either winding", function()
    for _, corner in ipairs { { 0, 0, 1, 0, 3, 0, 0, 3, 0, 0 }, { { 0, 3 }, { 3, 0 }, { 0, 0 } } } do
      near(4.5, geometry.area(corner))
      near({ 1, 1 }, geometry.center(corner))
      near({ 0, 2.4 }, { geometry.project(corner, { 0.6, 0.8 }) })
      api.same_list({ vec(0, 0), vec(3, 3) }, { geometry.bounds(corner) })
      assert.is_true(geometry.contains(corner, { 1, 1 }))
      assert.is_false(geometry.contains(corner, { 2, 2 }))
    end
  end)

  it("comes from box, regular and transform", function()
    near(6, geometry.area(box(2, 3)))
    near({ 4, 5 }, geometry.center(box(2, 3, { 4, 5 })))
    near(3 * 4 * math.sin(math.pi / 3), geometry.area(geometry.regular(6, 2)))
    local pose = { position = { 5, 0 }, angle = math.pi / 2, scale = { 2, 3 } }
    near({ 2, 2 }, geometry.transform({ 1, 0, 2, 0, 1, 1 }, pose)[3])
    refuses(function() geometry.regular(2, 1) end, "2")
    refuses(function() box(-1, 1) end, "-1")
  end)

  it("from hull is convex, and holds every point", function()
    local random = api.random(3)
    for _ = 1, trials(40) do
      local cloud = { vec(0, 0), vec(1, 0), vec(0, 1) }
      for i = 4, random.integer(4, 40) do
        cloud[i] = vec(random.integer(-4, 4), random.integer(-4, 4))
      end
      local hull = geometry.hull(cloud)
      assert.is_true(signed_area(hull) > 0)
      for a, b in edges(hull) do
        near(0, extent(cloud, vec(a.y - b.y, b.x - a.x)) - a:dot(a.y - b.y, b.x - a.x))
      end
    end
    refuses(function() geometry.hull { 0, 0, 1, 1, 2, 2 } end, "in line")
  end)
end)

describe("geometry.decompose", function()
  local function check_tiling(polygon, random)
    local pieces, area = geometry.decompose(polygon), 0
    for _, piece in ipairs(pieces) do
      area = area + math.abs(signed_area(piece))
      near(math.abs(signed_area(piece)), signed_area(geometry.hull(piece)), 1e-4 * area)
    end
    near(math.abs(signed_area(polygon)), area, 1e-4 * area)
    local world, low, high = topple.world(), geometry.bounds(polygon)
    near(area, world:body({ polygon = polygon }).mass, 1e-4 * area)
    for _ = 1, 15 do
      -- The engine rounds a point to floats, which far from the origin may take it across an edge.
      local point, holders = vec(as_float(random.number(low.x, high.x)), as_float(random.number(low.y, high.y))), 0
      for _, piece in ipairs(pieces) do
        holders = holders + (geometry.contains(piece, point) and 1 or 0)
      end
      local expected = winds_round(polygon, point) and 1 or 0
      near({ expected, expected }, { holders, #world:query { point = point } })
      near(expected, geometry.contains(polygon, point) and 1 or 0)
    end
  end

  it("tiles random stars, near the origin and far from it", function()
    local random = api.random(4)
    for i = 1, trials(60) do
      local star = random.star(random.integer(4, 50), 5)
      check_tiling(geometry.transform(star, { position = random.vec(i * 5), scale = { i % 2 * 2 - 1, 1 } }), random)
    end
  end)

  it("tiles combs with points in line, straight and turned", function()
    local random = api.random(5)
    for i = 1, trials(120) do
      check_tiling(geometry.transform(random_comb(random), { angle = i % 2 * random.number(0, 6) }), random)
    end
  end)

  it("tiles a spiral, and leaves a convex polygon whole", function()
    check_tiling(spiral(6), api.random(6))
    assert.equal(1, #geometry.decompose(geometry.regular(100, 1)))
  end)

  it("tiles an outline that is pinched to less than a double can tell", function()
    local pinched = {
      vec(1e-37, 0), vec(4, 0), vec(4, 4), vec(-1e-5, 4.2), vec(0, 1e-40), vec(-1.4, -1e-4), vec(-1.5, -1.5),
    }
    check_tiling(pinched, api.random(1))
  end)

  it("refuses a polygon that crosses itself", function()
    local points = geometry.regular(5, 1)
    refuses(function() geometry.decompose { points[1], points[3], points[5], points[2], points[4] } end, "crosses")
  end)
end)

describe("an outline on a grid, where points often fall on edges", function()
  local function turn(a, b, c) return (b - a):cross(c - a) end
  local function lies_on(p, a, b) return turn(a, b, p) == 0 and (a - p):dot(b - p) <= 0 end

  local function meet(a, b, c, d)
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
      or lies_on(a, c, d) or lies_on(b, c, d) or lies_on(c, a, b) or lies_on(d, a, b)
  end

  -- Of an outline that was simple without the point `at`. Returns nil if that puts three points in a row in line, since
  -- those are tidied away first.
  local function is_simple(points, at)
    local function point(i) return points[(i - 1) % #points + 1] end
    for i = at - 1, at + 1 do
      if turn(point(i - 1), point(i), point(i + 1)) == 0 then return nil end
    end
    for i = at - 1, at do
      for j = i + 2, i + #points - 2 do
        if meet(point(i), point(i + 1), point(j), point(j + 1)) then return false end
      end
    end
    return true
  end

  it("is refused just when two edges meet, and is otherwise tiled by its pieces", function()
    local random, verdicts = api.random(9), { [true] = 0, [false] = 0 }
    for _ = 1, trials(10) do
      local points = { vec(0, 0), vec(12, 0), vec(6, 12) }
      for _ = 1, 300 do
        local at = random.integer(1, #points)
        table.insert(points, at, points[at] + vec(random.integer(-3, 3), random.integer(-3, 3)))
        local simple = is_simple(points, at)
        if simple ~= nil then
          verdicts[simple] = verdicts[simple] + 1
          assert.equal(simple, (pcall(geometry.decompose, points)))
        end
        if not simple then table.remove(points, at) end
      end
      local pieces, area = geometry.decompose(points), 0
      for _, piece in ipairs(pieces) do
        assert.equal(signed_area(geometry.hull(piece)), signed_area(piece))
        area = area + signed_area(piece)
      end
      assert.equal(math.abs(signed_area(points)), area)
    end
    assert.is_true(verdicts[true] > trials(200) and verdicts[false] > trials(200))
  end)
end)
