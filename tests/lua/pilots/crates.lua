-- Walks at the nearest crate that stands on the pier.
local vec = require("topple").vec

return function(scene)
  local player = scene.world:find "player"

  return function()
    local way, least = vec(0, 0, 0), math.huge
    for _, crate in ipairs(scene.world:bodies "crate") do
      local offset = crate.position - player.position
      if crate.y > 0.3 and crate.y < 0.7 and offset:length() < least then
        way, least = offset:normalized(), offset:length()
      end
    end
    for key, depth in pairs { right = way.x, left = -way.x, down = way.z, up = -way.z } do
      scene.input:set(key, depth > 0 and depth)
    end
  end
end
