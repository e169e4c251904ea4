-- A tile's picture, in the form that `g:sprites` takes.
local tilesets = require "topple.tiled.tilesets"

local sprites = {}

local SPRITE = ("f"):rep(10)

--- Says once what is wrong with a picture, since a level can be played without it.
---@param g topple.Graphics
---@param image topple.tiled.Image|false
---@return integer? width, integer? height
function sprites.measure(g, image)
  if not image then return nil end
  local width, height = g:image_size(image.path)
  if width then return width, height --[[@as integer]] end
  if not image.is_reported then io.stderr:write("topple: ", tostring(height), "\n") end
  image.is_reported = true
end

--- The tile that stands in for an animated one.
---@param tile topple.tiled.Tile
---@param seconds number
---@return topple.tiled.Tile
function sprites.frame(tile, seconds)
  if tile.milliseconds == 0 then return tile end
  local left = 1000 * seconds % tile.milliseconds
  for _, frame in ipairs(tile.frames) do
    left = left - frame.milliseconds
    if left < 0 then return tilesets.tile(tile.set, frame.id) or tile end
  end
  return tile
end

--- Where a tile is in its image: x, y, width and height.
---@param g topple.Graphics
---@param tile topple.tiled.Tile
---@return number[]? rect Nil if the image cannot be drawn.
function sprites.rect(g, tile)
  local set, width, height = tile.set, sprites.measure(g, tile.image)
  if not width then return nil end
  if tile.is_whole_image then return { 0, 0, width, height } end
  if tile.x then return { tile.x, tile.y, tile.width, tile.height } end
  local columns = set.columns > 0 and set.columns or math.max(tilesets.fitting(set, width, set.width), 1)
  local x = set.margin + tile.id % columns * (set.width + set.spacing + 0.0)
  local y = set.margin + tile.id // columns * (set.height + set.spacing + 0.0)
  return x + set.width <= width and y + set.height <= height and { x, y, set.width, set.height } or nil
end

---@param tile {width: number, height: number}
---@param rect number[]
---@param map topple.tiled.Affine From the tile's pixels.
---@param x number Added to it.
---@param y number
---@return string
function sprites.pack(tile, rect, map, x, y)
  local width, height = tile.width, tile.height
  return SPRITE:pack(map.x + x, map.y + y, map.ux * width, map.uy * width, map.vx * height, map.vy * height,
    rect[1], rect[2], rect[3], rect[4])
end

---@param g topple.Graphics
---@param image topple.tiled.Image
---@param packed string
---@param tint number[]
---@param offset topple.Vec
function sprites.draw(g, image, packed, tint, offset)
  g:sprites(image.path, packed, { color = tint, offset = offset, transparent = image.key or nil })
end

return sprites
