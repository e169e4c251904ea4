-- The `g` that a scene's `draw` gets.
local topple = require "topple"
local check = require "topple.runner.check"
local properties = require "topple.runner.properties"

local graphics = {}

local DEFAULT_COLOR, DEFAULT_WIDTH = "#e8ecf4", 2
local NO_STYLE = {}

---@class topple.Style
---@field color? string|number[]
---@field width? number Of a line or an outline, in pixels.
---@field fill? boolean|string|number[] True fills with `color`. A colour fills with that, inside an outline.
---@field angle? number Of a box.

--- A vector may also be given as two numbers.
---@class topple.Graphics
---@field blend number What the bodies are posed with in this frame, for `body:pose(g.blend)`.
---@field package _display topple.runner.Display|false
local Graphics = {}

---@param value any
---@param where string
local function check_fill(value, where)
  if type(value) == "boolean" then return value end
  return check.color(value, where)
end

local LINE_OPTIONS = { color = check.color, width = check.positive }
local SHAPE_OPTIONS = { color = check.color, width = check.positive, fill = check_fill }
local BOX_OPTIONS = { color = check.color, width = check.positive, fill = check_fill, angle = check.number }

local metatable = properties.metatable { name = "g", methods = Graphics, fields = {}, getters = {} }

---@param self any
---@param where string
---@return topple.runner.Display
local function display_of(self, where)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: %s(...)", where) end
  if not self._display then check.fail("%s: it can only be called while `draw` runs", where) end
  return self._display
end

--- Takes a vector, or two numbers, off the front of the arguments.
---@param where string
---@param first any
---@param ... any
---@return number x, number y, any ...
local function take_xy(where, first, ...)
  if type(first) == "number" then return check.number(first, where), check.number((...), where), select(2, ...) end
  local x, y = check.xy(first, where)
  return x, y, ...
end

---@param style any
---@param where string
---@param checkers table<string, topple.runner.Checker>
---@return topple.Style
local function check_style(style, where, checkers)
  return style == nil and NO_STYLE or check.fields(style, where, "option", checkers)
end

---@param points any
---@param where string
---@return number[]
local function flatten(points, where)
  local flat = {}
  local is_flat = type(check.table(points, where)[1]) == "number"
  for i, point in ipairs(points) do
    if is_flat then
      flat[i] = check.number(point, where)
    else
      flat[2 * i - 1], flat[2 * i] = check.xy(point, where)
    end
  end
  if #flat % 2 == 1 then check.fail("%s: expected pairs of numbers, got %d numbers", where, #flat) end
  if #flat < 6 then check.fail("%s: expected 3 or more points, got %d", where, #flat // 2) end
  return flat
end

---@param display topple.runner.Display
---@param outline number[]
---@param radius number
---@param style topple.Style
---@param pieces? number[][] Convex, if the outline may not be.
local function paint(display, outline, radius, style, pieces)
  local color, fill = style.color or DEFAULT_COLOR, style.fill
  if fill then
    pieces = pieces or { outline }
    local inside = (fill == true and color or fill) --[[@as string|number[] ]]
    for _, piece in ipairs(pieces) do display:fill(piece, radius, #pieces > 1, topple.color(inside)) end
  end
  if fill ~= true or style.width then
    display:stroke(outline, radius, style.width or DEFAULT_WIDTH, topple.color(color))
  end
end

---@param ... any
---@overload fun(self: topple.Graphics, from: topple.Vec|number[], to: topple.Vec|number[], style?: topple.Style)
function Graphics:line(...)
  local display = display_of(self, "g:line")
  local x1, y1, a, b, c = take_xy("g:line: from", ...)
  local x2, y2, style = take_xy("g:line: to", a, b, c)
  paint(display, { x1, y1, x2, y2 }, 0, check_style(style, "g:line", LINE_OPTIONS))
end

---@param ... any
---@overload fun(self: topple.Graphics, center: topple.Vec|number[], radius: number, style?: topple.Style)
function Graphics:circle(...)
  local display = display_of(self, "g:circle")
  local x, y, radius, style = take_xy("g:circle: center", ...)
  check.not_negative(radius, "g:circle: radius")
  paint(display, { x, y }, radius, check_style(style, "g:circle", SHAPE_OPTIONS))
end

---@param ... any
---@overload fun(self: topple.Graphics, center: topple.Vec|number[], size: topple.Vec|number[], style?: topple.Style)
function Graphics:box(...)
  local display = display_of(self, "g:box")
  local x, y, a, b, c = take_xy("g:box: center", ...)
  local width, height, style = take_xy("g:box: size", a, b, c)
  check.not_negative(math.min(width, height), "g:box: size")
  style = check_style(style, "g:box", BOX_OPTIONS)

  local cos, sin = math.cos(style.angle or 0), math.sin(style.angle or 0)
  local ux, uy, vx, vy = cos * width / 2, sin * width / 2, -sin * height / 2, cos * height / 2
  local x1, y1, x2, y2 = ux + vx, uy + vy, ux - vx, uy - vy
  paint(display, { x + x1, y + y1, x - x2, y - y2, x - x1, y - y1, x + x2, y + y2 }, 0, style)
end

--- Convex or concave, in either winding.
---@param points (topple.Vec|number[])[]|number[]
---@param style? topple.Style
function Graphics:polygon(points, style)
  local display = display_of(self, "g:polygon")
  local outline, pieces = flatten(points, "g:polygon: points"), {}
  style = check_style(style, "g:polygon", SHAPE_OPTIONS)
  if style.fill then
    for i, piece in ipairs(check.through("g:polygon", topple.geometry.decompose, outline)) do
      pieces[i] = flatten(piece, "g:polygon")
    end
  end
  paint(display, outline, 0, style, pieces)
end

--- Calls `draw` with a `g` that paints on the display until it returns.
---@param display topple.runner.Display
---@param blend number
---@param draw fun(g: topple.Graphics)
function graphics.call(display, blend, draw)
  local g = setmetatable({ _values = { blend = blend }, _display = display }, metatable)
  draw(g)
  g._display = false
end

return graphics
