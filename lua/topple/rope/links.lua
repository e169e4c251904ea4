-- Makes a rope's links and joints.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local deformable = require "topple.deformable"
local paint = require "topple.rope.paint"
local path = require "topple.rope.path"
local records = require "topple.deformable.records"

local WIDTH = 0.05 -- metres
local WIDTHS_IN_LINK, USUAL_MOST_LINKS, MOST_LINKS = 4, 100, 2000

-- A contact is only as stiff as its link is heavy. So by default a link weighs at least 1 / LOAD_RATIO of what the rope
-- is tied to, unless the whole would then be over MOST_LOAD_SHARE of that.
local LOAD_RATIO, MOST_LOAD_SHARE = 200, 0.1
local USUAL_LOAD = 2 -- cubic metres at a density of 1, for a rope that is tied to nothing that moves

-- Resisting the links' spin damps short waves, steadies a link on a post, and leaves a swing almost alone. It is
-- scaled by the square of their number, so that the damping of a wave does not depend on that.
local ANGULAR_DRAG, MOST_ANGULAR_DRAG = 0.75, 300

--- The spec of a capsule whose round ends are centred on two points.
---@param from topple.Vec
---@param to topple.Vec
---@param width number
---@return table
local function capsule(from, to, width)
  local along = to - from
  local spec = { capsule = { width, along:length() + width }, position = from:lerp(to, 0.5) }
  if not along.z then
    spec.angle = topple.math.atan(-along.x, along.y)
    return spec
  end
  local aside = math.sqrt(along.x * along.x + along.z * along.z)
  local axis = aside > 0 and { along.z / aside, 0, -along.x / aside } or { 1, 0, 0 }
  spec.rotation = topple.quat(axis, topple.math.atan(aside, along.y))
  return spec
end

--- The hinges and the two ends.
---@param world topple.World
---@param spec table
---@return topple.Vec[]
local function lay_out(world, spec)
  ---@type any[]
  local stops = { spec.from or spec.a and spec.a.world_position or check.fail "rope: expected `from`, or a part `a`" }
  for i, point in ipairs(spec.via or {}) do stops[i + 1] = point end
  stops[#stops + 1] = spec.to or spec.b and spec.b.world_position or check.fail "rope: expected `to`, or a part `b`"
  local span = 0
  for i = 2, #stops do span = span + stops[i]:distance(stops[i - 1]) end
  local length = spec.length or span
  if length < span * (1 - 1e-5) then
    check.fail("rope.length: %g is too short to reach, which takes %g", length, span)
  end
  if length < 1e-3 * world.meter then check.fail "rope: it has no length: give it one, or move its ends apart" end
  local spacing = spec.spacing or math.max(WIDTHS_IN_LINK * spec.width, length / USUAL_MOST_LINKS)

  local tied = { spec.a and spec.a.body }
  tied[#tied + 1] = spec.b and spec.b.body
  local function blocked(points)
    local count = 0
    for i = 2, #points do
      local hit = world:raycast(points[i - 1], points[i], { inside = true, ignore = tied })
      if hit and not records.marker(hit.body) then count = count + 1 end
    end
    return count
  end
  local points = { stops[1] }
  for i = 2, #stops do
    local leg = span > 0 and length * stops[i]:distance(stops[i - 1]) / span or i == 2 and length or 0
    local count = math.max(math.ceil(leg / spacing - 1e-6), (#stops == 2 or length > span) and 2 or 1)
    if #points - 1 + count > MOST_LINKS then
      check.fail("rope: it would have over %d links: raise `spacing`", MOST_LINKS)
    end
    local laid = leg > 0 and path.between(stops[i - 1], stops[i], leg, count, world.gravity, blocked) or {}
    for k = 2, #laid do points[#points + 1] = laid[k] end
  end
  return points
end

--- Has the links that begin inside what an end is tied to, such as those on the way to its middle, pass through it.
---@param record topple.rope.Record
---@param points topple.Vec[]
---@param spec table
local function ignore_tied(record, points, spec)
  local function whole_of(body) return records.marker(body) and records.marker(body).data or body end
  for _, side in ipairs { "a", "b" } do
    local part = spec[side]
    for k = 1, part and #points - 1 or 0 do
      local i = side == "a" and k or #points - k
      local found = part.world:query(capsule(points[i], points[i + 1], spec.width), {
        filter = function(other) return whole_of(other.body) == whole_of(part.body) end,
      })
      for _, body in ipairs(found) do deformable.pass_through(record, i, body) end
      if not found[1] and k > 1 then break end
    end
  end
end

---@param marker_name string
---@param world topple.World
---@param spec table Checked, and a copy.
---@return topple.rope.Record
return function(marker_name, world, spec)
  spec.width = spec.width or WIDTH * world.meter
  local points, specs = deformable.on_behalf_of("rope", lay_out, world, spec), {}
  local record = { bodies = {}, passes = {}, joints = {}, lengths = {}, width = spec.width }
  local count, load = #points - 1, 0
  for _, part in compat.pairs { a = spec.a, b = spec.b } do
    if part.body.type == "dynamic" or part.body.type == "mover" then load = math.max(load, part.body.mass) end
  end
  if load == 0 then load = USUAL_LOAD * world.meter * world.meter * (world.dimensions == 3 and world.meter or 1) end
  local least_mass = load * math.min(1 / LOAD_RATIO, MOST_LOAD_SHARE / count)
  for i = 1, count do
    specs[i], record.lengths[i] = capsule(points[i], points[i + 1], spec.width), points[i]:distance(points[i + 1])
    specs[i].density, specs[i].parts = spec.density, { {} }
    specs[i].angular_drag = math.min(ANGULAR_DRAG * count * count, MOST_ANGULAR_DRAG)
  end

  deformable.build(marker_name, world, spec, record, specs, function(links)
    for _, link in ipairs(spec.density and {} or links) do
      if link.mass < least_mass then link.density = least_mass / link.mass end
    end
    for i, link in ipairs(world.dimensions == 3 and links or {}) do
      -- With its true inertia, friction would spin a link about its length faster than its contacts can follow.
      local inertia = math.max(link.inertia.x, link.mass * record.lengths[i] * record.lengths[i] / 10)
      link.inertia = { inertia, inertia, inertia }
    end
    ignore_tied(record, points, spec)
    for i, point in ipairs(points) do
      local other = i == 1 and spec.a or i > count and spec.b or i > 1 and i <= count and links[i - 1]
      record.joints[i] = other and world:joint {
        type = world.dimensions == 2 and "hinge" or "ball", a = links[math.min(i, count)], b = other, anchor = point,
        break_force = spec.break_force,
      } or false
    end
    records.show(record, paint)
  end)
  return record
end
