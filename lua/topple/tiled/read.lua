-- Typed values out of a decoded file. XML has only text, and people type numbers as text elsewhere too.
local compat = require "topple.compat"
local fault = require "topple.fault"
local null = require("topple_io").null

local read = {}

local MAX_MAGNITUDE = 1e15
local TRUTHS = { ["true"] = true, ["false"] = false, ["1"] = true, ["0"] = false }

--- Each of these returns nil for a value that is not of its kind.
---@type table<string, fun(value: any): any>
read.as = {}

function read.as.number(value)
  local number = tonumber(value)
  return number and math.abs(number + 0.0) < math.huge and number or nil
end

function read.as.integer(value) return compat.to_integer(read.as.number(value) or 0.5) end

function read.as.boolean(value) return TRUTHS[tostring(value):lower():match "^%s*(%w+)%s*$"] end

function read.as.text(value) return (type(value) == "string" or type(value) == "number") and tostring(value) or nil end

--- Tiled writes "#rrggbb" or "#aarrggbb", and in Lua a list of bytes.
function read.as.color(value)
  local digits = type(value) == "string" and value:match "^#?(%x+)$"
  if digits and (#digits == 6 or #digits == 8) then
    local function byte(at) return tonumber(digits:sub(at, at + 1), 16) end
    value = { byte(-6), byte(-4), byte(-2), #digits == 8 and byte(1) or 255 }
  end
  if type(value) ~= "table" then return nil end
  local color = {}
  for i = 1, 4 do
    local byte = read.as.integer(value[i] or i == 4 and 255)
    if not byte or byte < 0 or byte > 255 then return nil end
    color[i] = byte / 255
  end
  return color
end

--- Makes a reader of one field of a table. An empty field takes the default, and a missing default is `false`.
---@param wanted string
---@param convert fun(value: any): any
---@return fun(node: table, key: any, default: any): any
local function reader(wanted, convert)
  return function(node, key, default)
    local raw = node[key]
    if (raw == nil or raw == null or raw == "") and default ~= nil then return default end
    local value = convert(raw)
    if value == nil then fault.expected(key, wanted, raw) end
    return value
  end
end

---@param convert fun(value: any): number?
---@param least number
---@param most number
local function between(convert, least, most)
  return function(value)
    local number = convert(value)
    return number and number >= least and number <= most and number or nil
  end
end

read.number = reader("a number", between(read.as.number, -MAX_MAGNITUDE, MAX_MAGNITUDE))
read.length = reader("a number over 0", between(read.as.number, 1 / MAX_MAGNITUDE, MAX_MAGNITUDE))
read.integer = reader("a whole number", between(read.as.integer, -0x7fffffff, 0x7fffffff))
read.count = reader("a whole number, 0 or more", between(read.as.integer, 0, 0xffffffff))
read.size = reader("a whole number, 1 or more", between(read.as.integer, 1, 0x7fffffff))
read.boolean = reader("true or false", read.as.boolean)
read.text = reader("text", read.as.text)
read.color = reader("a colour", read.as.color)
read.table = reader("a table", function(value) return type(value) == "table" and value or nil end)

--- A list of tables, empty if it is missing.
---@param node table
---@param key string
---@return table[]
function read.list(node, key)
  local list = read.table(node, key, {})
  for index, item in compat.pairs(list) do
    if not compat.is_integer(index) then fault.expected(key, "a list", list) end
    if type(item) ~= "table" then fault.expected(key, "a list of tables", item) end
  end
  return list
end

---@param node table
---@param default number
---@return number
function read.opacity(node, default) return math.min(math.max(read.number(node, "opacity", default), 0), 1) end

--- Tiled 1.9 wrote `class` where other versions write `type`.
---@param node table
---@return string|false
function read.class(node) return read.text(node, "class", false) or read.text(node, "type", false) end

return read
