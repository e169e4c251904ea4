-- The runner as a command, with no display.
local support = require "runner_support"

describe("the runner", function()
  local folder

  before_each(function() folder = support.folder() end)
  after_each(function() folder:remove() end)

  local function write_scene(text) folder:write("game.lua", 'local topple = require "topple"\n' .. text) end

  local function output_of(arguments)
    local result = folder:run(arguments)
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  local function assert_fails(arguments, status, message)
    assert.same({ out = "", err = "topple: " .. message .. "\n", status = status }, folder:run(arguments))
  end

  --- 200 by 100 pixels on black, 10 to a unit, with the origin in the middle.
  local function shoot(setup, flags)
    write_scene(([[
      local scene = topple.scene {
        world = topple.world(), background = "#000000", camera = { position = { 0, 0 }, height = 10 },
      }
      local world = scene.world
      %s
      return scene
    ]]):format(setup))
    output_of("game.lua --headless --frames 0 --size 200x100 --screenshot shot.png " .. (flags or ""))
    return folder:picture "shot.png"
  end

  it("prints the hash that the module gives for the same steps", function()
    write_scene [[
      local world = topple.world()
      world:body { type = "static", box = { 20, 1 } }
      for i = 1, 10 do world:body { box = { 1, 1 }, position = { i / 5, 1.5 * i } } end
      return world
    ]]
    local world = dofile(folder.path .. "/game.lua")
    world:run(2)
    assert.equal(world:hash() .. "\n", output_of "--headless --frames=120 game.lua --hash")
  end)

  it("takes 600 steps when headless, unless the scene quits", function()
    write_scene [[
      local scene, last = topple.scene { world = topple.world() }, tonumber((...))
      function scene.update()
        io.write "."
        if scene.world.steps + 1 == last then scene:quit() end
      end
      return scene
    ]]
    assert.equal(600, #output_of "game.lua 1000 --headless")
    assert.equal(5, #output_of "game.lua 5 --headless")
  end)

  it("passes on arguments, and seeds math.random", function()
    write_scene "print(math.random(1 << 40), ...) return topple.world()"
    local plain = output_of "--headless game.lua one -2 -- --three"
    assert.matches("^%d+\tone\t%-2\t%-%-three\n$", plain)
    assert.equal(plain, output_of "--headless game.lua one -2 -- --three")
    assert.not_equal(plain, output_of "--headless --seed 5 game.lua one -2 -- --three")
  end)

  it("requires from beside the scene's file", function()
    folder:write("my game/level.lua", "return require('topple').world()")
    folder:write("my game/main.lua", "print 'loaded' return (require 'level')")
    assert.equal("loaded\n", output_of "'my game/main.lua' --headless")
  end)

  it("carries every module", function()
    local files = support.shell "cd lua && find topple -name '*.lua' ! -name '*.d.lua' ! -path 'topple/types/*'"
    local names = files:gsub("/init%.lua", ""):gsub("%.lua", ""):gsub("/", "."):gsub("\n", " ")
    write_scene "for _, name in ipairs { ... } do require(name) io.write(name, ' ') end return topple.world()"
    assert.matches("topple.scene", names, 1, true)
    assert.equal(names, output_of("game.lua --headless " .. names))
  end)

  it("has a version and help", function()
    assert.matches("^topple %d+%.%d+%.%d+\n$", output_of "--version")
    assert.matches("pile, polygons, tipping.*%-%-screenshot F%.png", output_of "-h")
  end)

  for _, demo in ipairs { "tipping", "polygons", "pile 300" } do
    it("plays the demo " .. demo .. ", the same with the overlay or without", function()
      local flags = " --headless --frames 120 --size 320x180 --hash --screenshot "
      assert.equal(output_of(demo .. flags .. "plain.png"), output_of(demo .. flags .. "overlay.png --overlay"))
      assert.is_true(folder:picture("plain.png").bytes ~= folder:picture("overlay.png").bytes)
    end)
  end

  it("plays the tipping demo by default", function()
    assert.equal(output_of "tipping --headless --frames 5 --hash", output_of "--headless --frames 5 --hash")
  end)

  describe("paints", function()
    it("each shape in its colour, where the camera puts it", function()
      local picture = shoot [[
        world:body { circle = 2, position = { -7, 2 }, color = "#ff0000" }
        world:body { type = "static", box = { 4, 2 }, position = { 5, -3 }, color = "#0000ff" }
        world:body { capsule = { 6, 2 }, angle = math.pi / 2, color = "#00ff00" }
        world:body { box = { 2, 2 }, position = { 5, 3 }, visible = false }
      ]]
      assert.same({ 200, 100 }, { picture.width, picture.height })
      assert.same({ "#ff0000", "#0000ff", "#00ff00" }, { picture:at(30, 30), picture:at(150, 80), picture:at(100, 25) })
      assert.same({ "#000000", "#000000" }, { picture:at(150, 20), picture:at(91, 21) })
      assert.equal(40 * 20, picture:colors()["#0000ff"])
    end)

    it("+y downwards in a y_down world", function()
      local picture = shoot [[
        scene.world = topple.world { y_down = true }
        scene.world:body { circle = 1, position = { 0, 3 }, color = "#ff0000" }
      ]]
      assert.same({ "#000000", "#ff0000" }, { picture:at(100, 20), picture:at(100, 80) })
    end)

    it("smooth edges, and the right area", function()
      local area, shades = 0, 0
      for color, count in pairs(shoot("world:body { type = 'static', circle = 4, color = '#ffffff' }"):colors()) do
        area, shades = area + count * tonumber(color:sub(2, 3), 16) / 255, shades + 1
      end
      assert.near(math.pi * 40 ^ 2, area, 40)
      assert.is_true(shades > 10)
    end)

    it("a concave polygon with no seams", function()
      local picture = shoot "world:body { polygon = { 0, 0, 4, 0, 4, 1, 1, 1, 1, 4, 0, 4 }, color = '#ffffff' }"
      assert.equal(700, picture:colors()["#ffffff"])
    end)

    it("a floor far larger than the view", function()
      local colors = shoot [[
        scene.camera.height = 0.5
        world:body { type = "static", box = { 50000, 50000 }, position = { 0, -25000 }, color = "#ffffff" }
      ]]:colors()
      assert.same({ 10000, 10000 }, { colors["#ffffff"], colors["#000000"] })
    end)

    it("what draw asks for, over the bodies", function()
      local picture = shoot [[
        world:body { box = { 30, 30 }, color = "#0000ff" }
        function scene.draw(g)
          g:line({ -9, 4 }, { 9, 4 }, { color = "#ff0000", width = 4 })
          g:circle({ -6, 0 }, 2, { color = "#00ff00", width = 4 })
          g:box({ 0, 0 }, { 4, 1 }, { color = "#ffff00", fill = true, angle = math.pi / 2 })
          g:polygon({ 4, -2, 8, -2, 8, 2, 6, -1, 4, 2 }, { color = "#ffffff", fill = true })
        end
      ]]
      assert.same({ "#ff0000", "#ff0000", "#0000ff" }, { picture:at(50, 8), picture:at(50, 11), picture:at(50, 12) })
      assert.same({ "#00ff00", "#0000ff" }, { picture:at(20, 50), picture:at(40, 50) })
      assert.same({ "#ffff00", "#0000ff" }, { picture:at(100, 35), picture:at(115, 50) })
      assert.same({ "#ffffff", "#0000ff" }, { picture:at(160, 65), picture:at(160, 45) })
    end)

    it("the centre of mass and the contacts in the overlay", function()
      local picture = shoot([[
        world:body { type = "static", box = { 30, 2 }, position = { 0, -3 } }
        world:body { parts = { { box = { 8, 4 }, mass = 1 }, { mass = 1, position = { 4, 0 } } } }
        world:run(0.2)
      ]], "--overlay")
      assert.equal("#ffd84a", picture:at(120, 50))
      assert.is_true(picture:colors()["#ff5470"] > 10)
    end)
  end)

  describe("gives one message for", function()
    it("a bad flag", function()
      assert_fails("--headles", 2, "unknown flag '--headles' (did you mean '--headless'?)")
      assert_fails("--frames -1", 2, "--frames: expected a count of 0 or more, got '-1'")
      assert_fails("--frames", 2, "--frames: expected a count of 0 or more, got nothing")
      assert_fails("--size 0x10", 2, "--size: expected a size such as 800x600, from 1 to 8192 a side, got '0x10'")
      assert_fails("--screenshot game.lua", 2, "--screenshot: expected a file name that ends in .png, got 'game.lua'")
      assert_fails("--hash=1", 2, "--hash takes no value")
    end)

    it("a scene that is not there", function()
      write_scene ""
      assert_fails("gone.lua", 1, "cannot open 'gone.lua': No such file or directory")
      assert_fails("game", 1, "cannot open 'game': No such file or directory (did you mean 'game.lua'?)")
      assert_fails("piel", 1, "cannot open 'piel': No such file or directory (did you mean 'pile'?)")
      assert_fails(".", 1, "cannot open '.': Is a directory")
    end)

    it("a file that is no scene", function()
      write_scene "topple.world()"
      assert_fails("game.lua", 1, "game.lua: expected it to return a world or a topple.scene, got nil")
      write_scene "return }"
      assert_fails("game.lua", 1, "game.lua:2: unexpected symbol near '}'")
      write_scene "error {}"
      assert_fails("game.lua", 1, "the scene raised a table\n  from game.lua:2")
    end)

    it("an error in update, with the scene's own calls", function()
      write_scene [[local function jump() error "boom" end
        return topple.scene { world = topple.world(), update = function() jump() end }]]
      assert_fails("game.lua --headless --hash", 1, "game.lua:2: boom\n  from game.lua:3")
    end)

    it("an error in a handler", function()
      write_scene [[local world = topple.world()
        world:on("step", function() error "boom" end)
        return world]]
      assert_fails("game.lua --headless", 1, "game.lua:3: boom")
    end)

    it("a world that was closed", function()
      write_scene "local world <close> = topple.world() return world"
      assert_fails("game.lua --headless", 1, "the world is closed")
    end)

    it("an error in draw", function()
      write_scene "return topple.scene { world = topple.world(), draw = function(g) g:circle(0, 0) end }"
      local message = "game.lua:2: g:circle: radius: expected a number, 0 or more, got nil"
      assert_fails("game.lua --headless --screenshot shot.png", 1, message)
    end)

    it("a picture that cannot be written", function()
      local message = "cannot write 'nowhere/shot.png': No such file or directory"
      assert_fails("polygons --headless --size 8x8 --screenshot nowhere/shot.png", 1, message)
    end)

    it("having no display", function()
      assert_fails("polygons", 3, "cannot open a window: there is no display (try --headless)")
    end)
  end)
end)
