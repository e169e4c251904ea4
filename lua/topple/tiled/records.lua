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

---@class topple.tiled.Record
---@field path string
---@field scale number
---@field position topple.Vec
---@field layers topple.tiled.Link[]
---@field objects topple.tiled.Link[]
---@field map? topple.tiled.Map Nil in a loaded world, until the file has been read again.
---@field draw_layers? topple.DrawLayer[] Likewise, or until that has failed.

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

---@param world topple.World
---@param record topple.tiled.Record
function records.remove(world, record)
  local kept = {}
  for _, other in ipairs(records.of(world)) do kept[#kept + 1] = other ~= record and other or nil end
  insides[2].set_maps(world, kept)
end

---@param world topple.World
---@param part any A script may have put anything in a map's tables.
---@return boolean
local function is_alive_in(world, part)
  return (topple.type(part) == "body" or topple.type(part) == "part") and part.alive and part.world == world
end

--- An object whose body was removed is saved as hidden. One that has no body and is shown is left out.
---@param world topple.World
---@return table[] plain As a saved world holds them.
function records.save(world)
  local list = {}
  for i, record in ipairs(records.of(world)) do
    local layers, objects = {}, {}
    for k, link in ipairs(record.layers) do
      local bodies = {}
      for _, body in ipairs(type(link.state.bodies) == "table" and link.state.bodies or NONE) do
        bodies[#bodies + 1] = is_alive_in(world, body) and body or nil
      end
      layers[k] = { id = link.id, visible = not not link.state.visible, bodies = bodies }
    end
    for _, link in ipairs(record.objects) do
      local body = is_alive_in(world, link.state.body) and link.state.body or nil
      local is_shown = link.state.visible and (body or not link.state.body)
      if body or not is_shown then objects[#objects + 1] = { id = link.id, visible = not not is_shown, body = body } end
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

local check_part = check.that("a body or a part", function(value)
  return topple.type(value) == "body" or topple.type(value) == "part"
end)

---@type topple.Checker
local function check_id(value, where)
  return type(value) == "number" and compat.to_integer(value) or check.expected(where, "a whole number", value)
end

---@param name "body"|"bodies"
---@param checker topple.Checker
---@return topple.Checker
local function links_with(name, checker)
  local check_state = table_of { id = check_id, visible = check.boolean, [name] = checker }
  return list_of(function(value, where)
    local state = check_state(value, where)
    return { id = state.id, state = state }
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
  insides[2].set_maps(world, check_saved(saved, "maps"))
end

return records
