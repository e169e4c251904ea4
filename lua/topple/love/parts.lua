-- Draws a world's parts as the runner does, with its draw layers and liquids in order among them.
local compat = require "topple.compat"
local draw_layers = require "topple.draw_layers"
local figures = require "topple.love.figures"
local insides = require "topple.insides"
local liquids = require "topple.love.liquids"
local pictures = require "topple.love.pictures"
local topple = require "topple"

local parts = {}

local function colors(...)
  local list = {}
  for i, name in ipairs { ... } do list[i] = { topple.color(name) } end
  return list
end

local MOVING = colors("#f07c6c", "#5cc8b8", "#f6c85f", "#6ca6f0", "#f4a261", "#b492e6", "#9cd074")
local SENSOR, STATIC, KINEMATIC, STATIC_LINE = compat.unpack(colors("#7fd6e830", "#4a536b", "#828fb0", "#8d99b8"))
local SHADE = 0.68 -- of a rim or a spot, as a share of the colour that it is on
local SEGMENT_WIDTH, RIM_WIDTH = 2.5, 1 -- pixels
local ID_RANGE = 2 ^ 24

---@param part topple.love.Part
---@param is_line boolean
---@return number red, number green, number blue, number alpha
local function color_of(part, is_line)
  if part.alpha >= 0 then return part.red, part.green, part.blue, part.alpha end
  local color = part.type == "static" and is_line and STATIC_LINE or part.is_sensor and SENSOR
    or part.type == "static" and STATIC or part.type == "kinematic" and KINEMATIC or MOVING[part.body % #MOVING + 1]
  return color[1], color[2], color[3], color[4]
end

---@param g topple.love.Graphics
---@param part topple.love.Part
local function draw_shape(g, part)
  local graphics, at = love.graphics, part.first
  local has_rim = part.type ~= "static" and not part.is_fragment
  for _ = 1, part.count do
    local role, radius, count, x, y = figures.read(at)
    local edge = figures.edge(g, at)
    local red, green, blue, alpha = color_of(part, #edge <= 4)
    graphics.setColor(red, green, blue, alpha)
    if #edge <= 4 then
      g:set_width(SEGMENT_WIDTH)
      figures.stroke(edge)
    elseif role ~= figures.OUTLINE then
      graphics.polygon("fill", edge)
    end
    if has_rim and #edge > 4 and (role == figures.WHOLE or role == figures.OUTLINE) then
      graphics.setColor(SHADE * red, SHADE * green, SHADE * blue, alpha)
      g:set_width(RIM_WIDTH)
      figures.stroke(edge)
      if count == 1 and part.alpha < 0 and not part.is_sensor then
        graphics.circle("fill", x + 0.55 * radius * part.cos, y + 0.55 * radius * part.sin, 0.2 * radius, 12)
      end
    end
    at = figures.after(at)
  end
end

--- Something other than a plain shape.
---@class topple.love.Item
---@field order number
---@field id number It comes after those of the same order with a lower one.
---@field draw fun(g: topple.love.Graphics, item: topple.love.Item)
---@field part? topple.Part That has an image.
---@field liquid? topple.Liquid
---@field first? integer As for a topple.love.Part, if its shape is in view.
---@field count? integer

local function comes_before(a, b) return a.order < b.order or a.order == b.order and a.id < b.id end

---@param g topple.love.Graphics
---@param world topple.World
---@return topple.love.Item[] items In order.
---@return table<integer, topple.love.Item> pictured By the id of the part.
local function list_items(g, world)
  local items, pictured, layers = {}, {}, draw_layers.of(world)
  for i, layer in ipairs(layers) do items[i] = { order = layer.order, id = i - #layers - 1, draw = layer.draw } end
  g:each(insides[2].pictured(world), function(_, part)
    if part.visible and part.body.enabled then
      local item = { order = part.order, id = part.id % ID_RANGE, draw = pictures.draw, part = part }
      items[#items + 1], pictured[item.id] = item, item
    end
  end)
  -- A liquid lies over the layers of its order and under the parts, so that their edges hide its own.
  for i, liquid in ipairs(world:liquids()) do
    if liquid.alive and liquid.visible then
      items[#items + 1] = { order = liquid.order, id = -1 / (i + 1), draw = liquids.draw, liquid = liquid }
    end
  end
  table.sort(items, comes_before)
  return items, pictured
end

---@param g topple.love.Graphics
---@param world topple.World
function parts.draw(g, world)
  local items, pictured = list_items(g, world)
  local next_item = 1
  local function draw_items_before(part)
    while items[next_item] and (not part or comes_before(items[next_item], part)) do
      local item = items[next_item]
      g:unless_removed(item.part or item.liquid, item.draw, item)
      next_item = next_item + 1
    end
  end
  for part in figures.parts(g, world, g.blend, false) do
    draw_items_before(part)
    local item = pictured[part.id]
    if item then
      item.first, item.count = part.first, part.count
    else
      draw_shape(g, part)
    end
  end
  draw_items_before(nil)
end

return parts
