-- Turns Lua values into nodes. What JSON has no form for becomes an object with one key, which begins with "$".
local format = require "topple.save.format"
local topple = require "topple"

---@class topple.Encoder
---@field trail topple.Trail
---@field syntax topple.Syntax
---@field shared table The nodes of the tables that are in more than one place.
---@field world topple.World
---@field private seen table<table, { node: table, height?: integer, is_shared?: boolean }>
local Encoder = {}
Encoder.__index = Encoder

local function encode_string(syntax, text)
  if utf8.len(text) then return syntax.string(text) end
  return syntax.tagged("bytes", syntax.string((text:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))))
end

local function encode_number(syntax, number)
  if number ~= number then return syntax.tagged("number", syntax.string "nan") end
  if math.abs(number) < math.huge then return syntax.number(number) end
  return syntax.tagged("number", syntax.string(number > 0 and "inf" or "-inf"))
end

local function encode_single(syntax, number) return syntax.single(number) end

local function encode_components(syntax, value, encode)
  local nodes = {}
  for i = 1, #value do
    nodes[i] = encode(syntax, value[i])
  end
  return syntax.list(nodes)
end

---@param handle topple.Part|topple.Joint
---@param kind string
---@return topple.Node
function Encoder:reference(handle, kind)
  if not handle.alive then self.trail:fail(("cannot save %s"):format(handle)) end
  if handle.world ~= self.world then self.trail:fail(("cannot save %s, which is of another world"):format(handle)) end
  return self.syntax.tagged(kind == "joint" and "joint" or "part", self.syntax.number(handle.id))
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
---@return topple.Node node, integer height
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
    node.keys, node[1], seen.is_shared = { "$table" }, self.syntax.number(#self.shared), true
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
---@return topple.Node node, integer? height
function Encoder:data(value, depth)
  local kind, syntax = topple.type(value) or type(value), self.syntax
  if kind == "table" then return self:table(value, depth) end
  if kind == "boolean" then return syntax.boolean(value) end
  if kind == "string" then return encode_string(syntax, value) end
  if kind == "number" then return encode_number(syntax, value) end
  if kind == "vec" or kind == "quat" then
    return syntax.tagged(kind, encode_components(syntax, value, encode_number))
  end
  if kind ~= "body" and kind ~= "part" and kind ~= "joint" then self.trail:fail("cannot save a " .. kind) end
  return self:reference(value, kind)
end

--- A value of the engine's, whose numbers are 32-bit floats.
---@param value any
---@return topple.Node
function Encoder:field(value)
  local kind, syntax = topple.type(value) or type(value), self.syntax
  if kind == "number" then return syntax.single(value) end
  if kind == "vec" or kind == "quat" then return encode_components(syntax, value, encode_single) end
  if kind ~= "table" then return (self:data(value, 0)) end
  local keys, form = self:sorted_keys(value)
  local node = { keys = #keys > 0 and form == "object" and keys or nil }
  for i, key in ipairs(keys) do
    node[i] = self:field(value[key])
  end
  return node
end

---@param world topple.World
---@param syntax topple.Syntax
---@return topple.Encoder
return function(world, syntax)
  local encoder = { world = world, trail = format.trail(), syntax = syntax, seen = {}, shared = {} }
  return setmetatable(encoder, Encoder)
end
