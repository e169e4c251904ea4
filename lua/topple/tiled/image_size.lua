-- An image's size, from its header. Maps load without the runner, which is what has the decoders.

local LONGEST_HEADER = 30 -- that is read at fixed places

---@param bytes string
---@return integer? width, integer? height
local function jpeg(bytes)
  local at = 3
  while at + 8 <= #bytes and bytes:byte(at) == 0xff do
    local marker, length, height, width = (">xBI2xI2I2"):unpack(bytes, at)
    local starts_frame = marker & 0xf0 == 0xc0 and marker ~= 0xc4 and marker ~= 0xc8 and marker ~= 0xcc
    if starts_frame then return width, height end
    at = at + (marker == 0xff and 1 or 2 + length)
  end
end

---@param bytes string
---@return integer width, integer height
local function bmp(bytes)
  local width, height = (bytes:byte(15) == 12 and "<I2I2" or "<i4i4"):unpack(bytes, 19)
  return width, math.abs(height) -- it is negative if the rows go down
end

---@type table<string, fun(bytes: string): integer?, integer?> By how a file begins.
local FORMATS = {
  ["^\x89PNG\r\n\x1a\n....IHDR"] = function(bytes) return (">i4i4"):unpack(bytes, 17) end,
  ["^\xff\xd8"] = jpeg,
  ["^GIF8[79]a"] = function(bytes) return ("<I2I2"):unpack(bytes, 7) end,
  ["^BM.............\0\0\0"] = bmp,
  ["^qoif"] = function(bytes) return (">i4i4"):unpack(bytes, 5) end,
  ["^RIFF....WEBPVP8 "] = function(bytes)
    local width, height = ("<I2I2"):unpack(bytes, 27)
    return width & 0x3fff, height & 0x3fff
  end,
  ["^RIFF....WEBPVP8L"] = function(bytes)
    local bits = ("<I4"):unpack(bytes, 22)
    return (bits & 0x3fff) + 1, (bits >> 14 & 0x3fff) + 1
  end,
  ["^RIFF....WEBPVP8X"] = function(bytes)
    local width, height = ("<I3I3"):unpack(bytes, 25)
    return width + 1, height + 1
  end,
}

--- It has no signature, so its name counts too.
local TGA = "^.[\0\1][\1\2\3\9\10\11]"

---@param bytes string
---@param path string
---@return integer? width, integer? height Nil for another format, or what is no image.
return function(bytes, path)
  if #bytes < LONGEST_HEADER then bytes = bytes .. ("\0"):rep(LONGEST_HEADER) end
  local width, height
  if path:lower():find "%.tga$" and bytes:find(TGA) then width, height = ("<I2I2"):unpack(bytes, 13) end
  for start, measure in pairs(FORMATS) do
    if bytes:find(start) then width, height = measure(bytes) end
  end
  if width and width > 0 and height > 0 then return width, height end
end
