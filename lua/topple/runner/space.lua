-- The modules that differ between 2D and 3D.
local space = {}

---@param world topple.World
---@return boolean
function space.is_3d(world) return world.dimensions == 3 end

---@param world topple.World
---@param name "camera"|"nudge"
---@return table
function space.module(world, name)
  return (require((space.is_3d(world) and "topple.runner.solids." or "topple.runner.") .. name))
end

return space
