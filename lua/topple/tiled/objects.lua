-- The objects of an object layer, with what they take from their templates and tiles.
local document = require "topple.tiled.document"
local fault = require "topple.tiled.fault"
local figures = require "topple.tiled.figures"
local properties = require "topple.tiled.properties"
local read = require "topple.tiled.read"
local tilesets = require "topple.tiled.tilesets"

local objects = {}

---@class topple.tiled.Text
---@field text string
---@field size number
---@field color number[]
---@field bold boolean
---@field wrap boolean
---@field halign string
---@field valign string

---@class topple.tiled.Thing: topple.tiled.Figure
---@field id integer|false
---@field place string What an error calls it.
---@field visible boolean
---@field opacity number
---@field gid integer
---@field tile topple.tiled.Tile|false
---@field text topple.tiled.Text|false

--- A Lua export keeps these fields in the object itself.
---@param node table
---@return topple.tiled.Text
local function read_text(node)
  if type(node.text) == "table" then node = node.text end
  return {
    text = read.text(node, "text", ""),
    size = read.size(node, "pixelsize", 16),
    color = read.color(node, "color", { 0, 0, 0, 1 }),
    bold = read.boolean(node, "bold", false),
    wrap = read.boolean(node, "wrap", false),
    halign = read.text(node, "halign", "left"),
    valign = read.text(node, "valign", "top"),
  }
end

local NO_TEMPLATE = { visible = true, opacity = 1, gid = 0, tile = false, text = false }

---@param node table
---@param palette topple.tiled.Palette
---@param origin topple.tiled.Origin
---@param template? topple.tiled.Thing
---@return topple.tiled.Thing
local function read_thing(node, palette, origin, template)
  local thing = figures.read(node, origin, template) --[[@as topple.tiled.Thing]]
  local base, gid = template or NO_TEMPLATE, read.count(node, "gid", 0)
  thing.id = read.count(node, "id", false)
  thing.visible, thing.opacity = read.boolean(node, "visible", base.visible), read.opacity(node, base.opacity)
  thing.gid, thing.tile = gid ~= 0 and gid or base.gid, tilesets.find(palette, gid) or base.tile
  thing.text = node.text and read_text(node) or base.text
  return thing
end

---@param path string
---@param map topple.tiled.Model
---@return topple.tiled.Thing
local function open_template(path, map)
  local root, origin = document.open(path, "template"), { path = path, map = map }
  local palette = tilesets.read_palette({ read.table(root, "tileset", false) or nil }, origin)
  return read_thing(read.table(root, "object"), palette, origin)
end

---@param node table
---@param map topple.tiled.Model
---@return topple.tiled.Thing
local function read_object(node, map)
  local name = read.text(node, "template", false)
  local path = name and document.beside(name, map.path)
  if path and not map.templates[path] then
    map.templates[path] = fault.within("template " .. path, open_template, path, map)
  end
  local thing = read_thing(node, map.palette, map.origin, map.templates[path])
  local tile = thing.tile
  if tile then
    thing.class, thing.properties = thing.class or tile.class, properties.merged(tile.properties, thing.properties)
    if thing.width == 0 then thing.width = tile.width end
    if thing.height == 0 then thing.height = tile.height end
  end
  return thing
end

---@param layer table As decoded.
---@param map topple.tiled.Model
---@return topple.tiled.Thing[]
function objects.read(layer, map)
  local things = {}
  for i, node in ipairs(read.list(layer, "objects")) do
    local place = "object " .. (read.as.integer(node.id) or ("#" .. i))
    if (node.name or "") ~= "" then place = place .. " " .. fault.describe(node.name) end
    things[i] = fault.within(place, read_object, node, map)
    things[i].place = place
  end
  return things
end

return objects
