-- Tilesets, and finding a tile by its global id.
local document = require "topple.tiled.document"
local fault = require "topple.tiled.fault"
local figures = require "topple.tiled.figures"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"

local tilesets = {}

tilesets.ID_BITS = 0x0fffffff -- the rest of a gid are flips

local ALIGNMENTS = {
  topleft = { 0, 0 }, top = { 0.5, 0 }, topright = { 1, 0 },
  left = { 0, 0.5 }, center = { 0.5, 0.5 }, right = { 1, 0.5 },
  bottomleft = { 0, 1 }, bottom = { 0.5, 1 }, bottomright = { 1, 1 }, unspecified = { 0, 1 },
}

---@class topple.tiled.Image
---@field path string
---@field width integer 0 if the file does not say.
---@field height integer
---@field key number[]|false The colour that stands for transparent.
---@field is_there? boolean Once it has been looked for.
---@field is_reported? boolean Whether the user has been told that it cannot be drawn.

---@class topple.tiled.Tileset
---@field image topple.tiled.Image|false The sheet, unless each tile has an image of its own.
---@field width integer Of a tile.
---@field height integer
---@field count integer|false
---@field columns integer 0 if the file does not say.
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
---@field figures topple.tiled.Figure[] From the collision editor.
---@field frames {id: integer, milliseconds: integer}[]
---@field milliseconds integer Of all its frames; 0 if it is still.

--- A file's tilesets, in order of `first`.
---@alias topple.tiled.Palette {first: integer, set: topple.tiled.Tileset}[]

---@param node table
---@param path string Of the file that it is in.
---@return topple.tiled.Image|false
function tilesets.read_image(node, path)
  local name = read.text(node, "image", false)
  return name and {
    path = document.beside(name, path),
    width = read.count(node, "imagewidth", 0),
    height = read.count(node, "imageheight", 0),
    key = read.color(node, "transparentcolor", false),
  }
end

--- Whether the runner will have a picture to draw for a tile.
---@param tile topple.tiled.Tile
---@return boolean
function tilesets.has_picture(tile)
  local image = tile.image
  if image and image.is_there == nil then image.is_there = document.read(image.path) ~= nil end
  return image and image.is_there or false
end

---@param group table
---@param path string
---@return topple.tiled.Figure[]
local function read_figures(group, path)
  local found = {}
  for i, node in ipairs(read.list(group, "objects")) do
    local name, template = read.text(node, "template", false), nil
    if name then
      local source = document.beside(name, path)
      template = fault.within(source, function()
        return figures.read(read.table(document.open(source, "template"), "object"))
      end)
    end
    local figure = figures.read(node, template)
    figure.x, figure.y = figure.x + read.number(group, "offsetx", 0), figure.y + read.number(group, "offsety", 0)
    found[i] = figure
  end
  return found
end

---@param set topple.tiled.Tileset
---@param id integer
---@param node table
---@param path string
---@return topple.tiled.Tile
local function read_tile(set, id, node, path)
  local image = tilesets.read_image(node, path)
  local frames, milliseconds = {}, 0
  for i, frame in ipairs(read.list(node, "animation")) do
    frames[i] = { id = read.count(frame, "tileid"), milliseconds = read.count(frame, "duration", 0) }
    milliseconds = milliseconds + frames[i].milliseconds
  end
  return {
    set = set,
    id = id,
    image = image or set.image,
    is_whole_image = image and not (node.x or node.y or node.width or node.height),
    x = image and read.count(node, "x", 0),
    y = image and read.count(node, "y", 0),
    width = image and read.size(node, "width", image.width > 0 and image.width) or set.width,
    height = image and read.size(node, "height", image.height > 0 and image.height) or set.height,
    class = read.class(node),
    properties = properties.read(node),
    figures = read_figures(read.table(node, "objectgroup", false) or read.table(node, "objectGroup", {}), path),
    frames = frames,
    milliseconds = milliseconds,
  }
end

--- Before Tiled 1.2, JSON had tiles by id, and their properties apart.
---@param node table
---@return table[]
local function tile_nodes(node)
  local tiles, extras = read.table(node, "tiles", {}), read.table(node, "tileproperties", {})
  if tiles[1] ~= nil then return read.list(node, "tiles") end
  local list = {}
  for id in pairs(properties.merged(tiles, extras)) do
    local tile = read.table(tiles, id, {})
    tile.id, tile.properties = id, extras[id]
    list[#list + 1] = tile
  end
  return list
end

--- How many tiles fit along one side of a sheet.
---@param set topple.tiled.Tileset
---@param pixels integer
---@param tile integer
---@return integer
function tilesets.fitting(set, pixels, tile)
  return math.max((pixels - set.margin + set.spacing) // (tile + set.spacing), 0)
end

---@param node table
---@param path string
---@return topple.tiled.Tileset
local function read_set(node, path)
  local offset, alignment = read.table(node, "tileoffset", {}), read.text(node, "objectalignment", "unspecified")
  local set = {
    image = tilesets.read_image(node, path),
    count = read.count(node, "tilecount", false),
    columns = read.count(node, "columns", 0),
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
    set.count = tilesets.fitting(set, set.image.width, set.width) * tilesets.fitting(set, set.image.height, set.height)
  end
  for _, tile in ipairs(tile_nodes(node)) do
    local id = read.count(tile, "id")
    set.tiles[id] = fault.within("tile " .. id, read_tile, set, id, tile, path)
  end
  return set
end

---@param source string
---@param cache table<string, topple.tiled.Tileset>
---@return topple.tiled.Tileset
local function open_set(source, cache)
  cache[source] = cache[source]
    or fault.within("tileset " .. source, function() return read_set(document.open(source, "tileset"), source) end)
  return cache[source]
end

--- A Lua export names the tileset's own file, and perhaps an export of that; either will do.
---@param node table
---@param path string
---@param cache table<string, topple.tiled.Tileset>
---@return topple.tiled.Tileset
local function find_set(node, path, cache)
  local name = read.text(node, "source", false) or not node.tilewidth and read.text(node, "filename", false)
  if not name then return fault.within("tileset " .. fault.describe(node.name or ""), read_set, node, path) end
  local set, cause = fault.catch(open_set, document.beside(name, path), cache)
  local export = not set and read.text(node, "exportfilename", false)
  return fault.unless(export and fault.catch(open_set, document.beside(export, path), cache) or set, cause)
end

---@param nodes table[]
---@param path string Of the map or template.
---@param cache table<string, topple.tiled.Tileset> By path.
---@return topple.tiled.Palette
function tilesets.read_palette(nodes, path, cache)
  local palette = {}
  for i, node in ipairs(nodes) do
    local first = read.size(node, "firstgid", #nodes == 1 and 1 or nil)
    palette[i] = { first = first, set = find_set(node, path, cache), place = i }
  end
  table.sort(palette, function(a, b) return a.first < b.first or a.first == b.first and a.place < b.place end)
  return palette
end

---@param set topple.tiled.Tileset
---@param id integer
---@return topple.tiled.Tile?
function tilesets.tile(set, id)
  if not set.tiles[id] and id < (set.count or math.huge) then set.tiles[id] = read_tile(set, id, {}, "") end
  return set.tiles[id]
end

---@param palette topple.tiled.Palette
---@param gid integer
---@return topple.tiled.Tile|false tile False for an empty cell.
function tilesets.find(palette, gid)
  local id = gid & tilesets.ID_BITS
  if id == 0 then return false end
  local low, high = 0, #palette
  while low < high do
    local middle = (low + high + 1) // 2
    if palette[middle].first <= id then low = middle else high = middle - 1 end
  end
  local entry = palette[low]
  return entry and tilesets.tile(entry.set, id - entry.first) or fault.raise("tile %d is in no tileset", id)
end

return tilesets
