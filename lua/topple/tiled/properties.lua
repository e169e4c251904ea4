-- Tiled's custom properties, as plain Lua values.
local compat = require "topple.compat"
local document = require "topple.tiled.document"
local fault = require "topple.fault"
local files = require "topple.files"
local null = require("topple_io").null
local read = require "topple.tiled.read"

local properties = {}

---@alias topple.tiled.Properties table<string, any>

--- For a set of properties, which of them were converted, and are not as the file has them.
---@type table<topple.tiled.Properties, table<string, boolean>>
local converted = setmetatable({}, { __mode = "k" })

local EXPORTED_COLOR = "^#" .. ("[0-9a-f]"):rep(8) .. "$"

---@param value any
---@return any
local function copy(value)
  if value == null then return nil end
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in compat.pairs(value) do result[key] = copy(item) end
  return result
end

--- Tiled's "#aarrggbb" as "#rrggbbaa".
---@param text string
---@return string
local function color(text) return (text:gsub("^#(%x%x)(%x%x%x%x%x%x)$", "#%2%1")) end

--- A path that can be opened, unless it is empty or a URL.
---@param name string
---@param origin topple.tiled.Origin
---@return string
local function file(name, origin)
  if name == "" or name:find "^%a[%w+.-]+://" then return name end
  local root, steps = document.beside(name, origin.path):match "^([/\\]*)(.*)$"
  return root .. files.simplify(steps)
end

local typed_value

--- Lua exports, and the members of a class in JSON, have no types. A colour still shows by its form.
---@param value any
---@param origin topple.tiled.Origin
---@param has_typed_items boolean Whether its lists are of `{type, value}`.
---@return any
local function untyped_value(value, origin, has_typed_items)
  if type(value) == "string" and value:find(EXPORTED_COLOR) then return color(value) end
  if type(value) ~= "table" then return copy(value) end
  local members = {}
  for key, item in compat.pairs(value) do
    if has_typed_items and type(key) == "number" and type(item) == "table" and item.value ~= nil then
      members[key] = typed_value(item, origin)
    else
      members[key] = untyped_value(item, origin, has_typed_items)
    end
  end
  return members
end

---@param entry table Has a `type` and a `value`.
---@param origin topple.tiled.Origin
---@return any
function typed_value(entry, origin)
  local kind, value = entry.type, entry.value
  if kind == "int" or kind == "object" then return read.as.integer(value) or read.number(entry, "value", 0) end
  if kind == "float" then return (read.as.number(value) or read.number(entry, "value", 0)) + 0.0 end
  if kind == "bool" then return read.boolean(entry, "value", false) end
  if kind == "color" then return color(read.text(entry, "value", "")) end
  if kind == "file" then return file(read.text(entry, "value", ""), origin) end
  if kind == "class" then
    return type(value) == "table" and untyped_value(value, origin, true) or properties.read(entry, origin)
  end
  if kind ~= "list" then return copy(value) end
  local items = {}
  for i, item in ipairs(read.list(entry, "value")) do items[i] = typed_value(item, origin) end
  return items
end

--- They come as a list of `{name, type, value}`; or by name, in Lua and in JSON from before Tiled 1.2.
---@param node table
---@param origin topple.tiled.Origin
---@return topple.tiled.Properties
function properties.read(node, origin)
  local given, found, changed = read.table(node, "properties", {}), {}, {}
  local function add(name, entry)
    local value, cause = fault.catch(typed_value, entry, origin)
    if cause then fault.raise("property %s: %s", fault.describe(name), cause) end
    found[name], changed[name] = value, entry.type == "color" or entry.type == "file" or nil
  end
  if given[1] ~= nil then
    for _, entry in ipairs(read.list(node, "properties")) do add(read.text(entry, "name", ""), entry) end
  else
    local types = read.table(node, "propertytypes", {})
    for name, value in compat.pairs(given) do
      if type(name) ~= "string" then fault.expected("properties", "names", name) end
      if types[name] and type(value) ~= "table" then
        add(name, { type = types[name], value = value })
      else
        found[name] = untyped_value(value, origin, false)
        changed[name] = type(value) == "string" and value:find(EXPORTED_COLOR) ~= nil or nil
      end
    end
  end
  converted[found] = next(changed) and changed
  return found
end

--- Whether a property is a colour that is in our order already, or a file whose path is resolved.
---@param set topple.tiled.Properties
---@param name string
---@return boolean
function properties.is_converted(set, name) return converted[set] and converted[set][name] or false end

--- A deep copy of them all, in which later ones win.
---@param ... topple.tiled.Properties
---@return topple.tiled.Properties
function properties.merged(...)
  local all, changed = {}, nil
  for _, set in ipairs { ... } do
    changed = changed or converted[set] and {}
    for name, value in compat.pairs(set) do
      all[name] = copy(value)
      if changed then changed[name] = properties.is_converted(set, name) end
    end
  end
  converted[all] = changed
  return all
end

--- Text that is the same for equal values, and only for those.
---@param value any
---@return string
function properties.signature(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local entries = {}
  for key, item in compat.pairs(value) do
    entries[#entries + 1] = properties.signature(key) .. "=" .. properties.signature(item)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

return properties
