-- What the engine sees: outlines of what collides, contact normals and centres of mass.
local topple = require "topple"

local overlay = {}

local VEIL_OPACITY = 0.6
local LINE_WIDTH, NORMAL_LENGTH, DOT_WIDTH = 1.5, 12, 5 -- pixels
local ROOMY, SMALLEST_MARK = 32, 0.35 -- the marks on a body fewer pixels across shrink with it, down to this much

local COLORS = {
  static = { topple.color "#8d99b8" },
  awake = { topple.color "#6fe39a" },
  asleep = { topple.color "#5b8def" },
  sensor = { topple.color "#7fd6e8" },
  contact = { topple.color "#ff5470" },
  center = { topple.color "#ffd84a" },
}

---@param display topple.runner.Display
---@param part topple.Part
---@param color number[]
---@param width number
local function outline_shape(display, part, color, width)
  local points = {}
  for i, point in ipairs(part:vertices()) do points[2 * i - 1], points[2 * i] = point:unpack() end
  if part.shape ~= "chain" or part.loop then return display:stroke(points, 0, width, table.unpack(color)) end
  for i = 1, #points - 3, 2 do
    display:stroke({ table.unpack(points, i, i + 3) }, 0, width, table.unpack(color))
  end
end

---@param display topple.runner.Display
---@param part topple.Part
---@param body_color number[]
---@param width number
local function outline_tree(display, part, body_color, width)
  local children, color = part.parts, part.sensor and COLORS.sensor or body_color
  local shape = part.collide and part.shape
  if shape == "circle" and #children == 0 then
    -- Far cheaper than its vertices, which matters in a pile.
    local min, max = part:bounds()
    display:stroke({ part.world_position:unpack() }, (max.x - min.x) / 2, width, table.unpack(color))
  elseif shape then
    outline_shape(display, part, color, width)
  end
  for _, child in ipairs(children) do outline_tree(display, child, body_color, width) end
end

--- Each normal shows which way `body` is pushed.
---@param display topple.runner.Display
---@param view topple.runner.View
---@param body topple.Body
---@param size number Of the marks, up to 1.
---@param marked table<topple.Body, true> Bodies whose contacts are drawn already.
local function mark_contacts(display, view, body, size, marked)
  local length = size * NORMAL_LENGTH / view.scale
  for _, hit in ipairs(body:contacts()) do
    if not marked[hit.other] then
      local x, y = hit.point:unpack()
      local nx, ny = hit.normal:unpack()
      display:stroke({ x, y, x - nx * length, y - ny * length }, 0, size * LINE_WIDTH, table.unpack(COLORS.contact))
      display:stroke({ x, y }, 0, size * DOT_WIDTH, table.unpack(COLORS.contact))
    end
  end
  marked[body] = true
end

---@param world topple.World
---@param view topple.runner.View
---@return topple.Body[] bodies, number[] mark_sizes
local function bodies_in(world, view)
  local bodies, sizes = {}, {}
  local half_width, half_height = view.width / 2, view.height / 2
  for _, body in ipairs(world:bodies()) do
    local min, max = body:bounds()
    local is_across = max.x >= view.x - half_width and min.x <= view.x + half_width
    if body.enabled and is_across and max.y >= view.y - half_height and min.y <= view.y + half_height then
      local pixels = min:distance(max) * view.scale
      bodies[#bodies + 1] = body
      sizes[#bodies] = pixels > 0 and math.min(math.max(pixels / ROOMY, SMALLEST_MARK), 1) or 1
    end
  end
  return bodies, sizes
end

---@param display topple.runner.Display
---@param world topple.World
---@param view topple.runner.View
---@param background string|number[]
function overlay.paint(display, world, view, background)
  local red, green, blue = topple.color(background)
  display:fill({ view.x, view.y }, view.width + view.height, false, red, green, blue, VEIL_OPACITY)

  local bodies, sizes = bodies_in(world, view)
  for i, body in ipairs(bodies) do
    local color = body.type == "static" and COLORS.static or body.awake and COLORS.awake or COLORS.asleep
    outline_tree(display, body, color, sizes[i] * LINE_WIDTH)
  end
  local marked = {}
  for i, body in ipairs(bodies) do
    if body.type ~= "static" then
      mark_contacts(display, view, body, sizes[i], marked)
      display:stroke({ body.world_center:unpack() }, 0, sizes[i] * DOT_WIDTH, table.unpack(COLORS.center))
    end
  end
end

return overlay
