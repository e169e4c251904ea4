-- What part of a 2D world a window shows.
local topple = require "topple"
local compat = require "topple.compat"

local view = {}

---@class topple.camera.View2d
---@field x number The world point in the middle.
---@field y number
---@field width number In world units.
---@field height number
---@field scale number Pixels to a unit.
---@field down 1|-1 Which way the world's y runs on the screen.
---@field angle? number Of the window's x axis in the world.
local View = {}
View.__index = View

---@param fields topple.camera.View2d
---@return topple.camera.View2d
function view.new(fields) return setmetatable(fields, View) end

---@param x number
---@param y number
---@param angle number
---@return number x, number y
local function turned(x, y, angle)
  local cosine, sine = topple.math.cos(angle), topple.math.sin(angle)
  return cosine * x - sine * y, sine * x + cosine * y
end

---@param x number In pixels from the top left.
---@param y number
---@return number x, number y
function View:to_world(x, y)
  x, y = turned(x / self.scale - self.width / 2, (y / self.scale - self.height / 2) * self.down, self.angle or 0)
  return self.x + x, self.y + y
end

---@param x number
---@param y number
---@return number x, number y In pixels from the top left.
function View:to_screen(x, y)
  x, y = turned(x - self.x, y - self.y, -(self.angle or 0))
  return (x + self.width / 2) * self.scale, (y * self.down + self.height / 2) * self.scale
end

--- The size of the upright box round what is seen.
---@return number width, number height
function View:span()
  local cosine, sine = turned(1, 0, self.angle or 0)
  cosine, sine = math.abs(cosine), math.abs(sine)
  return cosine * self.width + sine * self.height, sine * self.width + cosine * self.height
end

---@param self topple.camera.View2d
---@param changes table
---@return topple.camera.View2d
local function changed(self, changes)
  for name, value in compat.pairs(self) do changes[name] = changes[name] or value end
  return view.new(changes)
end

--- A view that is moved by world units, and magnified.
---@param dx number
---@param dy number
---@param zoom number
---@return topple.camera.View2d
function View:moved(dx, dy, zoom)
  local width, height, scale = self.width / zoom, self.height / zoom, self.scale * zoom
  return changed(self, { x = self.x + dx, y = self.y + dy, width = width, height = height, scale = scale })
end

--- The same picture, magnified and in the middle of a window of that size.
---@param width number In pixels.
---@param height number
---@param zoom number
---@return topple.camera.View2d
function View:in_window(width, height, zoom)
  local scale = self.scale * zoom
  return changed(self, { width = width / scale, height = height / scale, scale = scale })
end

return view
