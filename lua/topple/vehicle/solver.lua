-- Finds the impulses that the wheels give a car in one step, by projected Gauss-Seidel on its velocity at the end.
--
-- Each wheel has rows along the ground's normal (a spring, and a bump stop), along its heading and across it. A row
-- asks for J v + compliance * impulse = target, within bounds. The last two are bounded by the friction circle.
local cross = require("topple.vehicle.chassis").cross
local vec = require("topple").vec

local solver = {}

local ITERATIONS = 12
local BIAS = 0.2 -- the share of an error in position that is undone in a step
local ADAPTATION = 0.25 -- the share of a change in an unknown load that is allowed for in a step
local CORNERING = 50 -- a tyre's side force over its load, for each radian that it slips
local SOFTNESS = 0.1 -- of a tyre at rest, over its row's inverse mass, so that tyres do not strain against each other
local REAR_MARGIN = 1.1 -- a wheel that does not steer grips that much more sideways, so that the car does not spin

---@class topple.vehicle.Row
---@field [integer] number Its Jacobian, and then the change of velocity that a unit impulse gives.
---@field direction topple.Vec
---@field inverse_mass number
---@field compliance number
---@field target number
---@field impulse number
---@field give number The ground's inverse mass, which acts on what is not between `low` and `high`.
---@field low number
---@field high number

---@class topple.vehicle.Tyre
---@field spring? topple.vehicle.Row
---@field stop? topple.vehicle.Row
---@field along topple.vehicle.Row
---@field across? topple.vehicle.Row
---@field load number The normal impulse.
---@field missed? number The car's `missed` motion there, along the normal.
---@field allowance? number For that, in the spring's row.
---@field grip number
---@field support? number The friction of what a loose ground lies on.
---@field drive number An impulse.
---@field brake number The most impulse, over the load.
---@field is_locked boolean
---@field steers boolean
---@field slides? boolean Sideways, or locked.
---@field spins? boolean It is driven or braked by more than it can bear.
---@field rolls? boolean Its brakes do not hold it.

--- What the wheel asks of the solver.
---@class topple.vehicle.Demand
---@field drive number A force.
---@field brake number A force, over the load.
---@field is_locked boolean
---@field give? topple.vehicle.Give

---@param car topple.vehicle.Chassis
---@param contact topple.vehicle.Contact
---@param direction topple.Vec
---@param give topple.vehicle.Give?
---@return topple.vehicle.Row
local function new_row(car, contact, direction, give)
  local lever = cross(contact.point - car.center, direction)
  local turn, mass, borne = car.turn(lever), car.mass, give and give.borne:dot(direction) or 0
  local x, y, z = direction:unpack()
  return {
    x, y, z, lever.x, lever.y, lever.z, x / mass, y / mass, z / mass, turn.x, turn.y, turn.z,
    direction = direction, inverse_mass = 1 / mass + lever:dot(turn), compliance = 0, impulse = 0,
    target = contact.velocity:dot(direction), give = give and give.inverse_mass(direction) or 0, low = borne,
    high = borne,
  }
end

--- The one that is nearer to zero, or zero if their signs differ.
---@param a number
---@param b number
---@return number
local function minmod(a, b) return math.max(math.min(a, b), math.min(math.max(a, b), 0)) end

--- The speed that a load which the solver does not know of, such as cargo, takes from a wheel in each step. It counts
--- once it has shown in two steps, since a blow shows in one. It includes the cargo's inertia, a step late, so a
--- heavier load must be followed more slowly or the car would shake.
---@param missed number
---@param wheel topple.vehicle.WheelState
---@param weight number The wheel's share of the car's own.
---@return number
local function allowance_for(missed, wheel, weight)
  local rate = ADAPTATION * (wheel.load > weight and weight > 0 and weight / wheel.load or 1)
  return wheel.allowance + rate * (minmod(missed, wheel.missed) - wheel.allowance)
end

--- The spring's force is taken at the middle of the step, and the damper's at its end.
---@param tyre topple.vehicle.Tyre
---@param car topple.vehicle.Chassis
---@param corner topple.vehicle.Corner
---@param contact topple.vehicle.Contact
---@param settings table
---@param give topple.vehicle.Give?
---@param dt number
local function add_suspension(tyre, car, corner, contact, settings, give, dt)
  local spring, stop = new_row(car, contact, contact.normal, give), new_row(car, contact, contact.normal, give)
  local rise, omega = contact.normal:dot(car.up), 2 * math.pi * settings.hertz
  local stiffness, damper = corner.mass * omega * omega, 2 * settings.damping * corner.mass * omega
  local moving = car.velocity + car.spin:cross(contact.point - car.center) - contact.velocity
  local compression = contact.compression - moving:dot(contact.normal) / rise * dt / 4
  local weight = corner.mass * car.gravity:length()
  local force = (weight + stiffness * compression) / rise
  spring.compliance = rise * rise / (dt * (damper + stiffness * dt / 4))
  local missed = assert(car.missed)
  tyre.missed = (missed.velocity + missed.spin:cross(contact.point - car.center)):dot(contact.normal)
  tyre.allowance = allowance_for(tyre.missed, corner.wheel, weight)
  spring.target = spring.target + spring.compliance * force * dt - tyre.allowance
  local room = (settings.travel * car.size - contact.compression) * rise
  stop.target = stop.target + (room > 0 and -room or math.min(-BIAS * room, corner.radius / 8)) / dt
  stop.low, stop.high = 0, 0
  if give and give.friction then spring.give, stop.give = 0, 0 end
  tyre.spring, tyre.stop = spring, stop
end

--- The directions are those of the middle of the step, so that a turn costs no speed.
---@param car topple.vehicle.Chassis
---@param corner topple.vehicle.Corner
---@param contact topple.vehicle.Contact
---@param settings table
---@param demand topple.vehicle.Demand
---@param dt number
---@return topple.vehicle.Tyre
function solver.tyre(car, corner, contact, settings, demand, dt)
  local normal, wheel, give = contact.normal, corner.wheel, demand.give
  local half_turn = car.spin:dot(normal) * dt / 2
  local ahead = cross(cross(car.up, corner.heading), normal):normalized()
  ahead = (ahead + normal:cross(ahead) * half_turn):normalized()
  local tyre = {
    along = new_row(car, contact, ahead, give), grip = settings.grip * contact.grip, support = give and give.friction,
    drive = demand.drive * dt, brake = demand.brake, is_locked = demand.is_locked, steers = wheel.steers,
    load = corner.mass * 9.81 * car.body.world.meter * dt,
  }
  tyre.along.target = tyre.along.target - BIAS * wheel.creep:dot(ahead) / dt
  tyre.along.compliance = SOFTNESS * tyre.along.inverse_mass
  if not car.is_top_down then add_suspension(tyre, car, corner, contact, settings, give, dt) end
  if car.is_flat and not car.is_top_down then return tyre end

  local across = new_row(car, contact, cross(normal, ahead), give)
  local speed = (car.velocity - contact.velocity):dot(ahead)
  across.target = across.target + speed * half_turn - BIAS * wheel.creep:dot(across.direction) / dt
  local slipping = math.abs(speed) / (CORNERING * (wheel.steers and 1 or REAR_MARGIN) * tyre.load)
  across.compliance = math.max(slipping, SOFTNESS * across.inverse_mass)
  tyre.across = across
  return tyre
end

---@param row topple.vehicle.Row
---@param v number[]
---@param impulse number
local function set_impulse(row, v, impulse)
  local change = impulse - row.impulse
  row.impulse = impulse
  for i = 1, 6 do v[i] = v[i] + row[i + 6] * change end
end

--- The impulse that would meet the row, with the others as they are.
---@param row topple.vehicle.Row
---@param v number[]
---@param inverse_mass number Its own, or more for a shorter step.
---@return number
local function wanted(row, v, inverse_mass)
  local rate = row[1] * v[1] + row[2] * v[2] + row[3] * v[3] + row[4] * v[4] + row[5] * v[5] + row[6] * v[6]
  local slope = inverse_mass + row.compliance
  local impulse = (row.target - rate + inverse_mass * row.impulse) / slope
  local held = math.max(row.low, math.min(impulse, row.high))
  return held + (impulse - held) * slope / (slope + row.give)
end

---@param value number
---@param limit number
---@return number
local function within(value, limit) return math.max(-limit, math.min(value, limit)) end

--- A locked wheel slides against its motion. A steered one shares its grip in proportion, and any other keeps what it
--- needs to hold its line.
---@param tyre topple.vehicle.Tyre
---@param v number[]
local function solve_friction(tyre, v)
  local along, across, limit = tyre.along, tyre.across, tyre.grip * tyre.load
  for _, row in ipairs(tyre.support and { along, across } or {}) do
    row.low, row.high = -tyre.support * tyre.load, tyre.support * tyre.load
  end
  local both = along.inverse_mass + (across and across.inverse_mass or 0)
  local x, y = wanted(along, v, both), across and wanted(across, v, both) or 0
  local side_limit = (tyre.steers or tyre.is_locked) and limit or REAR_MARGIN * limit
  tyre.slides = math.abs(y) > side_limit
  if not tyre.is_locked then
    local braked = within(x - tyre.drive, tyre.brake * tyre.load)
    tyre.rolls = braked ~= x - tyre.drive
    x, y = within(tyre.drive + braked, limit), within(y, side_limit)
    tyre.spins = math.abs(tyre.drive + braked) > limit
  end
  local used = limit > 0 and math.sqrt(x * x / (limit * limit) + y * y / (side_limit * side_limit)) or math.huge
  if used > 1 and limit > 0 and not (tyre.steers or tyre.is_locked) then
    x, tyre.spins = within(x, limit * math.sqrt(math.max(1 - y * y / (side_limit * side_limit), 0))), true
  elseif used > 1 then
    x, y, tyre.slides = x / used, y / used, true
  end
  set_impulse(along, v, x)
  if across then set_impulse(across, v, y) end
end

--- Each tyre starts from the impulse that it gave in the last step.
---@param car topple.vehicle.Chassis
---@param tyres topple.vehicle.Tyre[]
---@param starts topple.Vec[]
---@param dt number
---@return topple.Vec velocity, topple.Vec spin What the car will have, if nothing else acts on it.
function solver.solve(car, tyres, starts, dt)
  local free = car.velocity + car.gravity * dt
  local v = { free.x, free.y, free.z, car.spin:unpack() }
  for i, tyre in ipairs(tyres) do
    for _, row in ipairs { tyre.along, tyre.spring or tyre.along, tyre.across } do
      set_impulse(row, v, starts[i]:dot(row.direction))
    end
  end
  for _ = 1, ITERATIONS do
    for _, tyre in ipairs(tyres) do
      local spring, stop = tyre.spring, tyre.stop
      if spring and stop then
        set_impulse(spring, v, math.max(wanted(spring, v, spring.inverse_mass), 0))
        set_impulse(stop, v, math.max(wanted(stop, v, stop.inverse_mass), 0))
        tyre.load = spring.impulse + stop.impulse
      end
    end
    for _, tyre in ipairs(tyres) do solve_friction(tyre, v) end
  end
  return vec(v[1], v[2], v[3]), vec(v[4], v[5], v[6])
end

--- All that a solved tyre gives the car.
---@param tyre topple.vehicle.Tyre
---@return topple.Vec
function solver.impulse_of(tyre)
  local impulse = tyre.along.direction * tyre.along.impulse
  if tyre.across then impulse = impulse + tyre.across.direction * tyre.across.impulse end
  return tyre.spring and impulse + tyre.spring.direction * tyre.load or impulse
end

return solver
