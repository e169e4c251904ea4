-- The materials of glTF, as a colour and a picture.
local buffers = require "topple.model.gltf_buffers"
local document = require "topple.model.document"
local fault = require "topple.fault"
local json = require "topple.model.gltf_json"
local m = require("topple").math

local WRAPS = { [33071] = "clamp", [33648] = "mirror" }
local ALPHA_MODES = { OPAQUE = "opaque", MASK = "mask", BLEND = "blend" }

---@class topple.model.GltfMaterial: topple.model.Material
---@field uv_set? integer
---@field uv_matrix? number[] The images of u and v, and then the origin.

--- From KHR_texture_transform, which Blender writes for a mapping node.
---@param transform table
---@return number[]
local function uv_matrix(transform)
  local offset, scale = json.numbers(transform, "offset", { 0, 0 }), json.numbers(transform, "scale", { 1, 1 })
  local angle = json.numbers({ rotation = { transform.rotation or 0 } }, "rotation", { 0 })[1]
  local cos, sin = m.cos(angle), m.sin(angle)
  return { cos * scale[1], -sin * scale[1], sin * scale[2], cos * scale[2], offset[1], offset[2] }
end

--- Only the pictures that give a base colour are read.
---@param root table
---@param model topple.model.Document
---@param view fun(index: any): topple.model.View
---@return fun(index: any): topple.model.GltfMaterial
return function(root, model, view)
  local image = json.reader(root, "images", function(item, index)
    local uri = json.optional(item, "uri", "string")
    local bytes, path
    if uri then
      bytes, path = buffers.read_uri("texture", uri, model.path)
    else
      local within = view(item.bufferView)
      bytes = within.bytes:sub(within.offset + 1, within.offset + within.size)
    end
    if path then return path end
    local name = ("%s: images[%d]"):format(model.path, index)
    model.images[name] = bytes
    return name
  end)

  local sampler = json.reader(root, "samplers", function(item) return { WRAPS[item.wrapS], WRAPS[item.wrapT] } end)

  local texture = json.reader(root, "textures", function(item)
    return {
      image = item.source ~= nil and image(item.source) or nil,
      wraps = item.sampler ~= nil and sampler(item.sampler) or {},
    }
  end)

  return json.reader(root, "materials", function(item)
    local surface = json.table(item, "pbrMetallicRoughness")
    local color, mode = json.numbers(surface, "baseColorFactor", { 1, 1, 1, 1 }), item.alphaMode or "OPAQUE"
    local material = { color = color, alpha = ALPHA_MODES[mode] or fault.expected("alphaMode", "a mode", mode) }
    for i = 1, 3 do color[i] = document.srgb(color[i]) end
    color[4] = material.alpha == "blend" and math.max(0, math.min(color[4], 1)) or 1

    local use = json.optional(surface, "baseColorTexture", "table")
    if not use then return material end
    local found = texture(use.index)
    local transform = json.optional(json.table(use, "extensions"), "KHR_texture_transform", "table")
    material.image, material.wrap_u, material.wrap_v = found.image, found.wraps[1], found.wraps[2]
    material.uv_set = json.whole(transform or {}, "texCoord", json.whole(use, "texCoord", 0))
    material.uv_matrix = transform and uv_matrix(transform)
    return material
  end)
end
