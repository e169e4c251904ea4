-- world:save. The C module's property tables say which fields there are.
local files = require "topple_io"
local format = require "topple.save.format"
local json = require "topple.save.json"
local new_encoder = require "topple.save.encoder"

local LARGEST_FILE = 256 << 20 -- that can be read back
local LEAST_MASS = 1e-9

-- The fields that hold more than 32-bit floats.
local IS_EXACT = { dt = true, group = true, data = true }

---@class topple.Writer
---@field insides topple.Insides
---@field encoder topple.Encoder
---@field nodes table<userdata, table> Of each part and joint.
local Writer = {}
Writer.__index = Writer

local function as_given(name, value)
  if name == "own_mass" and value > 0 then return math.max(value, LEAST_MASS) end -- a share of a total can be less
  if name == "ignore" and type(value) == "table" and #value <= 1 then return value[1] end -- the rest were removed
  return value
end

---@param object topple.World|topple.Part|topple.Joint
---@param node table
---@param keeps_nil? boolean A part's trait can be its own and yet be nil.
function Writer:put_fields(object, node, keeps_nil)
  local encoder, names = self.encoder, self.insides.own_fields(object)
  encoder.trail[1] = object
  if object ~= encoder.world and object.name then json.put(node, "name", encoder:field(object.name)) end
  for _, name in ipairs(names) do
    local value = as_given(name, object[name])
    if value == nil then
      if keeps_nil then json.put(node, name, "null") end
    elseif IS_EXACT[name] then
      local is_empty = name == "data" and next(value) == nil and getmetatable(value) == nil
      if not is_empty then json.put(node, name, (encoder.trail:at(name, encoder.data, encoder, value, 0))) end
    elseif name ~= "name" and name ~= "parts" then
      json.put(node, name, encoder:field(value))
    end
  end
  self.nodes[object] = node
end

---@param parts topple.Part[]
---@return table
function Writer:parts(parts)
  local list = {}
  for i, part in ipairs(parts) do
    list[i] = { keys = {} }
    self:put_fields(part, list[i], true)
    if part == part.body and part.body.grounded then json.put(list[i], "grounded", self.encoder:field(true)) end
    local children = part.parts
    if #children > 0 then json.put(list[i], "parts", self:parts(children)) end
  end
  return list
end

---@param joints topple.Joint[]
---@return table
function Writer:joints(joints)
  local list = {}
  for i, joint in ipairs(joints) do
    list[i] = { keys = {} }
    self:put_fields(joint, list[i])
    json.put(list[i], "frames", self.encoder:field(self.insides.frames(joint)))
  end
  return list
end

---@param world topple.World
---@return string
function Writer:text(world)
  local file, encoder = { keys = {} }, self.encoder
  json.put(file, "format", json.string(format.NAME))
  json.put(file, "version", json.number(format.VERSION))
  for _, name in ipairs { "dimensions", "time", "steps" } do
    json.put(file, name, json.number(world[name]))
  end
  local layers = self.insides.layers(world)
  if not world.layers and #layers > 0 then json.put(file, "layer_order", encoder:field(layers)) end
  json.put(file, "world", { keys = {} })
  self:put_fields(world, file[#file])
  json.put(file, "bodies", self:parts(world:bodies()))
  json.put(file, "joints", self:joints(world:joints()))
  if #encoder.shared > 0 then json.put(file, "tables", encoder.shared) end
  for handle, id in pairs(encoder.ids) do
    local node = self.nodes[handle] or format.fail "the world changed while it was being saved"
    table.insert(node, 1, id)
    table.insert(node.keys, 1, "id")
  end
  return json.text(file)
end

---@param insides topple.Insides[] By the number of dimensions.
---@param world topple.World
---@param path string
---@return true? saved, string? cause
return function(insides, world, path)
  local writer = setmetatable({ insides = insides[world.dimensions], encoder = new_encoder(world), nodes = {} }, Writer)
  local text, cause = format.attempt(writer.text, writer, world)
  if not text then return nil, cause end
  if #text > LARGEST_FILE then return nil, "it would be over the limit of 256 MB" end
  return files.write_file(format.resolve(path), text)
end
