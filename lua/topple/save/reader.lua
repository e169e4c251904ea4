-- topple.load and topple.decode. The constructors check every value, and this tells where a refused one stands.
local all = require "topple.insides"
local compat = require "topple.compat"
local files = require "topple.files"
local format = require "topple.save.format"
local new_decoder = require "topple.save.decoder"
local packed = require "topple.save.packed"
local resume_deformables = require "topple.deformable.resume"
local saved_maps = require "topple.tiled.saved_records"
local topple = require "topple"
local writes = require "topple.playback.writes"

local SECTIONS = {
  "format", "version", "dimensions", "time", "steps", "last_id", "layer_order", "world", "bodies", "joints", "liquids",
  "maps", "tables", "removed", "memory",
}

-- These can refer to what stands later in the file, or are not for a constructor.
local IS_LATE = { parts = true, data = true, ignore = true, grounded = true }

-- These are the file's own, and no property.
local IS_OF_FILE = { id = true, frames = true, resting = true, effort = true }

---@class topple.Reader
---@field null any What a null was read as.
---@field is_text boolean Whether it is JSON, which a person may have edited.
---@field version integer
---@field numbered table<integer, topple.Handle> By the id that the file gives.
---@field unnumbered topple.Handle[]
---@field insides topple.Insides
---@field decoder topple.Decoder
---@field key_path topple.KeyPath
---@field world? topple.World
local Reader = {}
Reader.__index = Reader

--- Calls the C module, whose errors begin with a way to the value, such as "body.parts[2].circle".
---@param call function
---@return any
function Reader:call(call, ...)
  local ok, result = pcall(call, ...)
  if ok then return result end
  if type(result) ~= "string" then error(result, 0) end
  local root, rest = result:match "^(%a+)([.:].*)$"
  local is_rooted = root == "world" or root == "body" or root == "part" or root == "joint" or root == "liquid"
  local place = self.key_path:place()
  local joiner = root == "frames" and "." or place == "" and "" or ": "
  format.fail(place .. (is_rooted and rest or joiner .. result))
end

---@param entry table
---@param name string
---@param kind string?
---@return any
function Reader:field(entry, name, kind)
  if entry[name] == nil then return nil end
  return (self.key_path:at(name, self.decoder.field, self.decoder, entry[name], kind))
end

---@param entry any
---@param types table<string, string>
---@return table
function Reader:spec(entry, types)
  local spec = {}
  for name in compat.pairs(self.decoder:object(entry)) do
    if not (IS_OF_FILE[name] or IS_LATE[name] and types[name]) then
      spec[name] = self:field(entry, name, types[name])
    end
  end
  return spec
end

--- Calls `visit` with each item of an optional list, and its index.
---@param name string
---@param list any
---@param visit fun(entry: any, index: integer)
function Reader:each(name, list, visit)
  if list == nil or list == self.null then return end
  self.key_path:at(name, function()
    for i, entry in ipairs(self.decoder:list(list)) do
      self.key_path:at(i, visit, entry, i)
    end
  end)
end

---@param entry any
---@param depth integer
---@return table
function Reader:part_spec(entry, depth)
  if depth > format.MAX_NESTING then
    self.key_path:fail(("is nested over the limit of %d"):format(format.MAX_NESTING))
  end
  local spec = self:spec(entry, self.insides.part_types)
  local polygon = spec.polygon
  if type(polygon) == "table" and type(polygon.points) == "table" then
    spec.polygon, polygon.points.holes = polygon.points, polygon.holes
  end
  if self.version == 1 and (spec.segment or spec.chain) then spec.round = nil end -- it gave no thickness then
  spec.parts, spec.frames = {}, entry.frames
  self:each("parts", entry.parts, function(child, i) spec.parts[i] = self:part_spec(child, depth + 1) end)
  return spec
end

--- Calls `visit` with each entry of a tree, and the part that was made of it.
---@param visit fun(self: topple.Reader, entry: table, part: topple.Part)
---@param entry table
---@param part topple.Part
function Reader:walk(visit, entry, part)
  visit(self, entry, part)
  local children = entry.parts and part.parts
  self:each("parts", entry.parts, function(child, i) self:walk(visit, child, children[i]) end)
end

--- An id is the object's own, or a name by which the file refers to it. In version 1 every string is a name.
---@param entry table
---@param handle topple.Handle
function Reader:note_id(entry, handle)
  local kind = topple.type(handle)
  local known, id = self.decoder[kind == "body" and "part" or kind], entry.id
  local number = (self.version > 1 or type(id) == "number") and compat.to_integer(tonumber(id) or 0.5)
  if id ~= nil and (known[id] or self.numbered[number] or not number and type(id) ~= "string") then
    self.key_path:at("id", self.decoder.fail_expected, self.decoder, "an integer or a string that is no other's id", id)
  end
  if id ~= nil then known[id] = handle end
  if number then
    known[number], self.numbered[number] = handle, handle
    self:call(self.insides.set_id, handle, number)
  else
    self.unnumbered[#self.unnumbered + 1] = handle
  end
end

--- Gives new ids to the objects that have none.
---@param file table
function Reader:number_the_rest(file)
  local world = assert(self.world)
  self:call(self.insides.set_last_id, world, self:field(file, "last_id", "integer") or 0)
  local last = self.insides.last_id(world)
  for id in compat.pairs(self.numbered) do
    last = math.max(last, id)
  end
  for i, handle in ipairs(self.unnumbered) do
    self:call(self.insides.set_id, handle, last + i)
  end
  self:call(self.insides.set_last_id, world, last + #self.unnumbered)
end

local function assign(object, name, value) object[name] = value end

---@param entry table
---@param object topple.World|topple.Handle
function Reader:link(entry, object)
  for _, name in ipairs { "ignore", "data" } do
    if entry[name] ~= nil and entry[name] ~= self.null then
      local value = self.key_path:at(name, self.decoder.value, self.decoder, entry[name])
      local ok, message = pcall(assign, object, name, value)
      if not ok then self:call(error, type(message) == "string" and message:gsub("^.-:%d+: ", "", 1) or message, 0) end
    end
  end
end

---@param entry table
---@param part topple.Part
function Reader:link_part(entry, part)
  for _, name in ipairs { "collides_with", "group", "ignore", "color" } do
    if entry[name] == self.null then self:call(self.insides.own_default, part, name) end
  end
  self:link(entry, part)
end

---@param entry table
---@return topple.Joint
function Reader:joint(entry)
  local world = assert(self.world)
  local joint = self:call(world.joint, world, self:spec(entry, self.insides.joint_types))
  if entry.frames ~= nil then
    self:call(self.insides.set_frames, joint, self:field(entry, "frames", "frames"))
  end
  self:note_id(entry, joint)
  return joint
end

---@param entry table
---@return topple.Liquid
function Reader:liquid(entry)
  local world, fields = assert(self.world), {}
  for name, value in compat.pairs(self.decoder:object(entry)) do fields[name] = value end
  fields.positions, fields.velocities = nil, nil
  local liquid = self:call(world.liquid, world, self:spec(fields, self.insides.liquid_types))
  local positions, velocities = self:field(entry, "positions", "points"), self:field(entry, "velocities", "points")
  self:call(self.insides.add_drops, liquid, positions, velocities)
  self:note_id(entry, liquid)
  return liquid
end

---@param file table
function Reader:make_world(file)
  local entry, insides = file.world or {}, self.insides
  self.world = self.key_path:at("world", function()
    local spec = self:spec(entry, insides.world_types)
    spec.id, spec.frames = entry.id, entry.frames
    return self:call(insides.world, spec)
  end)
  self.decoder.world = self.world
  local time, steps = self:field(file, "time", "number"), self:field(file, "steps", "number")
  self:call(insides.set_clock, self.world, time or 0, steps or 0)
  self:call(insides.name_layers, self.world, self:field(file, "layer_order") or {})
end

---@param file table
---@return topple.Body[]
function Reader:fill_world(file)
  local world, bodies, joints, liquids = assert(self.world), {}, {}, {}
  self.insides.set_loading(world, true)
  self:each("bodies", file.bodies, function(entry, i)
    bodies[i] = self:call(world.body, world, self:part_spec(entry, 1))
    local mass = bodies[i].mass
    if mass > 0 and mass < format.LEAST_TOTAL then self.key_path:fail "its mass is under the limit of 1e-9" end
    self:walk(self.note_id, entry, bodies[i])
  end)
  self:each("joints", file.joints, function(entry, i) joints[i] = self:joint(entry) end)
  self:each("liquids", file.liquids, function(entry, i) liquids[i] = self:liquid(entry) end)
  self:number_the_rest(file)
  self:each("bodies", file.bodies, function(entry, i) self:walk(self.link_part, entry, bodies[i]) end)
  self:each("joints", file.joints, function(entry, i) self:link(entry, joints[i]) end)
  self:each("liquids", file.liquids, function(entry, i) self:link(entry, liquids[i]) end)
  self.key_path:at("world", self.link, self, file.world or {}, world)
  self.insides.set_loading(world, false)
  return bodies
end

--- Finds again what the solver's memory would have told.
---@param file table
---@param bodies topple.Body[]
function Reader:warm_up(file, bodies)
  local hints = {}
  self:each("bodies", file.bodies, function(entry, i)
    hints[i] = {
      body = bodies[i], effort = self:field(entry, "effort", "number"),
      grounded = self:field(entry, "grounded", "boolean"), resting = self:field(entry, "resting", "boolean"),
      asleep = self:field(entry, "awake", "boolean") == false,
    }
  end)
  self:call(self.insides.warm_up, self.world, hints, self.version == 1)
end

--- A file's memory is stale if anything that a step reads has been edited.
---@param file table
---@param bodies topple.Body[]
---@param memory string
---@param skipped integer
function Reader:recall(file, bodies, memory, skipped)
  local world = assert(self.world)
  if self.is_text and file.memory.check ~= self.insides.fingerprint(world, memory) then format.fail "it was edited" end
  local lingering = self.key_path:at("memory", self.field, self, file.memory, "removed")
  self:call(self.insides.read_memory, world, memory, skipped, type(lingering) == "table" and lingering or {})
  self:each("bodies", self.is_text and file.bodies or nil, function(entry, i)
    local body = bodies[i]
    local is_asleep = body.enabled and body.type ~= "static" and not body.awake
    if is_asleep ~= (self:field(entry, "awake", "boolean") == false) then format.fail "it was edited" end
  end)
end

---@param file any
function Reader:read_head(file)
  if type(file) ~= "table" or file.format ~= format.NAME then
    format.fail(('it is not a saved world: it has no "format": "%s"'):format(format.NAME))
  end
  local decoder = new_decoder(file, self.null)
  self.decoder, self.key_path = decoder, decoder.key_path
  self.version = compat.to_integer(tonumber(file.version) or 0) or 0
  if self.version < 1 then self.key_path:at("version", decoder.fail_expected, decoder, "a version", file.version) end
  if self.version > format.VERSION then
    local message = "it is version %d, from a newer Topple; this one reads up to version %d"
    format.fail(message:format(self.version, format.VERSION))
  end
  self.insides = all[tonumber(file.dimensions)]
    or self.key_path:at("dimensions", decoder.fail_expected, decoder, "2 or 3", file.dimensions)
  for name in compat.pairs(file) do
    local nearest = topple.suggest(name, SECTIONS)
    if nearest ~= name then
      format.fail(("unknown field '%s'%s"):format(name, nearest and " (did you mean '" .. nearest .. "'?)" or ""))
    end
  end
end

--- Calls the library, whose checks put the script's line before an error. The error of the whole load has that already.
---@param call function
local function without_line(call, ...)
  local ok, problem = pcall(call, ...)
  if not ok then error(type(problem) == "string" and problem:gsub("^.-:%d+: ", "") or problem, 0) end
end

---@param file any
---@param memory string?
---@return topple.World
function Reader:read(file, memory)
  self:read_head(file)
  self:make_world(file)
  local skipped = memory and self:call(self.insides.read_slots, self.world, memory)
  local bodies = self:fill_world(file)
  if memory and skipped then
    self:recall(file, bodies, memory, skipped)
  else
    self:warm_up(file, bodies)
  end
  self:call(without_line, resume_deformables, bodies)
  if file.maps ~= nil then self:call(without_line, saved_maps.load, self.world, self:field(file, "maps", "maps")) end
  return self.world
end

---@param reader table The first fields of a topple.Reader.
---@param file any
---@param memory string?
---@return topple.World? world, string? cause
local function build(reader, file, memory)
  reader.numbered, reader.unnumbered, reader.world = {}, {}, nil
  local world, cause = format.attempt(Reader.read, setmetatable(reader, Reader), file, memory)
  if not world and reader.world then reader.world:close() end
  return world, cause
end

---@param file any
---@return string?
local function memory_in(file)
  local bytes = type(file) == "table" and type(file.memory) == "table" and file.memory.bytes
  return type(bytes) == "string" and bytes or nil
end

local reader = {}

---@param path string
---@return topple.World? world, string? cause
function reader.load(path)
  local io, lack = files.find_io()
  if not io then return nil, lack end
  local text, cause = files.peek_data(writes.source(files.resolve(path)))
  if not text then return nil, cause end
  local file, fault = io.decode_json(text)
  if file == nil then return nil, fault end
  local own, memory = { null = io.null, is_text = true }, memory_in(file)
  memory = memory and io.decode_base64(memory)
  if memory then
    local world, refusal = build(own, file, memory)
    if world or assert(refusal):find "not enough memory" then return world, refusal end
  end
  return build(own, file)
end

---@param bytes string
---@return topple.World? world, string? cause
function reader.decode(bytes)
  if bytes:sub(1, #format.MAGIC) ~= format.MAGIC then return nil, "it is not a string from world:encode" end
  local checked = bytes:sub(1, -9)
  if bytes:sub(-8) ~= all.checksum(checked) then return nil, "it is cut off or damaged" end
  local file, cause = format.attempt(packed.read, checked:sub(#format.MAGIC + 1))
  if cause then return nil, cause end
  return build({ null = packed.NULL, is_text = false }, file, memory_in(file))
end

return reader
