-- A node's `extras`, which Blender fills from an object's custom properties, as the fields of a part.
local check = require "topple.check"
local compat = require "topple.compat"
local fault = require "topple.fault"
local io = require "topple_io"
local topple = require "topple"

local extras = {}

extras.COLLIDERS = { mesh = true, hull = true, convex = true, none = true }

local BODY_TYPES = { static = true, dynamic = true, kinematic = true, mover = true }
local MOST_DEPTH = 100

-- True for those that are true or false, which Blender may write as 1 or 0.
local OF_PART = {
  density = false, friction = false, restitution = false, rolling = false, surface_speed = false, mass = false,
  layer = false, collides_with = false, group = false, ignore = false, color = false, order = false,
  collide = true, sensor = true, one_way = true, visible = true,
}
local OF_BODY = {
  velocity = false, angular_velocity = false, drag = false, angular_drag = false, gravity_scale = false,
  max_speed = false, enabled = true, awake = true, upright = true, bullet = true,
}

--- A copy without JSON's nulls, which a saved world could not hold.
---@param value any
---@param depth integer
---@return any
local function plain(value, depth)
  if type(value) ~= "table" then return (value ~= io.null or nil) and value end
  if depth > MOST_DEPTH then fault.raise("its extras are nested over the limit of %d", MOST_DEPTH) end
  local copy = {}
  for key, item in compat.pairs(value) do copy[key] = plain(item, depth + 1) end
  return copy
end

--- Nil unless its `type` names one. Any other is the author's own.
---@param given any
---@return topple.BodyType?
function extras.body_type(given) return type(given) == "table" and BODY_TYPES[given.type] and given.type or nil end

--- Only the engine can check a field.
---@param fields table
local function check_fields(fields)
  local world, spec = topple.world3d { threads = 1 }, { box = { 1, 1, 1 } }
  for name, value in compat.pairs(fields) do spec[name] = value end
  local _, cause = fault.catch(fault.engine, world.body, world, spec)
  world:close()
  if cause then fault.raise("%s", cause) end
end

--- What is no field goes in `data`, and so does a body's field unless `is_body`. `collider` is among the fields.
---@param given any
---@param is_body boolean
---@return table fields
function extras.read(given, is_body)
  given = plain(given, 1)
  if given == nil then return {} end
  if type(given) ~= "table" or given[1] ~= nil then return { data = { extras = given } } end
  local fields, data = { type = is_body and extras.body_type(given) or nil }, {}
  for name, value in compat.pairs(given) do
    local is_flag = OF_PART[name]
    if is_body and is_flag == nil then is_flag = OF_BODY[name] end
    if is_flag ~= nil then
      if is_flag and (value == 0 or value == 1) then value = value == 1 end
      fields[name] = value
    elseif name ~= "collider" and not (name == "type" and fields.type) then
      data[name] = value
    end
  end
  if next(fields) then check_fields(fields) end
  if given.collider ~= nil and not extras.COLLIDERS[given.collider] then
    fault.expected("collider", "one of " .. table.concat(check.names(extras.COLLIDERS), ", "), given.collider)
  end
  fields.data, fields.collider = next(data) and data or nil, given.collider
  return fields
end

--- Moves the fields that are the whole body's.
---@param part table
---@param body table
function extras.move_to_body(part, body)
  for name, value in compat.pairs(part) do
    if OF_BODY[name] ~= nil or name == "type" or name == "mass" then body[name], part[name] = value, nil end
  end
end

return extras
