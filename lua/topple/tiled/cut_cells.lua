-- Which cells of a cut tile layer a body still has, whole or in part.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local convex = require "topple.tiled.convex"
local fault = require "topple.fault"
local regions = require "topple.tiled.regions"
local remains = require "topple.tiled.remains"
local scratch_world = require "topple.tiled.scratch_world"
local shapes_of_part = require "topple.tiled.part_shapes"
local terrain = require "topple.tiled.terrain"

local SIDE = regions.SIDE

--- What was solid in a cell, from its corner.
---@class topple.tiled.CellShape: topple.tiled.Shapes
---@field box topple.tiled.Box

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
      local shape = shapes_of_part(body, context.record) --[[@as topple.tiled.CellShape]]
      shapes[gid], shape.box = shape.polygons[1] and shape, boxes.around(shape.polygons)
      body:remove()
    end)
  end
  return shapes
end

--- Its result says what to draw of a cell: all, nothing, or those triangles. Cells should come row by row.
---@alias topple.tiled.CellFilter fun(gid: integer, column: integer, row: integer): boolean|number[]|nil

---@class topple.tiled.CutCells
---@field reach number How far a shape may lie from its cell's corner, in units.
---@field filter fun(body: topple.Part?, is_first: boolean, box: number[], shown: table): topple.tiled.CellFilter

--- A filter is for one region. It works out the cells whose shapes meet a box in the layer's frame, and keeps them in
--- `shown`, where it finds the rest. Cells with no shape go with the first body.
---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return topple.tiled.CutCells
return function(layer, context)
  local shapes, reach = scratch_world.use(context.world, shapes_of, layer, context), 0
  for _, gid in ipairs(layer.gids) do
    for _, side in ipairs(shapes[gid] and shapes[gid].box or {}) do reach = math.max(reach, math.abs(side)) end
  end
  local step_x, step_y = affine.apply(context.units, context.map.cell_width, context.map.cell_height)

  local function remains_in(gid, x, y, near)
    local to_cell, tile = affine.scaling(1, 1, -x, -y), layer.tiles[gid] --[[@as topple.tiled.Tile]]
    for i, polygon in ipairs(near) do near[i] = convex.mapped(polygon, to_cell) end
    local placing = affine.compose(context.units, affine.of_cell(tile, gid, context.map))
    return remains.of(shapes[gid], near, tile, placing, context.scale)
  end

  local function filter(body, is_first, box, shown)
    local around = body and affine.box(affine.of_part(body), boxes.grown(box, 2 * reach))
    local polygons = body and shapes_of_part(body, context.record, around).polygons or {}
    local bounds, last_row, in_row = {}, nil, {}
    for i, polygon in ipairs(polygons) do bounds[i] = boxes.around { polygon } end
    return function(gid, column, row)
      if not shapes[gid] then return is_first end
      local own, x, y, index = shapes[gid].box, column * step_x, row * step_y, row % SIDE * SIDE + column % SIDE + 1
      local wanted = { own[1] + x, own[2] + y, own[3] + x, own[4] + y }
      if not boxes.meet(wanted, box) then return shown[index] end
      if row ~= last_row then
        last_row, in_row = row, {}
        for i, each in ipairs(bounds) do
          if each[2] < y + reach and each[4] > y - reach then in_row[#in_row + 1] = i end
        end
      end
      local near, is_whole = {}, false
      for _, i in ipairs(in_row) do
        if boxes.meet(wanted, bounds[i]) then
          near[#near + 1], is_whole = polygons[i], is_whole or convex.holds(polygons[i], wanted)
        end
      end
      shown[index] = is_whole or remains_in(gid, x, y, near)
      return shown[index]
    end
  end
  return { reach = reach, filter = filter }
end
