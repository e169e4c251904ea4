-- `scene:draw()`: runs a scene's drawing functions with no display. Its `g` checks each call as the runner's does,
-- and draws nothing. tests/lua/drawing/dry_run_spec.lua holds the two against each other.
local topple = require "topple"
local cameras = require "topple.camera"
local check = require "topple.check"
local compat = require "topple.compat"
local files = require "topple.files"
local image_size = require "topple.tiled.image_size"
local properties = require "topple.properties"
local styles = require "topple.testing.styles"

local drawing = {}

local TEXT_SIZE, LETTER_WIDTH, LINE_HEIGHT = 18, 0.6, 1.25 -- pixels, and ems
local FONT_SIGNATURES = { ["\0\1\0\0"] = true, OTTO = true, ["true"] = true, ttcf = true, wOFF = true, wOF2 = true }

---@class topple.testing.Graphics
---@field scale number
---@field package _values table
---@field package _dimensions integer
---@field package _directory string
---@field package _texts string[]
---@field package _view any
---@field package _depth integer How many pushes have not been popped.
---@field package _is_open boolean

--- A call's arguments, which are taken from the front.
---@class topple.testing.Call
---@field g topple.testing.Graphics
---@field where string
---@field arguments any[]
---@field taken integer
local Call = {}
Call.__index = Call

function Call:take()
  self.taken = self.taken + 1
  return self.arguments[self.taken]
end

--- A vector, or its numbers one by one.
---@param name string
---@return number[]
function Call:point(name)
  local point, count = self:take(), self.g._dimensions
  if type(point) == "number" then
    point = { point }
    for i = 2, count do point[i] = self:take() end
  end
  return styles.vector(point, self.where .. "." .. name, count)
end

function Call:size()
  for _, length in ipairs(self:point "size") do check.not_negative(length, self.where .. ".size") end
end

---@param list any
---@param where string
---@param dimensions integer
---@param fewest integer
---@return integer count
local function count_points(list, where, dimensions, fewest)
  check.table(list, where)
  local is_flat = type(list[1]) == "number"
  if is_flat and #list % dimensions ~= 0 then
    check.fail("%s: expected %d numbers for each point, got %d in all", where, dimensions, #list)
  end
  local count = is_flat and #list / dimensions or #list
  if count < fewest then check.fail("%s: expected %d or more points, got %d", where, fewest, count) end
  for i = 1, #list do (is_flat and styles.number or styles.vector)(list[i], where, dimensions) end
  return count
end

---@param fewest integer
---@return integer count
function Call:points(fewest) return count_points(self:take(), self.where .. ".points", self.g._dimensions, fewest) end

---@return string
function Call:text()
  local text = self:take()
  local kind, own = type(text), debug.getmetatable(text)
  if not (kind == "string" or kind == "number" or kind == "boolean" or own and own.__tostring) then
    check.expected(self.where .. ".text", "a string or a number", text)
  end
  return tostring(text)
end

---@param path any
---@return string? bytes, string? reason
function Call:read(path)
  local bytes, reason = files.peek(files.resolve(check.string(path, self.where .. ".path"), self.g._directory))
  return bytes, reason and ("cannot read '%s': %s"):format(path, reason)
end

---@param path any
function Call:file(path)
  local bytes, reason = self:read(path)
  if not bytes then check.fail("%s: %s", self.where, reason) end
end

---@param kind string
---@return table
function Call:style(kind)
  local style = styles.check(self:take(), self.where, kind)
  local image = type(style.image) == "table" and (style.image.path or style.image[1]) or style.image
  if image then self:file(image) end
  if style.font and not styles.FONTS[style.font] then
    self:file(style.font)
    if not FONT_SIGNATURES[assert(self:read(style.font)):sub(1, 4)] then
      check.fail("%s: cannot read the font '%s': it is not a TrueType or OpenType font", self.where, style.font)
    end
  end
  return style
end

--- Those that 2D and 3D share.
---@type table<string, fun(call: topple.testing.Call): ...>
local SHARED = {}

function SHARED.line(call)
  call:point "from"
  call:point "to"
  call:style "line"
end

function SHARED.polyline(call)
  call:points(0)
  call:style "line"
end

function SHARED.polygon(call)
  call:points(3)
  local holes = call.g._dimensions == 2 and call.arguments[1].holes or {}
  for _, hole in ipairs(check.table(holes, "g:polygon.holes")) do count_points(hole, "g:polygon.holes", 2, 3) end
  call:style "polygon"
end

function SHARED.circle(call)
  call:point "center"
  check.not_negative(call:take(), call.where .. ".radius")
  call:style "circle"
end

function SHARED.box(call)
  call:point "center"
  call:size()
  call:style(call.g._dimensions == 3 and "cuboid" or "box")
end

function SHARED.text(call)
  local text = call:text()
  call:point "position"
  call:style "text"
  table.insert(call.g._texts, text)
end

function SHARED.image(call)
  call:file(call:take())
  call:point "position"
  call:style "image"
end

function SHARED.mesh(call)
  local count, where = call:points(0), call.where .. ".triangles"
  local triangles = check.table(call:take(), where)
  if #triangles % 3 ~= 0 then check.fail("%s: expected indices in threes, got %d", where, #triangles) end
  for _, index in ipairs(triangles) do check.between(1, count)(index, where) end
  local style = call:style "mesh"
  if style.image and not style.uvs then check.fail("%s: an image needs `uvs`", call.where) end
  local uvs = style.uvs and count_points(style.uvs, call.where .. ".uvs", 2, 0)
  for _, color in ipairs(style.colors or {}) do check.color(color, call.where .. ".colors") end
  for name, length in compat.pairs { uvs = uvs, colors = style.colors and #style.colors } do
    if length ~= count then check.fail("%s.%s: expected one for each of the %d points", call.where, name, count) end
  end
end

---@type table<string, fun(call: topple.testing.Call): ...>
local PLANE = {}

function PLANE.rect(call)
  call:point "corner"
  call:size()
  call:style "box"
end

function PLANE.sprites(call)
  call:file(call:take())
  local sprites, where = call:take(), call.where .. ".sprites"
  local is_packed = type(sprites) == "string"
  for i = 1, is_packed and 0 or #check.table(sprites, where) do styles.number(sprites[i], where) end
  if #sprites % (is_packed and 40 or 10) ~= 0 then check.fail("%s: expected 10 numbers for each sprite", where) end
  local corners = count_points(call:style("sprites").triangles or {}, call.where .. ".triangles", 2, 0)
  if corners % 3 ~= 0 then check.fail("%s.triangles: expected corners in threes, got %d", call.where, corners) end
end

--- An estimate, since there are no fonts here.
function PLANE.measure(call)
  local text, style = call:text(), call:style "text"
  local unit = style.pixels and 1 or call.g.scale
  local size, width, lines = style.size or TEXT_SIZE / unit, 0, 0
  for line in (text .. "\n"):gmatch "(.-)\n" do
    local length = #line:gsub("[\128-\191]", "") * LETTER_WIDTH * size
    local wrap = style.wrap or math.huge
    width, lines = math.max(width, math.min(length, wrap)), lines + math.max(math.ceil(length / wrap), 1)
  end
  return width, lines * LINE_HEIGHT * size
end

function PLANE.image_size(call)
  local path = call:take()
  local bytes, reason = call:read(path)
  if not bytes then return nil, reason end
  local width, height = image_size(bytes, path)
  return width or 1, height or 1
end

function SHARED.push(call)
  call:style(call.g._dimensions == 3 and "transform3d" or "transform")
  call.g._depth = call.g._depth + 1
end

function SHARED.pop(call)
  if call.g._depth == 0 then check.fail "g:pop: there is no g:push to undo" end
  call.g._depth = call.g._depth - 1
end

local SPACE = { to_screen = function(call) return call.g._view:to_screen(topple.vec(call:point "point")) end }

---@param own table<string, function>
---@param fields string
---@return metatable
local function define(own, fields)
  local methods, getters, metatable = {}, {}, nil
  for _, set in ipairs { SHARED, own } do
    for name, method in compat.pairs(set) do
      methods[name] = function(g, ...)
        if getmetatable(g) ~= metatable then check.fail("call it with a colon: g:%s(...)", name) end
        if not g._is_open then check.fail("g:%s: it works only during the call that it was given to", name) end
        return method(setmetatable({ g = g, where = "g:" .. name, arguments = { ... }, taken = 0 }, Call))
      end
    end
  end
  for name in fields:gmatch "%S+" do getters[name] = function() end end
  metatable = properties.metatable { name = "g", methods = methods, fields = {}, getters = getters }
  return metatable
end

local METATABLES = {
  [2] = define(PLANE, "width height min max scale blend"),
  [3] = define(SPACE, "width height blend"),
}

---@param scene topple.Scene
---@param lesson topple.Lesson
---@return string[] texts
local function paint(scene, lesson)
  local texts, size, dimensions = {}, scene.input.screen, scene.world.dimensions
  local view = cameras.for_world(scene.world).view(scene.camera, size.x, size.y, 1)
  local function new_graphics(count, min, max, scale)
    local values = { blend = 1, min = min, max = max, scale = scale }
    values.width, values.height = math.floor(size.x), math.floor(size.y)
    local g = { _values = values, _dimensions = count, _texts = texts, _view = view, _depth = 0, _is_open = true }
    g._directory = rawget(scene, "_directory")
    return setmetatable(g, METATABLES[count]) --[[@as any]]
  end

  local middle = dimensions == 2 and topple.vec(view.x, view.y)
  local half = middle and topple.vec(view:span()) / 2
  local g = middle and new_graphics(2, middle - half, middle + half, view.scale) or new_graphics(3)
  if scene.backdrop then scene.backdrop(g) end
  g._depth = 0
  lesson:draw_trails(g)
  scene.draw(g)
  g._is_open, g = false, new_graphics(2, topple.vec(0, 0), size, 1)
  if scene.hud then scene.hud(g) end
  lesson:draw_panel(g)
  g._is_open = false
  return texts
end

--- A `math.random` that leaves the game's sequence alone.
---@return function
local function spare_random()
  local state = 1
  return function(low, high)
    state = state * 48271 % 2147483647
    local share = state / 2147483647
    if not low then return share end
    if not high then low, high = low == 0 and 0 or 1, low == 0 and 2147483647 or low end
    return low + math.floor(share * (high - low + 1))
  end
end

---@param scene topple.Scene
---@param lesson topple.Lesson
---@return string[] texts In the order that they were drawn.
function drawing.run(scene, lesson)
  local random = math.random
  math.random = spare_random() -- luacheck: ignore 122
  return compat.finally(function() math.random = random end, paint, scene, lesson) -- luacheck: ignore 122
end

return drawing
