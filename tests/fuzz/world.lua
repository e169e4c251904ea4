-- Any bytes as a saved world are either refused, or give a whole world that survives being saved again.
local reader = dofile "tests/fuzz/reader.lua"
local topple = require "topple"

return function(bytes)
  reader.files.input = bytes
  local loaded, result = pcall(topple.load, "input")
  if not loaded then return reader.check_refusal(result, "input") end
  local world <close> = result
  world.threads = 1
  world:save "again"
  local twin <close> = topple.load "again"
  assert(twin:hash() == world:hash(), "it changed when it was saved")
  world.substeps = math.min(world.substeps, 4)
  reader.check_world(world)
end
