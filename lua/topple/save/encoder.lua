-- Turns the values of fields into nodes.
local DataWriter = require "topple.save.data_writer"
local format = require "topple.save.format"
local topple = require "topple"

---@class topple.Encoder
---@field key_path topple.KeyPath
---@field syntax topple.Syntax
---@field world topple.World
---@field data topple.DataWriter
local Encoder = {}
Encoder.__index = Encoder

--- A value of the engine's, whose numbers are 32-bit floats.
---@param value any
---@return topple.Node
function Encoder:field(value)
  local kind, syntax = topple.type(value) or type(value), self.syntax
  if kind == "number" then return syntax.single(value) end
  if kind == "vec" or kind == "quat" then
    local nodes = {}
    for i = 1, #value do
      nodes[i] = syntax.single(value[i])
    end
    return syntax.list(nodes)
  end
  if kind ~= "table" then return self.data:value(value, 0) end
  local keys, form = DataWriter.keys_of(value)
  local node = { keys = #keys > 0 and form == "object" and keys or nil }
  for i, key in ipairs(keys) do
    node[i] = self:field(value[key])
  end
  return node
end

---@param world topple.World
---@param syntax topple.Syntax
---@param lingering topple.Part[]
---@return topple.Encoder
return function(world, syntax, lingering)
  local key_path = format.key_path()
  local data = DataWriter.new(world, key_path, syntax, lingering)
  return setmetatable({ world = world, key_path = key_path, syntax = syntax, data = data }, Encoder)
end
