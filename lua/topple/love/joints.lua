-- Draws joints as the runner does: a line for one that has a length, and a dot for a hinge.
local insides = require "topple.insides"
local topple = require "topple"
local compat = require "topple.compat"

local joints = {}

local LINE, ROPE, PIN = { topple.color "#8d99b8" }, { topple.color "#c9a87c" }, { topple.color "#1b1f2bc0" }
local PIN_SIZE, COIL_REACH = 0.12, 0.14 -- metres
local LARGEST_PIN, LINK_WIDTH = 7, 2 -- pixels
local COILS, SAG_POINTS = 7, 16
local HAS_LENGTH = { distance = true, rope = true, spring = true, pulley = true }

--- Where a joint's two anchors are in the world.
---@param joint topple.Joint Not a gear.
---@param blend number
---@return topple.Vec a, topple.Vec b
function joints.anchors(joint, blend)
  local frames = insides[2].frames(joint)
  local function place(part, point)
    if not part then return point end
    local x, y, ux, uy, vx, vy = insides[2].transform(part, blend)
    return topple.vec(x + ux * point.x + vx * point.y, y + uy * point.x + vy * point.y)
  end
  return place(joint.a, frames.a.anchor), place(joint.b, frames.b.anchor)
end

---@param g topple.love.Graphics
---@param from topple.Vec
---@param to topple.Vec
local function draw_spring(g, from, to)
  local span = to - from
  local reach = math.min(COIL_REACH * g.meter / span:length(), 0.2)
  local points = { from.x, from.y }
  for i = 0, 2 * COILS + 1 do
    local share = 0.12 + 0.76 * math.min(math.max((i - 0.5) / (2 * COILS), 0), 1)
    local aside = (i == 0 or i > 2 * COILS) and 0 or i % 2 == 0 and reach or -reach
    points[2 * i + 3] = from.x + share * span.x - aside * span.y
    points[2 * i + 4] = from.y + share * span.y + aside * span.x
  end
  points[#points + 1], points[#points + 2] = to.x, to.y
  love.graphics.line(points)
end

--- A parabola that is longer than the straight line by about `slack`.
---@param g topple.love.Graphics
---@param from topple.Vec
---@param to topple.Vec
---@param slack number
local function draw_rope(g, from, to, slack)
  local length = from:distance(to)
  if slack < 0.002 * length then return love.graphics.line(from.x, from.y, to.x, to.y) end
  local sag, points = math.min(math.sqrt(3 * length * slack / 8 + slack * slack / 4), (length + slack) / 2), {}
  for i = 0, SAG_POINTS do
    local share = i / SAG_POINTS
    local x, y = from:lerp(to, share):unpack()
    points[2 * i + 1], points[2 * i + 2] = x, y + g.down * 4 * sag * share * (1 - share)
  end
  -- One segment at a time: LÖVE draws a long spike where a line doubles back.
  for i = 1, 2 * SAG_POINTS, 2 do love.graphics.line(points[i], points[i + 1], points[i + 2], points[i + 3]) end
end

--- Draws the line between a joint's anchors, in LÖVE's current colour and width.
---@param g topple.love.Graphics
---@param joint topple.Joint
---@param a topple.Vec
---@param b topple.Vec
function joints.draw_link(g, joint, a, b)
  local kind = joint.type
  if kind == "pulley" then
    local p, q = compat.unpack(joint.over)
    local slack = (joint.length - a:distance(p) - joint.ratio * b:distance(q)) / (1 + joint.ratio)
    draw_rope(g, a, p, slack)
    draw_rope(g, p, q, 0)
    draw_rope(g, q, b, slack)
  elseif kind == "spring" and a ~= b then
    draw_spring(g, a, b)
  else
    draw_rope(g, a, b, kind == "rope" and joint.length - a:distance(b) or 0)
  end
end

---@param part topple.Part?
local function shows_joints(part)
  return not part or part.body.enabled and (part.visible or part.body.type == "static")
end

---@param g topple.love.Graphics
---@param world topple.World
function joints.draw(g, world)
  local pin = PIN_SIZE * g.meter * g.scale
  local width = math.min(math.max(pin / 2, 1), LINK_WIDTH)
  g:set_width(width)
  g:each(world:joints(), function(_, joint)
    local kind = joint.type
    if not (HAS_LENGTH[kind] or kind == "hinge" and pin >= 2) then return end
    if not (shows_joints(joint.a) and shows_joints(joint.b)) then return end
    local a, b = joints.anchors(joint, g.blend)
    if kind == "hinge" then
      love.graphics.setColor(PIN)
      g:dot(a.x, a.y, math.min(pin, LARGEST_PIN))
    else
      love.graphics.setColor((kind == "rope" or kind == "pulley") and ROPE or LINE)
      joints.draw_link(g, joint, a, b)
      love.graphics.setColor(LINE)
      g:dot(a.x, a.y, 2.5 * width)
      g:dot(b.x, b.y, 2.5 * width)
    end
  end)
end

return joints
