-- Axis-aligned boxes in the plane.
local topple = require "topple"

local boxes = {}

--- The least x and y, and then the most.
---@alias topple.tiled.Box number[]

---@param lists number[][] Of coordinates.
---@return topple.tiled.Box
function boxes.around(lists)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, list in ipairs(lists) do
    for i = 1, #list, 2 do
      local x, y = list[i], list[i + 1]
      left, top, right, bottom = math.min(left, x), math.min(top, y), math.max(right, x), math.max(bottom, y)
    end
  end
  return { left, top, right, bottom }
end

---@param box topple.tiled.Box
---@param margin number
---@return topple.tiled.Box
function boxes.grown(box, margin) return { box[1] - margin, box[2] - margin, box[3] + margin, box[4] + margin } end

---@param a topple.tiled.Box
---@param b topple.tiled.Box
---@return topple.tiled.Box
function boxes.overlap(a, b)
  return { math.max(a[1], b[1]), math.max(a[2], b[2]), math.min(a[3], b[3]), math.min(a[4], b[4]) }
end

---@param g topple.Graphics
---@return topple.tiled.Box
function boxes.view(g) return { g.min.x, g.min.y, g.max.x, g.max.y } end

---@param box topple.tiled.Box
---@return topple.Vec low, topple.Vec high
function boxes.corners(box) return topple.vec(box[1], box[2]), topple.vec(box[3], box[4]) end

--- Those that only touch do not.
---@param a topple.tiled.Box
---@param b topple.tiled.Box
---@return boolean
function boxes.meet(a, b) return a[1] < b[3] and a[2] < b[4] and a[3] > b[1] and a[4] > b[2] end

return boxes
