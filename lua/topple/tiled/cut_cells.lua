-- Which cells of a cut tile layer a body still has, whole or in part.
local affine = require "topple.tiled.affine"
local convex = require "topple.tiled.convex"
local fault = require "topple.fault"
local scratch_world = require "topple.tiled.scratch_world"
local terrain = require "topple.tiled.terrain"

local ROUNDING = 1e-3 -- of a cell's solid area

--- What was solid in a cell, from its corner.
---@class topple.tiled.CellShape
---@field polygons topple.tiled.Convex[]
---@field box topple.tiled.Box
---@field area number With each overlap counted as `shared` counts it.

---@param polygons topple.tiled.Convex[]
---@param windows topple.tiled.Convex[]
---@return topple.tiled.Convex[]
local function shared(polygons, windows)
  local list = {}
  for _, polygon in ipairs(polygons) do
    for _, window in ipairs(windows) do list[#list + 1] = convex.clip(polygon, window) end
  end
  return list
end

--- A tile that the file has made invalid since a world was saved counts as one with no shape.
---@param scratch topple.World
---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return table<integer, topple.tiled.CellShape> shapes By gid.
local function shapes_of(scratch, layer, context)
  local shapes = {}
  for _, gid in ipairs(layer.gids) do
    fault.catch(function()
      local spec = { type = "static", parts = terrain.parts_of(gid, layer, context) }
      local body = fault.engine(scratch.body, scratch, spec)
      local polygons = convex.of_part(body)
      shapes[gid] = polygons[1]
        and { polygons = polygons, box = affine.box_of(polygons), area = convex.area(shared(polygons, polygons)) }
      body:remove()
    end)
  end
  return shapes
end

--- Its result says what to draw of a cell: all, nothing, or those triangles. Cells should come row by row.
---@alias topple.tiled.CellFilter fun(gid: integer, column: integer, row: integer): boolean|number[]|nil

---@class topple.tiled.CutCells
---@field reach number How far a shape may lie from its cell's corner, in units.
---@field filter fun(body: topple.Part?, box: topple.tiled.Box, is_first: boolean): topple.tiled.CellFilter

--- A filter is for the cells whose shapes lie in a box of the layer's frame. Those with none go with the first body.
---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return topple.tiled.CutCells
return function(layer, context)
  local shapes, reach = scratch_world.use(context.world, shapes_of, layer, context), 0
  for _, gid in ipairs(layer.gids) do
    for _, side in ipairs(shapes[gid] and shapes[gid].box or {}) do reach = math.max(reach, math.abs(side)) end
  end
  local step_x, step_y = affine.apply(context.units, context.map.cell_width, context.map.cell_height)

  local function filter(body, box, is_first)
    local polygons, boxes = body and convex.of_part(body, affine.box(affine.of_part(body), box)) or {}, {}
    for i, polygon in ipairs(polygons) do boxes[i] = affine.box_of { polygon } end
    local last_row, in_row = nil, {}
    return function(gid, column, row)
      local shape, x, y = shapes[gid], column * step_x, row * step_y
      if not shape then return is_first end
      if row ~= last_row then
        last_row, in_row = row, {}
        for i, own in ipairs(boxes) do in_row[#in_row + 1] = own[2] < y + reach and own[4] > y - reach and i or nil end
      end
      local near, to_cell = {}, affine.scaling(1, 1, -x, -y)
      local wanted = { shape.box[1] + x, shape.box[2] + y, shape.box[3] + x, shape.box[4] + y }
      for _, i in ipairs(in_row) do
        near[#near + 1] = affine.boxes_meet(wanted, boxes[i]) and convex.mapped(polygons[i], to_cell) or nil
      end
      local left = shared(near, shape.polygons)
      local share = convex.area(left) / shape.area
      if share < ROUNDING or share > 1 - ROUNDING then return share > ROUNDING end
      local tile = layer.tiles[gid] --[[@as topple.tiled.Tile]]
      return convex.within_tile(left, tile, affine.compose(context.units, affine.of_cell(tile, gid, context.map)))
    end
  end
  return { reach = reach, filter = filter }
end
