-- The specs of the parts that a cut makes. Each has the frame of the part that it comes from.
local topple = require "topple"
local compat = require "topple.compat"

local copies = {}

local IS_NOT_COPIED = {
  parts = true, own_mass = true, round = true, loop = true, awake = true,
  center_of_mass = true, inertia = true, inertia_tensor = true,
}

--- The box round a part's shape, in its own frame.
---@param entry topple.cutting.Entry
---@return topple.Vec low, topple.Vec high
local function shape_bounds(entry)
  local size = entry.shape[entry.part.shape]
  local dimensions = entry.part.world.dimensions
  if type(size) == "table" then
    local low, high = { size[1]:unpack() }, { size[1]:unpack() }
    for _, point in ipairs(size) do
      for i = 1, dimensions do low[i], high[i] = math.min(low[i], point[i]), math.max(high[i], point[i]) end
    end
    return topple.vec(low), topple.vec(high)
  end
  local half = type(size) == "number" and { size, size, size } or { size[1] / 2, size[2] / 2, (size[3] or size[1]) / 2 }
  half[3] = dimensions == 3 and half[3] or nil
  return -topple.vec(half), topple.vec(half)
end

--- The part's image, fixed where it is now so that a new shape does not move it.
---@param entry topple.cutting.Entry
---@return topple.Image?
function copies.image(entry)
  local image = entry.part.image
  if not image or not entry.is_cut then return image end
  if type(image) == "string" then image = { path = image } end
  if not image.box then
    local low, high = shape_bounds(entry)
    local middle = low:lerp(high, 0.5)
    if #low == 2 and image.size and not image.fit then
      low, high, image.size = middle - topple.vec(image.size) / 2, middle + topple.vec(image.size) / 2, nil
    end
    image.box = { low, high }
  end
  if entry.part.world.dimensions == 2 then image.fit = image.fit or "clip" end
  return image
end

--- The pieces in one body share a table of data, and each other body has a shallow copy.
---@param data table
---@return table
function copies.data(data)
  local copy = {}
  for key, value in compat.next, data do copy[key] = value end
  local metatable = getmetatable(data)
  return setmetatable(copy, type(metatable) == "table" and metatable or nil)
end

--- A part like this one, with no shape, mass, children or data. An image stays with a shape.
---@param entry topple.cutting.Entry
---@param gets_shape boolean
---@return table
function copies.twin(entry, gets_shape)
  local spec = {}
  for name in compat.pairs(entry.own) do
    if not IS_NOT_COPIED[name] and name ~= entry.part.shape and name ~= "data" then spec[name] = entry.part[name] end
  end
  spec.image, spec.model = gets_shape and copies.image(entry) or nil, nil
  return spec
end

--- A child that inherits from this part, and has what is not inherited.
---@param entry topple.cutting.Entry
---@return table
function copies.fragment(entry)
  local part, image = entry.part, copies.image(entry)
  -- Only a part's own colour tints its image.
  return { fragment = true, name = part.name, image = image, color = image and entry.own.color and part.color or nil }
end

return copies
