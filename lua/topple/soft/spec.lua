-- Reads the table that a soft body is made from.
local check = require "topple.check"
local compat = require "topple.compat"
local deformable = require "topple.deformable"
local lattice = require "topple.soft.lattice"

local soft_spec = {}

local ROLLING = 0.2 -- for what a real one loses as it rolls, which rigid cells do not
local RESOLUTION, MOST_RESOLUTION = { [2] = 5, [3] = 3 }, { [2] = 16, [3] = 8 }
local SHAPE_FIELDS = {
  "box", "circle", "capsule", "polygon", "segment", "chain", "loop", "sphere", "cylinder", "hull", "round", "scale",
  "parts",
}
local PLACE_FIELDS = { "position", "x", "y", "z", "angle", "rotation" }
local BODY_FIELDS = { "velocity", "vx", "vy", "vz", "angular_velocity", "density", "mass" }

soft_spec.TUNING = { hertz = check.between(0.1, 20), damping = check.between(0, 2) }

---@param ... string[]
---@return table<string, topple.Checker>
local function for_the_engine(...)
  local checkers = {}
  for _, names in ipairs { ... } do
    for _, name in ipairs(names) do checkers[name] = deformable.as_given end
  end
  return checkers
end

---@param parts any
---@param where string
---@param depth? integer
local function check_parts(parts, where, depth)
  if depth == 128 then check.fail "soft.parts: they are nested too deeply" end
  local checkers = for_the_engine(SHAPE_FIELDS, PLACE_FIELDS)
  function checkers.parts(inner, place) return check_parts(inner, place, (depth or 0) + 1) end
  for i, part in ipairs(check.table(parts, where)) do
    check.fields(part, ("%s[%d]"):format(where, i), "field", checkers)
  end
  return parts
end

---@param world topple.World
---@return table<string, topple.Checker>
function soft_spec.checkers(world)
  local checkers, most = for_the_engine(SHAPE_FIELDS, PLACE_FIELDS, BODY_FIELDS), MOST_RESOLUTION[world.dimensions]
  checkers.hertz, checkers.damping = soft_spec.TUNING.hertz, soft_spec.TUNING.damping
  checkers.density, checkers.mass = check.positive, check.positive
  checkers.resolution = check.that(("a whole number from 2 to %d"):format(most), function(value)
    return type(value) == "number" and value >= 2 and value <= most and value % 1 == 0
  end)
  checkers.parts = world.dimensions == 3 and check_parts
    or function() check.fail "soft.parts: it is for 3D only; in 2D give one polygon" end
  return checkers
end

--- A body in a scratch world, with some of a spec's fields.
---@param scratch topple.World
---@param spec table
---@param ... string[]
---@return topple.Body
local function rigid_twin(scratch, spec, ...)
  local picked = {}
  for name in compat.pairs(for_the_engine(...)) do picked[name] = spec[name] end
  return deformable.on_behalf_of("soft", scratch.body, scratch, picked)
end

--- Has the engine check and measure the shape, and then makes the specs of the cells.
---@param scratch topple.World
---@param spec table
---@return topple.soft.Lattice, table[]
function soft_spec.plan(scratch, spec)
  local shape = rigid_twin(scratch, spec, SHAPE_FIELDS)
  if shape.mass == 0 then check.fail "soft: expected a shape that has an inside, such as a box" end
  local made = lattice.of(shape, spec.resolution or RESOLUTION[scratch.dimensions])
  local twin, specs = rigid_twin(scratch, spec, SHAPE_FIELDS, PLACE_FIELDS, BODY_FIELDS), {}
  local turn = scratch.dimensions == 2 and "angle" or "rotation"
  for i, center in ipairs(made.centers) do
    local position = twin.position + (turn == "angle" and center:rotated(twin.angle) or twin.rotation * center)
    specs[i] = {
      position = position, [turn] = twin[turn], density = twin.mass / made.volume,
      parts = { { parts = made.parts[i].core }, compat.unpack(made.parts[i]) },
      velocity = twin:velocity_at(position), angular_velocity = twin.angular_velocity, rolling = ROLLING,
    }
  end
  return made, specs
end

return soft_spec
