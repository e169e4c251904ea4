-- One step of a car: find the ground, solve the wheels, push the car and the ground, and turn the wheels' parts.
local chassis = require "topple.vehicle.chassis"
local ground = require "topple.vehicle.ground"
local layout = require "topple.vehicle.layout"
local solver = require "topple.vehicle.solver"
local topple = require "topple"

local step = {}

local vec, in_space, in_world = topple.vec, chassis.in_space, chassis.in_world
local ZERO = vec(0, 0, 0)
local GRAVITY = 9.81 -- metres a second squared, by which the engine's force is limited at a crawl
local CRAWL, STILL = 0.3, 0.005 -- metres a second
step.SLEEP_DELAY = 0.5 -- seconds
local MOVED = 2e-3 -- metres, of the ground under a sleeping car

---@param state topple.vehicle.State
---@param car topple.vehicle.Chassis
---@param corners topple.vehicle.Corner[]
---@param contacts table<integer, topple.vehicle.Contact>
---@return topple.vehicle.Demand[]
local function demands_of(state, car, corners, contacts)
  local settings, demands, sharers, driven, has_fixed = state.settings, {}, {}, 0, false
  for i, corner in ipairs(corners) do
    local body = contacts[i] and contacts[i].body
    if body then sharers[body] = (sharers[body] or 0) + 1 end
    driven, has_fixed = driven + (corner.wheel.driven and contacts[i] and 1 or 0), has_fixed or not corner.wheel.steers
  end
  local most = settings.grip * car.mass * GRAVITY * car.body.world.meter
  local speed = math.abs((car.velocity - state.ground_velocity):dot(car.forward))
  local force = settings.throttle * math.min(most, settings.power / math.max(speed, 1e-9))
  for i, corner in ipairs(corners) do
    local wheel, contact = corner.wheel, contacts[i]
    demands[i] = contact and {
      drive = wheel.driven and force / driven or 0,
      brake = settings.rolling + settings.brake * settings.grip,
      is_locked = settings.handbrake and not (wheel.steers and has_fixed),
      give = ground.give(car, contact, wheel, sharers[contact.body or car] or 1),
    }
  end
  return demands
end

--- Pushes the car and the ground, and remembers what the next step starts from.
---@param car topple.vehicle.Chassis
---@param wheel topple.vehicle.WheelState
---@param contact topple.vehicle.Contact
---@param tyre topple.vehicle.Tyre
---@param dt number
local function apply(car, wheel, contact, tyre, dt)
  local impulse, body, is_flat = solver.impulse_of(tyre), contact.body, car.is_flat
  local point = in_world(contact.point, is_flat)
  car.body:apply_force(in_world(impulse / dt, is_flat), point)
  if body and body.type == "dynamic" then body:apply_force(in_world(impulse / -dt, is_flat), point) end
  local slip = car.velocity + car.spin:cross(contact.point - car.center) - contact.velocity
  local ahead = tyre.along.direction
  slip = slip - contact.normal * slip:dot(contact.normal)
  -- Forces that the solver does not know of would make a standing car creep, so what it has crept is taken back.
  -- A heavy load can keep it above a crawl, but counting all of that would send it back as it stops.
  local crawl = CRAWL * car.body.world.meter
  local is_slow = slip:length() < crawl
  local stands = (is_slow or not tyre.rolls) and not (tyre.slides or tyre.spins)
  local creep = stands and wheel.creep + (is_slow and slip or slip:normalized() * crawl) * dt or ZERO
  wheel.creep = tyre.rolls and creep - ahead * creep:dot(ahead) or creep
  wheel.point, wheel.impulse = contact.point, impulse
  wheel.missed, wheel.allowance = tyre.missed or 0, tyre.allowance or 0
  wheel.load, wheel.compression = tyre.load / dt, contact.compression
  wheel.ground, wheel.ground_velocity = contact.part, body and in_space(body.velocity) or ZERO
  wheel.slides = (tyre.slides or tyre.spins) and not is_slow or false
  wheel.spin = tyre.is_locked and 0 or slip:dot(ahead) / (wheel.radius * car.size)
end

---@param car topple.vehicle.Chassis
---@param corner topple.vehicle.Corner
---@param travel number
---@param dt number
local function pose_part(car, corner, travel, dt)
  local wheel, sky = corner.wheel, car.body.world.y_down and -1 or 1
  wheel.angle, wheel.steering = (wheel.angle + wheel.spin * dt) % (2 * math.pi), corner.steering
  local part, lift = wheel.part, math.min(wheel.compression / car.size, travel) * sky
  local steering = car.is_mirrored and -corner.steering or corner.steering
  if not (part.alive and part.parent == car.body) then return end
  if car.is_top_down then
    part.angle = steering
  elseif car.is_flat then
    part.position, part.angle = wheel.position + vec(0, lift), -sky * wheel.angle
  else
    part.position = wheel.position + vec(0, lift, 0)
    local steered = topple.quat({ 0, sky, 0 }, steering)
    part.rotation = steered * topple.quat({ 0, 0, -sky }, wheel.angle) * ground.ALONG_Z
  end
end

--- A sleeping car has no contacts, so the engine cannot tell it that the ground has changed.
---@param wheel topple.vehicle.WheelState
---@param contact topple.vehicle.Contact?
---@param meter number
---@return boolean
local function has_ground_moved(wheel, contact, meter)
  if not contact then return wheel.ground ~= nil end
  return contact.part ~= wheel.ground or math.abs(contact.compression - wheel.compression) > MOVED * meter
    or contact.velocity:length() > STILL * meter
    or contact.body ~= nil and contact.body.type == "dynamic" and contact.body.awake
end

--- Forces keep a body awake, so the car puts itself to sleep, with the bodies that it stands on.
---@param state topple.vehicle.State
---@param car topple.vehicle.Chassis
---@param corners topple.vehicle.Corner[]
---@param contacts table<integer, topple.vehicle.Contact>
---@param dt number
---@return boolean has_slept
local function try_to_sleep(state, car, corners, contacts, dt)
  local world, fastest = car.body.world, 0
  for i, corner in ipairs(corners) do
    local own, contact = car.velocity + car.spin:cross(corner.hub - car.center), contacts[i]
    fastest = math.max(fastest, own:length(), contact and contact.velocity:length() or 0)
  end
  local is_still = world.sleep and state.settings.throttle == 0 and fastest < STILL * world.meter
  state.still_for = is_still and state.still_for + dt or 0
  if fastest > CRAWL * world.meter then state.sleep_delay = step.SLEEP_DELAY end
  if state.still_for < state.sleep_delay then return false end
  state.still_for, state.slept_at, car.body.awake = 0, world.steps, false
  for i = 1, #corners do
    local body = contacts[i] and contacts[i].body
    if body and body.type == "dynamic" then body.awake = false end
  end
  return true
end

---@param body topple.Body
---@param state topple.vehicle.State
---@param dt number
function step.run(body, state, dt)
  state.is_unsupported = false
  if body.parent or body.type ~= "dynamic" or not body.enabled or body.mass == 0 then return end
  local car, settings = chassis.read(body), state.settings
  local corners, contacts = layout.corners(car, state.wheels, settings.steering), {}
  local options, is_awake, under, count = ground.filter_for(body), body.awake or settings.throttle ~= 0, ZERO, 0
  for i, corner in ipairs(corners) do
    contacts[i] = ground.under(car, corner, settings.travel * car.size, options)
    is_awake = is_awake or has_ground_moved(corner.wheel, contacts[i], body.world.meter)
    if contacts[i] then under, count = under + contacts[i].velocity, count + 1 end
  end
  state.ground_velocity = under / math.max(count, 1)
  state.is_unsupported = not is_awake or try_to_sleep(state, car, corners, contacts, dt)
  if state.is_unsupported then return end
  body.awake = true
  car.missed = { velocity = car.velocity - state.expected_velocity, spin = car.spin - state.expected_spin }

  local demands, tyres, starts, tyre_of = demands_of(state, car, corners, contacts), {}, {}, {}
  for i, corner in ipairs(corners) do
    tyre_of[i] = contacts[i] and solver.tyre(car, corner, contacts[i], settings, demands[i], dt)
    if tyre_of[i] then tyres[#tyres + 1], starts[#tyres + 1] = tyre_of[i], corner.wheel.impulse end
  end
  state.expected_velocity, state.expected_spin = solver.solve(car, tyres, starts, dt)
  for i, corner in ipairs(corners) do
    local wheel = corner.wheel
    if tyre_of[i] then
      apply(car, wheel, contacts[i], tyre_of[i], dt)
    else
      wheel.impulse, wheel.creep, wheel.load, wheel.ground, wheel.slides = ZERO, ZERO, 0, nil, false
      wheel.compression, wheel.missed, wheel.allowance = -settings.travel * car.size, 0, 0
    end
  end
  for _, corner in ipairs(corners) do pose_part(car, corner, settings.travel, dt) end
end

--- A car that is woken part-way through a step has fallen for that step, so its wheels give what they held back. One
--- that was woken as soon as it slept is being kept awake, and waits longer before it tries again.
---@param body topple.Body
---@param state topple.vehicle.State
function step.catch_up(body, state)
  if not state.is_unsupported or body.parent or body.velocity:length() == 0 then return end
  local world = body.world
  state.is_unsupported = false
  if state.slept_at == world.steps - 1 then state.sleep_delay = math.min(16 * state.sleep_delay, 1e9) end
  for _, wheel in ipairs(state.wheels) do
    local impulse, point = in_world(wheel.impulse, world.dimensions == 2), in_world(wheel.point, world.dimensions == 2)
    local under = wheel.ground and wheel.ground.alive and wheel.ground.body
    body:apply_impulse(impulse, point)
    if under and under.type == "dynamic" and under.awake then under:apply_impulse(-impulse, point) end
  end
end

return step
