-- What part of a 2D world a window shows.
local view = {}

---@class topple.camera.View2d
---@field x number The world point in the middle.
---@field y number
---@field width number In world units.
---@field height number
---@field scale number Pixels to a unit.
---@field down 1|-1 Which way the world's y runs on the screen.
local View = {}
View.__index = View

---@param fields topple.camera.View2d
---@return topple.camera.View2d
function view.new(fields) return setmetatable(fields, View) end

---@param x number In pixels from the top left.
---@param y number
---@return number x, number y
function View:to_world(x, y)
  return self.x + x / self.scale - self.width / 2, self.y + (y / self.scale - self.height / 2) * self.down
end

---@param x number
---@param y number
---@return number x, number y In pixels from the top left.
function View:to_screen(x, y)
  return (x - self.x + self.width / 2) * self.scale, ((y - self.y) * self.down + self.height / 2) * self.scale
end

--- A view that is moved by world units, and magnified.
---@param dx number
---@param dy number
---@param zoom number
---@return topple.camera.View2d
function View:moved(dx, dy, zoom)
  local width, height, scale = self.width / zoom, self.height / zoom, self.scale * zoom
  return view.new { x = self.x + dx, y = self.y + dy, width = width, height = height, scale = scale, down = self.down }
end

return view
