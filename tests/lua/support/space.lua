-- What the specs that only 3D has share: worlds to start from, random poses, and one solid of each kind.
local play = require "support.play"
local topple = require "topple"

local vec = topple.vec
local space = { X = vec(1, 0, 0), Y = vec(0, 1, 0), Z = vec(0, 0, 1), ZERO = vec(0, 0, 0), G = 9.81 }

function space.merge(...)
  local spec = {}
  for _, fields in ipairs { ... } do
    for key, value in pairs(fields) do spec[key] = value end
  end
  return spec
end

--- With no gravity, and nothing sleeps.
function space.empty(fields) return topple.world3d(space.merge({ gravity = space.ZERO, sleep = false }, fields)) end

--- A world, and its floor, whose top is at y = 0.
function space.floored(fields, floor_fields)
  local world = topple.world3d(fields)
  return world, world:body(space.merge({ type = "static", box = { 200, 2, 200 }, y = -1 }, floor_fields))
end

function space.random_vec(reach)
  return vec(play.between(-reach, reach), play.between(-reach, reach), play.between(-reach, reach))
end

function space.random_direction()
  local y, angle = play.between(-1, 1), play.between(0, 2 * math.pi)
  return vec(math.sqrt(1 - y * y) * math.cos(angle), y, math.sqrt(1 - y * y) * math.sin(angle))
end

function space.random_rotation() return topple.quat(space.random_direction(), play.between(0, math.pi)) end

--- A level direction: +x, turned about +y.
function space.heading(angle) return topple.quat(space.Y, angle) * space.X end

--- A direction at right angles to another.
function space.across(direction) return direction:cross(space.random_direction()):normalized() end

--- The angle between two rotations.
function space.turn_between(a, b) return (select(2, (a:inverse() * b):axis_angle())) end

function space.energy(body)
  local spin, tensor = body.rotation:inverse() * body.angular_velocity, body.inertia_tensor
  local own = spin:dot(vec(spin:dot(tensor[1]), spin:dot(tensor[2]), spin:dot(tensor[3])))
  return (own + body.mass * body.velocity:dot(body.velocity)) / 2
end

local function size() return play.between(0.5, 1.5) end

space.KINDS = { "sphere", "capsule", "box", "cylinder", "hull" }

--- A random shape of each kind, about a metre across and with the origin inside it.
space.random = {
  sphere = function() return { sphere = size() / 2 } end,
  capsule = function() return { capsule = { size() / 2, 0.8 + size() / 2 } } end,
  box = function() return { box = { size(), size(), size() } } end,
  cylinder = function() return { cylinder = { size(), size() } } end,
  hull = function() return { hull = play.random_rock(size(), size(), size()) } end,
}

--- A mesh of `cells` by `cells` squares of that width, round the origin, whose diagonals go both ways.
--- `height(x, z)` is 0 if it is left out.
function space.terrain(cells, width, height)
  local points, triangles = {}, {}
  for row = 0, cells do
    for column = 0, cells do
      local x, z = (column - cells / 2) * width, (row - cells / 2) * width
      points[#points + 1] = { x, height and height(x, z) or 0, z }
      if row > 0 and column > 0 then
        local d = #points
        local a, b, c = d - cells - 2, d - cells - 1, d - 1
        local halves = (row + column) % 2 == 0 and { { a, c, d }, { a, d, b } } or { { a, c, b }, { b, c, d } }
        table.move(halves, 1, 2, #triangles + 1, triangles)
      end
    end
  end
  return { points, triangles }
end

return space
