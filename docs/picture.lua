-- The README's picture: a moment from each of eight demos, the games played by their test pilots. To remake it:
--   scripts/run docs/picture.lua --headless --frames 1 --size 1600x560 --screenshot docs/picture.png
local topple = require "topple"
local display = require "topple.runner.display"
local files = require "topple.files"
local frame = require "topple.runner.frame"
local source = require "topple.playback.source"

local WIDTH, HEIGHT, COLUMNS, GAP = 1600, 560, 4, 8
local MOMENTS = {
  { "slingshot", seconds = 9.35, camera = { position = { 23, 4.6 }, height = 11.5 } },
  { "furniture", seconds = 1.6 },
  { "swarm", seconds = 8, camera = { height = 110 } },
  { "platformer", seconds = 3.05, camera = { position = { 408, 196 }, height = 140 } },
  { "boats", seconds = 7.1, camera = { offset = { 5, 1.2 }, height = 11 } },
  { "hills", seconds = 8.4, camera = { offset = { 4, 1 }, height = 8 } },
  { "stairs", seconds = 5.5 },
  { "bridge", seconds = 4.2, camera = { position = { 6, -0.5 }, height = 11 } },
}

local here = files.directory or ""
local tile = topple.vec((WIDTH + GAP) // COLUMNS - GAP, (HEIGHT + GAP) // (#MOMENTS // COLUMNS) - GAP)

local function play(moment)
  local pilot = loadfile(here .. "../tests/lua/pilots/" .. moment[1] .. ".lua")
  math.randomseed(1)
  local scene = source.run(source.find("../demos/" .. moment[1] .. ".lua", here, {}), {})
  for field, value in pairs(moment.camera or {}) do scene.camera[field] = value end
  if moment.camera and moment.camera.position then scene.camera.follow = nil end
  scene.hud = nil
  scene:run(moment.seconds, pilot and pilot()(scene))
  return scene
end

display.open_picture(tile.x // 1 | 0, tile.y // 1 | 0)
for _, moment in ipairs(MOMENTS) do
  moment.path = os.tmpname()
  frame.paint(play(moment))
  frame.save(moment.path)
end
display.open_picture(WIDTH, HEIGHT)

return topple.scene {
  world = topple.world(),
  background = "#10131f",
  hud = function(g)
    for i, moment in ipairs(MOMENTS) do
      local corner = topple.vec((i - 1) % COLUMNS * (tile.x + GAP), (i - 1) // COLUMNS * (tile.y + GAP))
      g:image(moment.path, corner + tile / 2, { size = tile })
      os.remove(moment.path)
    end
  end,
}
