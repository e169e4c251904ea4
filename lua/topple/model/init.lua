-- Models from Blender and the like: glTF, GLB and OBJ.
local check = require "topple.check"
local fault = require "topple.fault"
local files = require "topple.files"
local topple = require "topple"

local _, lack = files.find_io()
if lack then error("topple.model: " .. lack, 0) end

local extras = require "topple.model.extras"
local open = require "topple.model.open"
local specs = require "topple.model.specs"

local model = {}

---@class topple.model.Options
---@field collider? "mesh"|"hull"|"convex"|"none" For the nodes that do not name their own.

local OPTIONS = {
  collider = function(value, where)
    if not extras.COLLIDERS[value] then check.unknown(where, "collider", value, extras.COLLIDERS) end
    return value
  end,
}

---@param where string
---@param path any
---@param options any
---@param bodies? table[]
---@return table spec
local function read(where, path, options, bodies)
  check.string(path, where .. ": path")
  local collider = check.fields(options == nil and {} or options, where, "option", OPTIONS).collider
  local resolved = files.resolve(path)
  local spec, cause = fault.catch(function() return specs.body(open.file(resolved), path, collider, bodies) end)
  if not spec then check.fail("%s: %s", resolved, cause) end
  spec.name = select(2, files.split(path)):gsub("%.%w+$", "")
  return spec
end

--- The spec of one body, with a part for each node.
---@param path string
---@param options? topple.model.Options
---@return topple.BodySpec
function model.load(path, options) return read("model.load", path, options) end

--- The specs of a level: first its scenery, and then each node whose extras give it a `type`.
---@param path string
---@param options? topple.model.Options
---@return topple.BodySpec[]
function model.bodies(path, options)
  local bodies = {}
  table.insert(bodies, 1, read("model.bodies", path, options, bodies))
  return bodies
end

--- A scene of those bodies.
---@param path string
---@return topple.Scene
function model.scene(path)
  local world = topple.world3d()
  for _, spec in ipairs(model.bodies(path)) do
    local where = ("%s: '%s'"):format(files.resolve(path), spec.name or "")
    check.through(where, function() return world:body(spec) end, nil)
  end
  return topple.scene { world = world }
end

return model
