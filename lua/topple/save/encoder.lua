-- Turns Lua values into JSON nodes. What JSON has no form for becomes an object with one key, which begins with "$".
local format = require "topple.save.format"
local json = require "topple.save.json"
local topple = require "topple"

---@class topple.Encoder
---@field trail topple.Trail
---@field ids table<userdata, string> Of the parts and joints that something refers to.
---@field shared table The nodes of the tables that are in more than one place.
---@field world topple.World
---@field private id_counts table<string, integer>
---@field private seen table<table, { node: table, height?: integer, is_shared?: boolean }>
local Encoder = {}
Encoder.__index = Encoder

local function tagged(tag, node) return ('{"$%s": %s}'):format(tag, node) end

local function encode_string(text)
  if utf8.len(text) then return json.string(text) end
  return tagged("bytes", '"' .. text:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end) .. '"')
end

local function encode_number(number)
  if number ~= number then return tagged("number", '"nan"') end
  if math.abs(number) == math.huge then return tagged("number", number > 0 and '"inf"' or '"-inf"') end
  return json.number(number)
end

local function encode_components(value, encode)
  local texts = {}
  for i = 1, #value do
    texts[i] = encode(value[i])
  end
  return "[" .. table.concat(texts, ", ") .. "]"
end

--- An id is the object's name where that is free, so that it stays the same when others come and go.
---@param handle topple.Part|topple.Joint
---@param kind string
---@return string
function Encoder:reference(handle, kind)
  if not handle.alive then self.trail:fail(("cannot save %s"):format(handle)) end
  if handle.world ~= self.world then self.trail:fail(("cannot save %s, which is of another world"):format(handle)) end
  if not self.ids[handle] then
    local name = handle.name and utf8.len(handle.name) and handle.name or kind
    local id = name
    while self.id_counts[id] do
      self.id_counts[name] = self.id_counts[name] + 1
      id = name .. " " .. self.id_counts[name]
    end
    self.id_counts[id], self.ids[handle] = 1, json.string(id)
  end
  return tagged(kind == "joint" and "joint" or "part", self.ids[handle])
end

local KEY_RANKS = { number = 1, string = 2, boolean = 3 }

-- Strings go by their bytes, since `<` follows the locale.
local function comes_first(a, b)
  if type(a) ~= type(b) then return KEY_RANKS[type(a)] < KEY_RANKS[type(b)] end
  if type(a) == "number" then return a < b end
  if type(a) == "boolean" then return b and not a end
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

local function is_plain_name(key) return utf8.len(key) ~= nil and not key:find "^%$" and not key:find "\0" end

--- A table's keys in order, and whether it fits a JSON list or a JSON object.
---@param value table
---@return any[] keys, "list"|"object"|"pairs" form
function Encoder:sorted_keys(value)
  local keys, length, is_list, is_object = {}, #value, true, true
  for key in pairs(value) do
    if not KEY_RANKS[type(key)] then
      self.trail:fail("cannot save a key that is a " .. (topple.type(key) or type(key)))
    end
    keys[#keys + 1] = key
    is_list = is_list and math.type(key) == "integer" and key >= 1 and key <= length
    is_object = is_object and type(key) == "string" and is_plain_name(key)
  end
  if is_object or not is_list or #keys ~= length then
    table.sort(keys, comes_first)
    return keys, is_object and "object" or "pairs"
  end
  for i = 1, length do
    keys[i] = i
  end
  return keys, "list"
end

--- A table that turns up again moves to `shared`, and each place refers to it.
---@param value table
---@param depth integer
---@return topple.JsonNode node, integer height
function Encoder:table(value, depth)
  local seen = self.seen[value]
  if seen and not seen.height then self.trail:fail "cannot save a table that holds itself (a cycle)" end
  if depth + (seen and seen.height or 1) > format.MAX_NESTING then
    self.trail:fail(("cannot save data that is nested over the limit of %d"):format(format.MAX_NESTING))
  end
  if getmetatable(value) ~= nil then self.trail:fail "cannot save a table that has a metatable" end
  if seen and not seen.is_shared then
    local node = seen.node
    self.shared[#self.shared + 1] = table.move(node, 1, #node, 1, { keys = node.keys })
    table.move({}, 1, #node, 1, node)
    node.keys, node[1], seen.is_shared = { "$table" }, json.number(#self.shared), true
  end
  if seen then return seen.node, seen.height end

  local keys, form = self:sorted_keys(value)
  local node, height = { keys = form == "object" and keys or nil }, 0
  self.seen[value] = {}
  for i, key in ipairs(keys) do
    local item, item_height = self.trail:at(key, self.data, self, value[key], depth + 1)
    node[i], height = form == "pairs" and { (self:data(key, 0)), item } or item, math.max(height, item_height or 0)
  end
  if form == "pairs" then node = { keys = { "$pairs" }, node } end
  self.seen[value] = { node = node, height = height + 1 }
  return node, height + 1
end

--- A value of the user's, which must come back with its type and all its bits.
---@param value any
---@param depth integer How many tables it is inside.
---@return topple.JsonNode node, integer? height
function Encoder:data(value, depth)
  local kind = topple.type(value) or type(value)
  if kind == "table" then return self:table(value, depth) end
  if kind == "boolean" then return tostring(value) end
  if kind == "string" then return encode_string(value) end
  if kind == "number" then return encode_number(value) end
  if kind == "vec" or kind == "quat" then return tagged(kind, encode_components(value, encode_number)) end
  if kind ~= "body" and kind ~= "part" and kind ~= "joint" then self.trail:fail("cannot save a " .. kind) end
  return self:reference(value, kind)
end

--- A value of the engine's, whose numbers are 32-bit floats.
---@param value any
---@return topple.JsonNode
function Encoder:field(value)
  local kind = topple.type(value) or type(value)
  if kind == "number" then return json.single(value) end
  if kind == "vec" or kind == "quat" then return encode_components(value, json.single) end
  if kind ~= "table" then return (self:data(value, 0)) end
  local keys, form = self:sorted_keys(value)
  local node = { keys = #keys > 0 and form == "object" and keys or nil }
  for i, key in ipairs(keys) do
    node[i] = self:field(value[key])
  end
  return node
end

---@param world topple.World
---@return topple.Encoder
return function(world)
  local encoder = { world = world, trail = format.trail(), ids = {}, id_counts = {}, seen = {}, shared = {} }
  return setmetatable(encoder, Encoder)
end
