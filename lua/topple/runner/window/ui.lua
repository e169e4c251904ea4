-- Immediate-mode widgets for the tools, and their mouse hit regions.
local graphics = require "topple.runner.graphics"

local ui = {}

ui.TEXT, ui.DIM, ui.FAINT, ui.ACCENT, ui.ERROR = "#e8ecf4", "#9aa4bd", "#69728c", "#f6c85f", "#ff7b72"
ui.PANEL, ui.RAISED, ui.EDGE = "#12151e", "#272d3f", "#39415a"
ui.MARGIN, ui.PADDING, ui.TEXT_SIZE = 12, 12, 14

--- Left, top, width and height, in pixels.
---@alias topple.runner.Area number[]

---@class topple.runner.Region
---@field area? topple.runner.Area
---@field press? fun(x: number, y: number)
---@field drag? fun(dx: number)
---@field click? fun() For a press and a release with no drag between.
---@field wheel? fun(notches: number)

---@type topple.runner.Region[]
local regions = {}
local pointer ---@type number[]?

--- Begins a frame's UI.
---@param pointer_position? number[]
---@return topple.Graphics
function ui.begin(pointer_position)
  regions, pointer = {}, pointer_position
  return graphics.screen()
end

---@param area topple.runner.Area
---@param x number
---@param y number
local function contains(area, x, y)
  return x >= area[1] and y >= area[2] and x < area[1] + area[3] and y < area[2] + area[4]
end

---@param area topple.runner.Area
---@param region topple.runner.Region
---@return boolean is_under_pointer
function ui.region(area, region)
  region.area, regions[#regions + 1] = area, region
  return pointer ~= nil and contains(area, pointer[1], pointer[2])
end

--- The topmost region of the last frame at a point.
---@param x number
---@param y number
---@param handler? string A handler that it must have.
---@return topple.runner.Region?
function ui.region_at(x, y, handler)
  for i = #regions, 1, -1 do
    if contains(regions[i].area, x, y) and (not handler or regions[i][handler]) then return regions[i] end
  end
end

---@param g topple.Graphics
---@param area topple.runner.Area
---@param color string|number[]
---@param round? number
---@param alpha? number
function ui.fill(g, area, color, round, alpha)
  if area[3] <= 0 or area[4] <= 0 then return end
  g:rect(area[1], area[2], area[3], area[4], { color = color, fill = true, round = round, alpha = alpha })
end

--- Draws a panel, which blocks mouse input to what is under it.
---@param g topple.Graphics
---@param area topple.runner.Area
---@param region? topple.runner.Region
function ui.panel(g, area, region)
  ui.fill(g, area, ui.PANEL, 8, 0.97)
  g:rect(area[1], area[2], area[3], area[4], { color = ui.EDGE, width = 1, round = 8 })
  ui.region(area, region or {})
end

--- Draws one line with its middle at `y`, truncated to `max_width`.
---@param g topple.Graphics
---@param text string
---@param x number
---@param y number
---@param style? {size?: number, color?: string, font?: string, align?: string, max_width?: number}
---@return number width
function ui.label(g, text, x, y, style)
  style = style or {}
  local face = { size = style.size or ui.TEXT_SIZE, font = style.font }
  text = text:sub(1, 400):gsub("%c", " ")
  local width = g:measure(text, face)
  while style.max_width and width > style.max_width and #text > 3 do
    local length = math.floor(#text * style.max_width / width)
    text = text:gsub("…$", ""):sub(1, length):gsub("[^\128-\191]?[\128-\191]*$", "…", 1)
    width = g:measure(text, face)
  end
  face.color, face.align, face.valign = style.color or ui.TEXT, style.align, "middle"
  g:text(text, x, y, face)
  return width
end

--- The height of a wrapped paragraph.
---@param g topple.Graphics
---@param text string
---@param width number
---@param size number
---@return number
function ui.height_of(g, text, width, size)
  return (select(2, g:measure(text, { size = size, wrap = math.max(width, 1) })))
end

--- Wrapped, with its top at `y`.
---@param g topple.Graphics
---@param text string
---@param area topple.runner.Area Its height is ignored.
---@param style {size?: number, color?: string, font?: string}
---@return number height
function ui.paragraph(g, text, area, style)
  local face = { size = style.size or ui.TEXT_SIZE, font = style.font, wrap = math.max(area[3], 1) }
  local _, height = g:measure(text, face)
  face.color = style.color or ui.TEXT
  g:text(text, area[1], area[2], face)
  return height
end

local CAP = { size = 12, font = "bold" }

--- The name of a key, as on its cap.
---@param g topple.Graphics
---@param key string
---@param x number
---@param y number Of its middle.
---@return number width
function ui.key(g, key, x, y)
  local width = math.max(g:measure(key, CAP) + 12, 24)
  ui.fill(g, { x, y - 10, width, 20 }, ui.RAISED, 4)
  ui.label(g, key, x + width / 2, y, { size = CAP.size, font = CAP.font, color = ui.ACCENT, align = "center" })
  return width
end

--- Keys and what they do, in a row.
---@param g topple.Graphics
---@param hints string[][]
---@param x number
---@param y number
function ui.hints(g, hints, x, y)
  for _, hint in ipairs(hints) do
    x = x + ui.key(g, hint[1], x, y) + 7
    x = x + ui.label(g, hint[2], x, y, { size = 13, color = ui.DIM }) + 18
  end
end

return ui
