-- Draws a tile layer. It is cut into square regions, and the sprites of one are packed when it comes into view.
local affine = require "topple.tiled.affine"
local compat = require "topple.compat"
local sprites = require "topple.tiled.sprites"
local topple = require "topple"

local SIDE = 32 -- of a region, in cells
local MIN_PIXELS = 1.5 -- smaller than this on the screen, one cell stands for a square of them

---@class topple.tiled.Region
---@field x integer Its first cell.
---@field y integer
---@field chunks topple.tiled.Chunk[]

--- Cells that are drawn in one call: those of one image, or of one animated tile.
---@class topple.tiled.Batch
---@field tile topple.tiled.Tile The first.
---@field cells integer[] A gid, a column and a row for each.
---@field packed table<topple.tiled.Tile, string> By the frame that `tile` shows.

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
local function cut(layer, map)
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
local function overhang(layer, map)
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
---@return integer gid
local function sample(region, column, row, side)
  for i = 0, side - 1 do
    local gid = cell_at(region, region.x + column + i, region.y + row + i)
    if gid ~= 0 then return gid end
  end
  return 0
end

--- Tiles that overlap must be drawn row by row across the whole layer, so then each row is a band of its own.
---@param region topple.tiled.Region
---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
---@param stride integer
---@param overlaps boolean
---@return topple.tiled.Batch[][] bands
local function gather(region, layer, map, stride, overlaps)
  local bands, by_key = {}, {}
  for down = 0, SIDE - 1, stride do
    if overlaps or down == 0 then bands[#bands + 1] = {} end
    local band, row = bands[#bands], map.upwards and SIDE - stride - down or down
    for across = 0, SIDE - 1, stride do
      local column = map.leftwards and SIDE - stride - across or across
      local gid = sample(region, column, row, stride)
      local tile = layer.tiles[gid]
      local key = tile and (tile.frames[1] and tile or tile.image)
      if key then
        local batch = by_key[key]
        if not batch or overlaps and batch ~= band[#band] then
          batch = { tile = tile, cells = {}, packed = {} }
          band[#band + 1], by_key[key] = batch, batch
        end
        local cells = batch.cells
        cells[#cells + 1], cells[#cells + 2], cells[#cells + 3] = gid, column, row
      end
    end
  end
  return bands
end

---@param g topple.Graphics
---@param grid topple.tiled.Affine From cells to the world. Its axes are at right angles.
---@return number left, number top, number right, number bottom
local function cells_in_view(g, grid)
  local middle, half = (g.min + g.max) / 2 - { grid.x, grid.y }, (g.max - g.min) / 2
  local function span(x, y)
    local along, reach = middle.x * x + middle.y * y, math.abs(half.x * x) + math.abs(half.y * y)
    return (along - reach) / (x * x + y * y), (along + reach) / (x * x + y * y)
  end
  local left, right = span(grid.ux, grid.uy)
  local top, bottom = span(grid.vx, grid.vy)
  return left, top, right, bottom
end

---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@return topple.tiled.Painter
return function(plan, context)
  local layer, map = plan.layer, context.map
  local rows, reach = cut(layer, map), overhang(layer, map)
  local margin_x, margin_y = reach / map.cell_width, reach / map.cell_height
  local cell = affine.scaling(map.cell_width, map.cell_height)
  local angle, x, y = 0, affine.apply(context.to_world, layer.x, layer.y) -- until its body moves
  local stride, turned, kept = 0, context.units, {} -- `kept` has the bands of the regions that were in view last time

  ---@param g topple.Graphics
  ---@param batch topple.tiled.Batch
  ---@param frame topple.tiled.Tile
  local function pack(g, batch, frame)
    local quads, looks, cells = {}, {}, batch.cells
    local scaling = affine.compose(turned, affine.scaling(stride, stride))
    for i = 1, #cells, 3 do
      local gid = cells[i]
      local tile = layer.tiles[gid] --[[@as topple.tiled.Tile]]
      looks[gid] = looks[gid] or {
        rect = sprites.rect(g, tile == batch.tile and frame or tile),
        placing = affine.compose(scaling, affine.of_cell(tile, gid, map)),
      }
      local look = looks[gid]
      local across, down = affine.apply(turned, affine.apply(cell, cells[i + 1], cells[i + 2]))
      quads[#quads + 1] = look.rect and sprites.pack(tile, look.rect, look.placing, across, down)
    end
    return table.concat(quads)
  end

  local function draw_band(g, band, offset)
    for _, batch in ipairs(band) do
      local frame = sprites.frame(batch.tile, context.world.time)
      batch.packed[frame] = batch.packed[frame] or pack(g, batch, frame)
      if batch.packed[frame] ~= "" then sprites.draw(g, frame.image, batch.packed[frame], layer.tint, offset) end
    end
  end

  return function(g, shift)
    local body, last_angle, wanted = plan.entry.bodies[1], angle, 1
    if body and body.alive and not body.parent then x, y, angle = body:pose(g.blend) end
    local pixels = g.scale * context.scale * math.max(map.cell_width, map.cell_height)
    while wanted < SIDE and wanted * pixels < MIN_PIXELS do wanted = 2 * wanted end
    local before = wanted == stride and angle == last_angle and kept or {}
    stride, turned, kept = wanted, affine.compose(affine.rotation(math.deg(angle), 0, 0), context.units), {}
    local grid = affine.compose(turned, cell)
    grid.x, grid.y = x + shift.x, y + shift.y
    local left, top, right, bottom = cells_in_view(g, grid)

    for _, row in ipairs(rows) do
      local seen = {}
      if row[1].y <= bottom + margin_y and row[1].y + SIDE >= top - margin_y then
        for _, region in ipairs(row) do
          if region.x <= right + margin_x and region.x + SIDE >= left - margin_x then
            kept[region] = before[region] or gather(region, layer, map, stride, reach > 0 and stride == 1)
            local offset = topple.vec(affine.apply(grid, region.x, region.y))
            seen[#seen + 1] = { bands = kept[region], offset = offset }
          end
        end
      end
      for band = 1, seen[1] and #seen[1].bands or 0 do
        for _, region in ipairs(seen) do draw_band(g, region.bands[band], region.offset) end
      end
    end
  end
end
