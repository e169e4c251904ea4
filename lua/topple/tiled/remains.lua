-- What a cut body still shows of one tile: the part of its picture where the tile's shapes are still there.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local convex = require "topple.tiled.convex"

local remains = {}

local ROUNDING = 1 / 64 -- of a map's pixel: anything thinner is not there
local UNIT_SQUARE = { 0, 0, 1, 0, 1, 1, 0, 1 }

--- Whether the windows leave none of the polygons, but for slivers.
---@param polygons topple.tiled.Convex[]
---@param windows topple.tiled.Convex[]
---@param least number A thickness.
---@return boolean
local function is_covered(polygons, windows, least)
  local uncovered = convex.thicker_than(least, polygons)
  for _, window in ipairs(windows) do
    local rest = {}
    for _, polygon in ipairs(uncovered) do convex.add_outside(rest, polygon, window) end
    uncovered = convex.thicker_than(least, rest)
    if not uncovered[1] then return true end
  end
  return false
end

--- A line has no area to show, so each length of it keeps a band across the tile.
---@param lengths topple.tiled.Convex[]
---@param line topple.tiled.Box Round the whole of it.
---@param picture topple.tiled.Box
---@return topple.tiled.Convex[]
local function bands_of(lengths, line, picture)
  local bands, across = {}, line[3] - line[1] >= line[4] - line[2] and 2 or 1
  for i, length in ipairs(lengths) do
    local box = boxes.around { length }
    box[across], box[across + 2] = picture[across], picture[across + 2]
    bands[i] = { box[1], box[2], box[3], box[2], box[3], box[4], box[1], box[4] }
  end
  return bands
end

---@param was topple.tiled.Shapes The tile's, before any cut.
---@param polygons topple.tiled.Convex[] The body's now, in the same frame.
---@param tile topple.tiled.Tile
---@param placing topple.tiled.Affine From the tile's pixels to that frame.
---@param pixel number A map's, in units.
---@return boolean|number[] shown All, nothing, or the option `triangles` of `g:sprites`.
function remains.of(was, polygons, tile, placing, pixel)
  local left, least, around = {}, ROUNDING * pixel, 0
  for _, own in ipairs(was.polygons) do
    for _, polygon in ipairs(polygons) do left[#left + 1] = convex.clip(polygon, own) end
    around = around + convex.perimeter(own)
  end
  if not convex.thicker_than(least, left)[1] then return false end
  -- Shapes may overlap, so their area can only show that something is missing.
  local may_be_whole = convex.area(left) > convex.area(was.polygons) - least * around
  if may_be_whole and is_covered(was.polygons, polygons, least) then return true end

  local from_square = affine.compose(placing, affine.scaling(tile.width, tile.height))
  if was.is_line then left = bands_of(left, boxes.around(was.polygons), affine.box(from_square, { 0, 0, 1, 1 })) end
  local to_square, corners = affine.inverse(from_square), {}
  for _, polygon in ipairs(left) do
    convex.add_triangles(corners, convex.clip(convex.mapped(polygon, to_square), UNIT_SQUARE) or {})
  end
  return corners[1] ~= nil and corners
end

return remains
