-- Turns the lists, objects and tags that topple.save.data_writer made back into values.
local topple = require "topple"
local insides = require "topple.insides"
local compat = require "topple.compat"
local format = require "topple.save.format"

---@class topple.DataReader
---@field key_path topple.KeyPath
---@field world? topple.World
---@field part table<any, topple.Part> By what refers to each.
---@field joint table<any, topple.Joint>
---@field liquid table<any, topple.Liquid>
---@field tables any[] What "$table" refers to.
---@field removed any[] What "$removed" refers to.
---@field null? any What stands for nil.
---@field package decoded table<table, any> What was made of each entry of those lists.
---@field package unfilled { [1]: function, [2]: string, [3]: integer }[] How to fill one in, and its entry.
local DataReader = {}
DataReader.__index = DataReader

---@param wanted string
---@param value any
function DataReader:fail_expected(wanted, value)
  local got = (value == nil and "nothing") or (value == self.null and "null") or tostring(value)
  if type(value) == "table" then got = next(value) ~= nil and #value == 0 and "an object" or "a list" end
  if type(value) == "string" then got = "'" .. value:sub(1, 60) .. "'" end
  self.key_path:fail(("expected %s, got %s"):format(wanted, got))
end

---@param value any
---@return any[]
function DataReader:list(value)
  if type(value) ~= "table" or #value == 0 and next(value) ~= nil then self:fail_expected("a list", value) end
  return value
end

---@param value any
---@return table<string, any>
function DataReader:object(value)
  if type(value) ~= "table" or #value > 0 then self:fail_expected("an object", value) end
  return value
end

---@param value table
---@return string? tag, any content
local function tag_of(value)
  local tag, content = next(value)
  if type(tag) == "string" and tag:find "^%$" and next(value, tag) == nil then return tag, content end
end

--- Calls the C module, whose errors begin with a field path such as "part.name".
---@package
---@param call function
---@return any
function DataReader:call(call, ...)
  local ok, result = pcall(call, ...)
  if ok then return result end
  if type(result) ~= "string" then error(result, 0) end
  local rest = result:match "^part([.:].*)$"
  return rest and format.fail(self.key_path:place() .. rest) or self.key_path:fail(result)
end

local NUMBERS = { nan = 0 / 0, inf = math.huge, ["-inf"] = -math.huge }
local tags = {}

tags["$number"] = function(self, name) return NUMBERS[name] or self:fail_expected("'inf', '-inf' or 'nan'", name) end
tags["$part"] = function(self, id) return self.part[id] or self:fail_expected("the id of a part", id) end
tags["$joint"] = function(self, id) return self.joint[id] or self:fail_expected("the id of a joint", id) end
tags["$liquid"] = function(self, id) return self.liquid[id] or self:fail_expected("the id of a liquid", id) end

tags["$bytes"] = function(self, hex)
  if type(hex) ~= "string" or #hex % 2 ~= 0 or hex:find "%X" then self:fail_expected("pairs of hex digits", hex) end
  return (hex:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

---@param self topple.DataReader
---@param list any
---@return number[]
local function components(self, list)
  local numbers = {}
  for i, item in ipairs(self:list(list)) do
    local number = type(item) == "table" and NUMBERS[item["$number"]] or tonumber(item)
    numbers[i] = number or self.key_path:at(i, self.fail_expected, self, "a number", item)
  end
  return numbers
end

tags["$vec"] = function(self, list)
  local numbers = components(self, list)
  if #numbers ~= 2 and #numbers ~= 3 then self:fail_expected("2 or 3 numbers", list) end
  return insides.unchecked_vec(compat.unpack(numbers))
end

tags["$quat"] = function(self, list) return self:call(topple.quat, components(self, list)) end

--- Fills a table from a list, an object or a "$pairs".
---@param self topple.DataReader
---@param result table
---@param value table
---@param depth integer
---@return table
local function fill_table(self, result, value, depth)
  if depth >= format.MAX_NESTING then
    self.key_path:fail(("is nested over the limit of %d"):format(format.MAX_NESTING))
  end
  local tag, entries = tag_of(value)
  if not tag then
    for key, item in compat.pairs(value) do
      local is_plain = type(item) ~= "table" and item ~= self.null
      if is_plain then
        result[key] = item
      else
        result[key] = self.key_path:at(key, self.decode, self, item, depth + 1)
      end
    end
    return result
  end
  local function take(entry)
    if #self:list(entry) ~= 2 then self:fail_expected("a key and a value", entry) end
    local key = self:decode(entry[1], depth + 1)
    if not format.IS_KEY[format.kind(key)] or key ~= key then
      self:fail_expected("a string, a number, a boolean, a part or a joint as a key", entry[1])
    end
    result[key] = self:decode(entry[2], depth + 1)
  end
  self.key_path:at(tag, function()
    for i, entry in ipairs(self:list(entries)) do self.key_path:at(i, take, entry) end
  end)
  return result
end

--- Sets the fields of a removed object that may refer back to it.
---@param self topple.DataReader
---@param handle topple.Handle
---@param entry table
local function fill_removed(self, handle, entry)
  local data = self.key_path:at("data", self.decode, self, entry.data, 0)
  local body = self.key_path:at("body", self.decode, self, entry.body, 0)
  self:call(insides[handle.world.dimensions].link_removed, handle, data, body)
end

tags["$table"] = function(self, index, depth)
  index = tonumber(index) or index
  local entry = self.tables[index]
  if type(entry) ~= "table" or entry["$table"] then self:fail_expected("the number of one of the 'tables'", index) end
  if (tag_of(entry) or "$pairs") ~= "$pairs" then return self:decode(entry, depth) end
  if not self.decoded[entry] then
    self.decoded[entry], self.unfilled[#self.unfilled + 1] = {}, { fill_table, "tables", index }
  end
  return self.decoded[entry]
end

tags["$removed"] = function(self, index)
  index = tonumber(index) or index
  local entry, world = self.removed[index], self.world
  if type(entry) ~= "table" or not world then return self:fail_expected("the number of one of the 'removed'", index) end
  if not self.decoded[entry] then
    local fields = {}
    self.world = nil -- these fields cannot refer to another
    for name, value in compat.pairs(self:object(entry)) do
      if name ~= "data" and name ~= "body" then fields[name] = self.key_path:at(name, self.decode, self, value, 0) end
    end
    self.world = world
    for _, name in ipairs { "id", "angle" } do fields[name] = tonumber(fields[name]) or fields[name] end
    self.decoded[entry] = self:call(insides[world.dimensions].make_removed, world, fields)
    self.unfilled[#self.unfilled + 1] = { fill_removed, "removed", index }
  end
  return self.decoded[entry]
end

---@package
---@param value any
---@param depth integer How many tables it is written inside.
---@return any
function DataReader:decode(value, depth)
  if value == self.null then return nil end
  if type(value) ~= "table" then return value end
  local tag, content = tag_of(value)
  if not tag or tag == "$pairs" then return fill_table(self, {}, value, depth) end
  if not tags[tag] then self.key_path:fail("unknown tag '" .. tag .. "'") end
  return (self.key_path:at(tag, tags[tag], self, content, depth))
end

--- Shared tables are created empty and filled in afterwards, so a cycle of any length needs no deep recursion.
---@param value any
---@return any
function DataReader:value(value)
  local result, key_path = self:decode(value, 0), self.key_path
  while self.unfilled[1] do
    local fill, list, index = compat.unpack(table.remove(self.unfilled))
    local entry = self[list][index]
    self.key_path = table.move({ list, index }, 1, 2, 1, format.key_path())
    fill(self, self.decoded[entry], entry, 0)
  end
  self.key_path = key_path
  return result
end

---@param null? any
---@return topple.DataReader
function DataReader.new(null)
  return setmetatable({
    key_path = format.key_path(), null = null, part = {}, joint = {}, liquid = {}, tables = {}, removed = {},
    decoded = {}, unfilled = {},
  }, DataReader)
end

return DataReader
