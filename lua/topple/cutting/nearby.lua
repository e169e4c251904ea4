-- Finds the parts of one body that are near a box, in 2D.
local insides = require "topple.insides"

---@param part topple.Part
---@param low topple.Vec
---@param high topple.Vec
---@return boolean
local function meets_box(part, low, high)
  local least, most = part:bounds()
  return least.x <= high.x and least.y <= high.y and most.x >= low.x and most.y >= low.y
end

--- The parts with shapes under `top` that may meet a box in the world, by id. The broad phase sifts those of a static
--- body. Of one that moves it gives all or none.
---@param top topple.Part
---@param low topple.Vec
---@param high topple.Vec
---@return topple.Part[]
return function(top, low, high)
  local body, found, parts, is_seen = top.body, insides[2].parts_near(top, low, high), {}, {}
  local function list_tree(part)
    found[#found + 1] = part.shape and part or nil
    for _, child in ipairs(part.parts) do list_tree(child) end
  end
  if not body.enabled then list_tree(top) end
  local is_sifted = body.enabled and body.type == "static"
  for _, part in ipairs(found) do
    local above = not is_seen[part] and (is_sifted or meets_box(part, low, high)) and part or nil
    while above and above ~= top do above = above.parent end
    parts[#parts + 1], is_seen[part] = above and part, true
  end
  table.sort(parts, function(a, b) return a.id < b.id end)
  return parts
end
