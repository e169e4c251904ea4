-- Brute-force geometry for checking 2D queries. A figure is an outline of points, grown by a radius.
local topple = require "topple"

local oracle = {}

local function to_segment(x, y, p, q)
  local dx, dy = q[1] - p[1], q[2] - p[2]
  local square = dx * dx + dy * dy
  local t = square > 0 and math.min(math.max(((x - p[1]) * dx + (y - p[2]) * dy) / square, 0), 1) or 0
  return math.sqrt((x - p[1] - t * dx) ^ 2 + (y - p[2] - t * dy) ^ 2)
end

local function edge_count(figure) return figure.is_open and #figure - 1 or #figure end

-- From the figure's surface; negative inside.
local function distance(figure, x, y)
  local least, inside = math.huge, false
  for i = 1, edge_count(figure) do
    local p, q = figure[i], figure[i % #figure + 1]
    least = math.min(least, to_segment(x, y, p, q))
    if (p[2] > y) ~= (q[2] > y) and x < p[1] + (y - p[2]) / (q[2] - p[2]) * (q[1] - p[1]) then inside = not inside end
  end
  return (inside and #figure > 2 and not figure.is_open and -least or least) - figure.radius
end

local function side(p, q, r) return (q[1] - p[1]) * (r[2] - p[2]) - (q[2] - p[2]) * (r[1] - p[1]) end

function oracle.moved(figure, delta)
  local copy = { radius = figure.radius, is_open = figure.is_open }
  for i, p in ipairs(figure) do copy[i] = { p[1] + delta.x, p[2] + delta.y } end
  return copy
end

-- The distance between two figures that are apart, and something negative if they overlap.
function oracle.gap(a, b)
  local least = math.huge
  for _, p in ipairs(a) do least = math.min(least, distance(b, p[1], p[2]) - a.radius) end
  for _, p in ipairs(b) do least = math.min(least, distance(a, p[1], p[2]) - b.radius) end
  for i = 1, edge_count(a) do
    for k = 1, edge_count(b) do
      local p, q, r, s = a[i], a[i % #a + 1], b[k], b[k % #b + 1]
      if side(p, q, r) * side(p, q, s) < 0 and side(r, s, p) * side(r, s, q) < 0 then return -math.abs(least) end
    end
  end
  return least
end

local function rectangle(w, h) return { { -w / 2, -h / 2 }, { w / 2, -h / 2 }, { w / 2, h / 2 }, { -w / 2, h / 2 } } end

local function outline(spec)
  if spec.circle then return { { 0, 0 } }, spec.circle end
  local size = spec.box or spec.capsule
  if size then
    local radius = spec.capsule and math.min(size[1], size[2]) / 2 or spec.round or 0
    return rectangle(size[1] - 2 * radius, size[2] - 2 * radius), radius
  end
  local flat, points = spec.polygon or spec.chain, {}
  for i = 1, #flat, 2 do points[#points + 1] = { flat[i], flat[i + 1] } end
  return points, 0
end

-- The figure of a spec's shape, with each point put in its place by `place(vec)`.
function oracle.figure(spec, place)
  local points, radius = outline(spec)
  local figure = { radius = radius, is_open = spec.chain ~= nil }
  for i, point in ipairs(points) do figure[i] = { place(topple.vec(point)):unpack() } end
  return figure
end

function oracle.point(point) return { { point:unpack() }, radius = 0 } end

return oracle
