-- Draws a tile layer. The sprites of a region are packed when it comes into view.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local cut_cells = require "topple.tiled.cut_cells"
local records = require "topple.tiled.records"
local regions = require "topple.tiled.regions"
local sprites = require "topple.tiled.sprites"
local topple = require "topple"

local SIDE = regions.SIDE
local MIN_PIXELS = 1.5 -- smaller than this on the screen, one cell stands for a square of them

---@class topple.tiled.DrawnRegion
---@field bands topple.tiled.Batch[][]
---@field box topple.tiled.Box That the shapes of its cells lie in, in the layer's frame.
---@field shown table<integer, boolean|number[]> Of a cut layer: what is left of each cell.
---@field changed? topple.tiled.Box Where it has been carved since.

--- What one body showed in the last frame.
---@class topple.tiled.Drawn
---@field stride integer
---@field mass number|false Of the body of a cut layer. It shows that a part has been added or removed.
---@field turned topple.tiled.Affine From pixels to the world, with no translation.
---@field regions table<topple.tiled.Region, topple.tiled.DrawnRegion>
---@field packed table<topple.tiled.Batch, table<topple.tiled.Tile, string>> By the frame that the batch's tile shows.

---@class topple.tiled.TilePainter
---@field layer topple.tiled.Layer
---@field context topple.tiled.Context
---@field rows topple.tiled.Region[][]
---@field overhang number Of the tiles, in pixels.
---@field cell topple.tiled.Affine From cells to pixels.
---@field grid topple.tiled.Affine From cells to the layer's frame.
---@field cut? topple.tiled.CutCells Once the layer has been cut.
local Painter = {}
Painter.__index = Painter

--- A box round a piece, in its own frame.
---@param piece topple.Part
---@return topple.tiled.Box
local function own_box(piece)
  local low, high = piece:bounds()
  return affine.box(affine.inverse(affine.of_part(piece)), { low.x, low.y, high.x, high.y })
end

---@param g topple.Graphics
---@param drawn topple.tiled.Drawn
---@param batch topple.tiled.Batch
---@param frame topple.tiled.Tile
---@return string
function Painter:pack(g, drawn, batch, frame)
  local quads, looks, cells = {}, {}, batch.cells
  local scaling = affine.compose(drawn.turned, affine.scaling(drawn.stride, drawn.stride))
  for i = 1, #cells, 3 do
    local gid = cells[i]
    local tile = self.layer.tiles[gid] --[[@as topple.tiled.Tile]]
    looks[gid] = looks[gid] or {
      rect = sprites.rect(g, tile == batch.tile and frame or tile),
      placing = affine.compose(scaling, affine.of_cell(tile, gid, self.context.map)),
    }
    local look = looks[gid]
    local across, down = affine.apply(drawn.turned, affine.apply(self.cell, cells[i + 1], cells[i + 2]))
    quads[#quads + 1] = look.rect and sprites.pack(tile, look.rect, look.placing, across, down)
  end
  return table.concat(quads)
end

---@param g topple.Graphics
---@param drawn topple.tiled.Drawn
---@param was_packed table<topple.tiled.Batch, table<topple.tiled.Tile, string>>
---@param band topple.tiled.Batch[]
---@param offset topple.Vec
function Painter:draw_band(g, drawn, was_packed, band, offset)
  for _, batch in ipairs(band) do
    local frame, packed = sprites.frame(batch.tile, self.context.world.time), was_packed[batch] or {}
    drawn.packed[batch], packed[frame] = packed, packed[frame] or self:pack(g, drawn, batch, frame)
    if packed[frame] ~= "" then
      sprites.draw(g, frame.image, packed[frame], self.layer.tint, offset, batch.triangles)
    end
  end
end

---@param region topple.tiled.Region
---@param stride integer
---@param body topple.Part?
---@param is_first boolean
---@param last topple.tiled.DrawnRegion?
---@return topple.tiled.DrawnRegion
function Painter:gather(region, stride, body, is_first, last)
  if last and not last.changed then return last end
  local cells, cut = affine.box(self.grid, { region.x, region.y, region.x + SIDE, region.y + SIDE }), self.cut
  local drawn = { box = boxes.grown(cells, cut and cut.reach or 0), shown = last and last.shown or {} }
  local box = last and last.changed or is_first and drawn.box or boxes.overlap(drawn.box, own_box(assert(body)))
  local filter = cut and cut.filter(body, is_first, box, drawn.shown)
  drawn.bands = regions.gather(region, self.layer, self.context.map, stride, self.overhang > 0 and stride == 1, filter)
  return drawn
end

--- The cells whose pictures may show, or whose shapes a piece may have.
---@param g topple.Graphics
---@param grid topple.tiled.Affine From cells to the world.
---@param piece topple.Part?
---@return topple.tiled.Box
function Painter:cells_wanted(g, grid, piece)
  local seen, map = affine.box(affine.inverse(grid), boxes.view(g)), self.context.map
  local across, down = self.overhang / map.cell_width, self.overhang / map.cell_height
  local box = { seen[1] - across, seen[2] - down, seen[3] + across, seen[4] + down }
  if not piece then return box end
  local own = affine.box(affine.inverse(self.grid), own_box(piece))
  local reach = self.cut.reach / self.context.scale / math.min(map.cell_width, map.cell_height)
  return boxes.overlap(box, boxes.grown(own, reach))
end

--- Draws what one body shows: all of a layer that has not been cut.
---@param g topple.Graphics
---@param frame topple.tiled.Affine From the layer's frame to the world.
---@param body topple.Part?
---@param is_first boolean
---@param last topple.tiled.Drawn?
---@return topple.tiled.Drawn
function Painter:draw(g, frame, body, is_first, last)
  local grid, turned, stride = affine.compose(frame, self.grid), affine.compose(frame, self.context.units), 1
  local pixels = g.scale * math.max(affine.axis_lengths(grid))
  while stride < SIDE and stride * pixels < MIN_PIXELS do stride = 2 * stride end
  turned.x, turned.y = 0, 0
  local mass = self.cut and body and body.body.mass or false
  local drawn = { stride = stride, mass = mass, turned = turned, regions = {}, packed = {} }
  local kept = last and last.stride == stride and last.mass == mass and last.regions or {}
  local was_packed = last and affine.have_same_axes(last.turned, turned) and last.packed or {}
  local wanted = self:cells_wanted(g, grid, not is_first and body or nil)

  for _, row in ipairs(self.rows) do
    local seen = {}
    for _, region in ipairs(row[1].y <= wanted[4] and row[1].y + SIDE >= wanted[2] and row or seen) do
      if region.x <= wanted[3] and region.x + SIDE >= wanted[1] then
        drawn.regions[region] = self:gather(region, stride, body, is_first, kept[region])
        local offset = topple.vec(affine.apply(grid, region.x, region.y))
        seen[#seen + 1] = { bands = drawn.regions[region].bands, offset = offset }
      end
    end
    for band = 1, seen[1] and #seen[1].bands or 0 do
      for _, region in ipairs(seen) do self:draw_band(g, drawn, was_packed, region.bands[band], region.offset) end
    end
  end
  return drawn
end

---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@return topple.tiled.Painter
return function(plan, context)
  local layer, map, link = plan.layer, context.map, context.links[plan.entry]
  local cell = affine.scaling(map.cell_width, map.cell_height)
  local painter = setmetatable({
    layer = layer, context = context, rows = regions.rows(layer, map), overhang = regions.overhang(layer, map),
    cell = cell, grid = affine.compose(context.units, cell),
  }, Painter)
  local home = affine.scaling(1, 1, affine.apply(context.to_world, layer.x, layer.y)) -- until its body moves

  return function(g, shift)
    local drawn = records.drawn(context.world, context.record)
    local function paint(key, frame, body, is_first)
      local shifted = affine.compose(affine.scaling(1, 1, shift:unpack()), frame)
      drawn[key] = painter:draw(g, shifted, body, is_first, drawn[key])
    end
    painter.cut = painter.cut or link.cut and cut_cells(layer, context)
    local first = plan.entry.bodies[1] ---@type topple.Body?
    first = first and first.alive and first or nil
    home = first and affine.of_part(first, g.blend) or home
    paint(first or link, home, first, true)
    for _, part in ipairs(link.cut and records.parts_of(link) or {}) do
      if part ~= first and part.alive and part.body.enabled then
        paint(part, affine.of_part(part, g.blend), part, false)
      elseif part ~= first then
        drawn[part] = nil
      end
    end
  end
end
