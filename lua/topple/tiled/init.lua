-- Levels drawn in the Tiled map editor.
local check = require "topple.check"
local files = require "topple.files"
local topple = require "topple"

local _, lack = files.find_io()
if lack then error("topple.tiled: " .. lack, 0) end

local build = require "topple.tiled.build"
local fault = require "topple.fault"
local model = require "topple.tiled.model"
local read = require "topple.tiled.read"
local records = require "topple.tiled.records"
local reopen = require "topple.tiled.reopen"
local selection = require "topple.tiled.selection"
local warnings = require "topple.tiled.warnings"

local tiled = {}

---@class topple.tiled.Options
---@field scale? number Units to one of the map's pixels; 1 by default.
---@field position? topple.VecLike Where the map's top left corner goes.
---@field layers? string|string[] The layers or groups that get bodies; all by default.
---@field solid? string|string[] Tile layers in which every tile is solid.
---@field object? fun(object: topple.tiled.Object, spec: table): false|table? Changes a body's spec, or returns false.

local OPTIONS = {
  scale = check.positive, position = check.vector, layers = selection.check, solid = selection.check,
  object = check.callback,
}
local DEFAULT_ASPECT = 16 / 9

--- Builds a map's bodies in a 2D world. After an error, the world is as it was, unless memory ran out.
---@param world topple.World
---@param path string A `.tmx` file, or an export as JSON or Lua.
---@param options? topple.tiled.Options
---@return topple.tiled.Map
function tiled.load(world, path, options)
  if topple.type(world) ~= "world" then check.expected("tiled.load", "a world", world) end
  if check.through("tiled.load", function() return world.dimensions end, nil) ~= 2 then
    check.fail "tiled.load: expected a 2D world, got a 3D one"
  end
  check.string(path, "tiled.load: path")
  local checked = check.fields(options == nil and {} or options, "tiled.load", "option", OPTIONS)
  local map, cause = fault.catch(function() return build.new(model.read(path), world, checked) end)
  return map or check.fail("%s: %s", files.resolve(path), cause)
end

--- The maps that a world shows, in the order of loading. Those of a saved world are read again from their files.
---@param world topple.World
---@return topple.tiled.Map[]
function tiled.maps(world)
  if topple.type(world) ~= "world" then check.expected("tiled.maps", "a world", world) end
  local maps = {}
  for i, record in ipairs(records.of(world)) do
    reopen(world, record)
    maps[i] = record.map
  end
  return maps
end

--- A scene of one map, in pixels with y down. A metre is the map's property `meter`, or else the height of a tile.
---@param path string
---@return topple.Scene
function tiled.scene(path)
  check.string(path, "tiled.scene: path")
  local world
  local map, cause = fault.catch(function()
    local source = model.read(path)
    local meter = warnings.try(source, "meter", read.length, source.properties, "meter", false)
    world = fault.engine(topple.world, { y_down = true, meter = meter or source.cell_height })
    return build.new(source, world, {})
  end)
  if not map then check.fail("%s: %s", files.resolve(path), cause) end
  local height = math.max(map.height, map.width / DEFAULT_ASPECT)
  return topple.scene {
    world = world,
    background = map.background,
    camera = height > 0 and { position = (map.bounds[1] + map.bounds[2]) / 2, height = height } or nil,
    data = { map = map },
  }
end

return tiled
