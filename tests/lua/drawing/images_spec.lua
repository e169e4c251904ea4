local Painting = require "support.painting"
local support = require "runner_support"

local painting
local ink, at = Painting.ink, Painting.at

setup(function() painting = Painting.new() end)
teardown(function() painting.folder:remove() end)

before_each(function() painting:image("art/quarters.png", { "rg", "bw" }) end)

local UPRIGHT = "#ff0000 #00ff00 #0000ff #ffffff"

local function quarters(picture) return at(picture, 90, 40, 110, 40, 90, 60, 110, 60) end

describe("a TGA image", function()
  local SHOW = "scene.world:body { image = 'art/a.TGA', box = { 6, 4 } }"

  local function tga(options)
    local path = support.quote(painting.folder.path .. "/art/quarters.png")
    return (support.shell(("pngtopnm %s | pnmdepth 255 2>/dev/null | pamtotga -quiet %s"):format(path, options)))
  end

  it("is drawn, with a palette or without, packed or plain, and even if it is really a PNG", function()
    local png = support.read(painting.folder.path .. "/art/quarters.png")
    for _, bytes in ipairs { tga "-rgb", tga "-rgb -norle", tga "-cmap", tga "-cmap -norle", png } do
      painting.folder:write("art/a.TGA", bytes)
      assert.equal(UPRIGHT, quarters(painting:shoot(SHOW)))
    end
  end)

  it("is refused if it is cut off or too large", function()
    local whole = tga "-rgb"
    local huge = whole:sub(1, 12) .. ("<I2I2"):pack(60000, 60000) .. whole:sub(17)
    for bytes, cause in pairs { [whole:sub(1, -3)] = "it is cut off", [huge] = "it is too large: 60000 by 60000" } do
      painting.folder:write("art/a.TGA", bytes)
      assert.matches("'art/a.TGA': " .. cause, painting:try(SHOW .. " paint()").err, 1, true)
    end
  end)
end)

describe("a part's image", function()
  local function shoot(fields, before)
    local script = "%s scene.world:body { image = 'art/quarters.png', %s }"
    return painting:shoot(script:format(before or "", fields))
  end

  it("fills its shape's box, upright in either kind of world", function()
    local picture = shoot "box = { 6, 4 }"
    assert.equal(UPRIGHT, quarters(picture))
    assert.equal(200 * 100 - 60 * 40, picture:colors()["#000000"])
    assert.equal(UPRIGHT, quarters(shoot("circle = 2", "scene.world = topple.world { y_down = true }")))
    assert.equal(UPRIGHT, quarters(shoot "polygon = { 1, 1, 5, 1, 1, 5 }, position = { -3, -3 }"))
  end)

  it("turns, mirrors and is tinted with its part", function()
    assert.equal("#00ff00 #ffffff #ff0000 #0000ff", quarters(shoot "box = { 4, 4 }, angle = math.pi / 2"))
    assert.equal("#00ff00 #ff0000 #ffffff #0000ff", quarters(shoot "box = { 2, 2 }, scale = { -2, 2 }"))
    assert.equal("#ff0000 #00ff00 #000000 #ffff00", quarters(shoot "box = { 4, 4 }, color = '#ffff00'"))
  end)

  it("takes a rect and a size, needs no shape, and shows while its body is out of view", function()
    local picture = painting:shoot [[
      local image = { path = "art/quarters.png", rect = { 1, 0, 1, 1 }, size = { 84, 2 } }
      world:body { color = "black", x = 30, parts = { { x = 10, image = image } } }
    ]]
    assert.equal(120 * 20, picture:colors()["#00ff00"])
  end)

  it("lets what is behind show through, in order", function()
    painting:image("hole.png", { "r." })
    local picture = painting:shoot [[
      world:body { box = { 4, 4 }, image = "hole.png", order = 1 }
      world:body { box = { 9, 9 }, color = "#0000ff" }
    ]]
    assert.equal("#ff0000 #0000ff #ff0000 #0000ff", quarters(picture))
  end)

  it("is found beside the scene's file, and is an error if it is not", function()
    painting.folder:write("art/game.lua", [[
      local world = require("topple").world()
      world:body { box = { 4, 4 }, image = ... }
      return world
    ]])
    local run = painting.folder:run "art/game.lua quarters.png --headless --frames 0 --size 200x100 --screenshot a.png"
    assert.same({ 0, UPRIGHT }, { run.status, quarters(painting.folder:picture "a.png") })
    run = painting.folder:run "art/game.lua gone.png --headless --frames 0 --screenshot a.png"
    assert.equal(1, run.status)
    assert.matches("cannot read the image 'gone.png': No such file or directory", run.err)
  end)
end)

describe("g:image", function()
  local function hud(options) return painting:hud(("g:image('art/quarters.png', 100, 50, { %s })"):format(options)) end

  it("is centred, at its own size in the hud and a metre across in the world", function()
    assert.equal(UPRIGHT, at(hud "", 99, 49, 100, 49, 99, 50, 100, 50))
    assert.equal(200 * 100 - 100, painting:draw("g:image('art/quarters.png', 0, 0)"):colors()["#000000"])
  end)

  it("is sized, flipped, turned and aligned", function()
    assert.equal(UPRIGHT, quarters(hud "size = 40"))
    assert.equal("#00ff00 #ff0000 #ffffff #0000ff", quarters(hud "size = { 90, 30 }, flip = 'x'"))
    assert.equal("#0000ff #ffffff #ff0000 #00ff00", quarters(hud "size = 40, flip = 'y'"))
    assert.equal("#0000ff #ff0000 #ffffff #00ff00", quarters(hud "size = 40, angle = math.pi / 2"))
    local corner = hud "size = 30, rect = { 0, 0, 1, 1 }, align = 'left', valign = 'bottom'"
    assert.same({ 900, { 100, 20, 130, 50 } }, { ink(corner) })
  end)

  it("keeps pixels square unless it is to be smooth, and has soft edges when turned", function()
    assert.equal(32 * 32, hud("size = 64"):colors()["#ff0000"])
    assert.is_true(hud("size = 64, smooth = true"):colors()["#ff0000"] < 20 * 20)
    local turned = hud "size = 50, rect = { 0, 0, 1, 1 }, angle = 0.3"
    assert.near(2500, ink(turned), 10)
    assert.is_true(turned:colors()["#ff0000"] < 2450)
  end)

  it("gives back every pixel at its own size", function()
    math.randomseed(2)
    local rows, expected = {}, { r = "#ff0000", g = "#00ff00", b = "#0000ff" }
    for y = 1, 100 do rows[y] = ("."):rep(200):gsub(".", function() return ({ "r", "g", "b" })[math.random(3)] end) end
    painting:image("noise.png", rows)
    local picture, wrong = painting:hud "g:image('noise.png', 100, 50)", 0
    for y, row in ipairs(rows) do
      for x = 1, #row do wrong = wrong + (picture:at(x - 1, y - 1) == expected[row:sub(x, x)] and 0 or 1) end
    end
    assert.equal(0, wrong)
  end)

  it("averages when it shrinks", function()
    local rows = {}
    for i = 1, 64 do rows[i] = ("r..."):rep(16) end
    painting:image("stripes.png", rows)
    assert.equal(25, painting:hud("g:image('stripes.png', 100.5, 50.5, { size = 5 })"):colors()["#400000"])
  end)

  it("gives its size, or why it has none", function()
    local _, printed = painting:hud "print(g:image_size 'art/quarters.png') print(g:image_size 'art')"
    assert.equal("2\t2\nnil\tcannot read the image 'art': Is a directory\n", printed)
  end)

  it("refuses every truncated or damaged file without harm, or draws it", function()
    local run = painting:try [[
      display.open_picture(200, 100)
      local g = require("topple.runner.graphics").screen(scene)
      local whole, refused = io.open("art/quarters.png", "rb"):read "a", 0
      for i = 0, 2 * #whole - 1 do
        local name, at = i .. ".png", i // 2
        io.open(name, "wb"):write(whole:sub(1, at), i % 2 == 0 and "" or "\xfe" .. whole:sub(at + 2)):close()
        if not pcall(g.image, g, name, 0, 0) then refused = refused + 1 end
      end
      print(refused / #whole)
    ]]
    assert.equal(0, run.status)
    assert.is_true(tonumber(run.out) > 1)
  end)
end)

describe("g:sprites", function()
  it("lays tiles with no seams and none of their neighbours in the sheet, at any zoom", function()
    painting:image("sheet.png", { "rrrrrr", "rggggr", "rggggr", "rrrrrr" })
    for _, height in ipairs { 0.77, 3.1, 10, 37.3 } do
      local picture = painting:shoot(([[
        scene.camera = { position = { 0.123, -0.456 }, height = %g }
        local tiles = {}
        for i = 0, 80 * 40 - 1 do
          table.move({ i %% 80 - 40, i // 80 - 19, 1, 0, 0, -1, 1, 1, 4, 2 }, 1, 10, #tiles + 1, tiles)
        end
        function scene.draw(g) g:sprites("sheet.png", tiles) end
      ]]):format(height))
      assert.equal(200 * 100, picture:colors()["#00ff00"])
    end
  end)

  it("takes packed floats, an offset and a colour to leave out", function()
    local picture = painting:draw [[
      local sprite = string.pack(("f"):rep(10), -5, 2, 4, 0, 0, -4, 0, 0, 0, 0)
      g:sprites("art/quarters.png", sprite, { offset = { 3, 0 }, transparent = "#00ff00" })
    ]]
    assert.equal("#ff0000 #000000 #0000ff #ffffff", quarters(picture))
  end)

  it("draws only the triangles that are given", function()
    local picture = painting:draw [[
      g:sprites("art/quarters.png", { -2, 2, 4, 0, 0, -4, 0, 0, 0, 0 }, { triangles = { 0, 0, 1, 0, 1, 0.9 } })
    ]]
    assert.matches("^#%x+ #00ff00 #000000 #%x+$", quarters(picture))
  end)
end)

it("pictures stay right while a changing size fills the atlas and empties it", function()
  local picture = painting:shoot [[
    local size = 0
    function scene.hud(g)
      g:text("ABCDEFGH", 0, 0, { size = 100 + size % 280, color = "black", font = size % 2 == 0 and "bold" or nil })
      g:image("art/quarters.png", 100, 50, { size = 500, transparent = { size / 255, 0.5, 0.5 } })
    end
    for i = 1, 90 do size = i paint() end
  ]]
  assert.equal(UPRIGHT, quarters(picture))
end)
