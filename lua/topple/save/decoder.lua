-- Turns what was read of a file or a string back into the values that topple.save.encoder was given.
local DataReader = require "topple.save.data_reader"
local compat = require "topple.compat"

---@class topple.Decoder: topple.DataReader
local Decoder = setmetatable({}, DataReader)
Decoder.__index = Decoder

local BOOLEANS = { ["true"] = true, ["false"] = false }

local function from_text(value)
  if type(value) == "string" then return BOOLEANS[value] == nil and (tonumber(value) or value) or BOOLEANS[value] end
  for key, item in compat.pairs(type(value) == "table" and value or {}) do
    if type(item) ~= "number" and key ~= "path" then value[key] = from_text(item) end
  end
  return value
end

local NUMERIC = { number = true, integer = true, boolean = true, vector = true, rotation = true, points = true }
NUMERIC.mesh, NUMERIC.range, NUMERIC.scale, NUMERIC.one_way, NUMERIC.frames = true, true, true, true, true
NUMERIC.heightfield, NUMERIC.tensor, NUMERIC.maps = true, true, true

--- The value of a property of that type. Numbers and booleans may have been typed as text.
---@param value any
---@param kind string?
---@return any
function Decoder:field(value, kind)
  if kind == "image" and type(value) == "table" then
    value.rect, value.size, value.box = from_text(value.rect), from_text(value.size), from_text(value.box)
  elseif NUMERIC[kind] or kind == "color" and type(value) == "table" and not value["$bytes"] then
    value = from_text(value)
  end
  return self:value(value)
end

---@param file table
---@param null any
---@return topple.Decoder
return function(file, null)
  local decoder = setmetatable(DataReader.new(null), Decoder) --[[@as topple.Decoder]]
  decoder.tables = type(file.tables) == "table" and file.tables or {}
  decoder.removed = type(file.removed) == "table" and file.removed or {}
  return decoder
end
