-- Which layers the options `layers` and `solid` name. A group's name stands for all that is in it.
local check = require "topple.check"
local compat = require "topple.compat"
local fault = require "topple.fault"

local selection = {}

--- Checks an option that is a name or a list of them.
---@type topple.Checker
function selection.check(value, where)
  local list = type(value) == "string" and { value } or value
  if type(list) ~= "table" then check.expected(where, "a list of layers' names", value) end
  for key, name in compat.pairs(list) do
    if not compat.is_integer(key) then check.expected(where, "a list of layers' names", value) end
    check.string(name, ("%s[%d]"):format(where, key))
  end
  return list
end

---@param map topple.tiled.Model
---@param option string
---@param names string[]
---@param kind? "tilelayer" The only kind that may be named.
---@return table<topple.tiled.Layer, true>
function selection.of(map, option, names, kind)
  local by_name, chosen = {}, {}
  for _, layer in ipairs(map.layers) do
    local named = (not kind or layer.kind == kind) and layer or nil
    while named do
      if named.name then
        by_name[named.name] = by_name[named.name] or {}
        table.insert(by_name[named.name], layer)
      end
      named = named.group
    end
  end
  for _, name in ipairs(names) do
    if not by_name[name] then
      fault.raise("%s: there is no %s %s%s", option, kind and "tile layer" or "layer", fault.describe(name),
        check.hint(name, check.names(by_name)))
    end
    for _, layer in ipairs(by_name[name]) do chosen[layer] = true end
  end
  return chosen
end

return selection
