-- Tiled's custom properties, as plain Lua values.
local fault = require "topple.tiled.fault"
local null = require("topple_io").null
local read = require "topple.tiled.read"

local properties = {}

---@alias topple.tiled.Properties table<string, any>

---@param value any
---@return any
local function copy(value)
  if value == null then return nil end
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, item in pairs(value) do twin[key] = copy(item) end
  return twin
end

---@param entry table Has a `type` and a `value`.
---@return any
local function typed_value(entry)
  local kind = entry.type
  if kind == "int" or kind == "object" then return read.as.integer(entry.value) or read.number(entry, "value", 0) end
  if kind == "float" then return (read.as.number(entry.value) or read.number(entry, "value", 0)) + 0.0 end
  if kind == "bool" then return read.boolean(entry, "value", false) end
  if kind == "class" then return type(entry.value) == "table" and copy(entry.value) or properties.read(entry) end
  if kind ~= "list" then return copy(entry.value) end
  local items = {}
  for i, item in ipairs(read.list(entry, "value")) do items[i] = typed_value(item) end
  return items
end

--- They come as a list of `{name, type, value}`; or by name, in Lua and in JSON from before Tiled 1.2.
---@param node table
---@return topple.tiled.Properties
function properties.read(node)
  local given, found = read.table(node, "properties", {}), {}
  if given[1] ~= nil then
    for _, entry in ipairs(read.list(node, "properties")) do
      local name = read.text(entry, "name", "")
      local value, cause = fault.catch(typed_value, entry)
      if cause then fault.raise("property %s: %s", fault.describe(name), cause) end
      found[name] = value
    end
    return found
  end
  for name, value in pairs(given) do
    if type(name) ~= "string" then fault.expected("properties", "names", name) end
    local is_reference = type(value) == "table" and next(value) == "id" and next(value, "id") == nil
    found[name] = copy(is_reference and value.id or value)
  end
  return found
end

--- A deep copy of them all, in which later ones win.
---@param ... topple.tiled.Properties
---@return topple.tiled.Properties
function properties.merged(...)
  local all = {}
  for _, set in ipairs { ... } do
    for name, value in pairs(set) do all[name] = copy(value) end
  end
  return all
end

--- Text that is the same for equal values, and only for those.
---@param value any
---@return string
function properties.signature(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = properties.signature(key) .. "=" .. properties.signature(item)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

return properties
