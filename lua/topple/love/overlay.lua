-- The runner's debug overlays, in its colours. They show the last step, with no blending.
local check = require "topple.check"
local compat = require "topple.compat"
local figures = require "topple.love.figures"
local joints = require "topple.love.joints"
local topple = require "topple"

local overlay = {}

---@type table<string, any>
local COLORS = {
  still = "#8d99b8", awake = "#6fe39a", asleep = "#5b8def", sensor = "#7fd6e8", contact = "#ff5470",
  center = "#ffd84a", bounds = "#c792ea", joint = "#ffa24a", velocity = "#ffffff",
}
for name, color in compat.pairs(COLORS) do COLORS[name] = { topple.color(color) } end

local LINE_WIDTH, NORMAL_LENGTH, DOT_WIDTH, ARROW_HEAD = 1.5, 12, 5, 7 -- pixels
local VELOCITY_SECONDS = 0.2 -- an arrow reaches to where its body will be then

local function set_color(name, alpha)
  local color = COLORS[name]
  love.graphics.setColor(color[1], color[2], color[3], alpha or 1)
end

local function line(from, to) love.graphics.line(from.x, from.y, to.x, to.y) end

--- Calls `visit` with each figure of each part that collides.
local function each_figure(g, world, visit)
  for part in figures.parts(g, world, 1, true) do
    local at = part.first
    for _ = 1, part.count do
      visit(part, (figures.read(at)), figures.edge(g, at))
      at = figures.after(at)
    end
  end
end

--- Makes a mark that is drawn for each enabled body.
local function for_bodies(color, mark)
  return function(g, world)
    set_color(color)
    g:each(world:bodies(), function(_, body)
      if body.enabled then mark(g, body) end
    end)
  end
end

---@type table<string, fun(g: topple.love.Graphics, world: topple.World)>
local MARKS = {}

function MARKS.sleep(g, world)
  each_figure(g, world, function(part, role, edge)
    if part.type == "static" or part.is_sensor or role == figures.OUTLINE or #edge <= 4 then return end
    set_color(part.is_awake and "awake" or "asleep", part.is_awake and 0.25 or 0.6)
    love.graphics.polygon("fill", edge)
  end)
end

function MARKS.outlines(g, world)
  each_figure(g, world, function(part, role, edge)
    set_color(part.is_sensor and "sensor" or part.type == "static" and "still" or part.is_awake and "awake" or "asleep")
    if role ~= figures.PIECE then figures.stroke(edge) end
  end)
end

function MARKS.joints(g, world)
  set_color "joint"
  g:each(world:joints(), function(_, joint)
    if joint.type == "gear" then
      line(joints.anchors(joint.a --[[@as topple.Joint]], 1), (joints.anchors(joint.b --[[@as topple.Joint]], 1)))
    else
      local a, b = joints.anchors(joint, 1)
      if joint.type == "motor" then b = a end
      joints.draw_link(g, joint, a, b)
      g:dot(a.x, a.y, DOT_WIDTH)
      love.graphics.circle("line", b.x, b.y, DOT_WIDTH / g.scale, 16)
    end
  end)
end

MARKS.bounds = for_bodies("bounds", function(_, body)
  local min, max = body:bounds()
  love.graphics.rectangle("line", min.x, min.y, max.x - min.x, max.y - min.y)
end)

MARKS.velocities = for_bodies("velocity", function(g, body)
  local reach = body.velocity * VELOCITY_SECONDS
  local pixels = reach:length() * g.scale
  if pixels <= 1 then return end
  local tip, back = body.world_center + reach, reach * -math.min(ARROW_HEAD / pixels, 0.5)
  line(body.world_center, tip)
  for side = -1, 1, 2 do line(tip, tip + back:rotated(0.45 * side)) end
end)

MARKS.contacts = for_bodies("contact", function(g, body)
  for _, hit in ipairs(body.type ~= "static" and body:contacts() or {}) do
    if hit.other.type == "static" or hit.other.id > body.id then
      line(hit.point, hit.point - hit.normal * (NORMAL_LENGTH / g.scale))
      g:dot(hit.point.x, hit.point.y, DOT_WIDTH)
    end
  end
end)

MARKS.centers = for_bodies("center", function(g, body)
  if body.type ~= "static" then g:dot(body.world_center.x, body.world_center.y, DOT_WIDTH) end
end)

local FROM_THE_BOTTOM = { "sleep", "bounds", "outlines", "joints", "velocities", "contacts", "centers" }

--- Takes true, false, a name or a list of names, and returns the set of those to show.
---@type topple.Checker
function overlay.check(value, where)
  if type(value) == "boolean" then return value and MARKS end
  if type(value) == "string" then value = { value } end
  if type(value) ~= "table" or #value == 0 and next(value) then
    check.expected(where, "true, false, a name or a list of names", value)
  end
  local shown = {}
  for _, name in ipairs(value) do shown[name] = MARKS[name] or check.unknown(where, "overlay", name, MARKS) end
  return shown
end

---@param g topple.love.Graphics
---@param world topple.World
---@param shown table<string, any>
function overlay.draw(g, world, shown)
  g:set_width(LINE_WIDTH)
  for _, name in ipairs(FROM_THE_BOTTOM) do
    if shown[name] then MARKS[name](g, world) end
  end
end

return overlay
