-- A car's body as it stands in one step. It is always in space: a 2D world is the plane z = 0.
local topple = require "topple"

local chassis = {}

local vec = topple.vec
local ZERO = vec(0, 0, 0)

---@class topple.vehicle.Chassis
---@field body topple.Body
---@field is_flat boolean In a 2D world.
---@field is_top_down boolean
---@field size number Its scale, which is that of its wheels and their travel too.
---@field is_mirrored boolean
---@field mass number
---@field center topple.Vec
---@field velocity topple.Vec
---@field spin topple.Vec
---@field gravity topple.Vec
---@field forward topple.Vec
---@field up topple.Vec
---@field left topple.Vec
---@field missed? {velocity: topple.Vec, spin: topple.Vec} What it has beyond what the last step's solver expected.
---@field turn fun(impulse: topple.Vec): topple.Vec The spin that an angular impulse gives it.

---@param v topple.Vec
---@return topple.Vec
function chassis.in_space(v) return v.z and v or vec(v.x, v.y, 0) end

---@param a topple.Vec
---@param b topple.Vec
---@return topple.Vec
function chassis.cross(a, b) return a:cross(b) --[[@as topple.Vec]] end

--- As a vector of that world.
---@param v topple.Vec
---@param is_flat boolean
---@return topple.Vec
function chassis.in_world(v, is_flat) return is_flat and vec(v.x, v.y) or v end

---@param body topple.Body
---@return topple.Vec
function chassis.spin_of(body)
  local spin = body.angular_velocity
  return type(spin) == "number" and vec(0, 0, spin) or spin
end

--- The body's inverse inertia, in the world's frame.
---@param body topple.Body
---@param is_flat boolean
---@return fun(impulse: topple.Vec): topple.Vec
function chassis.turn_of(body, is_flat)
  if is_flat then
    local inertia = body.inertia --[[@as number]]
    local inverse = inertia > 0 and not body.upright and 1 / inertia or 0
    return function(impulse) return vec(0, 0, impulse.z * inverse) end
  end
  local tensor, rotation = body.inertia_tensor, body.rotation
  local x, y, z, back = vec(tensor[1]), vec(tensor[2]), vec(tensor[3]), rotation:inverse()
  local rows = { chassis.cross(y, z), chassis.cross(z, x), chassis.cross(x, y) }
  local determinant = x:dot(rows[1])
  if body.upright or determinant <= 0 then return function() return ZERO end end
  return function(impulse)
    local own = back * impulse
    return rotation * vec(rows[1]:dot(own), rows[2]:dot(own), rows[3]:dot(own)) / determinant
  end
end

--- One of a part's own axes in the world, mirrored as the part is.
---@param part topple.Part
---@param axis integer
---@return topple.Vec
function chassis.axis_of(part, axis)
  local direction = vec(axis == 1 and 1 or 0, axis == 2 and 1 or 0, 0)
  while part do
    local scale, is_flat = part.scale, part.world.dimensions == 2
    if type(scale) == "number" then scale = vec(scale, scale, is_flat and 1 or scale) end
    direction = vec(direction.x * scale.x, direction.y * scale.y, direction.z * (scale.z or 1))
    direction = (is_flat and topple.quat({ 0, 0, 1 }, part.angle) or part.rotation) * direction
    part = part.parent
  end
  return direction:normalized()
end

---@param body topple.Body
---@return topple.vehicle.Chassis
function chassis.read(body)
  local world = body.world
  local is_flat, gravity = world.dimensions == 2, chassis.in_space(world.gravity) * body.gravity_scale
  local is_top_down, forward = is_flat and gravity:length() == 0, chassis.axis_of(body, 1)
  local up = is_top_down and vec(0, 0, 1) or chassis.axis_of(body, 2) * (world.y_down and -1 or 1)
  local scale = body.scale
  if type(scale) == "number" then scale = vec(scale, scale, is_flat and 1 or scale) end
  return {
    size = math.abs(scale.y), is_mirrored = scale.x * scale.y * (scale.z or 1) < 0,
    body = body, is_flat = is_flat, is_top_down = is_top_down, mass = body.mass, gravity = gravity,
    center = chassis.in_space(body.world_center), velocity = chassis.in_space(body.velocity),
    spin = chassis.spin_of(body), turn = chassis.turn_of(body, is_flat),
    forward = forward, up = up, left = up:cross(forward),
  }
end

return chassis
