--- Checks the options of `topple.forces`, and keeps them assignable on a force's handle.
local topple = require "topple"
local compat = require "topple.compat"
local insides = require "topple.insides"

--- A running force. Assign any of its options, or `enabled`, at any time.
---@class topple.ForceHandle
---@field enabled boolean
---@field alive boolean
---@field remove fun(self: topple.ForceHandle)
---@field [string] any

--- What an option must be. `read` gives the value in the form that a force works with, or nil if it will not do.
---@class topple.forces.Kind
---@field wanted string with `%d` for the number of dimensions
---@field read fun(value: any, world: topple.World): any

--- A kind, and a default or a table of one for each number of dimensions. With neither a default nor `optional`, the
--- option must be given.
---@alias topple.forces.Option { [1]: topple.forces.Kind, default: any, optional: boolean? }

---@class topple.forces.Schema
---@field name string
---@field options table<string, topple.forces.Option>
---@field shared table<string, boolean> the options that the engine checks and keeps
local Schema = {}
Schema.__index = Schema

local TARGETING = { layer = true, bodies = true, region = true, wake = true, enabled = true }

---@param value any
---@return number?
local function finite(value) return type(value) == "number" and value - value == 0 and value or nil end

---@param value any
---@param world topple.World
---@return topple.Vec?
local function vector(value, world)
  local ok, vec = pcall(topple.vec, value)
  return ok and #vec == world.dimensions and vec or nil
end

---@param value any
---@param world topple.World
---@return topple.Vec|topple.Part|nil
local function place(value, world)
  local kind = topple.type(value)
  if kind == "body" or kind == "part" then return value.world == world and value or nil end
  return vector(value, world)
end

---@param value any
---@param world topple.World
---@return number?
local function reach(value, world)
  return finite(value) and value >= 0 and value <= 1e5 * world.meter and value or nil
end

local check = {
  number = { wanted = "a finite number", read = finite },
  size = { wanted = "a finite number of at least 0", read = function(n) return finite(n) and n >= 0 and n or nil end },
  vector = { wanted = "a vector of %d numbers", read = vector },
  place = { wanted = "a vector of %d numbers or a body of this world", read = place },
  reach = { wanted = "a length from 0 to the size limit of 1e5 metres", read = reach },
  layers = {
    wanted = "a layer or a list of layers",
    read = function(names) return (type(names) == "string" or type(names) == "table") and names or nil end,
  },
}

--- The options of a continuous force, in addition to those of `world:force`.
---@param name string
---@param options table<string, topple.forces.Option>
---@return topple.forces.Schema
function check.continuous(name, options)
  return setmetatable({ name = name, options = options, shared = TARGETING }, Schema)
end

--- The options of a force that acts once.
---@param name string
---@param options table<string, topple.forces.Option>
---@return topple.forces.Schema
function check.once(name, options) return setmetatable({ name = name, options = options, shared = {} }, Schema) end

---@param key any
---@return string
function Schema:unknown(key)
  local names = {}
  for known in compat.pairs(self.options) do names[#names + 1] = known end
  for known in compat.pairs(self.shared) do names[#names + 1] = known end
  table.sort(names)
  local nearest = type(key) == "string" and topple.suggest(key, names)
  local hint = nearest and (" (did you mean '%s'?)"):format(nearest) or ""
  return ("%s: unknown option '%s'%s"):format(self.name, key, hint)
end

---@param world topple.World
---@param key any
---@param value any
---@param level integer the stack level to report an error at
---@return any
function Schema:read_one(world, key, value, level)
  local option = self.options[key] or error(self:unknown(key), level)
  local kind, dimensions = option[1], world.dimensions
  if value == nil and option.optional then return nil end
  if value == nil then value = type(option.default) == "table" and option.default[dimensions] or option.default end
  return kind.read(value, world)
    or error(("%s.%s: expected %s, got %s"):format(self.name, key, kind.wanted:format(dimensions), value), level)
end

--- Splits `given` into the force's own options, checked, and those that the engine takes.
---@param world any
---@param given any
---@return table own, table targeting
function Schema:read(world, given)
  if topple.type(world) ~= "world" then error(("%s: expected a world, got %s"):format(self.name, world), 3) end
  if type(given) ~= "table" then error(("%s: expected a table of options, got %s"):format(self.name, given), 3) end
  local own, targeting = {}, {}
  for key, value in compat.pairs(given) do
    if self.shared[key] then targeting[key] = value else own[key] = self:read_one(world, key, value, 4) end
  end
  for key in compat.pairs(self.options) do
    if own[key] == nil then own[key] = self:read_one(world, key, nil, 4) end
  end
  return own, targeting
end

---@param world topple.World
---@param own table from `read`
---@param hook table the engine's handle
---@return topple.ForceHandle
function Schema:handle(world, own, hook)
  insides[world.dimensions].keep_state(hook, own)
  return setmetatable({ remove = function() hook:remove() end }, {
    __index = function(_, key)
      if self.options[key] then return own[key] end
      if self.shared[key] or key == "alive" then return hook[key] end
      error(self:unknown(key), 2)
    end,
    __newindex = function(_, key, value)
      if self.shared[key] then
        hook[key] = value
        return
      end
      value = self:read_one(world, key, value, 3)
      -- Switching a force on wakes the bodies that it acts on.
      if hook.enabled and value ~= own[key] then
        hook.enabled = false
        hook.enabled = true
      end
      own[key] = value
    end,
    __tostring = function() return self.name end,
  })
end

return check
