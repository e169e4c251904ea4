-- world:save and world:encode. The C module's property tables say which fields there are.
local format = require "topple.save.format"
local json = require "topple.save.json"
local new_encoder = require "topple.save.encoder"
local packed = require "topple.save.packed"

local put = format.put

local LARGEST_FILE = 256 << 20 -- that can be read back
local LEAST_MASS = 1e-9

-- The fields that hold more than 32-bit floats.
local IS_EXACT = { dt = true, group = true, data = true }

---@class topple.Writer
---@field insides topple.Insides
---@field encoder topple.Encoder
---@field syntax topple.Syntax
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
  if object ~= encoder.world then
    put(node, "id", self.syntax.number(object.id))
    if object.name then put(node, "name", encoder:field(object.name)) end
  end
  for _, name in ipairs(names) do
    local value = as_given(name, object[name])
    if value == nil then
      if keeps_nil then put(node, name, self.syntax.null) end
    elseif IS_EXACT[name] then
      local is_blank = name == "data" and encoder.data:is_blank(value)
      if not is_blank then put(node, name, (encoder.trail:at(name, encoder.data.value, encoder.data, value, 0))) end
    elseif name ~= "name" and name ~= "parts" then
      put(node, name, encoder:field(value))
    end
  end
end

---@param parts topple.Part[]
---@return table
function Writer:parts(parts)
  local list = {}
  for i, part in ipairs(parts) do
    list[i] = { keys = {} }
    self:put_fields(part, list[i], true)
    local body, yes = part.body, self.syntax.boolean(true)
    if part == body and body.grounded then put(list[i], "grounded", yes) end
    local sleeps = part == body and not body.awake and body.type == "dynamic" and body.enabled
    if sleeps and self.insides.is_supported(body) then put(list[i], "resting", yes) end
    local children = part.parts
    if #children > 0 then put(list[i], "parts", self:parts(children)) end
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
    put(list[i], "frames", self.encoder:field(self.insides.frames(joint)))
  end
  return list
end

---@param world topple.World
---@return table
function Writer:description(world)
  local file, encoder, syntax = { keys = {} }, self.encoder, self.syntax
  put(file, "format", syntax.string(format.NAME))
  put(file, "version", syntax.number(format.VERSION))
  for _, name in ipairs { "dimensions", "time", "steps" } do
    put(file, name, syntax.number(world[name]))
  end
  put(file, "last_id", syntax.number(self.insides.last_id(world)))
  local layers = self.insides.layers(world)
  if not world.layers and #layers > 0 then put(file, "layer_order", encoder:field(layers)) end
  put(file, "world", { keys = {} })
  self:put_fields(world, file[#file])
  put(file, "bodies", self:parts(world:bodies()))
  put(file, "joints", self:joints(world:joints()))
  local tables, removed = encoder.data:finish()
  if #tables > 0 then put(file, "tables", tables) end
  if #removed > 0 then put(file, "removed", removed) end
  return file
end

---@param all topple.AllInsides
---@param world topple.World
---@param syntax topple.Syntax
---@return string
local function write(all, world, syntax)
  local insides = all[world.dimensions]
  local writer = setmetatable({ insides = insides, encoder = new_encoder(world, syntax), syntax = syntax }, Writer)
  local file, bytes, memory = writer:description(world), insides.write_memory(world), { keys = {} }
  if syntax == json then put(memory, "check", json.string(format.check(all, world, bytes))) end
  return syntax.text(put(file, "memory", put(memory, "bytes", syntax.bytes(bytes))))
end

local writer = {}

---@param all topple.AllInsides
---@param world topple.World
---@param path string
---@return true? saved, string? cause
function writer.save(all, world, path)
  local files = require "topple_io"
  local text, cause = format.attempt(write, all, world, json)
  if not text then return nil, cause end
  if #text > LARGEST_FILE then return nil, "it would be over the limit of 256 MB" end
  return files.write_file(format.resolve(path), text)
end

---@param all topple.AllInsides
---@param world topple.World
---@return string? bytes, string? cause
function writer.encode(all, world)
  local bytes, cause = format.attempt(write, all, world, packed)
  if not bytes then return nil, cause end
  bytes = format.MAGIC .. bytes
  return bytes .. string.pack("<i8", all.checksum(bytes))
end

return writer
