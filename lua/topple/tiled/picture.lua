-- A map's layers as draw layers.
local affine = require "topple.tiled.affine"
local object_picture = require "topple.tiled.object_picture"
local sprites = require "topple.tiled.sprites"
local tile_picture = require "topple.tiled.tile_picture"
local topple = require "topple"

local picture = {}

local MAX_REPEATS = 256 -- of an image along one axis of the view

--- Draws a layer, moved by `shift` for its parallax.
---@alias topple.tiled.Painter fun(g: topple.Graphics, shift: topple.Vec)

--- Which copies of an image are in view along one axis.
---@param repeats boolean
---@param low number From the image's corner.
---@param high number
---@param step number
---@return number first, number last
local function copies(repeats, low, high, step)
  if not repeats then return 0, 0 end
  local first, last = math.floor(math.min(low / step, high / step)), math.floor(math.max(low / step, high / step))
  local excess = math.floor(math.max(last - first - MAX_REPEATS, 0) / 2)
  return first + excess, last - excess
end

---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@return topple.tiled.Painter?
local function image_picture(plan, context)
  local layer, image = plan.layer, plan.layer.image
  if not image then return nil end
  local origin = topple.vec(affine.apply(context.to_world, layer.x, layer.y))
  return function(g, shift)
    local width, height = sprites.measure(g, image)
    if not width then return end
    local corner, step_x, step_y = origin + shift, affine.apply(context.units, width, height --[[@as number]])
    local left, right = copies(layer.repeats_x, g.min.x - corner.x, g.max.x - corner.x, step_x)
    local top, bottom = copies(layer.repeats_y, g.min.y - corner.y, g.max.y - corner.y, step_y)
    local quads, size, rect = {}, { width = width, height = height }, { 0, 0, width, height }
    for y = 0, bottom - top do
      for x = 0, right - left do quads[#quads + 1] = sprites.pack(size, rect, context.units, x * step_x, y * step_y) end
    end
    sprites.draw(g, image, table.concat(quads), layer.tint, corner + { left * step_x, top * step_y })
  end
end

local PAINTERS = { tilelayer = tile_picture, objectgroup = object_picture, imagelayer = image_picture }

--- A painter is made when it is first needed, so a map that is never drawn pays nothing.
---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@return fun(g: topple.Graphics)
local function drawing_of(plan, context)
  local layer, paint = plan.layer, nil
  local origin = topple.vec(affine.apply(context.to_world, context.map.parallax_x, context.map.parallax_y))
  return function(g)
    if not plan.entry.visible then return end
    if paint == nil then paint = PAINTERS[layer.kind](plan, context) or false end
    local away = (g.min + g.max) / 2 - origin
    if paint then paint(g, topple.vec(away.x * (1 - layer.parallax_x), away.y * (1 - layer.parallax_y))) end
  end
end

---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
---@return topple.DrawLayer[]
function picture.draw_layers(plans, context)
  local layers = {}
  for i, plan in ipairs(plans) do layers[i] = { order = plan.layer.order, draw = drawing_of(plan, context) } end
  return layers
end

return picture
