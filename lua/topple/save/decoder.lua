-- Turns what was read of a file or a string back into the values that topple.save.encoder was given.
local format = require "topple.save.format"
local topple = require "topple"

---@class topple.Decoder
---@field null any What a null was read as.
---@field trail topple.Trail
---@field part table<string|integer, topple.Part> By id.
---@field joint table<string|integer, topple.Joint> By id.
---@field private shared any[] The file's `tables`.
---@field private revived table<integer, table|false> Those tables, or false while one is being read.
local Decoder = {}
Decoder.__index = Decoder

---@param wanted string
---@param value any
function Decoder:fail_expected(wanted, value)
  local got = (value == nil and "nothing") or (value == self.null and "null") or tostring(value)
  if type(value) == "table" then got = next(value) ~= nil and #value == 0 and "an object" or "a list" end
  if type(value) == "string" then got = "'" .. value:sub(1, 60) .. "'" end
  self.trail:fail(("expected %s, got %s"):format(wanted, got))
end

---@param value any
---@return any[]
function Decoder:list(value)
  if type(value) ~= "table" or #value == 0 and next(value) ~= nil then self:fail_expected("a list", value) end
  return value
end

---@param value any
---@return table<string, any>
function Decoder:object(value)
  if type(value) ~= "table" or #value > 0 then self:fail_expected("an object", value) end
  return value
end

local BOOLEANS = { ["true"] = true, ["false"] = false }

local function from_text(value)
  if type(value) == "string" then return BOOLEANS[value] == nil and (tonumber(value) or value) or BOOLEANS[value] end
  for key, item in pairs(type(value) == "table" and value or {}) do
    if type(item) ~= "number" and key ~= "path" then value[key] = from_text(item) end
  end
  return value
end

local NUMBERS = { nan = 0 / 0, inf = math.huge, ["-inf"] = -math.huge }
local tags = {}

tags["$number"] = function(self, name) return NUMBERS[name] or self:fail_expected("'inf', '-inf' or 'nan'", name) end
tags["$part"] = function(self, id) return self.part[id] or self:fail_expected("the id of a part", id) end
tags["$joint"] = function(self, id) return self.joint[id] or self:fail_expected("the id of a joint", id) end

tags["$bytes"] = function(self, hex)
  if type(hex) ~= "string" or #hex % 2 ~= 0 or hex:find "%X" then self:fail_expected("pairs of hex digits", hex) end
  return (hex:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

for tag, make in pairs { ["$vec"] = topple.vec, ["$quat"] = topple.quat } do
  tags[tag] = function(self, numbers)
    local ok, made = pcall(make, from_text(self:list(numbers)))
    return ok and made or self.trail:fail(made)
  end
end

tags["$pairs"] = function(self, entries, depth)
  local result = {}
  for i, entry in ipairs(self:list(entries)) do
    self.trail:at(i, function()
      if #self:list(entry) ~= 2 then self:fail_expected("a key and a value", entry) end
      local key = self:value(entry[1], depth + 1)
      local is_plain = type(key) == "string" or type(key) == "boolean" or type(key) == "number" and key == key
      if not is_plain then self:fail_expected("a string, a number or a boolean as a key", entry[1]) end
      result[key] = self:value(entry[2], depth + 1)
    end)
  end
  return result
end

tags["$table"] = function(self, index, depth)
  index = tonumber(index) or index
  local value = self.shared[index]
  if type(value) ~= "table" or value["$table"] then self:fail_expected("the number of one of the 'tables'", index) end
  if self.revived[index] == false then self.trail:fail "this table holds itself" end
  if not self.revived[index] then
    self.revived[index] = false
    self.revived[index] = self:value(value, depth)
  end
  return self.revived[index]
end

---@param value any
---@param depth integer How many tables it is inside.
---@return any
function Decoder:value(value, depth)
  if value == self.null then return nil end
  if type(value) ~= "table" then return value end
  local tag, content = next(value)
  local is_tagged = type(tag) == "string" and tag:find "^%$" and next(value, tag) == nil
  if depth >= format.MAX_NESTING and (not is_tagged or tag == "$pairs") then
    self.trail:fail(("is nested over the limit of %d"):format(format.MAX_NESTING))
  end
  if is_tagged then
    if not tags[tag] then self.trail:fail("unknown tag '" .. tag .. "'") end
    return (self.trail:at(tag, tags[tag], self, content, depth))
  end
  local result = {}
  for key, item in pairs(value) do
    if type(item) == "table" or item == self.null then item = self.trail:at(key, self.value, self, item, depth + 1) end
    result[key] = item
  end
  return result
end

local NUMERIC = { number = true, integer = true, boolean = true, vector = true, rotation = true, points = true }
NUMERIC.mesh, NUMERIC.range, NUMERIC.scale, NUMERIC.one_way, NUMERIC.frames = true, true, true, true, true
NUMERIC.heightfield = true

--- The value of a property of that type. Numbers and booleans may have been typed as text.
---@param value any
---@param kind string?
---@return any
function Decoder:field(value, kind)
  if kind == "image" and type(value) == "table" then
    value.rect, value.size = from_text(value.rect), from_text(value.size)
  elseif NUMERIC[kind] or kind == "color" and type(value) == "table" and not value["$bytes"] then
    value = from_text(value)
  end
  return self:value(value, 0)
end

---@param shared any[]
---@param null any
---@return topple.Decoder
return function(shared, null)
  local decoder = { null = null, trail = format.trail(), part = {}, joint = {}, shared = shared, revived = {} }
  return setmetatable(decoder, Decoder)
end
