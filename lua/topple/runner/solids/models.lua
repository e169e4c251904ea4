-- The surfaces that are drawn for a part's `model`. Each file is read once for a scene, when it is first drawn.
local display = require "topple.runner.display"
local fault = require "topple.fault"
local files = require "topple.files"
local native = require "topple.runner.solids.native"

local models = {}

---@class topple.runner.ModelFile
---@field document topple.model.Document
---@field texture_cache userdata
---@field looks table<integer, userdata[]> By node, with 0 for the whole model.
---@field shared table<table, userdata> The surfaces that are drawn as the file has them.

---@type table<topple.Scene, fun(path: string, node: integer): userdata[]>
local finders = setmetatable({}, { __mode = "k" })

--- Moves a surface's points and normals, and turns its triangles round for a mirror.
---@param lists table
---@param matrix topple.model.Affine
local function transform(lists, matrix)
  local affine = require "topple.model.affine"
  local for_normals, sign = affine.cofactors(matrix), affine.determinant(matrix) < 0 and -1 or 1
  local size = 0
  for i = 1, 9 do size = math.max(size, math.abs(for_normals[i])) end
  for i = 1, 9 do for_normals[i] = for_normals[i] * sign / size end
  lists.points = affine.apply(matrix, lists.points, {})
  lists.normals = lists.normals and affine.apply(for_normals, lists.normals, {})
  if sign > 0 then return end
  local triangles = lists.triangles
  lists.triangles = {}
  for i = 1, #triangles do lists.triangles[i] = triangles[#triangles + 1 - i] end
end

--- Of a single node, the first material has the part's colour, so that it can be changed.
---@param file topple.runner.ModelFile
---@param node topple.model.Placed
---@param is_whole boolean
---@param look userdata[]
local function add_surfaces(file, node, is_whole, look)
  local matrix = is_whole and node.in_model or node.rest
  local is_as_in_file = not is_whole and matrix == require("topple.model.affine").IDENTITY
  for _, surface in ipairs(node.surfaces) do
    local material = surface.material
    local made = is_as_in_file and file.shared[surface]
    if not made then
      local lists = {
        points = surface.points, triangles = surface.triangles, normals = surface.normals, uvs = surface.uvs,
        colors = surface.colors, image = surface.uvs and material.image,
        wrap_u = material.wrap_u, wrap_v = material.wrap_v, cutout = material.alpha ~= "opaque",
        color = (is_whole or material ~= node.surfaces[1].material) and material.color,
      }
      if not is_as_in_file then transform(lists, matrix) end
      made = native.surface(lists, file.texture_cache)
    end
    look[#look + 1], file.shared[surface] = made, is_as_in_file and made or file.shared[surface]
  end
  for _, child in ipairs(is_whole and node.children or {}) do add_surfaces(file, child, true, look) end
end

---@param file topple.runner.ModelFile
---@param index integer
---@return userdata[]
local function look_of(file, index)
  local look, node = {}, file.document.nodes[index] --[[@as topple.model.Placed?]]
  if index > 0 and not (node and node.rest) then fault.raise("it shows no node %d", index) end
  for _, top in ipairs(index > 0 and { node } or file.document.roots) do
    add_surfaces(file, top --[[@as topple.model.Placed]], index == 0, look)
  end
  return look
end

---@param path string Resolved.
---@return topple.runner.ModelFile
local function open(path)
  local document = require("topple.model.open").file(path)
  local texture_cache = display.texture_cache(function(name)
    if document.images[name] then return document.images[name] end
    return files.read_data(name)
  end)
  return { document = document, texture_cache = texture_cache, looks = {}, shared = {} }
end

---@param scene topple.Scene
---@return fun(path: string, node: integer): userdata[]
function models.finder(scene)
  local opened, directory = {}, rawget(scene, "_directory")
  local function load(path, node)
    opened[path] = opened[path] or open(files.resolve(path, directory))
    opened[path].looks[node] = look_of(opened[path], node)
    return opened[path].looks[node]
  end
  finders[scene] = finders[scene] or function(path, node)
    local look, cause = opened[path] and opened[path].looks[node], nil
    if not look then look, cause = fault.catch(load, path, node) end
    return look or error(("cannot draw the model '%s': %s"):format(path, cause), 0)
  end
  return finders[scene]
end

return models
