-- Objects as the specs of bodies, and as the entries of `map.objects`.
local affine = require "topple.tiled.affine"
local fields = require "topple.tiled.fields"
local properties = require "topple.tiled.properties"
local shapes = require "topple.tiled.shapes"
local tilesets = require "topple.tiled.tilesets"
local topple = require "topple"
local warnings = require "topple.tiled.warnings"

local bodies = {}

local SHAPE_FIELDS = { "box", "circle", "capsule", "polygon", "segment", "chain", "parts" }

---@class topple.tiled.Object
---@field id? integer Tiled's, by which a property refers to it.
---@field name? string
---@field class? string
---@field position topple.Vec The point that Tiled gives as its X and Y.
---@field center topple.Vec The middle of its box, where its body starts; for a point or a list of them, `position`.
---@field size topple.Vec
---@field angle number
---@field points? topple.Vec[] Of a polygon or a polyline, in the world.
---@field text? string
---@field properties table<string, any>
---@field visible boolean Assign false to hide its picture or text.
---@field body? topple.Body

---@class topple.tiled.Placed
---@field thing topple.tiled.Thing
---@field object topple.tiled.Object
---@field inside topple.tiled.Affine From the pixels of its tile or figure to its body's frame.
---@field spec? table

--- From the pixels of its tile or figure to its own, and its middle in those.
---@param thing topple.tiled.Thing
---@return topple.tiled.Affine, number x, number y
local function layout(thing)
  local tile = thing.tile
  if not tile then
    local has_box = not thing.points and thing.kind ~= "point"
    return affine.scaling(1, 1), has_box and thing.width / 2 or 0, has_box and thing.height / 2 or 0
  end
  local map, alignment = affine.of_tile(tile, thing.gid, thing.width, thing.height), tile.set.alignment
  map.x, map.y = map.x - alignment[1] * thing.width, map.y + (1 - alignment[2]) * thing.height
  return map, affine.apply(map, tile.width / 2, tile.height / 2)
end

---@param placed topple.tiled.Placed
---@param layer topple.tiled.Layer
---@param site topple.tiled.Site
---@return table? spec
local function shape_of(placed, layer, site)
  local thing, tile = placed.thing, placed.thing.tile
  local collidable = fields.collidable(thing.properties, layer.properties, site.map)
  if collidable == false then return nil end
  if not tile then return shapes.of(thing, placed.inside, site) end
  local parts = shapes.of_tile(tile, placed.inside, site)
  if parts[1] then return { parts = parts } end
  local is_solid = collidable or fields.body_type(thing.properties, site.map)
    or fields.body_type(layer.properties, site.map)
  return is_solid and shapes.whole_tile(tile, placed.inside, site) or nil
end

--- Adds all but the shape to a spec.
---@param spec table
---@param placed topple.tiled.Placed
---@param layer topple.tiled.Layer
---@param site topple.tiled.Site
---@return table spec
local function with_fields(spec, placed, layer, site)
  local thing, object = placed.thing, placed.object
  spec.x, spec.y, spec.angle = object.center.x, object.center.y, object.angle
  spec.type, spec.order = "static", layer.order
  spec.color = thing.tile and tilesets.has_picture(thing.tile) and shapes.CLEAR or nil
  spec.visible = thing.visible and (layer.visible or spec.color ~= nil)
  fields.apply(spec, fields.OF_BODY, layer, site)
  spec.name = object.name or spec.name
  fields.apply(spec, fields.OF_BODY, thing, site)
  return spec
end

--- The spec as the option `object` leaves it.
---@param planned table
---@param object topple.tiled.Object
---@param site topple.tiled.Site
---@return table? spec Nil if it is turned down, or has no shape.
local function customized(planned, object, site)
  local spec = properties.merged({ data = {} }, planned)
  local answer = site.object(object, spec)
  if answer == false then return nil end
  if type(answer) == "table" and not getmetatable(answer) then spec = answer end
  if spec.position and spec.x == planned.x and spec.y == planned.y then spec.x, spec.y = nil, nil end -- they would win
  for _, field in ipairs(SHAPE_FIELDS) do
    if spec[field] ~= nil then return spec end
  end
end

---@param placed topple.tiled.Placed
---@param layer topple.tiled.Layer
---@param site topple.tiled.Site
---@return table? spec
local function spec_of(placed, layer, site)
  local warned = #site.map.warnings
  local shape = shape_of(placed, layer, site)
  if not site.object then return shape and with_fields(shape, placed, layer, site) end
  local spec = customized(with_fields(shape or {}, placed, layer, site), placed.object, site)
  if not spec then warnings.truncate(site.map, warned) end
  return spec
end

---@param thing topple.tiled.Thing
---@param layer topple.tiled.Layer
---@param site topple.tiled.Site
---@return topple.tiled.Placed
function bodies.plan(thing, layer, site)
  local frame = affine.compose(site.to_world, affine.turning(thing.rotation, layer.x + thing.x, layer.y + thing.y))
  local inside, middle_x, middle_y = layout(thing)
  inside.x, inside.y = inside.x - middle_x, inside.y - middle_y
  local object = {
    id = thing.id or nil,
    name = thing.name or nil,
    class = thing.class or nil,
    position = topple.vec(frame.x, frame.y),
    center = topple.vec(affine.apply(frame, middle_x, middle_y)),
    size = topple.vec(thing.width * site.scale, thing.height * site.scale),
    angle = math.rad(thing.rotation) * site.down + 0.0,
    points = thing.points and {},
    text = thing.text and thing.text.text or nil,
    properties = thing.properties,
    visible = true,
  }
  for i = 2, thing.points and #thing.points or 0, 2 do
    object.points[i // 2] = topple.vec(affine.apply(frame, thing.points[i - 1], thing.points[i]))
  end

  local placed = { thing = thing, object = object, inside = affine.compose(site.units, inside) }
  placed.spec = site.is_built(layer) and spec_of(placed, layer, site) or nil
  object.visible = object.visible and (placed.spec ~= nil or thing.visible) -- a body has a `visible` of its own
  return placed
end

return bodies
