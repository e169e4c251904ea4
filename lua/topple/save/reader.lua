-- topple.load. The constructors check every value, and this tells where in the file a refused one stands.
local files = require "topple_io"
local format = require "topple.save.format"
local new_decoder = require "topple.save.decoder"
local topple = require "topple"

local SECTIONS = {
  "format", "version", "dimensions", "time", "steps", "layer_order", "world", "bodies", "joints", "tables",
}

-- These can refer to what stands later in the file, or are not for a constructor.
local IS_LATE = { id = true, parts = true, data = true, ignore = true, frames = true, grounded = true }

---@class topple.Reader
---@field insides topple.Insides
---@field decoder topple.Decoder
---@field trail topple.Trail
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
  local is_rooted = root == "world" or root == "body" or root == "part" or root == "joint"
  local place = self.trail:place()
  local joiner = root == "frames" and "." or place == "" and "" or ": "
  format.fail(place .. (is_rooted and rest or joiner .. result))
end

---@param entry any
---@param types table<string, string>
---@return table
function Reader:spec(entry, types)
  local spec, decoder = {}, self.decoder
  for name, value in pairs(decoder:object(entry)) do
    if not IS_LATE[name] or not types[name] and name ~= "id" and name ~= "frames" then
      spec[name] = self.trail:at(name, decoder.field, decoder, value, types[name])
    end
  end
  return spec
end

--- Calls `visit` with each item of an optional list, and its index.
---@param name string
---@param list any
---@param visit fun(entry: any, index: integer)
function Reader:each(name, list, visit)
  if list == nil or list == files.null then return end
  self.trail:at(name, function()
    for i, entry in ipairs(self.decoder:list(list)) do
      self.trail:at(i, visit, entry, i)
    end
  end)
end

---@param entry any
---@param depth integer
---@return table
function Reader:part_spec(entry, depth)
  if depth > format.MAX_NESTING then self.trail:fail(("is nested over the limit of %d"):format(format.MAX_NESTING)) end
  local spec = self:spec(entry, self.insides.part_types)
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

---@param entry table
---@param handle topple.Part|topple.Joint
function Reader:note_id(entry, handle)
  local known = self.decoder[topple.type(handle) == "joint" and "joint" or "part"]
  if entry.id == nil then return end
  if type(entry.id) ~= "string" or known[entry.id] then
    self.trail:at("id", self.decoder.fail_expected, self.decoder, "a string that is no other's id", entry.id)
  end
  known[entry.id] = handle
end

local function assign(object, name, value) object[name] = value end

---@param entry table
---@param object topple.World|topple.Part|topple.Joint
function Reader:link(entry, object)
  for _, name in ipairs { "ignore", "data" } do
    if entry[name] ~= nil and entry[name] ~= files.null then
      local value = self.trail:at(name, self.decoder.value, self.decoder, entry[name], 0)
      local ok, message = pcall(assign, object, name, value)
      if not ok then self:call(error, type(message) == "string" and message:gsub("^.-:%d+: ", "", 1) or message, 0) end
    end
  end
end

---@param entry table
---@param part topple.Part
function Reader:link_part(entry, part)
  for _, name in ipairs { "collides_with", "group", "ignore", "color" } do
    if entry[name] == files.null then self:call(self.insides.own_default, part, name) end
  end
  self:link(entry, part)
end

---@param entry table
---@return topple.Joint
function Reader:joint(entry)
  local world = assert(self.world)
  local joint = self:call(world.joint, world, self:spec(entry, self.insides.joint_types))
  if entry.frames ~= nil then
    local frames = self.trail:at("frames", self.decoder.field, self.decoder, entry.frames, "frames")
    self:call(self.insides.set_frames, joint, frames)
  end
  self:note_id(entry, joint)
  return joint
end

---@param file table
function Reader:make_world(file)
  local entry, insides, decoder = file.world or {}, self.insides, self.decoder
  self.world = self.trail:at("world", function()
    local spec = self:spec(entry, insides.world_types)
    spec.id, spec.frames = entry.id, entry.frames
    return self:call(insides.world, spec)
  end)
  local function section(name, kind) return self.trail:at(name, decoder.field, decoder, file[name], kind) end
  self:call(insides.set_clock, self.world, section("time", "number") or 0, section("steps", "number") or 0)
  self:call(insides.name_layers, self.world, section "layer_order" or {})
end

---@param file table
---@return topple.World
function Reader:fill_world(file)
  local world, bodies, joints, sleepers = assert(self.world), {}, {}, {}
  self.insides.set_loading(world, true)
  self:each("bodies", file.bodies, function(entry, i)
    local spec = self:part_spec(entry, 1)
    bodies[i] = self:call(world.body, world, spec)
    if spec.awake == false then sleepers[#sleepers + 1] = bodies[i] end
    self:walk(self.note_id, entry, bodies[i])
  end)
  self:each("joints", file.joints, function(entry, i) joints[i] = self:joint(entry) end)
  self:each("bodies", file.bodies, function(entry, i) self:walk(self.link_part, entry, bodies[i]) end)
  self:each("joints", file.joints, function(entry, i) self:link(entry, joints[i]) end)
  self.trail:at("world", self.link, self, file.world or {}, world)
  self:each("bodies", file.bodies, function(entry, i)
    local grounded = self.trail:at("grounded", self.decoder.field, self.decoder, entry.grounded, "boolean")
    if grounded then self:call(self.insides.set_grounded, bodies[i]) end
  end)
  for _, body in ipairs(sleepers) do
    body.awake = false -- joints and `ignore` have woken some
  end
  self.insides.set_loading(world, false)
  return world
end

---@param file any
---@param insides topple.Insides[]
---@return topple.World
function Reader:read(file, insides)
  if type(file) ~= "table" or file.format ~= format.NAME then
    format.fail(('it is not a saved world: it has no "format": "%s"'):format(format.NAME))
  end
  local decoder = new_decoder(type(file.tables) == "table" and file.tables or {})
  self.decoder, self.trail = decoder, decoder.trail
  local version = math.tointeger(tonumber(file.version) or 0)
  if not version or version < 1 then
    self.trail:at("version", decoder.fail_expected, decoder, "a version", file.version)
  end
  if version > format.VERSION then
    local message = "it is version %d, from a newer Topple; this one reads up to version %d"
    format.fail(message:format(version, format.VERSION))
  end
  self.insides = insides[tonumber(file.dimensions)]
    or self.trail:at("dimensions", decoder.fail_expected, decoder, "2 or 3", file.dimensions)
  for name in pairs(file) do
    local nearest = topple.suggest(name, SECTIONS)
    if nearest ~= name then
      format.fail(("unknown field '%s'%s"):format(name, nearest and " (did you mean '" .. nearest .. "'?)" or ""))
    end
  end
  self:make_world(file)
  return self:fill_world(file)
end

---@param insides topple.Insides[] By the number of dimensions.
---@param path string
---@return topple.World? world, string? cause
return function(insides, path)
  local text, cause = files.read_file(format.resolve(path))
  if not text then return nil, cause end
  local file, fault = files.decode_json(text)
  if file == nil then return nil, fault end
  local reader = setmetatable({}, Reader)
  local world, refusal = format.attempt(reader.read, reader, file, insides)
  if not world and reader.world then reader.world:close() end
  return world, refusal
end
