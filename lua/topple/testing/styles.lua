-- The options that each call of `g` takes, for `scene:draw()`.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"

local styles = {}

local LARGEST = 3.4e38

styles.FONTS = { regular = true, bold = true, mono = true }
styles.number = check.that("a finite number", function(value)
  return type(value) == "number" and math.abs(value + 0.0) <= LARGEST
end)

---@param value any
---@param where string
---@param count? integer 2 by default.
---@return number[]
function styles.vector(value, where, count)
  if topple.type(value) ~= "vec" and type(value) ~= "table" then check.expected(where, "a vector", value) end
  local numbers = { value[1] or value.x, value[2] or value.y, value[3] or value.z }
  if (numbers[3] == nil) == (count == 3) or type(value) == "table" and value[4] ~= nil then
    check.fail("%s: expected a vector of %d numbers", where, count or 2)
  end
  for i = 1, count or 2 do styles.number(numbers[i], where) end
  return numbers
end

---@param list string
---@return table<string, true>
local function set_of(list)
  local set = {}
  for word in list:gmatch "%S+" do set[word] = true end
  return set
end

---@param kind string
---@param list string
---@return topple.Checker
local function one_of(kind, list)
  local set = set_of(list)
  return function(value, where) return set[value] and value or check.unknown(where, kind, value, set) end
end

---@param checker topple.Checker
---@return topple.Checker
local function number_or(checker)
  return function(value, where) return (type(value) == "number" and styles.number or checker)(value, where) end
end

local function check_size(value, where)
  for _, length in ipairs(type(value) == "number" and { value } or styles.vector(value, where)) do
    check.not_negative(length, where)
  end
  return value
end

local function check_rect(value, where)
  if type(value) ~= "table" or #value ~= 4 then check.expected(where, "{x, y, width, height}", value) end
  for i = 1, 4 do (i <= 2 and check.not_negative or check.positive)(value[i], where) end
  return value
end

local function check_font(value, where)
  if styles.FONTS[value] or type(value) == "string" and value:lower():find "%.[ot]t[fc]$" then return value end
  return check.unknown(where, "font", value, styles.FONTS)
end

local IMAGE_FIELDS = {
  check.string, path = check.string, rect = check_rect, size = styles.vector, fit = one_of("fit", "clip tile"),
  box = check.table,
}

local function check_image(value, where)
  if type(value) ~= "table" then return check.string(value, where) end
  check.fields(value, where, "field", IMAGE_FIELDS)
  check.string(value.path or value[1], where .. ".path")
  return value
end

local function check_vector3(value, where) return styles.vector(value, where, 3) end

local OPTIONS = {
  align = one_of("alignment", "left center right"),
  alpha = styles.number,
  angle = styles.number,
  blend = one_of("blend", "alpha add"),
  color = check.color,
  colors = check.table,
  fill = check.or_a("boolean", check.color),
  flip = check.or_a("boolean", one_of("flip", "x y xy")),
  font = check_font,
  image = check_image,
  offset = styles.vector,
  pixels = check.boolean,
  position = styles.vector,
  rect = check_rect,
  rotation = check.that("a quaternion", function(value) return topple.type(value) == "quat" end),
  round = check.not_negative,
  scale = number_or(styles.vector),
  shadow = check.or_a("boolean", check.color),
  size = check_size,
  smooth = check.boolean,
  transparent = check.color,
  triangles = check.table,
  uvs = check.table,
  valign = one_of("alignment", "top middle baseline bottom"),
  width = check.positive,
  wrap = check.positive,
}

local EVERY_CALL = "color alpha fill width size angle align blend "
local KINDS = {
  line = EVERY_CALL,
  polygon = EVERY_CALL .. "image",
  circle = EVERY_CALL .. "pixels",
  box = EVERY_CALL .. "pixels round",
  cuboid = EVERY_CALL .. "rotation",
  text = EVERY_CALL .. "pixels valign font wrap shadow",
  image = EVERY_CALL .. "pixels valign rect flip smooth transparent",
  sprites = EVERY_CALL .. "smooth transparent offset triangles",
  mesh = EVERY_CALL .. "image uvs colors",
  transform = "position angle scale",
  transform3d = "angle rotation",
}

---@type table<string, table<string, topple.Checker>>
local CHECKERS = {}
for kind, names in compat.pairs(KINDS) do
  CHECKERS[kind] = {}
  for name in compat.pairs(set_of(names)) do CHECKERS[kind][name] = OPTIONS[name] end
end
CHECKERS.text.size = check.not_negative
CHECKERS.transform3d.position, CHECKERS.transform3d.scale = check_vector3, number_or(check_vector3)
for _, unused in ipairs { "size", "align" } do CHECKERS.cuboid[unused] = function(value) return value end end

---@param style any
---@param where string
---@param kind string
---@return table
function styles.check(style, where, kind)
  return style == nil and {} or check.fields(style, where, "option", CHECKERS[kind])
end

return styles
