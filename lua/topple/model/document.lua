-- What is read from a model's file, whatever its format, and the files that it names.
local fault = require "topple.fault"
local files = require "topple.files"
local topple = require "topple"

local document = {}

---@class topple.model.Material
---@field color? number[] In sRGB, with its alpha. Nil if the file gives no material.
---@field image? string The resolved path of its picture, or a name in the document's `images`.
---@field alpha? "opaque"|"mask"|"blend" What the picture's alpha means.
---@field wrap_u? "clamp"|"mirror" By default the picture repeats.
---@field wrap_v? "clamp"|"mirror"

--- Triangles of one material. Each list is flat.
---@class topple.model.Surface
---@field points number[]
---@field triangles integer[] From 1.
---@field normals? number[] Without them it is shaded flat.
---@field uvs? number[] From the top left of the picture.
---@field colors? number[] Four numbers for each point, in sRGB.
---@field material topple.model.Material

---@class topple.model.Node
---@field index integer In the document's `nodes`.
---@field name? string
---@field matrix topple.model.Affine In its parent.
---@field rotation number[] This and the scale are what the matrix is made of, but for any shear.
---@field scale number[]
---@field children topple.model.Node[]
---@field surfaces topple.model.Surface[] Several nodes may have the same.
---@field extras? any
---@field item? any Its JSON, while the file is being read.

---@class topple.model.Document
---@field path string Resolved.
---@field roots topple.model.Node[]
---@field nodes table<integer, topple.model.Node>
---@field images table<string, string> The bytes of the pictures that are inside the file.
---@field extras? any

document.MOST_TRIANGLES = 4000000 -- counting each node's, and so too for points
document.MOST_NODES = 65000

--- Reads a file that the model names.
---@param kind string What to call it in an error.
---@param name string
---@param model string The model's resolved path.
---@return string bytes, string path
function document.read_beside(kind, name, model)
  if name:find "^%a[%w+.-]+:" or name:find "^[/\\][/\\]" then
    fault.raise("the %s %s is a network address, and only files are read", kind, fault.describe(name))
  end
  if name:find("\0", 1, true) then fault.raise("the name of a %s has a zero byte", kind) end
  local path = files.beside(name, model)
  local bytes, cause = files.read_data(path)
  return bytes or fault.raise("cannot open the %s '%s': %s", kind, name, cause), path
end

--- Files hold colours as light, and Topple's are as a screen shows them.
---@param linear number
---@return number
function document.srgb(linear)
  if linear <= 0.0031308 then return math.max(12.92 * linear, 0) end
  return linear >= 1 and 1 or 1.055 * topple.math.pow(linear, 1 / 2.4) --[[@as number]] - 0.055
end

return document
