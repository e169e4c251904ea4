-- Gives a spec that is written for the plane its form in each dimension. In 3D that plane is z = 0: circles become
-- spheres, outlines are drawn out along z, and angles turn about z. A spec may also hold what only 3D uses, and 2D then
-- drops it: a third number in a vector or a box, the `depth` to draw shapes out to, and `about`, the axis of its turns.
local topple = require "topple"

local Z = { 0, 0, 1 }
local VECTORS = { "position", "velocity", "gravity", "point", "anchor", "anchor_b", "target", "axis", "one_way" }
local DEPTH, SCENERY_DEPTH = 1, 20 -- metres. At a depth of 1, a box weighs the same in both.

local flat = { count = 2, world = topple.world, roundness = 1 / 2 }
local solid = { count = 3, world = topple.world3d, roundness = 2 / 5 } -- a ball's inertia, over m r^2

function flat.vec(x, y) return topple.vec(x, y) end
function solid.vec(x, y, z) return topple.vec(x, y, z or 0) end

--- A spin or a torque in the plane.
function flat.axial(amount) return amount end
function solid.axial(amount) return topple.vec(0, 0, amount) end

--- The reverse of `axial`.
function flat.about_z(value) return value end
function solid.about_z(value) return value.z end

function flat.turn(angle) return angle end
function solid.turn(angle) return topple.quat(Z, angle) end

function flat.angle(part) return part.angle end
function solid.angle(part)
  local along = part.rotation * topple.vec(1, 0, 0)
  return math.atan(along.y, along.x)
end

--- What a force or a field returns.
function flat.push(x, y, torque) return x, y, torque end
function solid.push(x, y, torque)
  if torque then return x, y, 0, 0, 0, torque end
  return x, y, 0
end

--- About the centre of mass, in the world's frame.
function flat.angular_momentum(body) return body.inertia * body.angular_velocity end
function solid.angular_momentum(body)
  local spin, tensor = body.rotation:inverse() * body.angular_velocity, body.inertia_tensor
  return body.rotation * topple.vec(spin:dot(tensor[1]), spin:dot(tensor[2]), spin:dot(tensor[3]))
end

local function is_vector(value) return type(value) == "table" or topple.type(value) == "vec" end

local function set_vectors(dimension, spec)
  for _, key in ipairs(VECTORS) do
    local value = spec[key]
    if is_vector(value) then spec[key] = dimension.vec(value[1], value[2], value[3]) end
  end
end

--- Changes the spec in place, and returns it.
function flat.lift(spec)
  set_vectors(flat, spec)
  spec.z, spec.vz, spec.depth, spec.about = nil, nil, nil, nil
  spec.box = spec.box and { spec.box[1], spec.box[2] }
  for _, child in ipairs(spec.parts or {}) do flat.lift(child) end
  return spec
end

local function front_and_back(points, depth)
  local lifted = {}
  for _, point in ipairs(points) do
    for z = -1, 1, 2 do lifted[#lifted + 1] = { point[1], point[2], z * depth / 2 } end
  end
  return lifted
end

local function ribbon(numbers, is_loop, depth)
  local points, triangles = {}, {}
  for i = 1, #numbers, 2 do points[#points + 1] = { numbers[i], numbers[i + 1] } end
  for link = 1, is_loop and #points or #points - 1 do
    local from, to = 2 * link - 1, 2 * (link % #points) + 1
    triangles[2 * link - 1], triangles[2 * link] = { from, from + 1, to }, { from + 1, to + 1, to }
  end
  return { front_and_back(points, depth), triangles }
end

--- What no single shape can stand for becomes child parts.
local function lift_shape(spec, depth)
  local function add(child)
    spec.parts = spec.parts or {}
    table.insert(spec.parts, child)
  end
  if spec.box then spec.box = { spec.box[1], spec.box[2], spec.box[3] or depth } end
  if spec.chain or spec.segment then spec.mesh = ribbon(spec.chain or spec.segment, spec.loop, depth) end
  if spec.capsule and spec.capsule[1] > spec.capsule[2] then
    add { capsule = { spec.capsule[2], spec.capsule[1] }, rotation = solid.turn(math.pi / 2) }
    spec.capsule = nil
  end
  local pieces = spec.polygon and topple.geometry.decompose(spec.polygon) or {}
  for _, piece in ipairs(pieces) do
    if #pieces == 1 then spec.hull = front_and_back(piece, depth) else add { hull = front_and_back(piece, depth) } end
  end
  spec.sphere = spec.circle
  spec.circle, spec.polygon, spec.chain, spec.segment, spec.loop = nil, nil, nil, nil, nil
end

function solid.lift(spec, meter, depth)
  local is_scenery = spec.type == "static" or spec.type == "kinematic"
  depth = spec.depth or depth or (is_scenery and SCENERY_DEPTH or DEPTH) * meter
  for _, child in ipairs(spec.parts or {}) do solid.lift(child, meter, depth) end
  lift_shape(spec, depth)
  set_vectors(solid, spec)
  local about = topple.vec(spec.about or Z):normalized()
  spec.rotation = spec.angle and topple.quat(about, spec.angle)
  spec.angular_velocity = spec.angular_velocity and about * spec.angular_velocity
  if is_vector(spec.scale) then spec.scale = { spec.scale[1], spec.scale[2], math.abs(spec.scale[2]) } end
  if spec.type == "hinge" then spec.axis = spec.axis or Z end
  spec.angle, spec.depth, spec.about = nil, nil, nil
  return spec
end

return { flat, solid }
