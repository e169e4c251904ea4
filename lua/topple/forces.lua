--- Ready-made forces. Each is a few lines over `world:field` or `world:force`: copy one to write your own.
local topple = require "topple"

local m = topple.math
local forces = {}

--- A running force. Assign any of its options, or `enabled`, at any time.
---@class topple.ForceHandle
---@field enabled boolean
---@field alive boolean
---@field remove fun(self: topple.ForceHandle)
---@field [string] any

--- Checks a value, and returns it in the form that a force works with.
---@alias topple.forces.Reader fun(value: any): any
---@alias topple.forces.Schema table<string, [topple.forces.Reader, any]> a reader and a default for each option

---@type topple.forces.Reader
local function number(value)
  assert(type(value) == "number" and value - value == 0, "a finite number")
  return value
end

---@type topple.forces.Reader
local function size(value)
  assert(type(value) == "number" and value >= 0, "a number of at least 0")
  return value
end

---@type topple.forces.Reader
local function vector(value)
  local ok, vec = pcall(topple.vec, value)
  assert(ok, "a vector")
  return vec
end

---@type topple.forces.Reader
local function place(value) return topple.type(value) == "body" and value or vector(value) end

---@type topple.forces.Reader
local function anything(value) return value end

local REQUIRED = {}
-- The options of every force, which the engine checks and keeps.
local TARGETING = { layer = true, bodies = true, region = true, wake = true, enabled = true }

---@param name string
---@param schema topple.forces.Schema
---@param key any
---@param value any
---@param level integer where the user's line is, from here
---@return any
local function read(name, schema, key, value, level)
  local option = schema[key]
  if not option then
    local names = {}
    for known in pairs(schema) do names[#names + 1] = known end
    for known in pairs(TARGETING) do names[#names + 1] = known end
    local nearest = topple.suggest(key, names)
    local hint = nearest and (" (did you mean '%s'?)"):format(nearest) or ""
    error(("%s: unknown option '%s'%s"):format(name, key, hint), level)
  end
  if value == nil and option[2] ~= REQUIRED then return option[2] end
  local ok, result = pcall(option[1], value)
  if ok then return result end
  error(("%s.%s: expected %s, got %s"):format(name, key, result:match "[^:]*$":sub(2), value), level)
end

--- Splits `given` into the force's own options, checked, and those that the engine takes.
---@param name string
---@param schema topple.forces.Schema
---@param given table
---@return table own, table targeting
local function read_all(name, schema, given)
  if type(given) ~= "table" then error(("%s: expected a table of options, got %s"):format(name, given), 3) end
  local own, targeting = {}, {}
  for key, value in pairs(given) do
    if TARGETING[key] and not schema[key] then targeting[key] = value else own[key] = read(name, schema, key, value, 4) end
  end
  for key in pairs(schema) do
    if own[key] == nil then own[key] = read(name, schema, key, nil, 4) end
  end
  return own, targeting
end

---@param name string
---@param schema topple.forces.Schema
---@param own table
---@param hook table the engine's handle
---@return topple.ForceHandle
local function handle(name, schema, own, hook)
  return setmetatable({ remove = function() hook:remove() end }, {
    __index = function(_, key)
      if schema[key] then return own[key] end
      return hook[key]
    end,
    __newindex = function(_, key, value)
      if TARGETING[key] then
        hook[key] = value
        return
      end
      local before = own[key]
      own[key] = read(name, schema, key, value, 3)
      -- Switching a force on wakes the bodies that it acts on.
      if own[key] ~= before and hook.enabled then hook.enabled = false; hook.enabled = true end
    end,
    __tostring = function() return name end,
  })
end

--- A body that weighs nothing acts as mass 1.
---@param mass any a column
---@return any
local function acting(mass) return m.select(mass, mass, 1) end

local ATTRACTOR = { position = { place, REQUIRED }, strength = { number, REQUIRED }, falloff = { number, 2 }, radius = { size } }

--- Pulls bodies towards a point or a body with the acceleration `strength / r^falloff`, out to `radius`.
---@param world topple.World
---@param options table
---@return topple.ForceHandle
function forces.attractor(world, options)
  local own, targeting = read_all("attractor", ATTRACTOR, options)
  local nearest = 1e-4 * world.meter
  return handle("attractor", ATTRACTOR, own, world:field(function(b)
    local center = own.position
    if topple.type(center) == "body" then
      if not center.alive then return end
      center = center.world_center
    end
    local dx, dy = center.x - b.x, center.y - b.y
    local r = m.sqrt(dx * dx + dy * dy)
    local pull = own.strength * acting(b.mass) / r ^ (own.falloff + 1)
    -- At the very centre, where the attracting body itself is, there is no direction to pull in.
    pull = m.select(m.less(r, nearest), 0, pull)
    if own.radius then pull = m.select(m.less(own.radius, r), 0, pull) end
    return pull * dx, pull * dy
  end, targeting))
end

local WIND = { velocity = { vector, REQUIRED }, drag = { size, 1 } }

--- A drag that closes much more than half of a difference in one step overshoots, so it is held below that.
---@param rate number
---@param dt number
---@return number
local function steady(rate, dt) return m.min(rate, 0.6 / dt) end

--- Accelerates bodies by `drag` times the difference between the wind's velocity and their own.
---@param world topple.World
---@param options table
---@return topple.ForceHandle
function forces.wind(world, options)
  local own, targeting = read_all("wind", WIND, options)
  return handle("wind", WIND, own, world:field(function(b, dt)
    local grip = steady(own.drag, dt) * acting(b.mass)
    return grip * (own.velocity.x - b.vx), grip * (own.velocity.y - b.vy)
  end, targeting))
end

local BUOYANCY = { density = { size, 1 }, drag = { size, 1 }, flow = { vector, topple.vec(0, 0) } }

--- Lifts bodies by the weight of the fluid that they displace in `region`, and drags them along with its `flow`.
---@param world topple.World
---@param options table
---@return topple.ForceHandle
function forces.buoyancy(world, options)
  local own, targeting = read_all("buoyancy", BUOYANCY, options)
  if not targeting.region then error("buoyancy.region: expected the part that holds the fluid, got nil", 2) end
  local hook
  hook = world:force(function(body, dt)
    local area, center = body:overlap(hook.region)
    if not center or body.mass == 0 then return end
    local displaced = own.density * area
    -- Drag follows the displaced mass, so a body that is only partly in feels only part of it.
    local rate = steady(own.drag * displaced / body.mass, dt)
    local lift = -displaced * body.gravity_scale * world.gravity
    local force = lift + rate * body.mass * (own.flow - body.velocity)
    return force, (center - body.world_center):cross(lift) - rate * body.inertia * body.angular_velocity
  end, targeting)
  return handle("buoyancy", BUOYANCY, own, hook)
end

local EXPLODE = { position = { vector, REQUIRED }, radius = { size, REQUIRED }, impulse = { number, REQUIRED }, layer = { anything }, blocked_by = { anything } }

---@class topple.Blast
---@field body topple.Body
---@field part topple.Part
---@field point topple.Vec
---@field impulse topple.Vec

--- Each body within `radius`, and its part nearest to `center`.
---@param world topple.World
---@param center topple.Vec
---@param radius number
---@param layer any
---@return table[]
local function nearest_parts(world, center, radius, layer)
  local _, parts = world:query({ circle = radius, position = center }, { layer = layer })
  local list, by_body = {}, {}
  for _, part in ipairs(parts) do
    local point, distance = part:closest_point(center)
    local entry = by_body[part.body]
    if not entry then
      entry = { body = part.body, distance = math.huge }
      list[#list + 1], by_body[part.body] = entry, entry
    end
    -- A part's closest point may be that of a part under it, which comes later and so wins the tie.
    if distance <= entry.distance then entry.part, entry.point, entry.distance = part, point, distance end
  end
  return list
end

--- Pushes bodies away once, by an impulse that falls from `impulse` at `position` to nothing at `radius`.
--- Parts of the layers in `blocked_by` shelter what is behind them.
---@param world topple.World
---@param options table
---@return topple.Blast[]
function forces.explode(world, options)
  local own, targeting = read_all("explode", EXPLODE, options)
  if next(targeting) then error(("explode: unknown option '%s'"):format(next(targeting)), 2) end
  local center, blasts = own.position, {}
  for _, near in ipairs(nearest_parts(world, center, own.radius, own.layer)) do
    local body, point = near.body, near.point
    local moves = body.type == "dynamic" or body.type == "mover"
    if moves and not (own.blocked_by and world:raycast(center, point, { layer = own.blocked_by, ignore = body })) then
      local away = ((near.distance > 0 and point or body.world_center) - center):normalized()
      local impulse = away * (own.impulse * (1 - near.distance / own.radius))
      body:apply_impulse(impulse, point)
      blasts[#blasts + 1] = { body = body, part = near.part, point = point, impulse = impulse }
    end
  end
  return blasts
end

return forces
