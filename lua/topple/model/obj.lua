-- Reads Wavefront OBJ. Each object is a node, and so is each group in a file that has no objects.
local affine = require "topple.model.affine"
local document = require "topple.model.document"
local fault = require "topple.fault"
local read_materials = require "topple.model.obj_materials"
local text = require "topple.model.obj_text"
local triangulate = require "topple.model.triangulate"

local MOST_CORNERS = 4096 -- of a face
local NO_MATERIAL, WHITE = {}, { 1, 1, 1 }

---@class topple.model.ObjSurface: topple.model.Surface
---@field material topple.model.ObjMaterial
---@field places table<string, integer> Of its points, by their three indices.

--- The file's own lists, which every object indexes.
---@class topple.model.ObjLists
---@field points number[]
---@field uvs number[]
---@field normals number[]
---@field colors table<integer, number[]>

---@param word string From 1, or back from the end if it is negative.
---@param count number
---@param kind string
---@return integer
local function index_in(word, count, kind)
  local index = #word < 12 and tonumber(word) or 0
  if index < 0 then index = math.floor(count) + index + 1 end
  if index < 1 or index > count then
    fault.raise("the index %s is out of range: there are %d %s so far", word, count, kind)
  end
  return index --[[@as integer]]
end

---@param to number[]
---@param from number[]
---@param first integer
---@param count integer
local function append(to, from, first, count)
  local shift = #to + 1 - first
  for i = first, first + count - 1 do to[i + shift] = from[i] or 0 end
end

--- The surface's point for a corner such as "3/1/2".
---@param surface topple.model.ObjSurface
---@param lists topple.model.ObjLists
---@param word string
---@return integer
local function point_of(surface, lists, word)
  local known = surface.places[word]
  if known then return known end
  local v, vt, vn = word:match "^(%-?%d+)/?(%-?%d*)/?(%-?%d*)$"
  if not v then fault.raise("expected a corner such as 3/1/2, got %s", fault.describe(word)) end
  local point = index_in(v, #lists.points / 3, "points")
  local uv = vt ~= "" and index_in(vt, #lists.uvs / 2, "texture coordinates") or 0
  local normal = vn ~= "" and index_in(vn, #lists.normals / 3, "normals") or 0
  local key = word:find("-", 1, true) and ("%d/%d/%d"):format(point, uv, normal) or word
  if surface.places[key] then return surface.places[key] end

  append(surface.points, lists.points, 3 * point - 2, 3)
  if normal == 0 then surface.normals = nil end
  if surface.normals then append(surface.normals, lists.normals, 3 * normal - 2, 3) end
  if surface.uvs then
    local scale, offset = surface.material.uv_scale or WHITE, surface.material.uv_offset or NO_MATERIAL
    local function mapped(axis)
      return (lists.uvs[2 * uv - 2 + axis] or 0) * (scale[axis] or 1) + (offset[axis] or 0)
    end
    append(surface.uvs, { mapped(1), 1 - mapped(2) }, 1, 2)
  end
  if surface.colors then
    append(surface.colors, lists.colors[point] or WHITE, 1, 3)
    surface.colors[#surface.colors + 1] = 1
  end
  surface.places[key] = math.floor(#surface.points / 3)
  return surface.places[key]
end

---@param bytes string
---@param model topple.model.Document
return function(bytes, model)
  local lists, materials, libraries = { points = {}, uvs = {}, normals = {}, colors = {} }, {}, {}
  local name, material, has_objects, triangles = nil, NO_MATERIAL, false, 0
  local named, surface_of = {}, {}

  local function current_node()
    local index = #model.roots + 1
    if named[name or ""] then return named[name or ""] end
    if index > document.MOST_NODES then fault.raise("it is over the limit of %d objects", document.MOST_NODES) end
    local node = {
      index = index, name = name, matrix = affine.IDENTITY, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 },
      children = {}, surfaces = {},
    }
    model.roots[index], model.nodes[index], named[name or ""], surface_of[node] = node, node, node, {}
    return node
  end

  local function current_surface()
    local node = current_node()
    if not surface_of[node][material] then
      node.surfaces[#node.surfaces + 1] = {
        points = {}, triangles = {}, normals = {}, uvs = material.image and {}, colors = next(lists.colors) and {},
        material = material, places = {},
      }
      surface_of[node][material] = node.surfaces[#node.surfaces]
    end
    return surface_of[node][material]
  end

  local function count_triangles(count)
    triangles = triangles + count
    if triangles > document.MOST_TRIANGLES then fault.raise "the model is over the limit of 4 million triangles" end
  end

  local handlers = {}

  function handlers.v(rest)
    local numbers = text.numbers(rest, 3)
    append(lists.points, numbers, 1, 3)
    if #numbers >= 6 then lists.colors[#lists.points / 3] = { numbers[4], numbers[5], numbers[6] } end
  end

  function handlers.vt(rest) append(lists.uvs, text.numbers(rest, 1), 1, 2) end
  function handlers.vn(rest) append(lists.normals, text.numbers(rest, 3), 1, 3) end
  function handlers.o(rest) name, has_objects = text.name(rest), true end
  function handlers.g(rest) name = has_objects and name or text.name(rest) end
  function handlers.usemtl(rest) material = materials[text.name(rest)] or NO_MATERIAL end

  function handlers.mtllib(rest)
    for word in (rest:gsub('(%.[Mm][Tt][Ll]"?)%s+', "%1\n"):gsub("\n#.*", "")):gmatch "[^\n]+" do
      local library = text.file_name(word)
      if not libraries[library] then read_materials(library, model.path, materials) end
      libraries[library] = true
    end
  end

  function handlers.f(rest)
    local surface = current_surface()
    local list = surface.triangles
    -- Most faces are triangles, and those need no tables.
    local first, second, third = rest:match "^([^%s#]+)%s+([^%s#]+)%s+([^%s#]+)%s*$"
    if first then
      count_triangles(1)
      local last = #list
      list[last + 1], list[last + 2] = point_of(surface, lists, first), point_of(surface, lists, second)
      list[last + 3] = point_of(surface, lists, third)
      return
    end
    local corners = {}
    for word in rest:match("^[^#]*"):gmatch "%S+" do corners[#corners + 1] = point_of(surface, lists, word) end
    if #corners < 3 or #corners > MOST_CORNERS then
      fault.raise("expected a face of 3 to %d corners, got %d", MOST_CORNERS, #corners)
    end
    count_triangles(#corners - 2)
    triangulate(surface.points, corners, function(a, b, c)
      local last = #list
      list[last + 1], list[last + 2], list[last + 3] = corners[a], corners[b], corners[c]
    end)
  end

  local source = text.decode(bytes)
  -- A material may be used before its library is named.
  if source:find("mtllib", source:find("usemtl", 1, true) or #source, true) then
    text.read(source, { mtllib = handlers.mtllib })
  end
  text.read(source, handlers)
  if triangles == 0 then fault.raise "it has no faces" end
  for _, node in ipairs(model.roots) do
    for _, surface in ipairs(node.surfaces) do
      ---@cast surface topple.model.ObjSurface
      surface.places = {}
    end
  end
end
