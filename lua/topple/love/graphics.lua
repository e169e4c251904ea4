-- The `g` that a world's draw layers get: as much of topple.Graphics as tile layers, ropes and soft bodies use.
local ffi = require "ffi" --[[@as any]]
local images = require "topple.love.images"
local topple = require "topple"
local triangles = require "topple.love.triangles"

---@class topple.love.Graphics
---@field width number Of what is drawn to, in pixels.
---@field height number
---@field min topple.Vec
---@field max topple.Vec
---@field scale number
---@field blend number
---@field meter number
---@field down 1|-1 Which way along y is down, in the world.
local Graphics = {}
Graphics.__index = Graphics

local MARGIN = 16 -- pixels round the view, for the width of lines and marks
local FARTHEST = 1e30
local SPRITE_NUMBERS, SPRITE_BYTES = 10, 40
local INSET = 1 / 64 -- of a pixel, so that a tile shows nothing of its neighbours in the sheet
local FONT_SIZE = 32

---@return number width, number height Of the canvas that is drawn to, or else of the window.
local function target_size()
  local target = love.graphics.getCanvas()
  while type(target) == "table" do target = target[1] end -- as it is given with a layer or a depth buffer
  if target then return target:getDimensions() end
  return love.graphics.getDimensions()
end

--- For the view under LÖVE's current transform, or nil if that shows nothing.
---@param world topple.World
---@param blend number
---@return topple.love.Graphics?
function Graphics.new(world, blend)
  local width, height = target_size()
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for corner = 0, 3 do
    local x, y = love.graphics.inverseTransformPoint(corner % 2 * width, corner < 2 and 0 or height)
    if not (math.abs(x) < FARTHEST and math.abs(y) < FARTHEST) then return nil end
    left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x), math.max(bottom, y)
  end
  local origin = topple.vec(love.graphics.transformPoint(0, 0))
  local scale = origin:distance(love.graphics.transformPoint(right - left, 0)) / (right - left)
  if not (scale > 0 and scale < FARTHEST) then return nil end
  local margin = MARGIN / scale
  return setmetatable({
    min = topple.vec(left - margin, top - margin), max = topple.vec(right + margin, bottom + margin),
    width = width, height = height, scale = scale, blend = blend, meter = world.meter, down = world.y_down and 1 or -1,
  }, Graphics)
end

---@param style { color?: topple.Color, alpha?: number }
local function set_color(style)
  local red, green, blue, alpha = topple.color(style.color or "white")
  love.graphics.setColor(red, green, blue, alpha * (style.alpha or 1))
end

--- Calls `draw` with itself and `what`. A finaliser may remove the handle at any point, and then it is passed over.
---@param handle topple.Handle?
---@param draw fun(g: topple.love.Graphics, what: any)
---@param what any
function Graphics:unless_removed(handle, draw, what)
  local ok, problem = pcall(draw, self, what)
  if not ok and (not handle or handle.alive) then error(problem, 0) end
end

---@generic T: topple.Handle
---@param handles T[]
---@param draw fun(g: topple.love.Graphics, handle: T)
function Graphics:each(handles, draw)
  for _, handle in ipairs(handles) do self:unless_removed(handle, draw, handle) end
end

--- Sets the width of lines, in pixels.
---@param pixels number
function Graphics:set_width(pixels) love.graphics.setLineWidth(pixels / self.scale) end

--- A disc whose width is in pixels, in LÖVE's current colour.
function Graphics:dot(x, y, pixels) love.graphics.circle("fill", x, y, pixels / 2 / self.scale, 12) end

---@param path string
---@return integer? width, integer|string height
function Graphics.image_size(_, path)
  local image, reason = images.find(path)
  if not image then return nil, tostring(reason) end
  return image:getDimensions()
end

---@param path string
---@param packed string
---@param style topple.SpriteStyle
function Graphics.sprites(_, path, packed, style)
  local image = images.get(path, { transparent = style.transparent --[[@as number[] ]], filter = "nearest" })
  local width, height = image:getDimensions()
  local count, x, y = math.floor(#packed / SPRITE_BYTES), style.offset[1], style.offset[2]
  local numbers = ffi.cast("const float *", packed)
  local corners = style.triangles --[=[@as number[]?]=]
  triangles.begin(count * (corners and #corners / 6 or 2))
  for at = 0, SPRITE_NUMBERS * count - 1, SPRITE_NUMBERS do
    local left, top = (numbers[at + 6] + INSET) / width, (numbers[at + 7] + INSET) / height
    local right, bottom = left + (numbers[at + 8] - 2 * INSET) / width, top + (numbers[at + 9] - 2 * INSET) / height
    triangles.quad(x + numbers[at], y + numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4],
      numbers[at + 5], left, top, right, bottom, corners)
  end
  assert(packed) -- it must outlive the pointer
  set_color(style)
  triangles.draw(image)
end

---@param points number[]
---@param indices integer[]
---@param style { color?: topple.Color, alpha?: number, image?: string, uvs?: number[] }
function Graphics.mesh(_, points, indices, style)
  local uvs, image = style.uvs, style.image and images.get(style.image)
  triangles.begin(math.ceil(#indices / 3))
  for _, index in ipairs(indices) do
    local at = 2 * index
    triangles.corner(points[at - 1], points[at], uvs and uvs[at - 1] or 0, uvs and uvs[at] or 0)
  end
  set_color(style)
  triangles.draw(image)
end

--- Only its outline.
---@param points number[]
---@param style topple.LineStyle
function Graphics:polygon(points, style)
  set_color(style)
  self:set_width(style.width or 2)
  love.graphics.polygon("line", points)
end

local font
local SHARES = { center = 0.5, right = 1, middle = 0.5, bottom = 1 }

--- In LÖVE's default font.
---@param text string
---@param position topple.Vec
---@param style topple.TextStyle
function Graphics:text(text, position, style)
  font = font or love.graphics.newFont(FONT_SIZE)
  local scale = style.size / FONT_SIZE
  local width = style.wrap and style.wrap / scale or font:getWidth(text) + 1
  local height = #select(2, font:getWrap(text, width)) * font:getHeight()
  set_color(style)
  love.graphics.printf(text, font, position.x, position.y, width, style.align, style.angle, scale, self.down * scale,
    (SHARES[style.align] or 0) * width, (SHARES[style.valign] or 0) * height)
end

return Graphics
