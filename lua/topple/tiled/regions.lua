-- Divides a tile layer into square regions, and sorts the cells of one into batches.
local affine = require "topple.tiled.affine"
local compat = require "topple.compat"

local regions = {}

local SIDE = 32 -- of a region, in cells
regions.SIDE = SIDE

---@class topple.tiled.Region
---@field x integer Its first cell.
---@field y integer
---@field chunks topple.tiled.Chunk[]

--- Cells that are drawn in one call: those of one image or of one animated tile, or one that has been cut.
---@class topple.tiled.Batch
---@field tile topple.tiled.Tile The first.
---@field cells integer[] A gid, a column and a row for each.
---@field triangles? number[] What is left of a cut one.

---@param set table<integer, any>
---@param backwards boolean
---@return any[] values In order of their keys.
local function in_order(set, backwards)
  local list = {}
  for key in compat.pairs(set) do list[#list + 1] = key end
  table.sort(list, backwards and function(a, b) return a > b end or nil)
  for i, key in ipairs(list) do list[i] = set[key] end
  return list
end

---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
---@return topple.tiled.Region[][] rows In the map's order of drawing.
function regions.rows(layer, map)
  local rows = {}
  for _, chunk in ipairs(layer.chunks) do
    for y = math.floor(chunk.y / SIDE), math.floor((chunk.y + chunk.height - 1) / SIDE) do
      rows[y] = rows[y] or {}
      for x = math.floor(chunk.x / SIDE), math.floor((chunk.x + chunk.width - 1) / SIDE) do
        rows[y][x] = rows[y][x] or { x = x * SIDE, y = y * SIDE, chunks = {} }
        table.insert(rows[y][x].chunks, chunk)
      end
    end
  end
  for y, row in compat.pairs(rows) do rows[y] = in_order(row, map.leftwards) end
  return in_order(rows, map.upwards)
end

--- How many pixels the layer's tiles reach out of their cells.
---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
---@return number
function regions.overhang(layer, map)
  local most = 0
  for gid, tile in compat.pairs(layer.tiles) do
    if tile then
      for corner = 0, 1 do
        local x, y = affine.apply(affine.of_cell(tile, gid, map), corner * tile.width, corner * tile.height)
        most = math.max(most, -x, -y, x - map.cell_width, y - map.cell_height)
      end
    end
  end
  return most
end

---@param region topple.tiled.Region
---@param x integer
---@param y integer
---@return integer gid
local function cell_at(region, x, y)
  for _, chunk in ipairs(region.chunks) do
    local column, row = x - chunk.x, y - chunk.y
    if column >= 0 and column < chunk.width and row >= 0 and row < chunk.height then
      return (compat.from_bytes("<I4", chunk.cells, 4 * (row * chunk.width + column) + 1))
    end
  end
  return 0
end

--- Samples a square by the first tile on its diagonal, so that no floor or wall falls between samples.
---@param region topple.tiled.Region
---@param column integer
---@param row integer
---@param side integer
---@return integer gid, integer x, integer y
local function sample(region, column, row, side)
  for i = 0, side - 1 do
    local x, y = region.x + column + i, region.y + row + i
    local gid = cell_at(region, x, y)
    if gid ~= 0 then return gid, x, y end
  end
  return 0, 0, 0
end

--- Tiles that overlap must be drawn row by row across the whole layer, so then each row is a band of its own.
---@param region topple.tiled.Region
---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
---@param stride integer
---@param overlaps boolean
---@param filter? topple.tiled.CellFilter
---@return topple.tiled.Batch[][] bands
function regions.gather(region, layer, map, stride, overlaps, filter)
  local bands, by_key = {}, {}
  for down = 0, SIDE - 1, stride do
    if overlaps or down == 0 then bands[#bands + 1] = {} end
    local band, row = bands[#bands], map.upwards and SIDE - stride - down or down
    for across = 0, SIDE - 1, stride do
      local column = map.leftwards and SIDE - stride - across or across
      local gid, x, y = sample(region, column, row, stride)
      local tile = layer.tiles[gid]
      local key = tile and (tile.frames[1] and tile or tile.image)
      local shown = key and (not filter or filter(gid, x, y))
      if shown then
        local triangles = stride == 1 and shown ~= true and shown or nil
        local batch = by_key[triangles or key]
        if not batch or overlaps and batch ~= band[#band] then
          batch = { tile = tile, cells = {}, triangles = triangles }
          band[#band + 1], by_key[triangles or key] = batch, batch
        end
        local cells = batch.cells
        cells[#cells + 1], cells[#cells + 2], cells[#cells + 3] = gid, column, row
      end
    end
  end
  return bands
end

return regions
