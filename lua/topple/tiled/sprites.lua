-- A tile's picture, in the form that `g:sprites` takes.
local compat = require "topple.compat"
local images = require "topple.tiled.images"
local tilesets = require "topple.tiled.tilesets"

local sprites = {}

local SPRITE = ("f"):rep(10)

---@param g topple.Graphics
---@param image topple.tiled.Image|false
---@return integer? width, integer? height
function sprites.measure(g, image)
  if not image then return nil end
  local width, height = g:image_size(image.file.path)
  if width then return width, height --[[@as integer]] end
  images.warn_once(image.file, tostring(height))
end

--- The tile that stands in for an animated one.
---@param tile topple.tiled.Tile
---@param seconds number
---@return topple.tiled.Tile
function sprites.frame(tile, seconds)
  if not tile.frames[1] then return tile end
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
  local width, height = sprites.measure(g, tile.image)
  return width and tilesets.rect(tile, width, height --[[@as integer]])
end

---@param tile {width: number, height: number}
---@param rect number[]
---@param map topple.tiled.Affine From the tile's pixels.
---@param x number Added to it.
---@param y number
---@return string
function sprites.pack(tile, rect, map, x, y)
  local width, height = tile.width, tile.height
  return compat.to_bytes(SPRITE, map.x + x, map.y + y, map.ux * width, map.uy * width, map.vx * height,
    map.vy * height, rect[1], rect[2], rect[3], rect[4])
end

---@param g topple.Graphics
---@param image topple.tiled.Image
---@param packed string
---@param tint number[]
---@param offset topple.Vec
---@param triangles? number[] All that is to be drawn of each.
function sprites.draw(g, image, packed, tint, offset, triangles)
  local style = { color = tint, offset = offset, transparent = image.key or nil, triangles = triangles }
  g:sprites(image.file.path, packed, style)
end

return sprites
