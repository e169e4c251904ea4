-- What ropes and soft bodies have in common: each is many invisible bodies that act, and are drawn, as one thing.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local events = require "topple.deformable.events"
local points3d = require "topple.points3d"
local properties = require "topple.properties"
local records = require "topple.deformable.records"

local deformable = {}

--- The fields that are handed to each body.
---@class (exact) topple.DeformableSpec
---@field name? string
---@field data? table The script's own, which all its bodies share.
---@field friction? number 0.6 by default.
---@field restitution? number 0 by default.
---@field layer? topple.Layers
---@field collides_with? topple.Layers All by default.
---@field ignore? topple.Ignored
---@field drag? number
---@field gravity_scale? number
---@field color? topple.Color
---@field image? topple.Image
---@field visible? boolean
---@field order? number

---@class topple.Deformable: topple.DeformableSpec
---@field data table
---@field alive boolean Read-only.
---@field world topple.World Read-only.
---@field mass number Read-only.
---@field awake boolean Read-only. Whether any of it is.
---@field package _record topple.deformable.Record
---@field package _class topple.deformable.Class
local Deformable = {}

local SHARED = {
  "name", "data", "friction", "restitution", "layer", "collides_with", "drag", "gravity_scale", "color", "image",
  "order",
}

---@class topple.deformable.Class: topple.properties.Class
---@field setters table<string, fun(object: any, value: any)>
---@field painter topple.deformable.Painter
---@field metatable metatable

---@type table<string, topple.deformable.Class> By the name of their markers.
local classes = {}

-- An object holds no state, so one that nothing refers to can be made again.
local objects = setmetatable({}, { __mode = "kv" })

-- A removed body no longer has its marker, but may still be in an event.
local wholes = setmetatable({}, { __mode = "kv" })

--- A checker for what the engine will check.
---@param value any
---@return any
function deformable.as_given(value) return value end

--- Calls a function that uses bodies, and reports its error at the user's line, as one of `name`.
---@param name string
---@param call function
---@param ... any
---@return any, any
function deformable.on_behalf_of(name, call, ...)
  local succeeded, result, second = pcall(call, ...)
  if succeeded then return result, second end
  local message = tostring(result):gsub("^.-:%d+: ", ""):gsub("^body", name):gsub("^part", name)
  check.fail("%s", message:find(name, 1, true) == 1 and message or name .. ": " .. message)
end

---@param world topple.World
---@return fun(value: any, where: string): topple.Vec
function deformable.vector_checker(world) return world.dimensions == 2 and check.vector or points3d.check end

--- Takes a vector, or its numbers, off the front of the arguments.
---@param world topple.World
---@param where string
---@param first any
---@param ... any
---@return topple.Vec, any ...
function deformable.take_vector(world, where, first, ...)
  if world.dimensions == 3 then return points3d.take(where, first, ...) end
  if type(first) ~= "number" then return check.vector(first, where), ... end
  return check.vector({ first, (...) }, where), select(2, ...)
end

--- Its record and the bodies that are left, of which there must be some.
---@param object any
---@param member string Such as ":cut", for errors.
---@return any record, topple.Body[] bodies
function deformable.open(object, member)
  local class = type(object) == "table" and rawget(object, "_class")
  if not class then check.fail("call it with a colon: object%s(...)", member) end
  if not object.alive then check.fail("%s%s: it has been removed", class.name, member) end
  return object._record, records.live_bodies(object._record)
end

---@param marker_name string
---@param record topple.deformable.Record
---@return any
function deformable.object(marker_name, record)
  local class = classes[marker_name]
  local object = objects[record] or setmetatable({ _record = record, _class = class, _values = {} }, class.metatable)
  objects[record] = object
  return object
end

--- The rope or soft body that a part belongs to.
---@param marker_name string
---@param part any
---@return any?
function deformable.of(marker_name, part)
  local kind = topple.type(part)
  if kind ~= "body" and kind ~= "part" then check.expected(classes[marker_name].name .. ".of", "a body", part) end
  local marker = part.alive and part.body:part(marker_name)
  return marker and deformable.object(marker_name, marker.data) or nil
end

---@param body topple.Body
---@return topple.Body[] bodies, any whole
local function whole_of(body)
  local marker = body.alive and records.marker(body)
  if marker and classes[marker.name] then wholes[body] = deformable.object(marker.name, marker.data) end
  local whole = wholes[body]
  return whole and whole._record.bodies or { body }, whole or body
end

--- Listens to it as a whole. The handler gets it, and any other rope or soft body, in place of their bodies.
---@param event string Any that a part has.
---@param layer topple.Layers Of the other part.
---@param handler function
---@return topple.Hook
---@overload fun(self: topple.Deformable, event: string, handler: function): topple.Hook
function Deformable:on(event, layer, handler)
  local _, bodies = deformable.open(self, ":on")
  local name, other_layer = self._class.name, handler ~= nil and layer or nil
  local callback = check.callback(handler == nil and layer or handler, name .. ":on")
  return (deformable.on_behalf_of(name, events.on, self, bodies, whole_of, event, other_layer, callback))
end

--- Whether it is in any of those layers.
---@param layer topple.Layers
---@return boolean
function Deformable:is(layer)
  local body = records.first_body(self._record) or self._record.bodies[1]
  return (deformable.on_behalf_of(self._class.name, body.is, body, layer))
end

--- Removes all its bodies. It may be called twice.
function Deformable:remove()
  for _, body in ipairs(self._record.bodies) do body:remove() end
end

---@param class topple.deformable.Class
---@param field string
local function share(class, field)
  local outlives_removal = field == "name" or field == "data"
  class.fields[field] = deformable.as_given
  class.getters[field] = function(self)
    if outlives_removal and not self.alive then return self._record.bodies[1][field] end
    return select(2, deformable.open(self, "." .. field))[1][field]
  end
  class.setters[field] = function(self, value)
    local record, bodies = deformable.open(self, "." .. field)
    deformable.on_behalf_of(class.name, function()
      for _, body in ipairs(bodies) do body[field] = value end
    end)
    if field == "order" then records.show(record, class.painter) end
  end
end

local GETTERS = {}

function GETTERS.alive(self) return records.first_body(self._record) ~= nil end
function GETTERS.world(self) return select(2, deformable.open(self, ".world"))[1].world end

for _, field in ipairs { "visible", "ignore" } do
  GETTERS[field] = function(self)
    local marker = records.marker(select(2, deformable.open(self, "." .. field))[1])
    return marker and marker[field]
  end
end

function GETTERS.mass(self)
  local mass = 0
  for _, body in ipairs(select(2, deformable.open(self, ".mass"))) do mass = mass + body.mass end
  return mass
end

function GETTERS.awake(self)
  for _, body in ipairs(select(2, deformable.open(self, ".awake"))) do
    if body.awake then return true end
  end
  return false
end

--- Has one of a record's bodies never meet another body.
---@param record topple.deformable.Record
---@param index integer
---@param other topple.Body
function deformable.pass_through(record, index, other)
  record.passes[index] = record.passes[index] or {}
  table.insert(record.passes[index], other)
end

---@param record topple.deformable.Record
---@param ignore? topple.Ignored
local function set_ignore(record, ignore)
  for i, body in ipairs(record.bodies) do
    local marker = body.alive and records.marker(body)
    if marker then
      local passed = records.passed_by(body)
      for _, other in ipairs(record.passes[i] or {}) do passed[#passed + 1] = other.alive and other or nil end
      marker.ignore = ignore or {}
      local all, is_listed = records.ignored_by(marker), {}
      for _, other in ipairs(passed) do
        if not is_listed[other] then all[#all + 1], is_listed[other] = other, true end
      end
      body.ignore = all[1] and all or nil
    end
  end
end

--- Gives a class the members that are common to all.
---@param marker_name string
---@param class any A topple.deformable.Class, less its metatable.
function deformable.define(marker_name, class)
  for _, field in ipairs(SHARED) do share(class, field) end
  for name, method in compat.pairs(Deformable) do class.methods[name] = class.methods[name] or method end
  for name, getter in compat.pairs(GETTERS) do class.getters[name] = class.getters[name] or getter end
  class.fields.visible, class.fields.ignore = check.boolean, deformable.as_given
  function class.setters.ignore(self, value)
    deformable.on_behalf_of(class.name, set_ignore, (deformable.open(self, ".ignore")), value)
  end
  function class.setters.visible(self, value)
    for _, body in ipairs(select(2, deformable.open(self, ".visible"))) do records.marker(body).visible = value end
  end
  class.metatable = properties.metatable(class)
  function class.metatable.__tostring(self)
    local name = (self --[[@as topple.Deformable]]).name
    return name and ("%s '%s'"):format(class.name, name) or class.name
  end
  classes[marker_name] = class
end

--- Checks a constructor's arguments, and returns a copy of its table.
---@param name string
---@param world any
---@param spec any
---@param checkers_for fun(world: topple.World): table<string, topple.Checker> Those of its own fields.
---@return table
function deformable.read_spec(name, world, spec, checkers_for)
  if topple.type(world) ~= "world" then check.expected(name .. ".new", "a world", world) end
  local checkers = checkers_for(world)
  for _, field in ipairs(SHARED) do checkers[field] = deformable.as_given end
  checkers.visible, checkers.ignore = check.boolean, deformable.as_given
  return check.fields(spec, name, "field", checkers)
end

--- Makes a record's bodies, which never meet one another, and then their joints. If any is refused, none is left.
---@param marker_name string
---@param world topple.World
---@param spec table From `read_spec`.
---@param record topple.deformable.Record
---@param body_specs table[] The first part of each becomes its marker.
---@param join fun(bodies: topple.Body[])
function deformable.build(marker_name, world, spec, record, body_specs, join)
  local bodies, data = record.bodies, spec.data == nil and {} or spec.data
  local succeeded, fault = pcall(function()
    for i, body_spec in ipairs(body_specs) do
      for _, field in ipairs(SHARED) do body_spec[field] = spec[field] end
      body_spec.data, body_spec.visible = data, false
      local marker = body_spec.parts[1]
      marker.name, marker.data, marker.visible = marker_name, record, spec.visible ~= false
      marker.ignore = spec.ignore
      bodies[i] = world:body(body_spec)
      bodies[i].group = ("%s %d"):format(marker_name, bodies[1].id)
    end
    join(bodies)
    set_ignore(record, spec.ignore)
  end)
  if succeeded then return end
  for _, body in ipairs(bodies) do body:remove() end
  deformable.on_behalf_of(classes[marker_name].name, error, fault, 0)
end

return deformable
