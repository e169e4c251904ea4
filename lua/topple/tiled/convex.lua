-- Convex polygons, to which the pictures of cut bodies are clipped. Unlike `topple.geometry`, this takes any sliver.
local affine = require "topple.tiled.affine"
local frames = require "topple.cutting.frames"
local geometry = require("topple").geometry
local parts_near = require "topple.cutting.nearby"

local convex = {}

--- A flat list of coordinates, in either winding.
---@alias topple.tiled.Convex number[]

local UNIT_SQUARE = { 0, 0, 1, 0, 1, 1, 0, 1 }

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
---@param map topple.tiled.Affine
---@return topple.tiled.Convex
function convex.mapped(polygon, map)
  local mapped = {}
  for i = 1, #polygon, 2 do mapped[i], mapped[i + 1] = affine.apply(map, polygon[i], polygon[i + 1]) end
  return mapped
end

--- What the two share, by Sutherland and Hodgman's method.
---@param polygon topple.tiled.Convex
---@param window topple.tiled.Convex
---@return topple.tiled.Convex?
function convex.clip(polygon, window)
  local sign, from_x, from_y = signed_area(window) < 0 and -1 or 1, window[#window - 1], window[#window]
  for k = 1, #window, 2 do
    local along_x, along_y, kept = sign * (window[k] - from_x), sign * (window[k + 1] - from_y), {}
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
    if #kept < 6 then return nil end
    polygon, from_x, from_y = kept, window[k], window[k + 1]
  end
  return polygon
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

--- What the polygons cover of a tile's picture, as the option `triangles` of `g:sprites`.
---@param polygons topple.tiled.Convex[]
---@param tile topple.tiled.Tile
---@param placing topple.tiled.Affine From the tile's pixels to the polygons' frame.
---@return number[]? triangles Nil if they cover none.
function convex.within_tile(polygons, tile, placing)
  local to_square, corners = affine.inverse(affine.compose(placing, affine.scaling(tile.width, tile.height))), {}
  for _, polygon in ipairs(polygons) do
    convex.add_triangles(corners, convex.clip(convex.mapped(polygon, to_square), UNIT_SQUARE) or {})
  end
  return corners[1] and corners
end

--- A part's own shape, in its own frame. A line with no thickness has none.
---@param part topple.Part
---@return topple.Vec[][]
local function pieces_of(part)
  local kind = part.shape
  if part.round == 0 then
    if kind == "box" then return { geometry.box(part.box[1], part.box[2]) } end
    if kind == "polygon" then return geometry.decompose(part.polygon) end
    if kind == "segment" or kind == "chain" then return {} end
  end
  local outline = frames.map(part:vertices(), function(point) return part:to_local(point) end)
  local is_valid, pieces = pcall(geometry.decompose, outline) -- rounding may have made it touch itself
  return is_valid and pieces or { geometry.hull(outline) }
end

--- The shapes of a part and those under it, in its own frame.
---@param top topple.Part
---@param box? topple.tiled.Box In the world. Parts that are far from it may be left out.
---@return topple.tiled.Convex[]
function convex.of_part(top, box)
  local low, high = top:bounds()
  if box then low, high = affine.corners(box) end
  local polygons, inwards = {}, frames.in_body(top).inwards
  for _, part in ipairs(parts_near(top, low, high)) do
    local outwards = frames.in_body(part).outwards
    for _, piece in ipairs(pieces_of(part)) do
      local polygon = {}
      for i, point in ipairs(piece) do polygon[2 * i - 1], polygon[2 * i] = inwards(outwards(point)):unpack() end
      polygons[#polygons + 1] = polygon
    end
  end
  return polygons
end

return convex
