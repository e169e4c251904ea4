-- Custom properties as the fields of a body or a part. Those that are no field, or do not fit, go in `data`.
local compat = require "topple.compat"
local document = require "topple.tiled.document"
local fault = require "topple.fault"
local images = require "topple.tiled.images"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"
local scratch_world = require "topple.tiled.scratch_world"
local topple = require "topple"
local warnings = require "topple.tiled.warnings"

local fields = {}

local BODY_TYPES = { "static", "dynamic", "kinematic", "mover" }

---@alias topple.tiled.FieldReader fun(given: table, name: string, path: string): any

---@param text string
---@return string[]
local function split(text)
  local words = {}
  for word in text:gmatch "[^,]+" do words[#words + 1] = word:match "%S.*%S" or word:match "%S" end
  return words
end

---@type topple.tiled.FieldReader
local function names(given, name)
  return type(given[name]) == "table" and given[name] or split(read.text(given, name))
end

---@type topple.tiled.FieldReader
local function vector(given, name)
  local value = given[name]
  if type(value) == "table" and value[1] == nil then value = { value.x or 0, value.y or 0 } end
  if type(value) == "string" then value = split(value) end
  local x, y = nil, nil
  if type(value) == "table" and #value == 2 then x, y = read.as.number(value[1]), read.as.number(value[2]) end
  return x and y and { x, y } or fault.expected(name, "two numbers, as in '3, 4'", given[name])
end

---@type topple.tiled.FieldReader
local function number(given, name)
  return read.as.number(given[name]) or fault.expected(name, "a number", given[name])
end

---@type topple.tiled.FieldReader
local function boolean(given, name) return read.boolean(given, name) end

---@type topple.tiled.FieldReader
local function one_way(given, name)
  local has_comma = type(given[name]) == "string" and given[name]:find ","
  return (has_comma or type(given[name]) == "table") and vector(given, name, "") or read.boolean(given, name)
end

--- Text is taken to be in Tiled's order too.
---@type topple.tiled.FieldReader
local function color(given, name)
  return not properties.is_converted(given, name) and read.as.color(given[name]) or given[name]
end

---@type topple.tiled.FieldReader
local function image(given, name, path)
  local text = read.text(given, name)
  if properties.is_converted(given, name) then return text end
  return text:find "%.%a%w*$" and document.beside(text, path) or fault.expected(name, "an image's file", text)
end

---@type table<string, topple.tiled.FieldReader>
fields.OF_PART = {
  name = function(given, name) return read.text(given, name) end,
  group = function(given, name) return read.as.number(given[name]) or read.text(given, name) end,
  color = color, image = image, one_way = one_way,
  layer = names, collides_with = names, ignore = names,
  collide = boolean, sensor = boolean, visible = boolean, loop = boolean,
  mass = number, own_mass = number, density = number, friction = number, restitution = number, rolling = number,
  surface_speed = number, round = number, order = number, scale = number,
}

---@type table<string, topple.tiled.FieldReader>
fields.OF_BODY = setmetatable({
  velocity = vector,
  upright = boolean, bullet = boolean, enabled = boolean, awake = boolean,
  vx = number, vy = number, angular_velocity = number, drag = number, angular_drag = number, gravity_scale = number,
  max_speed = number, max_slope = number, step_height = number, snap = number, push_force = number,
  shovable = boolean, turns_with_ground = boolean,
}, { __index = fields.OF_PART })

--- Older maps use a property `type` for their own purposes, so it is warned of only if it is a misspelt body type.
---@param given topple.tiled.Properties
---@param map topple.tiled.Model
---@return topple.BodyType? type, string? property
function fields.body_type(given, map)
  for _, name in ipairs { "bodyType", "type" } do
    local word = tostring(given[name] or ""):lower():match "%S+"
    for _, known in ipairs(BODY_TYPES) do
      if word == known then return known, name end
    end
    if word and (name == "bodyType" or topple.suggest(word, BODY_TYPES)) then
      warnings.try(map, name, fault.expected, name, "static, dynamic, kinematic or mover", given[name])
    end
  end
end

--- False if either says so, or else true if either says so, or else nil.
---@param own topple.tiled.Properties
---@param layer topple.tiled.Properties
---@param map topple.tiled.Model
---@return boolean?
function fields.collidable(own, layer, map)
  local result
  for _, given in ipairs { own, layer } do
    if given.collidable ~= nil and given.collidable ~= "" then
      local value = warnings.try(map, "collidable", read.boolean, given, "collidable")
      if value ~= nil then result = value and result ~= false end
    end
  end
  return result
end

--- A property's value as its field takes it, or a fault.
---@param reader topple.tiled.FieldReader
---@param given topple.tiled.Properties
---@param name string
---@param context topple.tiled.Context
---@return any
local function field_value(reader, given, name, context)
  local value, meter = reader(given, name, context.map.path), context.world.meter
  local cause = scratch_world.spec_error(context.world, { box = { meter, meter }, [name] = value })
  return cause and fault.raise("%s", cause) or value
end

--- Drops an image that cannot be decoded, with a warning. Drawing it would be an error.
---@param spec table
---@param map topple.tiled.Model
local function drop_bad_image(spec, map)
  local file = images.file(spec.image, map)
  local cause = images.fault(file)
  if not cause then return end
  images.warn_once(file, cause)
  spec.image = nil
end

--- Sets a spec's fields from a class and properties, overriding those that it has.
---@param spec table
---@param readers table<string, topple.tiled.FieldReader>
---@param source {class: string|false, properties: topple.tiled.Properties}
---@param context topple.tiled.Context
function fields.apply(spec, readers, source, context)
  local given, sorted = properties.merged(source.properties), {}
  if given.collidable == "" or read.as.boolean(given.collidable) ~= nil then given.collidable = nil end
  if readers == fields.OF_BODY then
    local body_type, name = fields.body_type(given, context.map)
    if name then spec.type, given[name] = body_type, nil end
  end
  spec.layer = source.class or spec.layer
  for name in compat.pairs(given) do sorted[#sorted + 1] = name end
  table.sort(sorted) -- so that warnings come in the same order on every run
  for _, name in ipairs(sorted) do
    local reader, value = readers[name], nil
    if reader and given[name] ~= "" then
      value = warnings.try(context.map, name, field_value, reader, given, name, context)
    end
    if value ~= nil then
      spec[name] = value
    elseif not reader or given[name] ~= "" then
      spec.data = spec.data or {}
      spec.data[name] = given[name]
    end
  end
  if spec.image then drop_bad_image(spec, context.map) end
end

return fields
