-- The solid tiles of a tile layer, as the parts of a body.
local affine = require "topple.tiled.affine"
local cells = require "topple.tiled.cells"
local compat = require "topple.compat"
local fault = require "topple.fault"
local fields = require "topple.tiled.fields"
local merge = require "topple.tiled.merge"
local properties = require "topple.tiled.properties"
local shapes = require "topple.tiled.shapes"
local tilesets = require "topple.tiled.tilesets"
local warnings = require "topple.tiled.warnings"

local terrain = {}

local MAX_PARTS, MAX_CHILDREN, LARGEST_METRES, SAFE_METRES = 4000000, 65535, 1e5, 5e5

--- What a cell holds. Tiles that collide alike share one.
---@class topple.tiled.Solid: topple.tiled.Joinable
---@field parts table[] Specs, placed from the cell's corner.

---@class topple.tiled.Terrain
---@field layer topple.tiled.Layer
---@field spec table For the body.
---@field solids table<integer, topple.tiled.Solid> By gid.
---@field most_parts integer In one cell.

---@param gid integer
local function place_of(gid) return "tile " .. gid % tilesets.ID_RANGE end

--- How many cells one box may cover, if a cell's box reaches the next one's.
---@param side number
---@param step number
---@param context topple.tiled.Context
---@return integer
local function reach(side, step, context)
  if math.abs(side - step) > 1e-9 * step then return 1 end
  return math.floor(math.min(math.max(LARGEST_METRES * context.world.meter / step, 1), 0x100000000))
end

--- What is solid in a cell, from its corner.
---@param gid integer
---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return table[] specs
function terrain.parts_of(gid, layer, context)
  local tile = layer.tiles[gid]
  if not tile then return {} end
  local collidable = context.solid[layer] or fields.collidable(tile.properties, layer.properties, context.map)
  if collidable == false then return {} end
  local map = affine.compose(context.units, affine.of_cell(tile, gid, context.map))
  local parts = shapes.of_tile(tile, map, context, tile)
  if collidable and not parts[1] then
    parts[1] = shapes.whole_tile(tile, map, context)
    fields.apply(parts[1], fields.OF_PART, tile, context)
  end
  for _, part in ipairs(parts) do part.x, part.y = part.x + 0.0, part.y + 0.0 end -- one signature for 0 and -0
  return parts
end

--- Plain boxes merge with equal ones. One-way boxes merge only along a row.
---@param parts table[]
---@param body table The spec that they go under.
---@param context topple.tiled.Context
---@return topple.tiled.Solid
local function solid_of(parts, body, context)
  local part, solid = parts[1], { parts = parts, across = 1, down = 1 }
  if parts[2] or not part.box or part.angle or part.round or part.scale or part.image or part.mass or part.own_mass then
    return solid
  end
  local is_one_way = part.one_way or part.one_way == nil and body.one_way
  solid.across = reach(part.box[1], context.map.cell_width * context.scale, context)
  solid.down = is_one_way and 1 or reach(part.box[2], context.map.cell_height * context.scale, context)
  return solid
end

---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return topple.tiled.Terrain
function terrain.plan(layer, context)
  local spec = { type = "static", name = layer.name or nil, visible = layer.visible, order = layer.order }
  spec.x, spec.y = affine.apply(context.to_world, layer.x, layer.y)
  local plan, known = { layer = layer, spec = spec, solids = {}, most_parts = 0 }, {}
  local is_painted = true
  for _, gid in ipairs(layer.gids) do
    local parts = warnings.within(context.map, place_of(gid), terrain.parts_of, gid, layer, context)
    if parts[1] then
      if plan.most_parts == 0 then fields.apply(spec, fields.OF_BODY, layer, context) end
      is_painted = is_painted and tilesets.has_picture(layer.tiles[gid] --[[@as topple.tiled.Tile]])
      local signature = properties.signature(parts)
      known[signature] = known[signature] or solid_of(parts, spec, context)
      plan.solids[gid], plan.most_parts = known[signature], math.max(plan.most_parts, #parts)
    end
  end
  spec.color = spec.color or is_painted and shapes.CLEAR or nil
  return plan
end

---@param plan topple.tiled.Terrain
---@param visit topple.tiled.Emit
local function each_block(plan, visit)
  if plan.most_parts == 0 then return end
  local solids, add, finish = plan.solids, merge.new(visit)
  cells.each_run(plan.layer.chunks, function(gid, x, y, length)
    if solids[gid] then add(solids[gid], x, y, length) end
  end)
  finish()
end

--- Counts the parts before any is made, if there could be too many.
---@param plans topple.tiled.Terrain[]
function terrain.check_size(plans)
  local most, count = 0, 0
  for _, plan in ipairs(plans) do
    for _, chunk in ipairs(plan.layer.chunks) do most = most + chunk.width * chunk.height * plan.most_parts end
  end
  if most <= MAX_PARTS then return end
  for _, plan in ipairs(plans) do
    each_block(plan, function(solid)
      count = count + #solid.parts
      if count > MAX_PARTS then fault.raise "the solid tiles are over the limit of 4 million parts in a world" end
    end)
  end
end

--- Whether a cell might be past the limit on coordinates.
---@param plan topple.tiled.Terrain
---@param context topple.tiled.Context
---@return boolean
function terrain.may_exceed_limits(plan, context)
  local cells_away = 0
  for _, chunk in ipairs(plan.layer.chunks) do
    cells_away = math.max(cells_away, math.abs(chunk.x) + chunk.width, math.abs(chunk.y) + chunk.height)
  end
  local step = math.max(context.map.cell_width, context.map.cell_height) * context.scale
  return math.abs(plan.spec.x) + math.abs(plan.spec.y) + cells_away * step > SAFE_METRES * context.world.meter
end

--- Calls `visit` with the spec of a body of one cell, for each kind of cell.
---@param plan topple.tiled.Terrain
---@param visit fun(place: string, spec: table)
function terrain.each_sample(plan, visit)
  local seen = {}
  for _, gid in ipairs(plan.layer.gids) do
    local solid = plan.solids[gid]
    if solid and not seen[solid] then visit(place_of(gid), properties.merged(plan.spec, { parts = solid.parts })) end
    seen[solid or false] = true
  end
end

--- Makes one body, or several if the parts are too many for one.
---@param plan topple.tiled.Terrain
---@param context topple.tiled.Context
---@param make fun(spec: table): topple.Body
function terrain.build(plan, context, make)
  local step_x, step_y = affine.apply(context.units, context.map.cell_width, context.map.cell_height)
  local body, capacity = nil, 0
  each_block(plan, function(solid, x, y, width, height)
    for _, part in ipairs(solid.parts) do
      if capacity == 0 then body, capacity = make(properties.merged(plan.spec)), MAX_CHILDREN end
      local spec = {}
      for name, value in compat.pairs(part) do spec[name] = value end
      spec.x, spec.y = part.x + (x + (width - 1) / 2) * step_x, part.y + (y + (height - 1) / 2) * step_y
      spec.box = part.box and { part.box[1] * width, part.box[2] * height }
      spec.data = part.data and properties.merged(part.data)
      local _, cause = fault.catch(fault.engine, assert(body).add, body, spec)
      if cause then fault.raise("cell %d, %d: %s", x, y, cause) end
      capacity = capacity - 1
    end
  end)
end

return terrain
