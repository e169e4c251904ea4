-- How the user has panned and zoomed a 2D view. The scene's camera knows nothing of it.
local pan_zoom = {}

local NOTCH, MIN_ZOOM, MAX_ZOOM = 1.15, 1e-3, 1e4

--- Plain numbers, so that it outlasts a reload.
---@class topple.runner.PanZoom
---@field x number In world units.
---@field y number
---@field magnification number
local PanZoom = {}
PanZoom.__index = PanZoom

---@return topple.runner.PanZoom
function pan_zoom.new() return setmetatable({ x = 0, y = 0, magnification = 1 }, PanZoom) end

---@param view topple.camera.View2d The camera's.
---@return topple.camera.View2d
function PanZoom:apply(view) return view:moved(self.x, self.y, self.magnification) end

---@param view topple.camera.View2d As it was last shown.
---@param dx number Pixels.
---@param dy number
function PanZoom:drag(view, dx, dy)
  local from_x, from_y = view:to_world(0, 0)
  local to_x, to_y = view:to_world(dx, dy)
  self.x, self.y = self.x + from_x - to_x, self.y + from_y - to_y
end

--- Zooms about the pointer.
---@param view topple.camera.View2d As it was last shown.
---@param notches number
---@param px number
---@param py number
function PanZoom:zoom(view, notches, px, py)
  local before = self.magnification
  self.magnification = math.min(math.max(before * NOTCH ^ notches, MIN_ZOOM), MAX_ZOOM)
  local x, y = view:to_world(px, py)
  local share = 1 - before / self.magnification
  self.x, self.y = self.x + (x - view.x) * share, self.y + (y - view.y) * share
end

return pan_zoom
