-- Plans a map's bodies, creates them or finds them in a loaded world, and makes the `topple.tiled.Map`.
local affine = require "topple.tiled.affine"
local bodies = require "topple.tiled.bodies"
local construct = require "topple.tiled.construct"
local fault = require "topple.fault"
local model = require "topple.tiled.model"
local picture = require "topple.tiled.picture"
local plain_picture = require "topple.tiled.plain_picture"
local records = require "topple.tiled.records"
local selection = require "topple.tiled.selection"
local terrain = require "topple.tiled.terrain"
local topple = require "topple"
local warnings = require "topple.tiled.warnings"

local build = {}

--- The target world, transform and options of one load.
---@class topple.tiled.Context
---@field map topple.tiled.Model
---@field world topple.World
---@field scale number Units to a pixel.
---@field down integer The sign of y towards the bottom of the map.
---@field units topple.tiled.Affine From pixels to units.
---@field to_world topple.tiled.Affine The same, with the map's position.
---@field is_built fun(layer: topple.tiled.Layer): boolean Whether it gets bodies.
---@field solid table<topple.tiled.Layer, true> Those in which every tile is solid.
---@field object? fun(object: topple.tiled.Object, spec: table): any
---@field record? topple.tiled.Record Once the map has been built.
---@field links? table<topple.tiled.MapLayer|topple.tiled.Object, topple.tiled.Link> Likewise.

--- What one layer becomes.
---@class topple.tiled.Plan
---@field layer topple.tiled.Layer
---@field terrain? topple.tiled.Terrain
---@field placed topple.tiled.Placed[]
---@field entry topple.tiled.MapLayer

---@class topple.tiled.MapLayer
---@field name? string
---@field class? string
---@field visible boolean Assign it to show or hide the layer's pictures.
---@field properties table<string, any> With those of its groups.
---@field bodies topple.Body[]

---@class topple.tiled.Map
---@field bodies topple.Body[]
---@field objects table<integer|string, topple.tiled.Object> All in order, and the first of each name under it.
---@field layers table<integer|string, topple.tiled.MapLayer> Likewise, from the bottom up. Groups are left out.
---@field width number In units.
---@field height number
---@field bounds topple.Vec[] The lowest and the highest corner, as a camera takes them.
---@field tile_size topple.Vec
---@field background? number[]
---@field properties table<string, any>
---@field error? string Why a loaded world's map could not be read again.
---@field remove fun(self: topple.tiled.Map) Removes its bodies, their pieces and its pictures.

---@param layer topple.tiled.Layer
---@param context topple.tiled.Context
---@return topple.tiled.Plan
local function plan_layer(layer, context)
  local plan = { layer = layer, placed = {} }
  plan.terrain = layer.chunks and context.is_built(layer) and terrain.plan(layer, context) or nil
  plan.entry = {
    name = layer.name or nil,
    class = layer.class or nil,
    visible = layer.visible,
    properties = layer.properties,
    bodies = {},
  }
  for i, map_object in ipairs(layer.map_objects or {}) do
    plan.placed[i] = warnings.within(context.map, map_object.place, bodies.plan, map_object, layer, context)
  end
  return plan
end

---@param list table
---@param entry {name: string?}
local function add_entry(list, entry)
  list[#list + 1] = entry
  if entry.name and not list[entry.name] then list[entry.name] = entry end
end

---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
---@return table map With no bodies yet.
local function describe(plans, context)
  local map, objects, layers = context.map, {}, {}
  for _, plan in ipairs(plans) do
    add_entry(layers, plan.entry)
    for _, placed in ipairs(plan.placed) do add_entry(objects, placed.object) end
  end
  local left, top, right, bottom = model.extent(map)
  local cell = affine.compose(context.to_world, affine.scaling(map.cell_width, map.cell_height))
  local low_x, low_y = affine.apply(cell, left, context.down > 0 and top or bottom)
  local high_x, high_y = affine.apply(cell, right, context.down > 0 and bottom or top)
  return {
    objects = objects,
    layers = layers,
    width = (right - left) * map.cell_width * context.scale,
    height = (bottom - top) * map.cell_height * context.scale,
    bounds = { topple.vec(low_x, low_y), topple.vec(high_x, high_y) },
    tile_size = topple.vec(map.cell_width * context.scale, map.cell_height * context.scale),
    background = map.background or nil,
    properties = map.properties,
  }
end

---@param map topple.tiled.Model
---@param world topple.World
---@param options topple.tiled.Options
---@return topple.tiled.Plan[], topple.tiled.Context
local function plan_layers(map, world, options)
  local scale, down, corner = options.scale or 1, world.y_down and 1 or -1, options.position or { 0, 0 }
  local chosen = options.layers and selection.of(map, "layers", options.layers --[=[@as string[]]=])
  local solid = selection.of(map, "solid", options.solid --[=[@as string[]]=] or {}, "tilelayer")
  local context = {
    map = map,
    world = world,
    scale = scale,
    down = down,
    units = affine.scaling(scale, scale * down),
    to_world = affine.scaling(scale, scale * down, corner[1], corner[2]),
    is_built = function(layer) return not chosen or chosen[layer] or solid[layer] or false end,
    solid = solid,
    object = options.object,
  }
  local plans, terrains = {}, {}
  for i, layer in ipairs(map.layers) do
    plans[i] = warnings.within(map, layer.place, plan_layer, layer, context)
    terrains[#terrains + 1] = plans[i].terrain
  end
  terrain.check_size(terrains)
  return plans, context
end

--- Links by Tiled's ids, which stay the same when the map is edited.
---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
---@return topple.tiled.Link[] layers, topple.tiled.Link[] objects
local function links_of(plans, context)
  local layers, objects = {}, {}
  local is_taken = { [layers] = {}, [objects] = {} }
  local function add(list, id, state)
    if not id or id < 1 or is_taken[list][id] then id = -#list - 1 end
    list[#list + 1], is_taken[list][id] = { id = id, state = state }, true
  end
  for _, plan in ipairs(plans) do
    add(layers, plan.layer.id, plan.entry)
    layers[#layers].solid = context.solid[plan.layer]
    for _, placed in ipairs(plan.placed) do add(objects, placed.object.id, placed.object) end
  end
  return layers, objects
end

---@param record topple.tiled.Record
---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
local function finish(record, plans, context)
  context.record, context.links = record, {}
  for _, link in ipairs(records.links(record)) do context.links[link.state] = link end
  for _, plan in ipairs(plans) do context.solid[plan.layer] = context.links[plan.entry].solid or nil end
  local map = describe(plans, context)
  map.bodies, map.remove = records.bodies_and_remover(context.world, record)
  record.map, record.draw_layers = map, picture.draw_layers(plans, context)
end

---@param map topple.tiled.Model
---@param world topple.World
---@param options topple.tiled.Options
---@return topple.tiled.Map
function build.new(map, world, options)
  local plans, context = plan_layers(map, world, options)
  construct(plans, context)
  local record = { path = map.path, scale = context.scale, position = topple.vec(options.position or { 0, 0 }) }
  record.drawn = {}
  record.layers, record.objects = links_of(plans, context)
  finish(record, plans, context)
  records.add(world, record)
  warnings.report(map)
  return record.map
end

--- Gives the entries of a map that was read again their saved states. A saved one that the file has lost is kept, so
--- that its bodies are still the map's.
---@param saved topple.tiled.Link[] Becomes links to the entries.
---@param fresh topple.tiled.Link[]
---@param lost topple.tiled.Link[] Gains those that the file has lost.
local function relink(saved, fresh, lost)
  local by_id, is_fresh = {}, {}
  for _, link in ipairs(fresh) do is_fresh[link.id] = true end
  for _, link in ipairs(saved) do by_id[link.id], lost[#lost + 1] = link, not is_fresh[link.id] and link or nil end
  for _, link in ipairs(fresh) do
    local old, entry = by_id[link.id], link.state
    if old then
      entry.visible, entry.body, entry.bodies, old.state = old.state.visible, old.state.body, old.state.bodies, entry
    else
      saved[#saved + 1] = link
    end
  end
end

--- Reads the map of a loaded world again, and makes no bodies.
---@param world topple.World
---@param record topple.tiled.Record Gets its `map` and its `draw_layers`, unless that fails.
---@return string? cause
function build.reopen(world, record)
  local _, cause = fault.catch(function()
    local options = { scale = record.scale, position = record.position, layers = {} }
    local plans, context = plan_layers(model.read(record.path), world, options)
    local lost, layers, objects = {}, links_of(plans, context)
    relink(record.layers, layers, lost)
    relink(record.objects, objects, lost)
    finish(record, plans, context)
    if lost[1] then table.insert(record.draw_layers, plain_picture(record, lost)) end
  end)
  return cause
end

return build
