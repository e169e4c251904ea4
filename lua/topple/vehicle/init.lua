-- A car on a chassis, in 3D, from the side or from above. Its wheels are casts, so it is one body.
local chassis = require "topple.vehicle.chassis"
local check = require "topple.check"
local compat = require "topple.compat"
local ground = require "topple.vehicle.ground"
local insides = require "topple.insides"
local properties = require "topple.properties"
local step = require "topple.vehicle.step"
local topple = require "topple"

local vehicle = {}

---@class topple.vehicle.Settings
---@field throttle? number From -1 to 1.
---@field brake? number From 0 to 1.
---@field steering? number Radians, anticlockwise from above.
---@field handbrake? boolean Locks the wheels that do not steer.
---@field power? number The engine's, in watts.
---@field grip? number The tyres' friction.
---@field rolling? number Their resistance, as a share of the load.
---@field hertz? number Of the suspension, under the car's own mass.
---@field damping? number 1 is critical.
---@field travel? number How far a wheel can move up, and down.

---@class topple.vehicle.WheelSpec
---@field position topple.VecLike Of its centre on the chassis, when the car stands.
---@field radius number
---@field width? number
---@field steers? boolean
---@field driven? boolean

---@class topple.vehicle.Spec: topple.vehicle.Settings
---@field wheels topple.vehicle.WheelSpec[]

---@class topple.Wheel: topple.vehicle.WheelSpec
---@field part topple.Part What is drawn.
---@field ground? topple.Part
---@field load number The force that it bears.
---@field compression number
---@field steering number
---@field slides boolean

---@class topple.vehicle.WheelState: topple.Wheel
---@field position topple.Vec
---@field angle number
---@field spin number
---@field impulse topple.Vec That it gave the car in the last step.
---@field point topple.Vec Where.
---@field missed number Its tyre's, in the last step.
---@field allowance number Likewise.
---@field creep topple.Vec How far it has slipped while it stood.
---@field ground_velocity topple.Vec Of the body that it was on.

---@class topple.vehicle.State
---@field settings table
---@field wheels topple.vehicle.WheelState[]
---@field still_for number
---@field sleep_delay number
---@field slept_at integer A count of steps.
---@field is_unsupported boolean It was asleep as this step began, so its wheels gave nothing.
---@field ground_velocity topple.Vec
---@field expected_velocity topple.Vec By the solver, for the end of the last step.
---@field expected_spin topple.Vec

---@class topple.Vehicle: topple.vehicle.Settings
---@field body topple.Body
---@field wheels topple.Wheel[]
---@field speed number Forwards, over the ground.
---@field package _body topple.Body
---@field package _state topple.vehicle.State
---@field package _handlers topple.Hook[]
local Vehicle = {}

local ZERO = topple.vec(0, 0, 0)
local MOST_WHEELS = 64
local TYRE_COLOR = "#30343c"

local SETTINGS = {
  throttle = check.between(-1, 1), brake = check.between(0, 1), steering = check.between(-1.5, 1.5),
  handbrake = check.boolean, power = check.not_negative, grip = check.between(0, 100), rolling = check.between(0, 1),
  hertz = check.between(0.01, 1000), damping = check.between(0, 100), travel = check.positive,
}

---@param kind string As topple.type gives it.
---@return topple.Checker
local function of_type(kind)
  return check.that("a " .. kind, function(value) return topple.type(value) == kind end)
end

---@param count integer
---@return topple.Checker
local function vector_of(count)
  return function(value, where)
    local vector = check.through(where, topple.vec, value)
    if #vector ~= count or vector:length() > 1e15 then
      check.expected(where, ("a vector of %d numbers"):format(count), vector)
    end
    return vector
  end
end

---@param dimensions integer
---@return table<string, topple.Checker>
local function wheel_fields(dimensions)
  return {
    position = vector_of(dimensions), radius = check.positive, width = check.positive,
    steers = check.boolean, driven = check.boolean,
  }
end

local wheel_getters = {}
for _, name in ipairs {
  "position", "radius", "width", "part", "ground", "load", "compression", "steering", "slides",
} do
  wheel_getters[name] = function() return nil end -- they are among its values, but for a ground that it lacks
end

local WHEEL = properties.metatable {
  name = "wheel", methods = {}, fields = { steers = check.boolean, driven = check.boolean }, getters = wheel_getters,
}

local setters = {}
for name in compat.pairs(SETTINGS) do
  setters[name] = function(car, value)
    local body = car._body
    if car._values[name] ~= value and body.alive and not body.parent and body.type == "dynamic" then
      body.awake = true
    end
    car._values[name] = value
  end
end

local CAR = properties.metatable {
  name = "vehicle",
  methods = Vehicle,
  fields = SETTINGS,
  setters = setters,
  getters = {
    body = function(car) return car._body end,
    wheels = function(car)
      local wheels = {}
      for i, wheel in ipairs(car._wheels) do wheels[i] = wheel end
      return wheels
    end,
    speed = function(car)
      local velocity = chassis.in_space(car._body.velocity) - car._state.ground_velocity
      return velocity:dot(chassis.axis_of(car._body, 1))
    end,
  },
}

---@generic T: table
---@param original T
---@return T
local function copy(original)
  local result = {}
  for key, value in compat.pairs(original) do result[key] = value end
  return result
end

--- Its body, its settings and the state of its wheels, as a table that `data` may hold.
---@return table
function Vehicle:save()
  local saved = copy(self._state) --[[@as table]]
  saved.body, saved.settings, saved.wheels = self._body, copy(saved.settings), {}
  for i, wheel in ipairs(self._state.wheels) do saved.wheels[i] = copy(wheel) end
  return saved
end

--- Takes the wheels off, and leaves the chassis.
function Vehicle:remove()
  for _, handler in ipairs(self._handlers) do handler:remove() end
  for _, wheel in ipairs(self._state.wheels) do wheel.part:remove() end
  if self._body.alive then self._body.body.awake = true end
end

---@param body topple.Body
---@param state topple.vehicle.State
---@return topple.Vehicle
local function take_control(body, state)
  local handler = body:on("step", function(dt) step.run(body, state, dt) end)
  local keep_state, wheels = insides[body.world.dimensions].keep_state, {}
  keep_state(handler, state)
  keep_state(handler, state.settings)
  for i, wheel in ipairs(state.wheels) do
    keep_state(handler, wheel)
    wheels[i] = setmetatable({ _values = wheel }, WHEEL)
  end
  local handlers = { handler, body:on("wake", function() step.catch_up(body, state) end) }
  local car = { _body = body, _state = state, _values = state.settings, _wheels = wheels, _handlers = handlers }
  return setmetatable(car, CAR)
end

---@param body any
---@param where string
local function check_chassis(body, where)
  if topple.type(body) ~= "body" or not body.alive then check.expected(where, "a body that is alive", body) end
end

--- Checks a list of wheels, each of which must have every field that is `required`.
---@param fields table<string, topple.Checker>
---@param required string[]
---@return topple.Checker
local function wheels_of(fields, required)
  return function(list, where)
    if type(list) ~= "table" or #list < 1 or #list > MOST_WHEELS then
      check.expected(where, ("a list of 1 to %d wheels"):format(MOST_WHEELS), list)
    end
    local wheels = {}
    for i = 1, #list do
      local place = ("%s[%d]"):format(where, i)
      wheels[i] = check.fields(list[i], place, "field", fields)
      for _, name in ipairs(required) do fields[name](wheels[i][name], place .. "." .. name) end
    end
    return wheels
  end
end

--- It weighs nothing and touches nothing.
---@param car topple.vehicle.Chassis
---@param wheel topple.vehicle.WheelState
---@return table
local function part_spec(car, wheel)
  local spec = { position = wheel.position, mass = 0, collide = false, color = TYRE_COLOR }
  if car.is_top_down then
    spec.box = { 2 * wheel.radius, wheel.width }
  elseif car.is_flat then
    spec.circle = wheel.radius
  else
    spec.cylinder, spec.rotation = { 2 * wheel.radius, wheel.width }, ground.ALONG_Z
  end
  return spec
end

--- The chassis faces its own +x.
---@param body topple.Body
---@param spec topple.vehicle.Spec
---@return topple.Vehicle
function vehicle.new(body, spec)
  check_chassis(body, "vehicle.new")
  local world, fields = body.world, copy(SETTINGS)
  fields.wheels = wheels_of(wheel_fields(world.dimensions), { "position", "radius" })
  local given = check.fields(spec, "vehicle", "field", fields)
  local wheels, smallest, car = given.wheels or fields.wheels(nil, "vehicle.wheels"), math.huge, chassis.read(body)
  local shapes = {}
  for i, wheel in ipairs(wheels) do
    wheel.width, wheel.steers = wheel.width or (0.7 * wheel.radius), wheel.steers or false
    wheel.driven = wheel.driven or false
    wheel.load, wheel.compression, wheel.steering, wheel.angle, wheel.spin, wheel.slides = 0, 0, 0, 0, 0, false
    wheel.impulse, wheel.point, wheel.creep, wheel.ground_velocity = ZERO, ZERO, ZERO, ZERO
    wheel.missed, wheel.allowance = 0, 0
    shapes[i], smallest = part_spec(car, wheel), math.min(smallest, wheel.radius)
  end
  local settings = {
    throttle = 0, brake = 0, steering = 0, handbrake = false, power = 100 * body.mass * world.meter * world.meter,
    grip = 1, rolling = 0.015, hertz = 1.5, damping = 0.6, travel = 0.5 * smallest,
  }
  for name in compat.pairs(SETTINGS) do
    if given[name] ~= nil then settings[name] = given[name] end
  end
  for i, shape in ipairs(shapes) do
    local is_added, part = pcall(body.add, body, shape)
    for k = 1, is_added and 0 or i - 1 do wheels[k].part:remove() end
    if not is_added then check.fail("vehicle.wheels[%d]: %s", i, (tostring(part):gsub("^part:add%W*", ""))) end
    wheels[i].part = part
  end
  return take_control(body, {
    settings = settings, wheels = wheels, ground_velocity = ZERO, expected_velocity = ZERO, expected_spin = ZERO,
    still_for = 0, sleep_delay = step.SLEEP_DELAY, slept_at = -1, is_unsupported = false,
  })
end

--- Makes a car again from what `save` gave, once that has come through a saved or encoded world.
---@param saved table
---@return topple.Vehicle
function vehicle.load(saved)
  check_chassis(check.table(saved, "vehicle.load").body, "vehicle.load: body")
  local of_wheel, in_space = wheel_fields(saved.body.world.dimensions), vector_of(3)
  for _, name in ipairs { "load", "compression", "steering", "angle", "spin", "missed", "allowance" } do
    of_wheel[name] = check.number
  end
  for _, name in ipairs { "impulse", "point", "creep", "ground_velocity" } do of_wheel[name] = in_space end
  of_wheel.slides, of_wheel.part = check.boolean, of_type "part"
  local required = check.names(of_wheel)
  of_wheel.ground = check.that("a part", function(value)
    return topple.type(value) == "part" or topple.type(value) == "body"
  end)
  local fields = {
    body = of_type "body", ground_velocity = in_space, wheels = wheels_of(of_wheel, required),
    expected_velocity = in_space, expected_spin = in_space,
    still_for = check.number, sleep_delay = check.number, slept_at = check.number, is_unsupported = check.boolean,
    settings = function(value, where)
      local settings = check.fields(value, where, "field", SETTINGS)
      for _, name in ipairs(check.names(SETTINGS)) do SETTINGS[name](settings[name], where .. "." .. name) end
      return settings
    end,
  }
  local state = check.fields(saved, "vehicle.load", "field", fields)
  for _, name in ipairs(check.names(fields)) do fields[name](state[name], "vehicle.load." .. name) end
  state.body = nil
  return take_control(saved.body, state)
end

return vehicle
