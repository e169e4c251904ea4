-- Reads an MTL file: each material's colour, opacity and picture.
local document = require "topple.model.document"
local fault = require "topple.fault"
local text = require "topple.model.obj_text"

-- The options of a map that take words. The others take up to three numbers.
local WORD_OPTIONS = { blendu = true, blendv = true, cc = true, clamp = true, imfchan = true, type = true }

---@param rest string
---@return string name, table<string, any> options
local function read_map(rest)
  local options, at = {}, 1
  while true do
    local option, after = rest:match("^%-(%a+)%s+()", at)
    if not option then return text.file_name(rest:sub(at)), options end
    options[option], at = {}, after
    for i = 1, WORD_OPTIONS[option] and 1 or 3 do
      local word, next_at = rest:match("^(%S+)%s+()", at)
      if not (word and (WORD_OPTIONS[option] or tonumber(word))) then break end
      options[option][i], at = WORD_OPTIONS[option] and word or text.numbers(word, 1)[1], next_at
    end
  end
end

---@class topple.model.ObjMaterial: topple.model.Material
---@field uv_scale? number[]
---@field uv_offset? number[]

---@param name string
---@param model string The OBJ's resolved path.
---@param materials table<string, topple.model.ObjMaterial> Which gets them.
return function(name, model, materials)
  local bytes, path = document.read_beside("material library", name, model)
  local material = { color = {} }
  local function set_opacity(opacity) material.color[4] = math.max(0, math.min(opacity, 1)) end
  local handlers = {
    newmtl = function(rest)
      material = { color = { 0.9, 0.9, 0.9, 1 }, alpha = "opaque" }
      materials[text.name(rest)] = material
    end,
    Kd = function(rest)
      if material.image or rest:find "^%a" then return end
      local linear = text.numbers(rest, 1)
      for i = 1, 3 do material.color[i] = document.srgb(linear[i] or linear[1]) end
    end,
    d = function(rest) set_opacity(text.numbers(rest:gsub("^%-halo", ""), 1)[1]) end,
    map_d = function() material.alpha = "mask" end,
    -- Blender shows the picture in place of the colour.
    map_Kd = function(rest)
      local file, options = read_map(rest)
      material.image = select(2, document.read_beside("texture", file, path))
      material.color = { 1, 1, 1, material.color[4] }
      material.wrap_u = options.clamp and options.clamp[1] == "on" and "clamp" or nil
      material.wrap_v = material.wrap_u
      material.uv_scale, material.uv_offset = options.s, options.o
    end,
  }
  fault.within(name, function() text.read(text.decode(bytes), handlers) end)
end
