-- A LÖVE game that checks Topple from inside, for tests/lua/love_spec.lua. It prints a line for each case.
-- The game also holds a copy of tests/data/tiled as maps/.
local draw = require("topple.love").draw
local rope = require "topple.rope"
local soft = require "topple.soft"
local tiled = require "topple.tiled"
local topple = require "topple"

local SIDE = 256
local cases = {}

local function case(name, check) cases[#cases + 1] = { name, check } end

local function new_world() return topple.world { meter = 16, y_down = true, gravity = { 0, 0 } } end

--- Draws on black, and returns a function that gives a pixel's colour as "#rrggbb", and the pixels.
local function picture(paint, width, height)
  local canvas = love.graphics.newCanvas(width or SIDE, height or SIDE)
  canvas:renderTo(function()
    love.graphics.clear(0, 0, 0, 1)
    love.graphics.push()
    paint()
    love.graphics.pop()
  end)
  local pixels = canvas:newImageData()
  return function(x, y) return ("#%02x%02x%02x"):format(love.math.colorToBytes(pixels:getPixel(x, y))) end, pixels
end

local function expect(at, wanted)
  for _, spot in ipairs(wanted) do
    local found = at(spot[1], spot[2])
    assert(found == spot[3], ("%s at %d, %d, and not %s"):format(found, spot[1], spot[2], spot[3]))
  end
end

local function refuses(words, ...)
  local ok, message = pcall(...)
  assert(not ok and message:find(words, 1, true), tostring(message))
end

local RED, GREEN, BLUE, WHITE, BLACK = "#ff0000", "#00ff00", "#0000ff", "#ffffff", "#000000"

--- Writes an image of four squares, red and green over blue and white, to the save folder.
local function write_quarters()
  local pixels = love.image.newImageData(32, 32)
  local rows = { { RED, GREEN }, { BLUE, WHITE } }
  pixels:mapPixel(function(x, y) return topple.color(rows[y < 16 and 1 or 2][x < 16 and 1 or 2]) end)
  pixels:encode("png", "quarters.png")
  return "quarters.png"
end

case("fills each shape, in order", function()
  local world = new_world()
  world:body { circle = 20, position = { 30, 30 }, color = RED, order = 1 }
  world:body { box = { 60, 20 }, position = { 50, 30 }, color = GREEN }
  world:body { capsule = { 60, 20 }, position = { 130, 40 }, angle = math.pi / 2, color = BLUE }
  world:body { box = { 40, 40 }, round = 15, position = { 200, 40 }, color = RED }
  world:body { polygon = { 0, 0, 60, 0, 60, 20, 20, 20, 20, 60, 0, 60 }, position = { 10, 100 }, color = GREEN }
  local ring = { 0, 0, 60, 0, 60, 60, 0, 60, holes = { { 20, 20, 40, 20, 40, 40, 20, 40 } } }
  world:body { polygon = ring, position = { 100, 100 }, color = BLUE }
  world:body { type = "static", chain = { 10, 200.5, 100, 200.5, 100, 250 }, color = WHITE }
  world:body { box = { 20, 20 }, position = { 200, 200 }, visible = false }
  world:body { box = { 20, 20 }, position = { 230, 200 }, enabled = false }
  expect(picture(function() draw(world) end), {
    { 40, 30, RED }, { 70, 30, GREEN }, { 13, 13, BLACK }, { 130, 66, BLUE }, { 122, 68, BLACK }, { 200, 23, RED },
    { 182, 22, BLACK }, { 60, 110, GREEN }, { 50, 140, BLACK }, { 110, 130, BLUE }, { 130, 130, BLACK },
    { 50, 200, WHITE }, { 80, 215, BLACK }, { 200, 200, BLACK }, { 230, 200, BLACK },
  })
end)

case("follows the transform and the blend, and leaves the graphics state alone", function()
  local world = topple.world { gravity = { 0, 0 } }
  world:body { box = { 1, 1 }, position = { 1000, 2 }, vx = 120, color = RED }
  world:step()
  expect(picture(function()
    love.graphics.translate(128, 128)
    love.graphics.scale(20, -20)
    love.graphics.translate(-1000, 0)
    love.graphics.setColor(0, 0, 1)
    draw(world, { blend = 0.5 })
    assert(select(3, love.graphics.getColor()) == 1 and love.graphics.getLineWidth() == 1)
    love.graphics.setColor(1, 1, 1)
  end), { { 148, 88, RED }, { 168, 88, BLACK }, { 128, 88, BLACK } })
end)

case("draws images turned, mirrored, tinted and in part", function()
  local world, path = new_world(), write_quarters()
  world:body { box = { 40, 40 }, position = { 30, 30 }, image = path, color = GREEN }
  world:body { circle = 20, position = { 90, 30 }, angle = math.pi / 2, image = path }
  world:body { position = { 150, 30 }, color = GREEN, parts = { { image = path, scale = { -1, 1 } } } }
  world:body { position = { 210, 30 }, image = { path = path, rect = { 0, 16, 16, 16 }, size = { 40, 10 } } }
  expect(picture(function() draw(world) end), {
    { 20, 20, BLACK }, { 40, 40, GREEN }, { 100, 20, RED }, { 80, 20, BLUE }, { 158, 22, RED }, { 142, 38, WHITE },
    { 170, 30, BLACK }, { 195, 31, BLUE }, { 210, 40, BLACK },
  })
end)

case("cuts an image to its shape, and keeps it in place on the pieces", function()
  local world, path = new_world(), write_quarters()
  local disc = world:body { circle = 30, position = { 50, 50 }, image = { path = path, fit = "clip" } }
  world:body { box = { 100, 40 }, position = { 150, 150 }, image = { path = path, fit = "tile" } }
  local wanted = {
    { 40, 40, RED }, { 60, 40, GREEN }, { 40, 60, BLUE }, { 23, 23, BLACK },
    { 104, 134, RED }, { 124, 134, GREEN }, { 136, 134, RED }, { 136, 154, BLUE }, { 204, 134, BLACK },
  }
  expect(picture(function() draw(world) end), wanted)
  assert(#disc:slice({ 0, 48 }, { 100, 55 }) == 2)
  expect(picture(function() draw(world) end), wanted)
end)

case("draws carved ground, whole and in fragments", function()
  local world = new_world()
  local ground = world:body { type = "static", box = { 240, 100 }, position = { 128, 150 }, color = "#ff000080" }
  ground:carve { circle = 15, position = { 40, 160 } }
  local half_red = "#800000"
  expect(picture(function() draw(world) end), { { 40, 160, BLACK }, { 40, 130, half_red } })
  for x = 80, 200, 30 do ground:carve { circle = 12, position = { x, 100 } } end
  ground:carve { box = { 6, 200 }, position = { 225, 150 } }
  assert(ground.parts[1].fragment)
  local wanted = { { 40, 160, BLACK }, { 110, 105, BLACK }, { 95, 105, half_red }, { 225, 150, BLACK } }
  for x = 10, 218 do wanted[#wanted + 1] = { x, 125, half_red } end -- no seam
  expect(picture(function() draw(world) end), wanted)
end)

case("draws ropes and soft bodies, plain and with images", function()
  local world, path = new_world(), write_quarters()
  local line = rope.new(world, { from = { 20, 20 }, to = { 220, 20 }, width = 8, color = GREEN })
  rope.new(world, { from = { 20, 60 }, to = { 220, 60 }, width = 16, spacing = 50, image = path })
  local ring = { 0, 0, 90, 0, 90, 90, 0, 90, holes = { { 30, 30, 60, 30, 60, 60, 30, 60 } } }
  local jelly = soft.new(world, { polygon = ring, position = { 10, 110 }, color = BLUE })
  soft.new(world, { box = { 80, 80 }, position = { 180, 150 }, image = path })
  expect(picture(function() draw(world) end), {
    { 120, 20, GREEN }, { 120, 27, BLACK }, { 80, 56, RED }, { 110, 56, GREEN }, { 80, 64, BLUE }, { 25, 155, BLUE },
    { 55, 155, BLACK }, { 160, 130, RED }, { 200, 130, GREEN }, { 160, 170, BLUE }, { 225, 150, BLACK },
  })
  line:remove()
  jelly.y = jelly.y + 30
  expect(picture(function() draw(world) end), { { 120, 20, BLACK }, { 55, 155, BLUE }, { 55, 185, BLACK } })
end)

case("draws a translucent liquid evenly, under the transform", function()
  local world = new_world()
  world:body { box = { 20, 20 }, position = { 40, 50 }, color = RED, collide = false, order = -1 }
  world:liquid({ spacing = 4, color = "#0000ff80" }):fill { box = { 80, 40 }, position = { 60, 50 } }
  local wanted = { { 140, 50, "#7f0080" }, { 160, 80, BLACK }, { 60, 50, BLACK } }
  for x = 155, 195 do wanted[#wanted + 1] = { x, 50, "#000080" } end
  expect(picture(function()
    love.graphics.translate(100, 0)
    draw(world)
  end), wanted)
end)

case("draws a liquid under the parts of its order", function()
  local world = new_world()
  world:body { box = { 20, 20 }, position = { 40, 50 }, color = RED, collide = false, order = -1 }
  world:body { box = { 20, 10 }, position = { 60, 40 }, color = RED, collide = false }
  world:liquid({ spacing = 4, color = BLUE }):fill { box = { 80, 40 }, position = { 60, 50 } }
  world:body { box = { 20, 20 }, position = { 80, 50 }, color = RED, collide = false }
  local wanted = { { 40, 50, BLUE }, { 60, 40, RED }, { 60, 60, BLUE }, { 80, 50, RED }, { 60, 80, BLACK } }
  expect(picture(function() draw(world) end), wanted)
end)

case("draws joints, and the overlay when asked", function()
  local world = new_world()
  local ball = world:body { circle = 10, position = { 100, 50 }, color = RED }
  world:joint { type = "rope", a = ball, anchor_b = { 200, 50 } }
  local weights = { world:body { circle = 5, x = 170, y = 200 }, world:body { circle = 5, x = 230, y = 200 } }
  world:joint { type = "pulley", a = weights[1], b = weights[2], over = { { 170, 100 }, { 230, 100 } } }
  local hinges = { world:joint { type = "hinge", a = weights[1] }, world:joint { type = "hinge", a = weights[2] } }
  world:joint { type = "gear", a = hinges[1], b = hinges[2] }
  world:joint { type = "motor", a = weights[1] }
  assert(picture(function() draw(world) end)(200, 100) ~= BLACK)
  world:body { type = "static", box = { 41, 41 }, position = { 100, 150 }, visible = false }
  expect(picture(function() draw(world, { joints = false }) end), { { 150, 50, BLACK }, { 100, 129, BLACK } })
  assert(picture(function() draw(world) end)(150, 50) ~= BLACK)
  assert(picture(function() draw(world, { overlay = "outlines" }) end)(100, 129) ~= BLACK)
  expect(picture(function() draw(world, { overlay = true }) end), { { 100, 50, "#ffd84a" } })
end)

case("draws a map from the game's files as Tiled does", function()
  local world, wanted = new_world(), love.image.newImageData "maps/tour.png"
  local map = tiled.load(world, "./maps/sets/../tour.tmx")
  local _, pixels = picture(function()
    love.graphics.clear(topple.color(map.background))
    draw(world)
  end, wanted:getDimensions())
  local wrong = 0
  wanted:mapPixel(function(x, y, red, green, blue, alpha)
    local r, g, b = pixels:getPixel(x, y)
    if math.max(math.abs(r - red), math.abs(g - green), math.abs(b - blue)) > 3.5 / 255 then
      wrong = wrong + 1
      assert(x > 236 and x < 276 and y > 98 and y < 148, ("at %d, %d"):format(x, y)) -- the slanted tile's edge
    end
    return red, green, blue, alpha
  end)
  assert(wrong < 250, wrong)
end)

case("draws a crater in a map, and nothing else changes", function()
  local world = new_world()
  local map = tiled.load(world, "maps/tour.tmx")
  local whole = picture(function() draw(world) end)
  map.layers.ground.bodies[1]:carve { circle = 20, x = 200, y = 165 }
  local carved = picture(function() draw(world) end)
  for y = 160, 191 do
    for x = 0, SIDE - 1 do
      local distance = math.sqrt((x + 0.5 - 200) ^ 2 + (y + 0.5 - 165) ^ 2)
      if math.abs(distance - 20) > 0.1 then expect(carved, { { x, y, distance < 20 and BLACK or whole(x, y) } }) end
    end
  end
end)

case("draws a loaded world's map as it was", function()
  local world = new_world()
  tiled.load(world, "maps/tour.tmx").objects.crate.body.x = 100
  world:save "level.json"
  local _, wanted = picture(function() draw(world) end)
  local _, found = picture(function() draw(topple.load "level.json") end)
  assert(found:getString() == wanted:getString())
end)

case("draws a slack rope that hangs straight down within its length", function()
  for _, aside in ipairs { 0, 1e-4, 1e-3, 0.01 } do
    local world = new_world()
    local body = world:body { position = { 30 + aside, 140 }, mass = 1 }
    world:joint { type = "rope", a = body, anchor_b = { 30, 100 }, length = 120 }
    local at = picture(function() draw(world) end)
    assert(at(30, 160) ~= BLACK)
    for y = 0, SIDE - 1 do assert(y > 90 and y < 190 or at(29, y) == BLACK and at(30, y) == BLACK, y) end
  end
end)

case("draws while finalisers remove bodies", function()
  local world, image = new_world(), write_quarters()
  for i = 1, 600 do
    local body = world:body { circle = 4, position = { i * 9 % SIDE, 100 }, image = i % 3 == 0 and image or nil }
    world:joint { type = "rope", a = body, anchor_b = { body.x, 0 } }
    getmetatable(newproxy(true)).__gc = function() body:remove() end
    if i % 10 == 0 then draw(world, { overlay = true }) end
  end
end)

case("is refused a way through a channel, and does not crash", function()
  local world, channel = new_world(), love.thread.newChannel()
  local body = world:body { circle = 1, position = { 3, 4 } }
  for _, value in ipairs { world, body, body.position, topple.quat(), world:snapshot(), { body.position } } do
    refuses("love type", channel.push, channel, value)
    refuses("love type", love.event.push, "hit", value)
  end
end)

case("saves to the save folder, and loads from it", function()
  local world = new_world()
  world:body { circle = 8, vx = 5 }
  world:save "slots/één.json"
  assert(love.filesystem.getRealDirectory "slots/één.json" == love.filesystem.getSaveDirectory())
  assert(topple.load("slots/één.json"):hash() == world:hash())
  assert(topple.load(love.filesystem.getSaveDirectory() .. "/slots/één.json"):hash() == world:hash())
  refuses("outside the save folder", world.save, world, "slots/../../out.json")
  refuses("No such file", topple.load, "missing.json")
  refuses("directory", topple.load, "maps")
end)

case("refuses what it cannot draw", function()
  local world, depth = new_world(), love.graphics.getStackDepth()
  refuses("expected a world", draw, {})
  refuses("2D", draw, topple.world3d())
  refuses("did you mean 'overlay'", draw, world, { overly = true })
  refuses("did you mean 'contacts'", draw, world, { overlay = { "contact" } })
  world:body { image = "missing.png" }
  refuses("missing.png", draw, world)
  world:close()
  refuses("closed", draw, world)
  assert(love.graphics.getStackDepth() == depth)
end)

case("gives the same bits in love.thread, whose state closes with worlds still open", function()
  local code = [[
    local world = require("topple").world { threads = 2 }
    world:body { type = "static", box = { 200, 1 } }
    for i = 0, 1499 do world:body { circle = 0.5, x = i % 100 - 50, y = 1 + math.floor(i / 100) } end
    world:run(0.1)
    world:save(... .. ".json")
    love.thread.getChannel("hashes"):push(require("topple").load(... .. ".json"):hash())
  ]]
  local threads, hashes = { love.thread.newThread(code), love.thread.newThread(code) }, love.thread.getChannel "hashes"
  for i, thread in ipairs(threads) do thread:start("thread " .. i) end
  assert(load(code)) "main"
  local hash = hashes:pop()
  for _, thread in ipairs(threads) do
    thread:wait()
    assert(hashes:pop() == hash, thread:getError())
  end
end)

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

-- The game runs twice, since a restart unloads the modules and loads them again.
function love.load()
  local is_restarted = love.filesystem.getInfo "main.json" ~= nil
  for i = is_restarted and #cases or 1, #cases do
    local ok, message = pcall(cases[i][2])
    print(ok and "ok" or ("%s: %s"):format(cases[i][1], message))
  end
  if is_restarted then print "restarted" end
  love.event.quit(is_restarted and 0 or "restart")
end
