-- Validates specs in a temporary world: only the engine can check them, and a world never frees a layer name.
local fault = require "topple.tiled.fault"
local topple = require "topple"

local scratch_world = {}

--- An empty world that accepts the same specs as `world`.
---@param world topple.World
---@return topple.World
function scratch_world.new(world)
  return topple.world { meter = world.meter, y_down = world.y_down, layers = world.layers, threads = 1 }
end

---@param world topple.World
---@param spec table
---@return string? cause Nil if such a world takes it.
function scratch_world.spec_error(world, spec)
  local empty <close> = scratch_world.new(world)
  return (select(2, fault.catch(fault.engine, empty.body, empty, spec)))
end

return scratch_world
