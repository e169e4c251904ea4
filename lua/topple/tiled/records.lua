-- The maps that a world shows. A snapshot holds the list, and a saved world what is needed to read each map again.
-- This file needs no topple_io.
local check = require "topple.check"
local compat = require "topple.compat"
local insides = require "topple.insides"
local topple = require "topple"

local records = {}

--- What may have changed of a layer or an object since the map was read. `state` is its entry in the map.
---@class topple.tiled.Link
---@field id integer Tiled's; or else minus its place in the file.
---@field state {visible: boolean, body: topple.Part?, bodies: topple.Part[]}
---@field solid? boolean Of a layer in which every tile is.
---@field cut? {pieces: topple.Part[], shapes: topple.tiled.Shapes?} What cuts made, and what an object was before.

---@class topple.tiled.Record
---@field path string
---@field scale number
---@field position topple.Vec
---@field layers topple.tiled.Link[]
---@field objects topple.tiled.Link[]
---@field map? topple.tiled.Map Nil in a loaded world, until the file has been read again.
---@field draw_layers? topple.DrawLayer[] Likewise.
---@field link_of? table<topple.Part, topple.tiled.Link> Once it has been needed.
---@field drawn table<topple.Part|topple.tiled.Link, table> What the painters keep from one frame to the next.
---@field drawn_in? topple.tiled.Record[] The world's list, as it was when that was right.

local NONE = {}

--- The list is never changed.
---@param world topple.World
---@return topple.tiled.Record[]
function records.of(world) return insides[2].maps(world) or NONE end

---@param world topple.World
---@param record topple.tiled.Record
function records.add(world, record)
  local before = records.of(world)
  insides[2].set_maps(world, table.move(before, 1, #before, 1, { [#before + 1] = record }))
end

--- Gives the world a new list, by which a later restore shows that shapes may have changed.
---@param world topple.World
function records.note_change(world)
  local before = records.of(world)
  local after = table.move(before, 1, #before, 1, {})
  for _, record in ipairs(before) do record.drawn_in = record.drawn_in == before and after or nil end
  insides[2].set_maps(world, after)
end

--- The record's `drawn`, which is emptied after such a restore.
---@param world topple.World
---@param record topple.tiled.Record
---@return table<topple.Part|topple.tiled.Link, table>
function records.drawn(world, record)
  if record.drawn_in ~= records.of(world) then record.drawn, record.drawn_in = {}, records.of(world) end
  return record.drawn
end

---@param value any A script may have put anything in a map's tables.
---@return boolean
local function is_part(value) return topple.type(value) == "body" or topple.type(value) == "part" end

--- Its bodies and then its pieces, alive or not.
---@param link topple.tiled.Link
---@return topple.Part[]
function records.parts_of(link)
  local parts, bodies = {}, type(link.state.bodies) == "table" and link.state.bodies or { link.state.body }
  for _, list in ipairs { bodies, link.cut and link.cut.pieces } do
    for _, part in ipairs(list) do parts[#parts + 1] = is_part(part) and part or nil end
  end
  return parts
end

--- An object's body is its own, and not its layer's.
---@param record topple.tiled.Record
---@return table<topple.Part, topple.tiled.Link>
function records.link_of(record)
  if not record.link_of then
    local link_of = {}
    for _, links in ipairs { record.layers, record.objects } do
      for _, link in ipairs(links) do
        for _, part in ipairs(records.parts_of(link)) do link_of[part] = link end
      end
    end
    record.link_of = link_of
  end
  return record.link_of
end

--- A map's `bodies` and its `remove`.
---@param world topple.World
---@param record topple.tiled.Record
---@return topple.Body[], fun()
function records.bodies_and_remover(world, record)
  local made = {}
  for _, link in ipairs(record.layers) do table.move(link.state.bodies, 1, #link.state.bodies, #made + 1, made) end
  return table.move(made, 1, #made, 1, {}), function()
    local kept = {}
    for _, other in ipairs(records.of(world)) do kept[#kept + 1] = other ~= record and other or nil end
    insides[2].set_maps(world, kept)
    for _, body in ipairs(made) do body:remove() end
    for _, links in ipairs { record.layers, record.objects } do
      for _, link in ipairs(links) do
        for _, piece in ipairs(link.cut and link.cut.pieces or NONE) do piece:remove() end
      end
    end
  end
end

---@param world topple.World
---@param list any
---@return topple.Part[]
local function alive_in(world, list)
  local parts = {}
  for _, part in ipairs(type(list) == "table" and list or NONE) do
    parts[#parts + 1] = is_part(part) and part.alive and part.world == world and part or nil
  end
  return parts
end

---@param world topple.World
---@param link topple.tiled.Link
---@return table?
local function saved_cut(world, link)
  return link.cut and { pieces = alive_in(world, link.cut.pieces), shapes = link.cut.shapes }
end

--- An object that has been removed is saved as hidden. One that has no body and is shown is left out.
---@param world topple.World
---@return table[] plain As a saved world holds them.
function records.save(world)
  local list = {}
  for i, record in ipairs(records.of(world)) do
    local layers, objects = {}, {}
    for k, link in ipairs(record.layers) do
      layers[k] = {
        id = link.id, visible = not not link.state.visible, bodies = alive_in(world, link.state.bodies),
        solid = link.solid, cut = saved_cut(world, link),
      }
    end
    for _, link in ipairs(record.objects) do
      local body, cut = alive_in(world, { link.state.body })[1], saved_cut(world, link)
      local is_left = body or cut and cut.pieces[1]
      local is_shown = not not (link.state.visible and (is_left or not (link.state.body or cut)))
      if is_left or not is_shown then
        objects[#objects + 1] = { id = link.id, visible = is_shown, body = body, cut = is_left and cut or nil }
      end
    end
    list[i] = {
      path = record.path, scale = record.scale, position = record.position, layers = layers, objects = objects,
    }
  end
  return list
end

--- Checks every field, also those that the table lacks.
---@param fields table<string, topple.Checker>
---@return topple.Checker
local function table_of(fields)
  return function(value, where)
    local checked = check.fields(value, where, "field", fields)
    for _, name in ipairs(check.names(fields)) do
      if checked[name] == nil then fields[name](nil, where .. "." .. name) end
    end
    return checked
  end
end

---@param checker topple.Checker
---@return topple.Checker
local function list_of(checker)
  return function(list, where)
    local checked = {}
    for i, item in ipairs(check.table(list, where)) do checked[i] = checker(item, ("%s[%d]"):format(where, i)) end
    return checked
  end
end

local check_part = check.that("a body or a part", is_part)

---@type topple.Checker
local function check_polygon(value, where)
  local numbers = list_of(check.number)(value, where)
  return #numbers >= 6 and #numbers % 2 == 0 and numbers or check.expected(where, "three or more points", value)
end

local check_cut = check.optional(table_of {
  pieces = list_of(check_part),
  shapes = check.optional(table_of { polygons = list_of(check_polygon), is_line = check.boolean }),
})

---@type topple.Checker
local function check_id(value, where)
  return type(value) == "number" and compat.to_integer(value) or check.expected(where, "a whole number", value)
end

---@param name "body"|"bodies"
---@param checker topple.Checker
---@return topple.Checker
local function links_with(name, checker)
  local check_link = table_of {
    id = check_id, visible = check.boolean, [name] = checker, solid = check.optional(check.boolean), cut = check_cut,
  }
  return list_of(function(value, where)
    local link = check_link(value, where)
    link.state = { visible = link.visible, [name] = link[name] }
    link.visible, link[name] = nil, nil
    return link
  end)
end

local check_saved = list_of(table_of {
  path = check.string, scale = check.positive, position = check.vector,
  layers = links_with("bodies", list_of(check_part)), objects = links_with("body", check.optional(check_part)),
})

--- Reads no file: that waits until a map is drawn or asked for.
---@param world topple.World
---@param saved any What `records.save` gave.
function records.load(world, saved)
  if world.dimensions ~= 2 then check.fail "maps: a 3D world has none" end
  local list = check_saved(saved, "maps")
  for _, record in ipairs(list) do record.drawn = {} end
  insides[2].set_maps(world, list)
end

return records
