-- A stage is a world that a spec describes in metres with +y up, whatever units the world really has.
local topple = require "topple"

local play = {}

local Stage = {}
Stage.__index = Stage

local UNITS = { { "metres", 1, false }, { "pixels", 32, true } }

function Stage:vec(x, y) return topple.vec(x * self.meter, y * self.meter * self.up) end
function Stage:read(vec) return vec.x / self.meter, vec.y / self.meter * self.up end
function Stage:position(body) return self:read(body.position) end
function Stage:velocity(body) return self:read(body.velocity) end
function Stage:x(body) return (self:position(body)) end
function Stage:y(body) return (select(2, self:position(body))) end
function Stage:vx(body) return (self:velocity(body)) end
function Stage:vy(body) return (select(2, self:velocity(body))) end

local function length(stage, value) return value * stage.meter end
local function size(stage, value) return { value[1] * stage.meter, value[2] * stage.meter } end
local function turn(stage, value) return value * stage.up end

local function points(stage, flat)
  local list = {}
  for i = 1, #flat, 2 do list[i], list[i + 1] = stage:vec(flat[i], flat[i + 1]):unpack() end
  return list
end

local function parts(stage, specs)
  local list = {}
  for i, spec in ipairs(specs) do list[i] = stage:spec(spec) end
  return list
end

local CONVERSIONS = {
  circle = length, round = length, surface_speed = length, step_height = length, snap = length, push_force = length,
  speed = length, acceleration = length, jump_height = length, max_speed = length, box = size, capsule = size,
  angle = turn, angular_velocity = turn, position = points, velocity = points, gravity = points, point = points,
  polygon = points, chain = points, segment = points, parts = parts,
}

function Stage:spec(...)
  local spec = {}
  for _, fields in ipairs { ... } do
    for key, value in pairs(fields) do
      if CONVERSIONS[key] then spec[key] = CONVERSIONS[key](self, value) else spec[key] = value end
    end
  end
  return spec
end

function Stage:body(...) return self.world:body(self:spec(...)) end
function Stage:static(...) return self:body({ type = "static" }, ...) end
-- Its top is at y = 0.
function Stage:floor(...) return self:static({ box = { 400, 1 }, position = { 0, -0.5 } }, ...) end

-- Calls `each` after every step.
function Stage:run(seconds, each)
  self.world:run(seconds, each and function() each() end)
  self.world:audit()
end

-- The names of a body's events as they come, and their hits.
function play.log(body, layer, events)
  local names, hits = {}, {}
  for _, event in ipairs(events or { "enter", "exit" }) do
    local function note(_, _, hit) names[#names + 1], hits[#hits + 1] = event, hit end
    if layer then body:on(event, layer, note) else body:on(event, note) end
  end
  return names, hits
end

-- Calls `define(name, new_stage)` for a world in metres, and for one in pixels with +y down.
function play.in_both_units(define)
  for _, units in ipairs(UNITS) do
    local name, meter, y_down = table.unpack(units)
    define("in " .. name, function(fields)
      local stage = setmetatable({ meter = meter, up = y_down and -1 or 1 }, Stage)
      stage.world = topple.world(stage:spec({ meter = meter, y_down = y_down }, fields or {}))
      return stage
    end)
  end
end

function play.between(low, high) return low + (high - low) * math.random() end
function play.pick(list) return list[math.random(#list)] end

-- A shape that is between `least` and `most` across, in metres.
function play.random_shape(least, most, kinds)
  local function across() return play.between(least, most) end
  local kind = play.pick(kinds or { "box", "circle", "capsule", "rounded", "convex", "concave", "composite" })
  local w, h = across(), across()
  if kind == "circle" then return { circle = w / 2 } end
  if kind == "box" or kind == "capsule" then return { [kind] = { w, h } } end
  if kind == "rounded" then return { box = { w, h }, round = math.min(w, h) / 4 } end
  if kind == "composite" then
    return { parts = { { box = { w, least } }, { circle = h / 4, position = { w / 2, 0 } } } }
  end
  local polygon, corners = {}, kind == "convex" and math.random(3, 7) or 2 * math.random(3, 5)
  for i = 1, corners do
    local angle, reach = 2 * math.pi * i / corners, kind == "concave" and i % 2 == 0 and 0.2 or 0.5
    polygon[2 * i - 1], polygon[2 * i] = reach * w * math.cos(angle), reach * h * math.sin(angle)
  end
  return { polygon = polygon }
end

return play
