-- LÖVE's images of files. Each is read once.
local files = require "topple.files"

local images = {}

---@type table<string, { image?: any, reason?: string }>
local known = {}

---@class topple.love.ImageSettings
---@field transparent? number[] A colour to leave out.
---@field rect? number[] The only pixels to take.
---@field wrap? string As for Texture:setWrap.
---@field filter? string By default LÖVE's default.

local function leave_out(pixels, color)
  pixels:mapPixel(function(_, _, red, green, blue, alpha)
    local distance = math.abs(red - color[1]) + math.abs(green - color[2]) + math.abs(blue - color[3])
    return red, green, blue, distance < 0.5 / 255 and 0 or alpha
  end)
end

---@param path string
---@param settings topple.love.ImageSettings
local function load_image(path, settings)
  local bytes, reason = files.peek(files.resolve(path))
  local pixels = love.image.newImageData(love.filesystem.newFileData(bytes or error(reason, 0), path))
  local rect = settings.rect
  if rect then
    local whole = pixels
    pixels = love.image.newImageData(rect[3], rect[4], whole:getFormat())
    pixels:paste(whole, 0, 0, rect[1], rect[2], rect[3], rect[4])
  end
  if settings.transparent then leave_out(pixels, settings.transparent) end
  local image = love.graphics.newImage(pixels)
  if settings.wrap then image:setWrap(settings.wrap) end
  if settings.filter then image:setFilter(settings.filter) end
  return image
end

local PLAIN = {}

---@param path string
---@param settings? topple.love.ImageSettings
---@return any? image, string? reason
function images.find(path, settings)
  local key = settings and table.concat({
    path, table.concat(settings.transparent or PLAIN, " "), table.concat(settings.rect or PLAIN, " "),
    settings.wrap or "", settings.filter or "",
  }, "\0") or path
  if not known[key] then
    local ok, result = pcall(load_image, path, settings or PLAIN)
    if not ok then result = tostring(result):gsub("^.-images%.lua:%d+: ", "") end
    known[key] = ok and { image = result } or { reason = ("cannot read the image '%s': %s"):format(path, result) }
  end
  return known[key].image, known[key].reason
end

--- The same, but one that cannot be read is an error.
---@param path string
---@param settings? topple.love.ImageSettings
---@return any image
function images.get(path, settings)
  local image, reason = images.find(path, settings)
  return image or error(reason, 0)
end

return images
