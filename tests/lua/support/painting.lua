-- For specs on what the runner draws. A script gets a black scene of 200 by 100 pixels, with 10 to a unit and the
-- origin in the middle; `how` is given to frame.paint, and `density` to the picture.
local assert = require "luassert"
local support = require "runner_support"

local PRELUDE = ([[
  local topple, display = require "topple", require "topple.runner.display"
  local frame = require "topple.runner.frame"
  local world = topple.world()
  local scene = topple.scene { world = world, background = "#000000", camera = { position = { 0, 0 }, height = 10 } }
  local how, density = {}, 1
  local function paint() display.open_picture(200, 100, density) frame.paint(scene, how) end
]]):gsub("\n", " ")

local Painting = {}
Painting.__index = Painting

function Painting.new() return setmetatable({ folder = support.folder() }, Painting) end

function Painting:try(script, environment)
  self.folder:write("script.lua", PRELUDE .. script)
  return self.folder:run("exec script.lua", environment)
end

--- Returns what the script printed.
function Painting:run(script, environment)
  local run = self:try(script, environment)
  assert.same({ 0, "" }, { run.status, run.err })
  return run.out
end

--- Returns the picture, and what the script printed.
function Painting:shoot(script)
  local printed = self:run(script .. "\npaint() frame.save 'shot.png'")
  return self.folder:picture "shot.png", printed
end

function Painting:hud(calls) return self:shoot("function scene.hud(g) " .. calls .. " end") end

function Painting:draw(calls) return self:shoot("function scene.draw(g) " .. calls .. " end") end

--- Writes a PNG from rows of letters: red, green, blue, white, magenta, and a dot for nothing.
function Painting:image(name, rows)
  local bytes = { r = "\xff\0\0\xff", g = "\0\xff\0\xff", b = "\0\0\xff\xff", w = "\xff\xff\xff\xff" }
  bytes.m, bytes["."] = "\xff\0\xff\xff", "\xff\xff\xff\0"
  local header = "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"
  local path = self.folder:write(name, header:format(#rows[1], #rows) .. table.concat(rows):gsub(".", bytes))
  self.folder:write(name, (support.shell("pamtopng " .. support.quote(path))))
end

--- How much red there is in all, in pixels; and the box that holds it, with the right and bottom just past it.
function Painting.ink(picture)
  local area, box = 0, { math.huge, math.huge, 0, 0 }
  for i = 0, picture.width * picture.height - 1 do
    local red, x, y = picture.bytes:byte(3 * i + 1), i % picture.width, i // picture.width
    area = area + red / 255
    if red > 64 then
      box = { math.min(box[1], x), math.min(box[2], y), math.max(box[3], x + 1), math.max(box[4], y + 1) }
    end
  end
  return area, box
end

--- The colours at x, y, x, y, ..., with spaces between.
function Painting.at(picture, ...)
  local places, colors = { ... }, {}
  for i = 1, #places, 2 do colors[#colors + 1] = picture:at(places[i], places[i + 1]) end
  return table.concat(colors, " ")
end

return Painting
