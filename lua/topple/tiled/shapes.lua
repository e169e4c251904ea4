-- Converts Tiled's object shapes to part specs.
local affine = require "topple.tiled.affine"
local fields = require "topple.tiled.fields"
local portable = require("topple").math
local scratch_world = require "topple.tiled.scratch_world"
local warnings = require "topple.tiled.warnings"

local shapes = {}

--- The colour of a body that is drawn by the map's images instead.
shapes.CLEAR = { 0, 0, 0, 0 }

local POINTS_PER_QUARTER = 8

--- Its corners are quarters of an ellipse, so it is a box, an ellipse or a capsule.
---@param width number
---@param height number
---@param radius_x number
---@param radius_y number
---@return number[]
local function rounded_box(width, height, radius_x, radius_y)
  local points = {}
  for quarter, side in ipairs { { 1, 1 }, { -1, 1 }, { -1, -1 }, { 1, -1 } } do
    local x, y = width / 2 + side[1] * (width / 2 - radius_x), height / 2 + side[2] * (height / 2 - radius_y)
    for i = 0, radius_x ~= 0 and POINTS_PER_QUARTER or 0 do
      local turn = affine.rotation(90 * (quarter - 1 + i / POINTS_PER_QUARTER), 0, 0)
      table.move({ x + radius_x * turn.ux, y + radius_y * turn.uy }, 1, 2, #points + 1, points)
    end
  end
  return points
end

---@param points number[]
---@param map topple.tiled.Affine
---@param is_closed boolean
---@return table? spec Nil for a single point.
local function outline(points, map, is_closed)
  local placed = {}
  for i = 1, #points, 2 do
    if points[i] ~= points[i - 2] or points[i + 1] ~= points[i - 1] then
      local at = #placed
      placed[at + 1], placed[at + 2] = affine.apply(map, points[i], points[i + 1])
    end
  end
  local count = #placed
  if count < 4 then return nil end
  local meets_itself = placed[1] == placed[count - 1] and placed[2] == placed[count]
  if meets_itself then placed[count], placed[count - 1] = nil, nil end
  if #placed < 4 then return nil end
  if is_closed and #placed >= 6 then return { x = 0, y = 0, polygon = placed } end
  return { x = 0, y = 0, chain = placed, loop = meets_itself and #placed >= 6 or nil }
end

--- An invalid polygon becomes a closed chain, since games also use polygons for routes and zones.
---@param spec table?
---@param points number[] That it was made from.
---@param context topple.tiled.Context
---@return table? spec
local function polygon_or_loop(spec, points, context)
  local cause = spec and spec.polygon
    and scratch_world.spec_error(context.world, { type = "static", polygon = spec.polygon })
  local flaw = cause and (cause:match "crosses or touches itself" or cause:match "has no area")
  if spec and flaw then
    spec.chain, spec.loop, spec.polygon = spec.polygon, true, nil
    warnings.add(context.map, points, "the polygon " .. flaw .. ", so only its outline is solid")
  end
  return spec
end

--- A box, a circle or a capsule, if the shape is still one after the transform.
---@param kind string
---@param width number
---@param height number
---@param map topple.tiled.Affine
---@return table? spec
local function primitive(kind, width, height, map)
  local along, across = affine.axis_lengths(map)
  if math.abs(map.ux * map.vx + map.uy * map.vy) > 1e-9 * along * across then return nil end
  local spec, size = {}, { math.abs(width) * along, math.abs(height) * across }
  spec.x, spec.y = affine.apply(map, width / 2, height / 2)
  if kind == "ellipse" then
    spec.circle = size[1] / 2
    return math.abs(size[1] - size[2]) <= 1e-9 * size[1] and spec or nil
  end
  if kind == "capsule" and math.abs(along - across) > 1e-9 * along then return nil end
  -- An upright one is left unturned, so that `one_way` and `surface_speed` mean what they seem to.
  if map.ux == 0 then size = { size[2], size[1] } end
  if map.ux ~= 0 and map.uy ~= 0 then spec.angle = portable.atan(map.uy / map.ux) end
  spec[kind == "capsule" and "capsule" or "box"] = size
  return spec
end

--- The spec for an object's shape, leaving out its own position and rotation.
---@param shape {kind: string, width: number, height: number, points: number[]?}
---@param map topple.tiled.Affine
---@param context topple.tiled.Context
---@return table? spec Has `x`, `y`, perhaps `angle`, and a shape. Nil for a point or a text.
function shapes.of(shape, map, context)
  local kind, width, height = shape.kind, shape.width, shape.height
  if kind == "point" or kind == "text" then return nil end
  if shape.points then return polygon_or_loop(outline(shape.points, map, kind == "polygon"), shape.points, context) end
  if width == 0 or height == 0 then return outline({ 0, 0, width, height }, map, false) end
  local spec = primitive(kind, width, height, map)
  if spec then return spec end
  local radius = kind == "capsule" and math.min(width, height) / 2 or 0
  if kind == "ellipse" then return outline(rounded_box(width, height, width / 2, height / 2), map, true) end
  return outline(rounded_box(width, height, radius, radius), map, true)
end

--- The parts drawn for a tile in the collision editor.
---@param tile topple.tiled.Tile
---@param map topple.tiled.Affine From the tile's pixels.
---@param context topple.tiled.Context
---@param inherited? topple.tiled.Tile The tile again, if its class and properties go on each part.
---@return table[] specs
function shapes.of_tile(tile, map, context, inherited)
  local specs = {}
  for _, shape in ipairs(tile.shapes) do
    local spec = fields.collidable(shape.properties, {}, context.map) ~= false
      and shapes.of(shape, affine.compose(map, affine.rotation(shape.rotation, shape.x, shape.y)), context)
    if spec then
      spec.name = shape.name or nil
      if inherited then fields.apply(spec, fields.OF_PART, inherited, context) end
      fields.apply(spec, fields.OF_PART, shape, context)
      specs[#specs + 1] = spec
    end
  end
  return specs
end

--- The box of a whole tile.
---@param tile topple.tiled.Tile
---@param map topple.tiled.Affine
---@param context topple.tiled.Context
---@return table spec
function shapes.whole_tile(tile, map, context)
  return assert(shapes.of({ kind = "rectangle", width = tile.width, height = tile.height }, map, context))
end

return shapes
