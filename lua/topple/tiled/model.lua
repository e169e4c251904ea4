-- A whole map, read and checked, in one form whatever its format. Groups are flattened into their layers.
local cells = require "topple.tiled.cells"
local document = require "topple.tiled.document"
local fault = require "topple.fault"
local images = require "topple.tiled.images"
local objects = require "topple.tiled.objects"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"
local tilesets = require "topple.tiled.tilesets"
local warnings = require "topple.tiled.warnings"

local model = {}

--- Lengths are pixels, with y down.
---@class topple.tiled.Model
---@field path string
---@field origin topple.tiled.Origin Its own file.
---@field columns integer
---@field rows integer
---@field cell_width integer
---@field cell_height integer
---@field infinite boolean
---@field upwards boolean Whether rows are drawn from the bottom.
---@field leftwards boolean
---@field parallax_x number The point at which parallax does nothing.
---@field parallax_y number
---@field background number[]|false
---@field properties topple.tiled.Properties
---@field tileset_refs topple.tiled.TilesetRefs
---@field layers topple.tiled.Layer[] From the bottom up.
---@field tilesets table<string, topple.tiled.Tileset> By path, as are the next two.
---@field templates table<any, topple.tiled.MapObject>
---@field images table<string, topple.tiled.ImageFile>
---@field warnings topple.tiled.Warning[]
---@field bytes number Of cells, so far.

---@class topple.tiled.Layer
---@field kind "tilelayer"|"objectgroup"|"imagelayer"|"group"
---@field id integer?
---@field name string|false
---@field class string|false
---@field group topple.tiled.Layer
---@field place string What an error calls it.
---@field x number
---@field y number
---@field parallax_x number
---@field parallax_y number
---@field visible boolean
---@field tint number[] With the opacity in its alpha.
---@field properties topple.tiled.Properties
---@field order number For drawing.
---@field chunks topple.tiled.Chunk[] A tile layer has these three.
---@field gids integer[] Each that it uses, flips and all.
---@field tiles table<integer, topple.tiled.Tile|false> By gid.
---@field unpack fun()?
---@field map_objects topple.tiled.MapObject[] An object layer has these two.
---@field sorts_by_y boolean
---@field image topple.tiled.Image|false An image layer has these three.
---@field repeats_x boolean
---@field repeats_y boolean

local WHITE = { 1, 1, 1, 1 }
local TOP = {
  x = 0, y = 0, parallax_x = 1, parallax_y = 1, visible = true, tint = WHITE, properties = {}, class = false,
}

---@type table<any, fun(layer: topple.tiled.Layer, node: table, map: topple.tiled.Model)>
local CONTENTS = {
  tilelayer = function(layer, node, map)
    layer.x = layer.x + read.integer(node, "x", 0) * map.cell_width
    layer.y = layer.y + read.integer(node, "y", 0) * map.cell_height
    layer.chunks, layer.unpack = cells.measure(node, map)
  end,
  objectgroup = function(layer, node, map)
    layer.map_objects, layer.sorts_by_y = objects.read(node, map), node.draworder ~= "index"
  end,
  imagelayer = function(layer, node, map)
    layer.x, layer.y = layer.x + read.number(node, "x", 0), layer.y + read.number(node, "y", 0)
    layer.image = images.read(node, map.origin)
    layer.repeats_x, layer.repeats_y = read.boolean(node, "repeatx", false), read.boolean(node, "repeaty", false)
  end,
  group = function(_, node) read.list(node, "layers") end,
}

---@param node table
---@param group table
---@param map topple.tiled.Model
---@return topple.tiled.Layer
local function read_layer(node, group, map)
  local own, tint = read.color(node, "tintcolor", WHITE), {}
  for i = 1, 4 do tint[i] = own[i] * group.tint[i] end
  tint[4] = tint[4] * read.opacity(node, 1)
  local layer = {
    kind = node.type,
    group = group,
    id = read.as.integer(node.id),
    name = read.text(node, "name", false),
    class = read.text(node, "class", group.class),
    x = group.x + read.number(node, "offsetx", 0),
    y = group.y + read.number(node, "offsety", 0),
    parallax_x = group.parallax_x * read.number(node, "parallaxx", 1),
    parallax_y = group.parallax_y * read.number(node, "parallaxy", 1),
    visible = read.boolean(node, "visible", true) and group.visible,
    tint = tint,
    properties = properties.merged(group.properties, properties.read(node, map.origin)),
  }
  local read_contents = CONTENTS[node.type]
    or fault.expected("type", "tilelayer, objectgroup, imagelayer or group", node.type)
  read_contents(layer, node, map)
  return layer
end

---@param parent table
---@param group table
---@param map topple.tiled.Model
local function read_layers(parent, group, map)
  for i, node in ipairs(read.list(parent, "layers")) do
    local place = "layer " .. ((node.name or "") ~= "" and fault.describe(node.name) or ("#" .. i))
    local layer = fault.within(place, read_layer, node, group, map)
    layer.place = place
    if layer.kind == "group" then read_layers(node, layer, map) else table.insert(map.layers, layer) end
  end
end

---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
local function find_tiles(layer, map)
  layer.unpack()
  local gids, tiles = {}, {}
  cells.each_run(layer.chunks, function(gid, x, y)
    if tiles[gid] ~= nil then return end
    gids[#gids + 1], tiles[gid] = gid, fault.within(("cell %d, %d"):format(x, y), tilesets.find, map.tileset_refs, gid)
  end)
  layer.gids, layer.tiles, layer.unpack = gids, tiles, nil
end

---@param layer topple.tiled.Layer
---@param map topple.tiled.Model
---@return number|false?
local function own_order(layer, map)
  return warnings.try(map, "order", read.number, layer.properties, "order", false)
end

---@param path string
---@return topple.tiled.Model
function model.read(path)
  local root = document.open(path, "map")
  if root.layers == nil and root.tilewidth == nil then fault.raise "this is not a Tiled map" end
  local orientation = read.text(root, "orientation", "orthogonal")
  if orientation ~= "orthogonal" then
    fault.raise("the orientation is %s, and only orthogonal maps can be loaded", fault.describe(orientation))
  end
  local origin, order = read.table(root, "parallaxorigin", {}), read.text(root, "renderorder", "right-down")
  local infinite = read.boolean(root, "infinite", false)
  local map = {
    path = path,
    columns = read.count(root, "width", infinite and 0 or nil),
    rows = read.count(root, "height", infinite and 0 or nil),
    cell_width = read.size(root, "tilewidth"),
    cell_height = read.size(root, "tileheight"),
    infinite = infinite,
    upwards = order:find "up" ~= nil,
    leftwards = order:find "left" ~= nil,
    parallax_x = read.number(root, "parallaxoriginx", read.number(origin, "x", 0)),
    parallax_y = read.number(root, "parallaxoriginy", read.number(origin, "y", 0)),
    background = read.color(root, "backgroundcolor", false),
    layers = {},
    tilesets = {},
    templates = {},
    images = {},
    warnings = {},
    bytes = 0,
  }
  map.origin = { path = path, map = map }
  map.properties = properties.read(root, map.origin)
  if not infinite then cells.check_count(map.columns * 1.0 * map.rows) end
  map.tileset_refs = tilesets.read_refs(read.list(root, "tilesets"), map.origin)
  read_layers(root, TOP, map)

  local next_order = -#map.layers
  for _, layer in ipairs(map.layers) do
    if layer.unpack then fault.within(layer.place, find_tiles, layer, map) end
    layer.order = warnings.within(map, layer.place, own_order, layer, map) or next_order
    next_order = layer.order + 1
  end
  return map
end

--- The cells that the map covers. A Lua export does not say that it is infinite, but its layers have chunks.
---@param map topple.tiled.Model
---@return integer left, integer top, integer right, integer bottom
function model.extent(map)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, layer in ipairs(map.layers) do
    for _, chunk in ipairs(layer.chunks or {}) do
      left, top = math.min(left, chunk.x), math.min(top, chunk.y)
      right, bottom = math.max(right, chunk.x + chunk.width), math.max(bottom, chunk.y + chunk.height)
    end
  end
  if left >= right then return 0, 0, map.columns, map.rows end
  return left, top, right, bottom
end

return model
