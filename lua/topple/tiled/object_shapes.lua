-- Reads the outline of an object, on the map or in a tile's collision editor.
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"

local object_shapes = {}

--- Lengths are pixels, with y down.
---@class topple.tiled.ObjectShape
---@field kind "rectangle"|"ellipse"|"capsule"|"polygon"|"polyline"|"point"|"text"
---@field x number
---@field y number
---@field width number
---@field height number
---@field rotation number Degrees, clockwise about x, y.
---@field points? number[] Flat, from x, y.
---@field name string|false
---@field class string|false
---@field properties topple.tiled.Properties

local FLAGGED = { "ellipse", "capsule", "point" }

---@param node table
---@return string? kind, number[]? points
local function outline_of(node)
  for _, kind in ipairs { "polygon", "polyline" } do
    if node[kind] then
      local points = {}
      for i, point in ipairs(read.list(node, kind)) do
        points[2 * i - 1], points[2 * i] = read.number(point, "x"), read.number(point, "y")
      end
      return kind, points
    end
  end
  for _, kind in ipairs(FLAGGED) do
    if node.shape == kind or read.boolean(node, kind, false) then return kind end
  end
  return node.text and "text" or nil
end

---@type topple.tiled.ObjectShape
local BLANK = {
  kind = "rectangle", x = 0, y = 0, width = 0, height = 0, rotation = 0, name = false, class = false, properties = {},
}

---@param node table
---@param origin topple.tiled.Origin
---@param template? topple.tiled.ObjectShape Gives what the node leaves out.
---@return topple.tiled.ObjectShape
function object_shapes.read(node, origin, template)
  local base = template or BLANK
  local kind, points = outline_of(node)
  local width, height = read.number(node, "width", 0), read.number(node, "height", 0)
  return {
    kind = kind or base.kind,
    points = points or not kind and base.points or nil,
    x = read.number(node, "x", 0),
    y = read.number(node, "y", 0),
    width = width ~= 0 and width or base.width,
    height = height ~= 0 and height or base.height,
    rotation = read.number(node, "rotation", base.rotation),
    name = read.text(node, "name", base.name),
    class = read.class(node) or base.class,
    properties = properties.merged(base.properties, properties.read(node, origin)),
  }
end

return object_shapes
