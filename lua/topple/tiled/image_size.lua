-- An image's size, from its header. Maps load without the runner, which is what has the decoders.
local compat = require "topple.compat"

local unpack = compat.from_bytes

local LONGEST_HEADER = 30 -- that is read at fixed places

---@param bytes string
---@return integer? width, integer? height
local function jpeg(bytes)
  local at = 3
  while at + 8 <= #bytes and bytes:byte(at) == 0xff do
    local marker, length, height, width = unpack(">xBI2xI2I2", bytes, at)
    local starts_frame = marker >= 0xc0 and marker <= 0xcf and marker ~= 0xc4 and marker ~= 0xc8 and marker ~= 0xcc
    if starts_frame then return width, height end
    at = at + (marker == 0xff and 1 or 2 + length)
  end
end

---@param bytes string
---@return integer width, integer height
local function bmp(bytes)
  local width, height = unpack(bytes:byte(15) == 12 and "<I2I2" or "<i4i4", bytes, 19)
  return width, math.abs(height) -- it is negative if the rows go down
end

---@type table<string, fun(bytes: string): integer?, integer?> By how a file begins.
local FORMATS = {
  ["^\x89PNG\r\n\x1a\n....IHDR"] = function(bytes) return unpack(">i4i4", bytes, 17) end,
  ["^\xff\xd8"] = jpeg,
  ["^GIF8[79]a"] = function(bytes) return unpack("<I2I2", bytes, 7) end,
  ["^BM.............%z%z%z"] = bmp,
  ["^qoif"] = function(bytes) return unpack(">i4i4", bytes, 5) end,
  ["^RIFF....WEBPVP8 "] = function(bytes)
    local width, height = unpack("<I2I2", bytes, 27)
    return width % 0x4000, height % 0x4000
  end,
  ["^RIFF....WEBPVP8L"] = function(bytes)
    local bits = unpack("<I4", bytes, 22)
    return bits % 0x4000 + 1, math.floor(bits / 0x4000) % 0x4000 + 1
  end,
  ["^RIFF....WEBPVP8X"] = function(bytes)
    local width, height = unpack("<I3I3", bytes, 25)
    return width + 1, height + 1
  end,
}

--- It has no signature, so its name counts too.
local TGA = "^.[%z\1][\1\2\3\9\10\11]"

---@param bytes string
---@param path string
---@return integer? width, integer? height Nil for another format, or what is no image.
return function(bytes, path)
  if #bytes < LONGEST_HEADER then bytes = bytes .. ("\0"):rep(LONGEST_HEADER) end
  local width, height
  if path:lower():find "%.tga$" and bytes:find(TGA) then width, height = unpack("<I2I2", bytes, 13) end
  for start, measure in compat.pairs(FORMATS) do
    if bytes:find(start) then width, height = measure(bytes) end
  end
  if width and width > 0 and height > 0 then return width, height end
end
