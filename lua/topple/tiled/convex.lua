-- Convex polygons, to which the pictures of cut bodies are clipped. Unlike `topple.geometry`, this takes any sliver.
local affine = require "topple.tiled.affine"

local convex = {}

--- A flat list of coordinates, in either winding.
---@alias topple.tiled.Convex number[]

---@param polygon topple.tiled.Convex
---@return number area Negative if it is clockwise.
local function signed_area(polygon)
  local sum, x, y = 0, polygon[1], polygon[2]
  for i = 3, #polygon - 3, 2 do
    sum = sum + (polygon[i] - x) * (polygon[i + 3] - y) - (polygon[i + 1] - y) * (polygon[i + 2] - x)
  end
  return sum / 2
end

---@param polygons topple.tiled.Convex[]
---@return number
function convex.area(polygons)
  local sum = 0
  for _, polygon in ipairs(polygons) do sum = sum + math.abs(signed_area(polygon)) end
  return sum
end

---@param polygon topple.tiled.Convex
---@return number
function convex.perimeter(polygon)
  local sum, x, y = 0, polygon[#polygon - 1], polygon[#polygon]
  for i = 1, #polygon, 2 do
    local across, down = polygon[i] - x, polygon[i + 1] - y
    sum, x, y = sum + math.sqrt(across * across + down * down), polygon[i], polygon[i + 1]
  end
  return sum
end

---@param least number
---@param polygons topple.tiled.Convex[]
---@return topple.tiled.Convex[]
function convex.thicker_than(least, polygons)
  local list = {}
  for _, polygon in ipairs(polygons) do
    if 2 * math.abs(signed_area(polygon)) > least * convex.perimeter(polygon) then list[#list + 1] = polygon end
  end
  return list
end

---@param polygon topple.tiled.Convex
---@param map topple.tiled.Affine
---@return topple.tiled.Convex
function convex.mapped(polygon, map)
  local mapped = {}
  for i = 1, #polygon, 2 do mapped[i], mapped[i + 1] = affine.apply(map, polygon[i], polygon[i + 1]) end
  return mapped
end

---@param polygon topple.tiled.Convex
---@param box topple.tiled.Box
---@return boolean
function convex.holds(polygon, box)
  local inside, x, y = signed_area(polygon) < 0 and -1 or 1, polygon[#polygon - 1], polygon[#polygon]
  for i = 1, #polygon, 2 do
    local along_x, along_y = inside * (polygon[i] - x), inside * (polygon[i + 1] - y)
    if along_x * (box[along_x > 0 and 2 or 4] - y) < along_y * (box[along_y > 0 and 3 or 1] - x) then return false end
    x, y = polygon[i], polygon[i + 1]
  end
  return true
end

--- What lies to one side of a window's edge, by Sutherland and Hodgman's method.
---@param polygon topple.tiled.Convex
---@param window topple.tiled.Convex
---@param edge integer The index of the point that it ends at.
---@param side number 1 for its left, or -1.
---@return topple.tiled.Convex?
local function beside(polygon, window, edge, side)
  local from_x, from_y = window[(edge - 3) % #window + 1], window[(edge - 2) % #window + 1]
  local along_x, along_y, kept = side * (window[edge] - from_x), side * (window[edge + 1] - from_y), {}
  if along_x == 0 and along_y == 0 then return side * signed_area(window) > 0 and polygon or nil end
  local last_x, last_y = polygon[#polygon - 1], polygon[#polygon]
  local last_depth = along_x * (last_y - from_y) - along_y * (last_x - from_x)
  for i = 1, #polygon, 2 do
    local x, y = polygon[i], polygon[i + 1]
    local depth = along_x * (y - from_y) - along_y * (x - from_x)
    if depth * last_depth < 0 then
      local share = depth / (depth - last_depth)
      kept[#kept + 1], kept[#kept + 2] = x + (last_x - x) * share, y + (last_y - y) * share
    end
    if depth >= 0 then kept[#kept + 1], kept[#kept + 2] = x, y end
    last_x, last_y, last_depth = x, y, depth
  end
  return kept[6] and kept
end

--- What the two share.
---@param polygon topple.tiled.Convex?
---@param window topple.tiled.Convex
---@return topple.tiled.Convex?
function convex.clip(polygon, window)
  local inside = signed_area(window) < 0 and -1 or 1
  for edge = 1, #window, 2 do polygon = polygon and beside(polygon, window, edge, inside) end
  return polygon
end

--- Adds to a list the pieces of a polygon that are not in a window.
---@param list topple.tiled.Convex[]
---@param polygon topple.tiled.Convex?
---@param window topple.tiled.Convex
function convex.add_outside(list, polygon, window)
  if not convex.clip(polygon, window) then
    list[#list + 1] = polygon
    return
  end
  local inside = signed_area(window) < 0 and -1 or 1
  for edge = 1, #window, 2 do
    list[#list + 1] = polygon and beside(polygon, window, edge, -inside)
    polygon = polygon and beside(polygon, window, edge, inside)
  end
end

--- Adds the corners of a polygon's triangles to a flat list.
---@param corners number[]
---@param polygon topple.tiled.Convex
function convex.add_triangles(corners, polygon)
  for i = 3, #polygon - 3, 2 do
    table.move(polygon, 1, 2, #corners + 1, corners)
    table.move(polygon, i, i + 3, #corners + 1, corners)
  end
end

return convex
