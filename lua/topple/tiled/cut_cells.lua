-- Which cells of a cut tile layer a body still has, whole or in part.
local affine = require "topple.tiled.affine"
local convex = require "topple.tiled.convex"
local fault = require "topple.fault"
local regions = require "topple.tiled.regions"
local scratch_world = require "topple.tiled.scratch_world"
local terrain = require "topple.tiled.terrain"

local SIDE = regions.SIDE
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

  ---@param polygons topple.tiled.Convex[] From the cell's corner.
  local function left_of(gid, polygons)
    local left, tile = shared(polygons, shapes[gid].polygons), layer.tiles[gid] --[[@as topple.tiled.Tile]]
    local share = convex.area(left) / shapes[gid].area
    if share < ROUNDING or share > 1 - ROUNDING then return share > ROUNDING end
    local placing = affine.compose(context.units, affine.of_cell(tile, gid, context.map))
    return convex.within_tile(left, tile, placing) or false
  end

  local function filter(body, is_first, box, shown)
    local around = body and affine.box(affine.of_part(body), affine.grown(box, 2 * reach))
    local polygons, boxes, last_row, in_row = body and convex.of_part(body, around) or {}, {}, nil, {}
    for i, polygon in ipairs(polygons) do boxes[i] = affine.box_of { polygon } end
    return function(gid, column, row)
      if not shapes[gid] then return is_first end
      local own, x, y, index = shapes[gid].box, column * step_x, row * step_y, row % SIDE * SIDE + column % SIDE + 1
      local wanted = { own[1] + x, own[2] + y, own[3] + x, own[4] + y }
      if not affine.boxes_meet(wanted, box) then return shown[index] end
      if row ~= last_row then
        last_row, in_row = row, {}
        for i, each in ipairs(boxes) do
          if each[2] < y + reach and each[4] > y - reach then in_row[#in_row + 1] = i end
        end
      end
      local near, to_cell = {}, affine.scaling(1, 1, -x, -y)
      for _, i in ipairs(in_row) do
        near[#near + 1] = affine.boxes_meet(wanted, boxes[i]) and convex.mapped(polygons[i], to_cell) or nil
      end
      shown[index] = left_of(gid, near)
      return shown[index]
    end
  end
  return { reach = reach, filter = filter }
end
