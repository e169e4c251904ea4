-- Chooses between the 2D and the 3D camera module, which have the same functions.
local camera2d = require "topple.camera.camera2d"
local camera3d = require "topple.camera.camera3d"

local cameras = {}

---@param world topple.World
---@return table module
function cameras.for_world(world) return world.dimensions == 3 and camera3d or camera2d end

return cameras
