-- The maps that a world shows. A snapshot holds the list. This file needs no topple_io.
local topple = require "topple"
local insides = require "topple.insides" -- which the line above provides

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
function records.is_part(value) return topple.type(value) == "body" or topple.type(value) == "part" end

--- The layers' and then the objects'.
---@param record topple.tiled.Record
---@return topple.tiled.Link[]
function records.links(record)
  local links = table.move(record.layers, 1, #record.layers, 1, {})
  return table.move(record.objects, 1, #record.objects, #links + 1, links)
end

--- Its bodies and then its pieces, alive or not.
---@param link topple.tiled.Link
---@return topple.Part[]
function records.parts_of(link)
  local parts, bodies = {}, type(link.state.bodies) == "table" and link.state.bodies or { link.state.body }
  for _, list in ipairs { bodies, link.cut and link.cut.pieces } do
    for _, part in ipairs(list) do parts[#parts + 1] = records.is_part(part) and part or nil end
  end
  return parts
end

--- An object's body is its own, and not its layer's.
---@param record topple.tiled.Record
---@return table<topple.Part, topple.tiled.Link>
function records.link_of(record)
  if not record.link_of then
    local link_of = {}
    for _, link in ipairs(records.links(record)) do
      for _, part in ipairs(records.parts_of(link)) do link_of[part] = link end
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
    for _, link in ipairs(records.links(record)) do
      for _, piece in ipairs(link.cut and link.cut.pieces or NONE) do piece:remove() end
    end
  end
end

return records
