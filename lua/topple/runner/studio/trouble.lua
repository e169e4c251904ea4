-- The pages for a script that failed, and for one that does not return.
local display = require "topple.runner.display"
local files = require "topple.runner.files"
local graphics = require "topple.runner.graphics"
local ui = require "topple.runner.studio.ui"

local trouble = {}

local BACKGROUND, ROW, AROUND, LONGEST_MESSAGE = "#1b1f2b", 22, 3, 1500
local HINTS = { { "Save", "a fix, and play goes on" }, { "F6", "back a second" }, { "F10", "restart" }, { "Esc", "leave" } }

--- The first place in the report that can be shown.
---@param problem string
---@return string? text, integer? line
local function find_source(problem)
  for line in problem:gmatch "[^\n]+" do
    local path, number = line:gsub("^  from ", ""):match "^(.-):(%d+)"
    local text = path and (files.peek(path) or files.peek(files.BUILT_IN .. path:gsub("^demos/", "")))
    if text then return files.without_mark(text), math.tointeger(tonumber(number)) end
  end
end

---@param g topple.Graphics
---@param problem string
---@param area topple.runner.Area
---@return number height
local function paint_excerpt(g, problem, area)
  local text, culprit = find_source(problem)
  if not (text and culprit) then return 0 end
  local rows, number = {}, 0
  for line in text:gsub("%s+$", ""):gmatch "[^\n]*" do
    number = number + 1
    if math.abs(number - culprit) <= AROUND then rows[#rows + 1] = { number, (line:gsub("\t", "    ")) } end
  end
  if #rows == 0 then return 0 end
  local x, y, width = table.unpack(area)
  ui.fill(g, { x, y, width, #rows * ROW + 20 }, ui.PAPER, 8)
  for i, row in ipairs(rows) do
    local middle, is_culprit = y + 10 + (i - 0.5) * ROW, row[1] == culprit
    if is_culprit then ui.fill(g, { x, middle - ROW / 2, width, ROW }, ui.ALARM, nil, 0.18) end
    local color = is_culprit and ui.ALARM or ui.FAINT
    ui.label(g, tostring(row[1]), x + 48, middle, { font = "mono", color = color, align = "right" })
    ui.label(g, row[2], x + 64, middle, { font = "mono", color = is_culprit and ui.INK or ui.DIM, room = width - 76 })
  end
  return #rows * ROW + 36
end

---@param problem string As `report.explain` words it.
function trouble.paint_error(problem)
  display.begin(BACKGROUND)
  local g = ui.begin()
  local x = math.min(48, g.width // 24)
  local y, width = x, g.width - 2 * x
  local message, calls = problem:match "^(.-)\n(  from .*)$"
  ui.fill(g, { 0, 0, g.width, 5 }, ui.ALARM)
  ui.label(g, "The scene stopped", x, y + 10, { size = 15, font = "bold", color = ui.ALARM })
  y = y + 30
  y = y + ui.paragraph(g, (message or problem):sub(1, LONGEST_MESSAGE), { x, y, width }, { size = 20 }) + 18
  y = y + paint_excerpt(g, problem, { x, y, width })
  if calls then
    ui.paragraph(g, calls:sub(1, LONGEST_MESSAGE):gsub("  from", "from"), { x, y, width }, { font = "mono", color = ui.DIM })
  end
  ui.fill(g, { 0, g.height - 48, g.width, 48 }, ui.PAPER)
  ui.hints(g, HINTS, x, g.height - 24)
end

---@param seconds number
function trouble.paint_stall(seconds)
  display.begin(BACKGROUND)
  local g = graphics.screen()
  local x, y = g.width / 2, g.height / 2
  ui.label(g, ("The script has been busy for %d s"):format(seconds // 1), x, y - 16, { size = 22, align = "center" })
  ui.label(g, "Escape interrupts it, and so does saving a file.", x, y + 16, { color = ui.DIM, align = "center" })
end

return trouble
