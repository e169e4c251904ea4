-- world:save and world:encode. The C module's property tables say which fields there are.
local all = require "topple.insides"
local files = require "topple.files"
local format = require "topple.save.format"
local json = require "topple.save.json"
local new_encoder = require "topple.save.encoder"
local packed = require "topple.save.packed"
local saved_maps = require "topple.tiled.saved_records"
local writes = require "topple.playback.writes"

local put = format.put

local LARGEST_FILE = 256 * 1024 * 1024 -- that can be read back
local LEAST_MASS = 1e-9

-- The fields that hold more than 32-bit floats.
local IS_EXACT = { dt = true, group = true, data = true }

---@class topple.Writer
---@field insides topple.Insides
---@field encoder topple.Encoder
---@field syntax topple.Syntax
local Writer = {}
Writer.__index = Writer

---@param object topple.World|topple.Handle
---@param name string
---@return any
local function as_given(object, name)
  local value = object[name]
  if name == "own_mass" and value > 0 and object.body.mass < format.LEAST_TOTAL then return LEAST_MASS end
  if name == "polygon" and value.holes then
    local holes = value.holes
    value.holes = nil
    return { points = value, holes = holes }
  end
  if name == "ignore" and type(value) == "table" and #value <= 1 then return value[1] end -- the rest were removed
  return value
end

---@param object topple.World|topple.Handle
---@param node table
---@param keeps_nil? boolean A part's trait can be its own and yet be nil.
function Writer:put_fields(object, node, keeps_nil)
  local encoder, names = self.encoder, self.insides.own_fields(object)
  encoder.key_path[1] = object
  if object ~= encoder.world then
    put(node, "id", self.syntax.number(object.id))
    if object.name then put(node, "name", encoder:field(object.name)) end
  end
  for _, name in ipairs(names) do
    local value = as_given(object, name)
    if value == nil then
      if keeps_nil then put(node, name, self.syntax.null) end
    elseif IS_EXACT[name] then
      local is_blank = name == "data" and encoder.data:is_blank(value)
      if not is_blank then put(node, name, (encoder.key_path:at(name, encoder.data.value, encoder.data, value, 0))) end
    elseif name ~= "name" and name ~= "parts" then
      put(node, name, encoder:field(value))
    end
  end
end

--- What loading needs to know if it has to do without the solver's memory.
---@param body topple.Body
---@param node table
function Writer:put_hints(body, node)
  local is_resting, effort = self.insides.bearing(body)
  if body.grounded then put(node, "grounded", self.syntax.boolean(true)) end
  if is_resting then put(node, "resting", self.syntax.boolean(true)) end
  if effort > 1 then put(node, "effort", self.syntax.number(effort)) end
end

---@param parts topple.Part[]
---@return table
function Writer:parts(parts)
  local list = {}
  for i, part in ipairs(parts) do
    list[i] = { keys = {} }
    self:put_fields(part, list[i], true)
    if part == part.body then self:put_hints(part.body, list[i]) end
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

---@param liquids topple.Liquid[]
---@return table
function Writer:liquids(liquids)
  local list = {}
  for i, liquid in ipairs(liquids) do
    list[i] = { keys = {} }
    self:put_fields(liquid, list[i])
    for _, name in ipairs { "positions", "velocities" } do
      local numbers = liquid[name](liquid)
      for k = 1, #numbers do numbers[k] = self.syntax.single(numbers[k]) end
      put(list[i], name, self.syntax.list(numbers))
    end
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
  local liquids = world:liquids()
  if #liquids > 0 then put(file, "liquids", self:liquids(liquids)) end
  local maps = saved_maps.save(world)
  if #maps > 0 then put(file, "maps", encoder.data:value(maps, 0)) end
  local tables, removed = encoder.data:finish()
  if #tables > 0 then put(file, "tables", tables) end
  if #removed > 0 then put(file, "removed", removed) end
  return file
end

---@param world topple.World
---@param syntax topple.Syntax
---@param lingering topple.Part[]
---@return string
local function write_with(world, syntax, lingering)
  local insides, encoder = all[world.dimensions], new_encoder(world, syntax, lingering)
  local writer, memory = setmetatable({ insides = insides, encoder = encoder, syntax = syntax }, Writer), { keys = {} }
  if #lingering > 0 then put(memory, "removed", encoder:field(lingering)) end
  local file, bytes = writer:description(world), insides.write_memory(world)
  if syntax == json then put(memory, "check", json.string(insides.fingerprint(world, bytes))) end
  local text = syntax.text(put(file, "memory", put(memory, "bytes", syntax.bytes(bytes))))
  if syntax ~= json or #text <= LARGEST_FILE then return text end
  file[#file] = nil -- it may fit without the memory
  return json.text(file)
end

--- A part that has just been removed is kept for its exit, unless it holds what cannot be saved.
---@param world topple.World
---@param syntax topple.Syntax
---@return string? text, string? cause
local function write(world, syntax)
  local lingering = all[world.dimensions].lingering(world)
  local text = #lingering > 0 and format.attempt(write_with, world, syntax, lingering)
  if text then return text end
  return format.attempt(write_with, world, syntax, {})
end

local writer = {}

---@param world topple.World
---@param path string
---@return true? saved, string? cause
function writer.save(world, path)
  local text, cause = write(world, json)
  if not text then return nil, cause end
  if #text > LARGEST_FILE then return nil, "it would be over the limit of 256 MB" end
  return files.write(writes.destination(files.resolve(path)), text)
end

---@param world topple.World
---@return string? bytes, string? cause
function writer.encode(world)
  local bytes, cause = write(world, packed)
  if not bytes then return nil, cause end
  bytes = format.MAGIC .. bytes
  return bytes .. all.checksum(bytes)
end

return writer
