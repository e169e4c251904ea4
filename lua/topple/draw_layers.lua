-- Drawing callbacks attached to a world, such as a map's tile layers. The runner calls them in order with the bodies.
local compat = require "topple.compat"
local map_records = require "topple.tiled.records"
local reopen_map = require "topple.tiled.reopen"

local draw_layers = {}

---@class topple.DrawLayer
---@field order number It is drawn over parts of a lower `order`, and under the rest.
---@field draw fun(g: topple.Graphics)

--- Those that are not a map's.
---@type table<topple.World, topple.DrawLayer[]>
local added = compat.side_table()

--- A new list, from the bottom up. Of one order, the maps' come first, and then the rest as they were added.
---@param world topple.World
---@return topple.DrawLayer[]
function draw_layers.of(world)
  local list, places = {}, {}
  local function append(layers)
    for _, layer in ipairs(layers) do list[#list + 1], places[layer] = layer, #list + 1 end
  end
  for _, record in ipairs(map_records.of(world)) do
    reopen_map(world, record)
    append(record.draw_layers)
  end
  append(added[world] or {})
  table.sort(list, function(a, b) return a.order < b.order or a.order == b.order and places[a] < places[b] end)
  return list
end

---@param world topple.World
---@param layer topple.DrawLayer
function draw_layers.add(world, layer)
  added[world] = added[world] or {}
  table.insert(added[world], layer)
end

return draw_layers
