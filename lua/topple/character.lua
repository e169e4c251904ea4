--- A character that walks and jumps, in 2D or 3D: plain Lua over a mover.
local topple = require "topple"
local insides = require "topple.insides"
local compat = require "topple.compat"

---@class topple.Character
---@field body topple.Body
---@field speed number the fastest that it walks
---@field acceleration number
---@field jump_height number
---@field coyote_time number seconds after leaving the ground in which it can still jump
---@field jump_buffer number seconds before landing in which a jump is remembered
---@field air_control number the share of its acceleration that it has in the air
---@field enabled boolean whether it steers its body
---@field package state topple.character.State

---@class topple.character.State
---@field world topple.World
---@field settings table<string, number|boolean>
---@field direction number|topple.Vec
---@field pace topple.Vec the part of its velocity that is its own walking
---@field level topple.Vec its horizontal velocity after the last steering
---@field airborne number seconds since it last stood
---@field wish number? seconds since a jump was asked for
---@field is_cut boolean? whether that jump was let go of before it began
---@field rising boolean? in a jump that can be cut

---@class topple.Character
local Character = {}

local SETTINGS = { "speed", "acceleration", "jump_height", "coyote_time", "jump_buffer", "air_control", "enabled" }
local CUT = 0.5 -- the share of its upward speed that a cut jump keeps
local ROUNDING = 1e-6 -- of a velocity, which the body holds in 32 bits
local DROP = 0.02 -- metres: deep enough into a one-way part to be passing through it

---@param key string
---@param value any
local function check_setting(key, value)
  if key == "enabled" then
    if type(value) ~= "boolean" then error(("character.enabled: expected a boolean, got %s"):format(value), 3) end
  elseif not (type(value) == "number" and value >= 0 and value < math.huge) then
    error(("character.%s: expected a finite number of at least 0, got %s"):format(key, value), 3)
  end
end

---@param key any
local function fail_unknown(key)
  local nearest = topple.suggest(key, { "body", "walk", "jump", "cut_jump", "drop", "save", compat.unpack(SETTINGS) })
  local hint = nearest and (" (did you mean '%s'?)"):format(nearest) or ""
  error(("character: unknown property '%s'%s; keep your own fields in .body.data"):format(key, hint), 3)
end

local metatable = {
  __index = function(self, key)
    local setting = self.state.settings[key]
    if setting ~= nil then return setting end
    return Character[key] or fail_unknown(key)
  end,
  __newindex = function(self, key, value)
    if self.state.settings[key] == nil then fail_unknown(key) end
    check_setting(key, value)
    self.state.settings[key] = value
  end,
  __tostring = function(self) return "character of " .. tostring(self.body) end,
}

--- Its unit "up", which is zero with no gravity, and the strength of its gravity.
---@param self topple.Character
---@return topple.Vec up, number strength
local function upward(self)
  local gravity = self.state.world.gravity * self.body.gravity_scale
  return -gravity:normalized(), gravity:length()
end

--- The horizontal direction of a walk of +1: towards +x.
---@param up topple.Vec
---@return topple.Vec
local function forward(up)
  if up.x == 0 and up.y == 0 then return topple.vec(1, 0, up.z and 0) end
  return topple.vec(up.y, -up.x, up.z and 0):normalized() * (up.y < 0 and -1 or 1)
end

---@param self topple.Character
---@return boolean
local function is_in_control(self)
  local body = self.body
  return self.enabled and not body.parent and body.type == "mover" and body.enabled
end

--- The change that takes one velocity towards another, by at most `most`.
---@param from topple.Vec
---@param to topple.Vec
---@param most number
---@return topple.Vec
local function towards(from, to, most)
  local change = to - from
  local wanted = change:length()
  return wanted > most and change * (most / wanted) or change
end

--- Shortens `pace` to the projection of `velocity` on it, if that is less.
---@param pace topple.Vec
---@param velocity topple.Vec
---@return topple.Vec
local function clamp_pace(pace, velocity)
  local shared, whole = pace:dot(velocity), pace:dot(pace)
  return shared >= whole and pace or pace * (math.max(shared, 0) / whole)
end

--- Its walking velocity, less what walls have blocked. Impulses and joints do not reduce it.
---@param self topple.Character
---@param level topple.Vec
---@param up topple.Vec
---@return topple.Vec
local function pace_left(self, level, up)
  local pace = self.state.pace
  if level:length() == 0 then return level end
  for _, hit in ipairs(self.body:contacts()) do
    local wall = (hit.normal - up * hit.normal:dot(up)):normalized()
    local lost = pace:dot(wall) - math.max(level:dot(wall), 0)
    if lost > 0 and not (hit.other_part.sensor or hit.part.sensor) then pace = pace - wall * lost end
  end
  return pace
end

--- On the ground it controls its whole horizontal velocity, and in the air only the walking part.
---@param self topple.Character
---@param dt number
local function steer(self, dt)
  local body, state, direction = self.body, self.state, self.state.direction
  local up, gravity = upward(self)
  if type(direction) == "number" then direction = forward(up) * direction end
  local velocity, goal = body.velocity, (direction - up * direction:dot(up)) * self.speed
  local rise = velocity:dot(up)
  local level = velocity - up * rise
  local change
  if gravity == 0 or body.grounded and rise <= gravity * dt / 2 then
    change = towards(level, goal, self.acceleration * dt)
    state.pace = clamp_pace(state.pace + towards(state.pace, goal, self.acceleration * dt), level + change)
  else
    local is_disturbed = level:distance(state.level) > ROUNDING * velocity:length()
    local pace = is_disturbed and pace_left(self, level, up) or state.pace
    change = towards(pace, goal, self.acceleration * self.air_control * dt)
    state.pace = pace + change
    -- Braking must not move it backwards if a joint has already stopped it.
    if is_disturbed and goal:length() == 0 then change = -clamp_pace(-change, level) end
  end
  state.level = level + change
  if change:length() > 0 then body.velocity = velocity + change end
end

--- Sets its upward speed to `change(that speed, gravity)`.
---@param self topple.Character
---@param change fun(rise: number, gravity: number): number
local function set_rise(self, change)
  local body = self.body
  local up, gravity = upward(self)
  local rise = body.velocity:dot(up)
  body.velocity = body.velocity + up * (change(rise, gravity) - rise)
end

---@param self topple.Character
---@param dt number
local function step(self, dt)
  local state = self.state
  if not is_in_control(self) then
    state.pace, state.wish, state.airborne, state.rising = state.pace * 0, nil, math.huge, false
    return
  end
  if self.body.grounded then state.airborne, state.rising = 0, false end
  steer(self, dt)
  if state.wish and state.airborne <= self.coyote_time then
    local share = state.is_cut and CUT or 1
    set_rise(self, function(_, gravity) return share * math.sqrt(2 * gravity * self.jump_height) end)
    state.wish, state.airborne, state.rising = nil, math.huge, not state.is_cut
  end
  state.airborne = state.airborne + dt
  state.wish = state.wish and state.wish + dt <= self.jump_buffer and state.wish + dt or nil
end

--- Walks until the next call: -1 to 1 along the ground, or a vector of up to that length in 3D or from above.
---@param direction number|topple.VecLike
---@param ... number The rest of a vector's numbers.
function Character:walk(direction, ...)
  local dimensions = self.state.world.dimensions
  if select("#", ...) == dimensions - 1 and type(...) == "number" then
    direction = { direction --[[@as number]], ... }
  end
  if type(direction) == "number" and direction == direction then
    self.state.direction = math.max(-1, math.min(1, direction))
    return
  end
  local ok, vec = pcall(topple.vec, direction)
  if not ok or #vec ~= dimensions then
    local got = ok and vec or direction
    error(("character:walk: expected a number or a vector of %d numbers, got %s"):format(dimensions, got), 2)
  end
  self.state.direction = vec:length() > 1 and vec:normalized() or vec
end

--- Jumps in the next step if it can, or on landing within `jump_buffer`.
function Character:jump() self.state.wish, self.state.is_cut = 0, false end

--- Ends a jump early, as when its button is let go.
function Character:cut_jump()
  self.state.is_cut = true
  if not self.state.rising or not is_in_control(self) then return end
  self.state.rising = false
  set_rise(self, function(rise) return math.min(rise, CUT * rise) end)
end

--- Falls through the one-way platform that it stands on. On any other ground it does nothing.
---@return boolean dropped
function Character:drop()
  local body, state = self.body, self.state
  if not is_in_control(self) or not body.grounded then return false end
  local up = upward(self)
  for _, hit in ipairs(body:contacts()) do
    local part = hit.other_part
    if hit.normal:dot(up) < -0.1 and not (part.one_way or part.sensor or hit.part.sensor) then return false end
  end
  -- It must sink by more than the platform moves in a step, or the platform would catch it again.
  local lift = math.abs(body.ground:velocity_at(body.position):dot(up))
  body.position = body.position - up * (DROP * state.world.meter + lift * state.world.dt)
  state.airborne = math.huge
  return true
end

-- The types that each field of its state may have, apart from its world and its settings.
local MOTION = {
  direction = "number vec", pace = "vec", level = "vec", airborne = "number",
  wish = "number nil", is_cut = "boolean nil", rising = "boolean nil",
}

--- Its body, its settings, its walk and its jump, as a table that `data` may hold.
---@return table
function Character:save()
  local saved = { body = self.body }
  for key in compat.pairs(MOTION) do saved[key] = self.state[key] end
  for _, key in ipairs(SETTINGS) do saved[key] = self[key] end
  return saved
end

---@param body topple.Body
---@param state topple.character.State
---@return topple.Character
local function take_control(body, state)
  local self = setmetatable({ body = body, state = state }, metatable)
  local handler = body:on("step", function(dt) step(self, dt) end)
  insides[state.world.dimensions].keep_state(handler, state)
  insides[state.world.dimensions].keep_state(handler, state.settings)
  return self
end

local character = {}

--- Makes a character again from what `save` gave, once that has come through a saved or encoded world.
---@param saved table
---@return topple.Character
function character.load(saved)
  if type(saved) ~= "table" or topple.type(saved.body) ~= "body" or not saved.body.alive then
    error("character.load: expected what a character's save gave, with a body that is alive", 2)
  end
  local state = { world = saved.body.world, settings = {} }
  for _, key in ipairs(SETTINGS) do
    check_setting(key, saved[key])
    state.settings[key] = saved[key]
  end
  for key, types in compat.pairs(MOTION) do
    if not types:find(topple.type(saved[key]) or type(saved[key]), 1, true) then
      error(("character.load: %s cannot be %s"):format(key, saved[key]), 2)
    end
    state[key] = saved[key]
  end
  return take_control(saved.body, state)
end

--- Makes a mover from a body's fields, and the settings of a character.
---@param world topple.World
---@param spec table
---@return topple.Character
function character.new(world, spec)
  if topple.type(world) ~= "world" then error(("character.new: expected a world, got %s"):format(world), 2) end
  if type(spec) ~= "table" then error(("character.new: expected a table, got %s"):format(spec), 2) end
  local meter = world.meter
  local settings = {
    speed = 5 * meter, acceleration = 50 * meter, jump_height = 1.5 * meter,
    coyote_time = 0.1, jump_buffer = 0.1, air_control = 0.6, enabled = true,
  }
  local fields = { type = "mover" }
  for key, value in compat.pairs(spec) do
    local nearest = not settings[key] and key ~= "max_speed" and key ~= "step_height" and topple.suggest(key, SETTINGS)
    if nearest and nearest:sub(1, 1) == key:sub(1, 1) then
      error(("character: unknown field '%s' (did you mean '%s'?)"):format(key, nearest), 2)
    end
    local is_setting = settings[key] and key ~= "enabled" -- which here is the body's
    if is_setting then check_setting(key, value) end
    local into = is_setting and settings or fields
    into[key] = value
  end
  local body, still = world:body(fields), world.gravity * 0
  local state = { world = world, settings = settings, direction = 0, pace = still, level = still, airborne = math.huge }
  return take_control(body, state)
end

return character
