-- Custom properties as the fields of a body or a part. Those that are no field go in `data`.
local document = require "topple.tiled.document"
local fault = require "topple.tiled.fault"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"
local topple = require "topple"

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

---@type table<string, topple.tiled.FieldReader>
fields.OF_PART = {
  name = function(given, name) return read.text(given, name) end,
  group = function(given, name) return read.as.number(given[name]) or read.text(given, name) end,
  color = function(given, name) return read.as.color(given[name]) or given[name] end,
  image = function(given, name, path) return document.beside(read.text(given, name), path) end,
  one_way = one_way,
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

--- Older maps use a property `type` for their own ends, so only a body type, or a slip for one, counts as one.
---@param given topple.tiled.Properties
---@return topple.BodyType? type, string? property
function fields.body_type(given)
  for _, name in ipairs { "bodyType", "type" } do
    local word = tostring(given[name] or ""):lower():match "%S+"
    for _, known in ipairs(BODY_TYPES) do
      if word == known then return known, name end
    end
    if word and (name == "bodyType" or topple.suggest(word, BODY_TYPES)) then
      fault.expected(name, "static, dynamic, kinematic or mover", given[name])
    end
  end
end

--- False if either says so, or else true if either says so, or else nil.
---@param own topple.tiled.Properties
---@param layer topple.tiled.Properties
---@return boolean?
function fields.collidable(own, layer)
  local verdict
  for _, given in ipairs { own, layer } do
    if given.collidable ~= nil and given.collidable ~= "" then
      verdict = read.boolean(given, "collidable") and verdict ~= false
    end
  end
  return verdict
end

--- Sets a spec's fields from one thing's class and properties, over what it has already.
---@param spec table
---@param readers table<string, topple.tiled.FieldReader>
---@param source {class: string|false, properties: topple.tiled.Properties}
---@param path string Of the map.
function fields.apply(spec, readers, source, path)
  local given, sorted = properties.merged(source.properties), {}
  given.collidable = nil
  if readers == fields.OF_BODY then
    local body_type, name = fields.body_type(given)
    spec.type, given[name or "bodyType"] = body_type or spec.type, nil
  end
  spec.layer = source.class or spec.layer
  for name in pairs(given) do sorted[#sorted + 1] = name end
  table.sort(sorted) -- so that the same fault is found first on every run
  for _, name in ipairs(sorted) do
    if not readers[name] then
      spec.data = spec.data or {}
      spec.data[name] = given[name]
    elseif given[name] ~= "" then
      spec[name] = readers[name](given, name, path)
    end
  end
end

return fields
