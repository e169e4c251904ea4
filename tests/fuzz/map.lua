-- Any bytes as a Tiled map, or as a tileset or a template of one, either load and draw or change nothing.
local reader = dofile "tests/fuzz/reader.lua"
local log = require "topple.log"
local draw_layers = require "topple.draw_layers"
local tiled = require "topple.tiled"
local topple = require "topple"

for _, name in ipairs {
  "hill.png", "sets/blocks.png", "sets/flag.png", "sets/blocks.tsx", "sets/props.tsx", "templates/crate.tx",
} do
  reader.files[name] = assert(reader.read_from_disk("tests/data/tiled/" .. name))
end

function log.write() end

local USER = [[<map width="4" height="2" tilewidth="16" tileheight="16">%s
  <layer><data encoding="csv">1,1,2,3,4,2684354564,1,5</data></layer><objectgroup>%s</objectgroup></map>]]
local USERS = {
  tileset = USER:format('<tileset firstgid="1" source="input"/>', '<object gid="4" rotation="9"/>'),
  template = USER:format('<tileset firstgid="1" source="sets/blocks.tsx"/>', '<object template="input"/>'),
}

local pen = { min = topple.vec(0, -64), max = topple.vec(64, 64), scale = 1, blend = 1 }
function pen.image_size() return 54, 36 end
function pen.sprites(_, _, packed) assert(#packed % 40 == 0) end
function pen.text() end

local function try(path, y_down)
  local world <close> = topple.world { meter = 16, y_down = y_down, threads = 1 }
  world:body { circle = 4 }
  local hash = world:hash()
  local loaded, message = pcall(tiled.load, world, path)
  if loaded then
    reader.check_world(world)
    for _, layer in ipairs(draw_layers.of(world)) do layer.draw(pen) end
    return ""
  end
  reader.check_refusal(message, path)
  assert(world:hash() == hash and #world:bodies() == 1 and not draw_layers.of(world)[1], "the world was changed")
  return message
end

return function(bytes)
  reader.files.input = bytes
  reader.files.user = USERS[try("input", #bytes % 2 == 0):match "expected a Tiled map, got '(%a+)'"]
  if reader.files.user then try("user", true) end
end
