-- Runs a spec in each kind of world, and gives it logs and random things to play with.
local Stage = require "support.stage"
local dimensions = require "support.dimensions"

local play = { SPACE = { gravity = { 0, 0 } } }

local function define_in(define, dimension, units, meter, y_down)
  local where = ("in #%dd%s"):format(dimension.count, units)
  local function new_stage(...)
    local stage = Stage.new(dimension, meter, y_down, ...)
    return stage, stage.world
  end
  define(where, new_stage, dimension)
end

--- Calls `define(where, new_stage, dimension)` for 2D and for 3D, in metres. `where` has the tag #2d or #3d, and
--- `new_stage(fields...)` returns a stage and its world.
function play.in_both_dimensions(define)
  for _, dimension in ipairs(dimensions) do define_in(define, dimension, "", 1, false) end
end

--- The same, and again in pixels with +y down, which has the tag #pixels.
function play.in_every_world(define)
  for _, dimension in ipairs(dimensions) do
    define_in(define, dimension, " metres", 1, false)
    define_in(define, dimension, " #pixels", 32, true)
  end
end

--- For what only the plane has.
function play.in_2d(define)
  define_in(define, dimensions[1], " metres", 1, false)
  define_in(define, dimensions[1], " #pixels", 32, true)
end

--- The names of a body's events as they come, and their hits.
function play.log(body, layer, events)
  local names, hits = {}, {}
  for _, event in ipairs(events or { "enter", "exit" }) do
    local function note(_, _, hit) names[#names + 1], hits[#hits + 1] = event, hit end
    if layer then body:on(event, layer, note) else body:on(event, note) end
  end
  return names, hits
end

--- The time of one cycle of a value that starts at its peak, from when it falls through zero.
function play.period(world, value)
  local crossings, before = {}, value()
  world:run(20, function()
    local now = value()
    if before > 0 and now <= 0 then crossings[#crossings + 1] = world.time + world.dt * now / (before - now) end
    before = now
    return #crossings == 3
  end)
  return (crossings[3] - crossings[1]) / 2
end

--- Of a spin, a torque or an angular momentum, which is a number in 2D and a vector in 3D.
function play.size(value) return type(value) == "number" and math.abs(value) or value:length() end

function play.between(low, high) return low + (high - low) * math.random() end
function play.pick(list) return list[math.random(#list)] end

--- For a third number, so that 2D draws none. It is within `reach` of 0.
function play.aside(dimension, reach) return dimension.count == 3 and play.between(-reach, reach) or 0 end

--- For a spec's `about`.
function play.random_axis(dimension)
  return { play.aside(dimension, 1), play.aside(dimension, 1), dimension.count == 3 and play.between(0.01, 1) or 1 }
end

local SHAPES = {
  [2] = { "box", "circle", "capsule", "rounded", "convex", "concave" },
  [3] = { "box", "circle", "capsule", "cylinder", "convex", "rock" },
}
local SIMPLE = { "box", "circle", "capsule" }

local function random_outline(w, h, is_concave)
  local polygon, corners = {}, is_concave and 2 * math.random(3, 5) or math.random(3, 7)
  for i = 1, corners do
    local angle, reach = 2 * math.pi * i / corners, is_concave and i % 2 == 0 and 0.2 or 0.5
    polygon[2 * i - 1], polygon[2 * i] = reach * w * math.cos(angle), reach * h * math.sin(angle)
  end
  return polygon
end

--- Points of an ellipsoid, which are spread round its centre.
function play.random_rock(w, h, d)
  local points, count, phase = {}, math.random(8, 20), play.between(0, 6)
  for i = 1, count do
    local y, angle = (2 * i - 1) / count - 1, phase + 2.4 * i
    local reach = math.sqrt(1 - y * y) / 2
    points[i] = { w * reach * math.cos(angle), h * y / 2, d * reach * math.sin(angle) }
  end
  return points
end

--- A shape that is between `least` and `most` across, in metres. `choice` is "simple" for one that is symmetric,
--- "single" for any but a composite, or nil for any.
function play.random_shape(dimension, least, most, choice)
  local kinds = choice == "simple" and SIMPLE or SHAPES[dimension.count]
  local kind = kinds[math.random(#kinds + (choice and 0 or 1))]
  local w, h = play.between(least, most), play.between(least, most)
  local depth = dimension.count == 3 and play.between(least, most) or nil
  if kind == "circle" then return { circle = w / 2 } end
  if kind == "capsule" and depth then return { capsule = { math.min(w, h), math.max(w, h) } } end
  if kind == "box" or kind == "capsule" or kind == "cylinder" then return { [kind] = { w, h }, depth = depth } end
  if kind == "rounded" then return { box = { w, h }, round = math.min(w, h) / 4 } end
  if kind == "rock" then return { hull = play.random_rock(w, h, depth) } end
  if kind then return { polygon = random_outline(w, h, kind == "concave"), depth = depth } end
  return { parts = { { box = { w, least } }, { circle = h / 4, position = { w / 2, 0 } } }, depth = depth }
end

function play.random_place(dimension, reach)
  return { play.between(-reach, reach), play.between(-reach, reach), play.aside(dimension, reach) }
end

--- A spec with two children at each of `depth` levels, which are all moved, turned, scaled and perhaps mirrored.
function play.random_tree(dimension, depth)
  local spec, size = play.random_shape(dimension, 0.5, 1.2, "single"), play.between(0.7, 1.4)
  spec.position, spec.scale = play.random_place(dimension, 1.5), { size * play.pick { 1, -1 }, size }
  spec.angle, spec.about, spec.density = play.between(-3, 3), play.random_axis(dimension), play.between(0.5, 3)
  if depth > 0 then spec.parts = { play.random_tree(dimension, depth - 1), play.random_tree(dimension, depth - 1) } end
  return spec
end

return play
