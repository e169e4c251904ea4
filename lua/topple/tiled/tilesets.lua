-- Tilesets, and finding a tile by its global id.
local compat = require "topple.compat"
local document = require "topple.tiled.document"
local fault = require "topple.fault"
local images = require "topple.tiled.images"
local object_shapes = require "topple.tiled.object_shapes"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"

local tilesets = {}

tilesets.ID_RANGE = 0x10000000 -- the higher bits of a gid are flips

local ALIGNMENTS = {
  topleft = { 0, 0 }, top = { 0.5, 0 }, topright = { 1, 0 },
  left = { 0, 0.5 }, center = { 0.5, 0.5 }, right = { 1, 0.5 },
  bottomleft = { 0, 1 }, bottom = { 0.5, 1 }, bottomright = { 1, 1 }, unspecified = { 0, 1 },
}

---@class topple.tiled.Tileset
---@field image topple.tiled.Image|false The sheet, unless each tile has an image of its own.
---@field width integer Of a tile.
---@field height integer
---@field count integer|false As the file has it, which may be out of date.
---@field origin topple.tiled.Origin
---@field margin integer
---@field spacing integer
---@field offset_x number
---@field offset_y number
---@field alignment number[] Where a tile object's position is in its box, from 0 to 1.
---@field fills_grid boolean Whether a tile in a layer is stretched to its cell.
---@field keeps_aspect boolean
---@field tiles table<integer, topple.tiled.Tile>

---@class topple.tiled.Tile
---@field set topple.tiled.Tileset
---@field id integer
---@field image topple.tiled.Image|false
---@field is_whole_image boolean
---@field x integer|false Its corner in its own image; false on a sheet.
---@field y integer|false
---@field width integer
---@field height integer
---@field class string|false
---@field properties topple.tiled.Properties
---@field shapes topple.tiled.ObjectShape[] From the collision editor.
---@field frames {id: integer, milliseconds: number}[] None if it is still.
---@field milliseconds number Of one round of its frames; infinite if one of them ends it.

--- A file's tilesets, in order of `first`.
---@alias topple.tiled.TilesetRefs {first: integer, set: topple.tiled.Tileset}[]

---@param group table
---@param origin topple.tiled.Origin
---@return topple.tiled.ObjectShape[]
local function read_shapes(group, origin)
  local found = {}
  for i, node in ipairs(read.list(group, "objects")) do
    local name, template = read.text(node, "template", false), nil
    if name then
      local source = document.beside(name, origin.path)
      template = fault.within(source, function()
        local object = read.table(document.open(source, "template"), "object")
        return object_shapes.read(object, { path = source, map = origin.map })
      end)
    end
    local shape = object_shapes.read(node, origin, template)
    shape.x, shape.y = shape.x + read.number(group, "offsetx", 0), shape.y + read.number(group, "offsety", 0)
    found[i] = shape
  end
  return found
end

---@param set topple.tiled.Tileset
---@param id integer
---@param node table
---@return topple.tiled.Tile
local function read_tile(set, id, node)
  local origin, frames, milliseconds = set.origin, {}, 0
  local image = images.read(node, origin)
  local group = read.table(node, "objectgroup", false) or read.table(node, "objectGroup", {})
  for i, frame in ipairs(read.list(node, "animation")) do
    local duration = read.count(frame, "duration", 0)
    frames[i] = { id = read.count(frame, "tileid"), milliseconds = duration > 0 and duration or math.huge }
    milliseconds = milliseconds + frames[i].milliseconds
  end
  -- A Lua export has the image's size in `width` and `height`, where the others have `imagewidth`.
  local is_part = node.x or node.y or node.imagewidth and (node.width or node.height)
  return {
    set = set,
    id = id,
    image = image or set.image,
    is_whole_image = image and not is_part,
    x = image and read.count(node, "x", 0),
    y = image and read.count(node, "y", 0),
    width = image and read.size(node, "width", image.width > 0 and image.width) or set.width,
    height = image and read.size(node, "height", image.height > 0 and image.height) or set.height,
    class = read.class(node),
    -- Before Tiled 1.1, its group of shapes could have some too.
    properties = properties.merged(properties.read(group, origin), properties.read(node, origin)),
    shapes = read_shapes(group, origin),
    frames = frames,
    milliseconds = milliseconds,
  }
end

--- Before Tiled 1.2, JSON had tiles by id, and their properties apart.
---@param node table
---@return table[]
local function tile_nodes(node)
  local tiles, extras = read.table(node, "tiles", {}), read.table(node, "tileproperties", {})
  local types = read.table(node, "tilepropertytypes", {})
  if tiles[1] ~= nil then return read.list(node, "tiles") end
  local list = {}
  for id in compat.pairs(properties.merged(tiles, extras)) do
    local tile = read.table(tiles, id, {})
    tile.id, tile.properties, tile.propertytypes = id, extras[id], types[id]
    list[#list + 1] = tile
  end
  return list
end

--- How many tiles a sheet of some size has.
---@param set topple.tiled.Tileset
---@param width integer
---@param height integer
---@return integer count, integer columns
local function fitting(set, width, height)
  local columns = math.max(math.floor((width - set.margin + set.spacing) / (set.width + set.spacing)), 0)
  local rows = math.max(math.floor((height - set.margin + set.spacing) / (set.height + set.spacing)), 0)
  return columns * rows, columns
end

--- Where a tile is in its image: x, y, width and height.
---@param tile topple.tiled.Tile
---@param width integer Of the image.
---@param height integer
---@return number[]? rect Nil if it is past the end of its sheet.
function tilesets.rect(tile, width, height)
  if tile.is_whole_image then return { 0, 0, width, height } end
  if tile.x then return { tile.x, tile.y, tile.width, tile.height } end
  local set = tile.set
  local count, columns = fitting(set, width, height)
  if tile.id >= count then return nil end
  local x, y = tile.id % columns * (set.width + set.spacing), math.floor(tile.id / columns) * (set.height + set.spacing)
  return { set.margin + x, set.margin + y, set.width, set.height }
end

--- Whether the runner will have a picture to draw for a tile.
---@param tile topple.tiled.Tile
---@return boolean
function tilesets.has_picture(tile)
  if not (tile.image and images.is_drawable(tile.image.file)) then return false end
  local width, height = images.size(tile.image.file)
  return not width or tilesets.rect(tile, width, height --[[@as integer]]) ~= nil
end

---@param node table
---@param origin topple.tiled.Origin
---@return topple.tiled.Tileset
local function read_set(node, origin)
  local offset, alignment = read.table(node, "tileoffset", {}), read.text(node, "objectalignment", "unspecified")
  local set = {
    origin = origin,
    image = images.read(node, origin),
    count = read.count(node, "tilecount", false),
    margin = read.count(node, "margin", 0),
    spacing = read.count(node, "spacing", 0),
    offset_x = read.number(offset, "x", 0),
    offset_y = read.number(offset, "y", 0),
    alignment = ALIGNMENTS[alignment] or fault.expected("objectalignment", "a side, a corner or center", alignment),
    fills_grid = node.tilerendersize == "grid",
    keeps_aspect = node.fillmode == "preserve-aspect-fit",
    tiles = {},
  }
  local side = set.image and read.size or read.count -- an empty collection says 0
  set.width, set.height = math.max(side(node, "tilewidth"), 1), math.max(side(node, "tileheight"), 1)
  if set.image and not set.count and set.image.width > 0 and set.image.height > 0 then
    set.count = fitting(set, set.image.width, set.image.height)
  end
  for _, tile in ipairs(tile_nodes(node)) do
    local id = read.count(tile, "id")
    set.tiles[id] = fault.within("tile " .. id, read_tile, set, id, tile)
  end
  return set
end

---@param path string
---@param map topple.tiled.Model
---@return topple.tiled.Tileset
local function open_set(path, map)
  map.tilesets[path] = map.tilesets[path] or fault.within("tileset " .. path, function()
    return read_set(document.open(path, "tileset"), { path = path, map = map })
  end)
  return map.tilesets[path]
end

--- A Lua export names the tileset's own file, and perhaps an export of that; either will do.
---@param node table
---@param origin topple.tiled.Origin
---@return topple.tiled.Tileset
local function find_set(node, origin)
  local name = read.text(node, "source", false) or not node.tilewidth and read.text(node, "filename", false)
  if not name then return fault.within("tileset " .. fault.describe(node.name or ""), read_set, node, origin) end
  local set, cause = fault.catch(open_set, document.beside(name, origin.path), origin.map)
  local export = not set and read.text(node, "exportfilename", false)
  return fault.unless(export and fault.catch(open_set, document.beside(export, origin.path), origin.map) or set, cause)
end

---@param nodes table[]
---@param origin topple.tiled.Origin The map or a template.
---@return topple.tiled.TilesetRefs
function tilesets.read_refs(nodes, origin)
  local tileset_refs = {}
  for i, node in ipairs(nodes) do
    local first = read.size(node, "firstgid", #nodes == 1 and 1 or nil)
    tileset_refs[i] = { first = first, set = find_set(node, origin), place = i }
  end
  table.sort(tileset_refs, function(a, b) return a.first < b.first or a.first == b.first and a.place < b.place end)
  return tileset_refs
end

--- A sheet may have been resized since its tileset was saved, so an id is valid if it fits either size.
---@param set topple.tiled.Tileset
---@param id integer
---@return boolean
local function has_tile(set, id)
  if id < (set.count or math.huge) then return true end
  if not set.image then return false end
  local width, height = images.size(set.image.file)
  if not width then return set.image.file.exists == true end
  return id < fitting(set, width, height --[[@as integer]])
end

--- Only the images of tiles that are used are looked at.
---@param set topple.tiled.Tileset
---@param id integer
---@return topple.tiled.Tile?
function tilesets.tile(set, id)
  if not set.tiles[id] and has_tile(set, id) then set.tiles[id] = read_tile(set, id, {}) end
  local tile = set.tiles[id]
  if tile and tile.is_whole_image then
    local width, height = images.size(tile.image.file)
    tile.width, tile.height = width or tile.width, height or tile.height
  end
  return tile
end

---@param tileset_refs topple.tiled.TilesetRefs
---@param gid integer
---@return topple.tiled.Tile|false tile False for an empty cell.
function tilesets.find(tileset_refs, gid)
  local id = gid % tilesets.ID_RANGE
  if id == 0 then return false end
  local low, high = 0, #tileset_refs
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if tileset_refs[middle].first <= id then low = middle else high = middle - 1 end
  end
  local entry = tileset_refs[low]
  return entry and tilesets.tile(entry.set, id - entry.first) or fault.raise("tile %d is in no tileset", id)
end

return tilesets
