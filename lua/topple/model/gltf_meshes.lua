-- The meshes of glTF, as surfaces. A mesh with morph targets or a skin is frozen in the pose that the file gives it.
local affine = require "topple.model.affine"
local compat = require "topple.compat"
local document = require "topple.model.document"
local fault = require "topple.fault"
local json = require "topple.model.gltf_json"

local meshes = {}

local TRIANGLES, STRIP, FAN = 4, 5, 6

---@class topple.model.GltfSurface: topple.model.Surface
---@field attribute fun(name: string, width: integer, from?: table): number[]?
---@field targets table[]

---@param corners integer[] From 0.
---@param mode integer
---@param point_count integer
---@return integer[]
local function triangles_of(corners, mode, point_count)
  local triangles = {}
  if mode == TRIANGLES and #corners % 3 ~= 0 then
    fault.raise("its %d corners do not make whole triangles", #corners)
  end
  for i = 1, #corners do
    if corners[i] >= point_count then
      fault.raise("the index %.0f is out of range: it has %d points", corners[i], point_count)
    end
  end
  for i = 1, #corners - 2, mode == TRIANGLES and 3 or 1 do
    local last, is_reversed = #triangles, mode == STRIP and i % 2 == 0
    triangles[last + 1] = corners[mode == FAN and 1 or i] + 1
    triangles[last + 2] = corners[is_reversed and i + 2 or i + 1] + 1
    triangles[last + 3] = corners[is_reversed and i + 1 or i + 2] + 1
  end
  return triangles
end

---@param uvs number[]?
---@param m number[]?
---@return number[]?
local function mapped_uvs(uvs, m)
  if not (uvs and m) then return uvs end
  local mapped = {}
  for i = 1, #uvs, 2 do
    for k = 1, 2 do mapped[i + k - 1] = m[k] * uvs[i] + m[k + 2] * uvs[i + 1] + m[k + 4] end
  end
  return mapped
end

---@param linear number[]
---@param width integer
---@return number[]
local function colors_of(linear, width)
  local colors = {}
  for i = 0, #linear - 1, width do
    for k = 1, 3 do colors[#colors + 1] = document.srgb(linear[i + k]) end
    colors[#colors + 1] = width == 4 and linear[i + 4] or 1
  end
  return colors
end

--- `spend` counts points and triangles against the limit.
---@param root table
---@param accessor fun(index: any): topple.model.Accessor
---@param material fun(index: any): topple.model.GltfMaterial
---@param spend fun(count: number)
---@return fun(index: any): {surfaces: topple.model.GltfSurface[], weights: table}
function meshes.reader(root, accessor, material, spend)
  local none = {}

  ---@param primitive table
  ---@return topple.model.GltfSurface?
  local function read_primitive(primitive)
    local attributes, mode = json.table(primitive, "attributes"), json.whole(primitive, "mode", TRIANGLES)
    if mode > FAN then fault.expected("mode", "0 to 6", mode) end
    if mode < TRIANGLES or attributes.POSITION == nil then return nil end
    local count = accessor(attributes.POSITION).count

    local function attribute(name, width, from)
      local index = (from or attributes)[name]
      local found = index ~= nil and accessor(index)
      if found and (found.width ~= width or found.count ~= count) then
        fault.raise("%s: expected %d items of %d numbers, got %d of %d", name, count, width, found.count, found.width)
      end
      return found and found.numbers or nil
    end

    local indices = primitive.indices ~= nil and accessor(primitive.indices)
    if indices and not (indices.is_whole and indices.width == 1) then
      fault.raise "its indices are not whole numbers"
    end
    spend(math.max(count, (indices and indices.count or count) / (mode == TRIANGLES and 3 or 1)))
    local corners = indices and indices.numbers or {}
    for i = 1, indices and 0 or count do corners[i] = i - 1 end

    local look = primitive.material ~= nil and material(primitive.material) or none
    local color_width = attributes.COLOR_0 ~= nil and math.max(accessor(attributes.COLOR_0).width, 3)
    return {
      points = attribute("POSITION", 3),
      triangles = triangles_of(corners, mode, count),
      normals = attribute("NORMAL", 3),
      uvs = look.image and mapped_uvs(attribute("TEXCOORD_" .. look.uv_set, 2), look.uv_matrix),
      colors = color_width and colors_of(attribute("COLOR_0", color_width) --[[@as table]], color_width) or nil,
      material = look,
      attribute = attribute,
      targets = json.table(primitive, "targets"),
    }
  end

  return json.reader(root, "meshes", function(item)
    local surfaces = {}
    for i, primitive in ipairs(json.table(item, "primitives")) do
      local place = ("primitives[%d]"):format(i - 1)
      if type(primitive) ~= "table" then fault.expected(place, "an object", primitive) end
      local surface = fault.within(place, read_primitive, primitive)
      if surface and #surface.triangles > 0 then surfaces[#surfaces + 1] = surface end
    end
    return { surfaces = surfaces, weights = json.table(item, "weights") }
  end)
end

---@generic T: table
---@param original T
---@return T
local function copy(original)
  local result = {}
  for key, value in compat.pairs(original) do result[key] = value end
  return result
end

---@param surface topple.model.GltfSurface
---@param weights table
---@param spend fun(count: number)
---@return topple.model.GltfSurface
function meshes.morph(surface, weights, spend)
  for i, target in ipairs(surface.targets) do
    local weight = json.numbers({ weights = { weights[i] or 0 } }, "weights", { 0 })[1]
    if type(target) ~= "table" then fault.expected("targets", "objects", target) end
    if weight ~= 0 then
      spend(#surface.points / 3)
      surface = copy(surface)
      for _, pair in ipairs { { "points", "POSITION" }, { "normals", "NORMAL" } } do
        local base, shifts, moved = surface[pair[1]], surface.attribute(pair[2], 3, target), {}
        if base and shifts then
          for k = 1, #base do moved[k] = base[k] + weight * shifts[k] end
          surface[pair[1]] = moved
        end
      end
    end
  end
  return surface
end

--- Linear blend skinning.
---@param surface topple.model.GltfSurface
---@param matrices topple.model.Affine[] For each joint, from the mesh to its node's frame.
---@param spend fun(count: number)
---@return topple.model.GltfSurface
function meshes.skin(surface, matrices, spend)
  local sets = {} -- each of four joints for a point
  repeat
    local joints, weights = surface.attribute("JOINTS_" .. #sets, 4), surface.attribute("WEIGHTS_" .. #sets, 4)
    sets[#sets + 1] = joints and weights and { joints = joints, weights = weights }
  until not (joints and weights)
  if #sets == 0 then return surface end
  spend((#sets - 1) * #surface.points / 3)
  local posed = copy(surface)
  posed.points, posed.normals = {}, surface.normals and {}
  for point = 0, #surface.points / 3 - 1 do
    local blend, total = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }, 0
    for _, set in ipairs(sets) do
      for k = 4 * point + 1, 4 * point + 4 do
        local joint, weight = set.joints[k], set.weights[k]
        local matrix = weight == 0 and affine.IDENTITY or matrices[joint + 1]
          or fault.raise("the joint %s is out of range: its skin has %d", tostring(joint), #matrices)
        for i = 1, 12 do blend[i] = blend[i] + weight * matrix[i] end
        total = total + weight
      end
    end
    for i = 1, 12 do blend[i] = total > 0 and blend[i] / total or affine.IDENTITY[i] end
    local function item(list) return { list[3 * point + 1], list[3 * point + 2], list[3 * point + 3] } end
    affine.apply(blend, item(surface.points), posed.points)
    if posed.normals then affine.apply(affine.cofactors(blend), item(surface.normals), posed.normals) end
  end
  return posed
end

return meshes
