-- What a saved world holds of its maps: enough to read each again and find its bodies. This file needs no topple_io.
local check = require "topple.check"
local compat = require "topple.compat"
local insides = require "topple.insides"
local records = require "topple.tiled.records"

local saved_records = {}

---@param world topple.World
---@param list any
---@return topple.Part[]
local function alive_in(world, list)
  local parts = {}
  for _, part in ipairs(type(list) == "table" and list or {}) do
    parts[#parts + 1] = records.is_part(part) and part.alive and part.world == world and part or nil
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
function saved_records.save(world)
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

local check_part = check.that("a body or a part", records.is_part)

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
---@param saved any What `save` gave.
function saved_records.load(world, saved)
  if world.dimensions ~= 2 then check.fail "maps: a 3D world has none" end
  local list = check_saved(saved, "maps")
  for _, record in ipairs(list) do record.drawn = {} end
  insides[2].set_maps(world, list)
end

return saved_records
