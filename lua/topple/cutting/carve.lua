-- Plans the taking of a shape out of a part.
local check = require "topple.check"
local frames = require "topple.cutting.frames"
local groups = require "topple.cutting.groups"
local parts_near = require "topple.cutting.nearby"
local planar = require "topple.cutting.planar"
local topple = require "topple"

local TOUCH = 0.02 -- metres: more than the gap across which parts hold together

--- The outline of a query's shape, in the world.
---@param plan topple.cutting.Plan
---@param spec any
---@return topple.Outline
local function crater_of(plan, spec)
  local ok, message = pcall(plan.scratch.query, plan.scratch, spec)
  if not ok then check.fail("%s%s", plan.where, (tostring(message):gsub("^[%a:]*query", ""))) end
  if spec.point or (spec.segment or spec.chain) and (spec.round or 0) == 0 then
    check.fail("%s: expected a shape with an area (a line needs a 'round')", plan.where)
  end
  return plan:tessellate(spec)
end

--- A small crater far from a part's origin can be lost in rounding.
---@param region topple.Outline
---@return boolean
local function has_area(region)
  local ok, message = pcall(topple.geometry.area, region)
  return ok or not tostring(message):find "the polygon has no area"
end

--- A body is still whole if what was carved still holds together with its neighbours, so most carves look no farther.
---@param plan topple.cutting.Plan
---@param carved { part: topple.Part }[]
local function part_body(plan, carved)
  local margin = topple.vec(TOUCH, TOUCH) * plan.body.world.meter
  local low, high = carved[1].part:bounds()
  for _, item in ipairs(carved) do
    local least, most = item.part:bounds()
    low = topple.vec(math.min(low.x, least.x), math.min(low.y, least.y))
    high = topple.vec(math.max(high.x, most.x), math.max(high.y, most.y))
  end
  for _, part in ipairs(parts_near(plan.body, low - margin, high + margin)) do plan:enter(part) end
  if not groups.any_parted(plan) then return end
  plan:enter_all()
  groups.find(plan)
end

--- Ground that stays one body is kept in fragments of few points, so that the next carve has only those near it to cut.
---@param plan topple.cutting.Plan
---@param top topple.Part
---@param spec any
return function(plan, top, spec)
  local crater, body = crater_of(plan, spec), plan.body
  local in_body = frames.map(crater, frames.pose(body).inwards)
  local stays_one, carved = body.type == "static" or body.type == "kinematic", {}
  local low, high = topple.geometry.bounds(crater)
  plan.loses_mass, plan.crater = true, { low.x, low.y, high.x, high.y }
  for _, part in ipairs(parts_near(top, low, high)) do
    local shape, region = plan:flat_shape(plan:describe(part)), frames.map(in_body, frames.in_body(part).inwards)
    if has_area(region) and planar.overlaps(shape, region) then
      carved[#carved + 1] = { part = part, shapes = planar.clip(shape, region, false) }
    end
  end
  for _, item in ipairs(carved) do
    local shapes = stays_one and {} or item.shapes
    for _, shape in ipairs(stays_one and item.shapes or {}) do planar.divide(shapes, shape) end
    plan:add_pieces(plan:enter(item.part), shapes, 1)
  end
  if #carved > 0 and not stays_one then part_body(plan, carved) end
end
