-- How the user has panned and zoomed a 2D view. The scene's camera knows nothing of it.
local nudge = {}

local NOTCH, LEAST_ZOOM, MOST_ZOOM = 1.15, 1e-3, 1e4

--- Plain numbers, so that it outlasts a reload.
---@class topple.runner.Nudge
---@field x number In world units.
---@field y number
---@field magnification number
local Nudge = {}
Nudge.__index = Nudge

---@return topple.runner.Nudge
function nudge.new() return setmetatable({ x = 0, y = 0, magnification = 1 }, Nudge) end

---@param view topple.camera.View2d The camera's.
---@return topple.camera.View2d
function Nudge:apply(view) return view:nudged(self.x, self.y, self.magnification) end

---@param view topple.camera.View2d As it was last shown.
---@param dx number Pixels.
---@param dy number
function Nudge:drag(view, dx, dy)
  local from_x, from_y = view:to_world(0, 0)
  local to_x, to_y = view:to_world(dx, dy)
  self.x, self.y = self.x + from_x - to_x, self.y + from_y - to_y
end

--- What is under the pointer stays there.
---@param view topple.camera.View2d As it was last shown.
---@param notches number
---@param px number
---@param py number
function Nudge:zoom(view, notches, px, py)
  local before = self.magnification
  self.magnification = math.min(math.max(before * NOTCH ^ notches, LEAST_ZOOM), MOST_ZOOM)
  local x, y = view:to_world(px, py)
  local share = 1 - before / self.magnification
  self.x, self.y = self.x + (x - view.x) * share, self.y + (y - view.y) * share
end

return nudge
