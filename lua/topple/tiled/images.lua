-- The image files that a map names.
local document = require "topple.tiled.document"
local files = require "topple.files"
local image_size = require "topple.tiled.image_size"
local log = require "topple.log"
local read = require "topple.tiled.read"

local images = {}

---@class topple.tiled.Image
---@field file topple.tiled.ImageFile
---@field width integer As the tileset has it, which may be out of date; 0 if it does not say.
---@field height integer
---@field key number[]|false The colour that stands for transparent.

--- Shared by all references to a file, so that it is read once and warned of once.
---@class topple.tiled.ImageFile
---@field path string
---@field exists? boolean Once it has been looked for.
---@field width? integer From its header.
---@field height? integer
---@field fault? string|false Why the runner cannot draw it, once it has tried.
---@field is_reported? boolean

---@param path string
---@param map topple.tiled.Model
---@return topple.tiled.ImageFile
function images.file(path, map)
  map.images[path] = map.images[path] or { path = path }
  return map.images[path]
end

---@param node table
---@param origin topple.tiled.Origin
---@return topple.tiled.Image|false
function images.read(node, origin)
  local name = read.text(node, "image", false)
  return name and {
    file = images.file(document.beside(name, origin.path), origin.map),
    width = read.count(node, "imagewidth", 0),
    height = read.count(node, "imageheight", 0),
    key = read.color(node, "transparentcolor", false),
  }
end

--- This is the same with and without the runner, since bodies depend on it.
---@param file topple.tiled.ImageFile
---@return integer? width, integer? height
function images.size(file)
  if file.exists == nil then
    local bytes = document.read(file.path)
    file.exists = bytes ~= nil
    file.width, file.height = image_size(bytes or "", file.path)
  end
  return file.width, file.height
end

--- Why the runner cannot draw a file. False if it can, or if this is not the runner.
---@param file topple.tiled.ImageFile
---@return string|false
function images.fault(file)
  if file.fault == nil then file.fault = files.image_error and files.image_error(files.resolve(file.path)) or false end
  return file.fault
end

--- Without the runner's decoders, a valid header is enough.
---@param file topple.tiled.ImageFile
---@return boolean
function images.is_drawable(file)
  if files.image_error then return not images.fault(file) end
  return images.size(file) ~= nil
end

--- A bad image is only a warning, since a level can be played without it.
---@param file topple.tiled.ImageFile
---@param message string
function images.warn_once(file, message)
  if not file.is_reported then log.write(message) end
  file.is_reported = true
end

return images
