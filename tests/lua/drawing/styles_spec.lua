-- Transforms, added light, fonts, image fills, holes and meshes.
local Painting = require "support.painting"
local support = require "runner_support"

local painting
local ink, at = Painting.ink, Painting.at

setup(function()
  painting = Painting.new()
  painting:image("quarters.png", { "rg", "bw" })
end)
teardown(function() painting.folder:remove() end)

local function worst_difference(first, second)
  local worst = 0
  for i = 1, #first.bytes do worst = math.max(worst, math.abs(first.bytes:byte(i) - second.bytes:byte(i))) end
  return worst
end

describe("g:push", function()
  it("scales, turns and then moves what is drawn, and nests", function()
    local pushed = painting:hud [[
      g:push { position = { 100, 20 } }
      g:push { position = { 0, 30 }, angle = math.pi / 2, scale = 2 }
      g:box(10, 0, 10, 20, { color = "#ff0000", fill = true })
      g:text("Tt", 0, 20)
      g:image("quarters.png", 0, -30, { size = 10 })
      g:pop()
      g:circle(-80, 0, 5)
      g:pop()
      g:line(0, 95, 50, 95)
    ]]
    assert.is_true(worst_difference(pushed, painting:hud [[
      g:box(100, 70, 40, 20, { color = "#ff0000", fill = true })
      g:text("Tt", 60, 50, { size = 36, angle = math.pi / 2 })
      g:image("quarters.png", 160, 50, { size = 20, angle = math.pi / 2 })
      g:circle(20, 20, 5)
      g:line(0, 95, 50, 95)
    ]]) <= 2)
  end)

  it("makes an ellipse of a circle, and nothing of a scale of 0", function()
    local area, box = ink(painting:draw [[
      g:push { scale = { 4, -1 } } g:circle(0, 0, 2, { color = "white", fill = true }) g:pop()
      g:push { scale = 0 } g:line(0, 0, 1, 1, { width = 90 }) g:text("x", 0, 0) g:pop()
      for _ = 1, 30 do g:push { scale = 1e30 } end
      g:circle(0, 0, 1, { fill = true })
    ]])
    assert.near(math.pi * 80 * 20, area, 25)
    assert.same({ 20, 30, 180, 70 }, box)
  end)

  it("ends with the function that called it", function()
    assert.equal("#ff0000 #00ff00", at(painting:shoot [[
      world:body { circle = 1, color = "#ff0000" }
      function scene.backdrop(g) g:push { position = { 50, 0 } } end
      function scene.draw(g) g:circle(5, 0, 1, { color = "#00ff00", fill = true }) end
    ]], 100, 50, 150, 50))
  end)
end)

describe("`blend = 'add'`", function()
  it("adds light with every kind of call, however many there are", function()
    local picture = painting:shoot [[
      scene.background = "#000080"
      function scene.hud(g)
        for i = 0, 49 do g:circle(4 * i + 2, 90, 2, { color = "#f008", fill = true, blend = "add" }) end
        g:rect(0, 0, 90, 60, { color = "#804000", fill = true, blend = "add" })
        g:line(0, 10, 90, 10, { color = "#ff2000", width = 6, blend = "add" })
        g:image("quarters.png", 120, 20, { size = 40, blend = "add" })
        g:mesh({ 150, 0, 200, 0, 200, 50 }, { 1, 2, 3 }, { color = "#00ff00", blend = "add" })
        g:rect(0, 40, 20, 20, { color = "#804000", fill = true })
      end
    ]]
    assert.equal("#804080 #ff6080 #ff0080 #00ff80", at(picture, 50, 30, 50, 10, 110, 10, 190, 10))
    assert.equal("#880080 #880080 #804000", at(picture, 2, 90, 198, 90, 10, 50))
  end)
end)

describe("a font from a file", function()
  it("draws and measures as the same font does when it is built in", function()
    local path = support.shell "ls /usr/share/fonts/truetype/*/DejaVuSansMono.ttf":match "[^\n]+"
    painting.folder:write("own.ttf", support.read(path))
    local code = "g:text('Wig', 10, 10, { size = 40, font = %q }) print(g:measure('Wig', { font = %q }))"
    local own, own_size = painting:hud(code:format("own.ttf", "own.ttf"))
    local built_in, size = painting:hud(code:format("mono", "mono"))
    assert.same({ 0, size }, { worst_difference(own, built_in), own_size })
    assert.is_true(ink(own) > 300)
  end)
end)

describe("an image with a `fit`", function()
  local ELL = "polygon = { -4, -4, 4, -4, 4, 0, 0, 0, 0, 4, -4, 4 }"

  it("fills its part's outline, upright either way up, and turns and mirrors with it", function()
    local places = { 80, 30, 120, 30, 80, 70, 120, 70 }
    for spec, expected in pairs {
      [""] = "#ff0000 #000000 #0000ff #ffffff",
      ["type = 'static'"] = "#ff0000 #000000 #0000ff #ffffff",
      ["angle = math.pi"] = "#ffffff #0000ff #000000 #ff0000",
      ["scale = { -1, 1 }, color = '#ff00ff'"] = "#000000 #ff0000 #ff00ff #0000ff",
    } do
      local code = ("world:body { %s, image = { 'quarters.png', fit = 'clip' }, %s }"):format(ELL, spec)
      assert.equal(expected, at(painting:shoot(code), table.unpack(places)), spec)
    end
    assert.equal("#ff0000 #ffffff #000000", at(painting:shoot [[
      scene.world = topple.world { y_down = true }
      scene.world:body { circle = 4, image = { path = "quarters.png", fit = "clip" } }
    ]], 90, 40, 110, 60, 64, 14))
  end)

  it("repeats from the top left of its box", function()
    local code = "world:body { %s, image = { 'quarters.png', fit = 'tile', size = { 2, 2 } } }"
    local picture = painting:shoot(code:format(ELL))
    assert.equal("#ff0000 #00ff00 #ff0000 #ffffff #000000", at(picture, 65, 15, 75, 15, 85, 15, 135, 85, 125, 15))
  end)

  it("stays where its `box` is whatever the shape, through a save and a snapshot", function()
    local picture = painting:shoot [[
      local image = { path = "quarters.png", fit = "clip", box = { { -4, -4 }, { 4, 4 } } }
      local body = world:body { polygon = { 1, 1, 9, 1, 9, 3, 1, 3 }, image = image }
      local before = world:snapshot()
      body.image = nil
      world:restore(before)
      world:save "saved.json"
      scene.world = topple.decode(topple.load("saved.json"):encode())
    ]]
    assert.equal("#00ff00 #00ff00 #000000", at(picture, 115, 25, 135, 35, 160, 30))
  end)

  it("fills a g:polygon as it does a part", function()
    local image = "image = { 'quarters.png', fit = 'tile', size = { 3, 2 } }"
    local part = painting:shoot(("world:body { polygon = { -4, -2, 4, -2, 0, 4 }, angle = 0.5, %s }"):format(image))
    local drawn = painting:draw(("g:polygon({ -4, -2, 4, -2, 0, 4 }, { angle = 0.5, %s })"):format(image))
    assert.is_true(worst_difference(part, drawn) <= 3 and ink(drawn) > 1000)
  end)
end)

describe("a polygon with holes", function()
  it("covers just its area, with no overlap, whichever way its rings run", function()
    for seed = 1, require "support.trials"(3) do
      local picture, area = painting:shoot(([[
        math.randomseed(%d)
        local function ring(x, y, low, high, count)
          local points, turn = {}, (math.random(2) * 2 - 3) * 2 * math.pi / count
          for i = 1, count do
            points[i] = topple.vec(x, y) + topple.vec(low + (high - low) * math.random(), 0):rotated(i * turn)
          end
          return points, math.abs(topple.geometry.area(points))
        end
        local outline, area = ring(100, 50, 42, 49, 24)
        outline.holes = {}
        for i = 0, 8 do
          local hole, size = ring(80 + i %% 3 * 20, 30 + i // 3 * 20, 5, 9, 7)
          outline.holes[i + 1], area = hole, area - size
        end
        print(area)
        function scene.hud(g) g:polygon(outline, { color = "#ff000080", fill = true }) end
      ]]):format(seed))
      assert.near(tonumber(area) * 128 / 255, ink(picture), 8)
      assert.equal("#000000 #800000", at(picture, 100, 50, 110, 40))
    end
  end)
end)

describe("a translucent concave part", function()
  it("shows no seams between its pieces", function()
    for _, kind in ipairs { "static", "dynamic" } do
      local picture = painting:shoot(([[
        world:body {
          type = %q, color = "#ff000080", angle = 0.1,
          polygon = { -9, -4, 9, -4, 9, 4, 7, 3, 5, 4, 2, 3, 0, 4, -3, 3, -5, 4, -7, 3, -9, 4 },
        }
      ]]):format(kind))
      for x = 20, 180 do
        for y = 32, 78 do assert.equal("#800000", picture:at(x, y)) end
      end
    end
  end)
end)

describe("carved ground", function()
  it("shows no seams, in a colour or an image, opaque or not", function()
    painting:image("red.png", { "r" })
    for look, color in pairs {
      ["color = '#ff0000'"] = "#ff0000",
      ["color = '#ff000080'"] = "#800000",
      ["image = { 'red.png', fit = 'tile' }"] = "#ff0000",
    } do
      local picture, printed = painting:shoot(([[
        local ground = world:body { type = "static", box = { 22, 12 }, %s }
        local craters = {}
        for i = 1, 12 do
          craters[i] = topple.vec(1.5 * i - 10, 4 * math.sin(i))
          ground:carve { circle = 0.9, position = craters[i] }
        end
        for i = 0, 200 * 100 - 1 do
          local point, gap = topple.vec(i %% 200 - 99.5, 49.5 - i // 200) / 10, math.huge
          for _, crater in ipairs(craters) do gap = math.min(gap, point:distance(crater) - 0.9) end
          io.write(gap > 0.1 and "#" or gap < -0.2 and "." or "?")
        end
      ]]):format(look))
      local wrong = 0
      for i = 0, #printed - 1 do
        local expected = ({ ["#"] = color, ["."] = "#000000" })[printed:sub(i + 1, i + 1)]
        if expected and picture:at(i % 200, i // 200) ~= expected then wrong = wrong + 1 end
      end
      assert.equal(0, wrong, look)
    end
  end)
end)

describe("a part's outline", function()
  it("runs round its holes, and round the thickness of a chain", function()
    local picture = painting:shoot [[
      local holes = { { -7, -1, -5, -1, -5, 1, -7, 1 } }
      world:body { polygon = { -9, -3, -3, -3, -3, 3, -9, 3, holes = holes }, color = "white" }
      world:body { type = "static", chain = { 2, 0, 5, 0, 8, 3 }, round = 1, color = "white" }
    ]]
    assert.equal("#000000 #ffffff #ffffff #000000", at(picture, 40, 50, 40, 30, 130, 42, 130, 37))
    assert.not_equal("#ffffff", picture:at(40, 39))
  end)
end)

describe("g:mesh", function()
  it("draws triangles with a colour or a place in an image for each point, and smooth outer edges", function()
    local picture = painting:hud [[
      local square = { 1, 2, 3, 1, 4, 3 }
      g:mesh({ 0, 0, 80, 0, 80, 80, 0, 80 }, square, { image = "quarters.png", uvs = { 1, 0, 0, 0, 0, 1, 1, 1 } })
      local colors = { "#ff0000", "#0000ff", "#0000ff", "#ff0000" }
      g:mesh({ { 100, 10 }, { 201, 10 }, { 201, 50 }, { 100, 90 } }, square, { colors = colors })
    ]]
    assert.equal("#00ff00 #ff0000 #ffffff #0000ff", at(picture, 20, 20, 60, 20, 20, 60, 60, 60))
    assert.matches("^#[78][f0]00[78][f0]$", picture:at(150, 30))
    assert.not_equal("#000000", picture:at(150, 70))
    assert.equal("#000000", picture:at(150, 72))
  end)
end)

describe("the camera", function()
  it("turns, with its conversions and what `g` says is seen", function()
    local picture, printed = painting:shoot [[
      local camera = scene.camera
      camera.position, camera.angle = { 1, 0 }, math.pi / 2
      for i = 1, 40 do world:body { box = { 1, 3 }, x = 1, y = 6, color = "#ff0000" } end
      local function show(vector) io.write(("%.0f %.0f; "):format(vector:unpack())) end
      function scene.draw(g) show(g.min) show(camera:to_screen { 1, 6 }) show(camera:to_world { 200, 0 }) end
    ]]
    assert.equal("#ff0000 #ff0000 #000000", at(picture, 160, 50, 172, 50, 160, 58))
    assert.equal("-4 -10; 160 50; -4 10; ", printed)
  end)
end)

describe("scene.resolution", function()
  it("lays the scene out at that size, in the middle of the window, and cuts off what lies outside", function()
    local picture, printed = painting:shoot [[
      scene.resolution, scene.background = { 40, 40 }, "#0000ff"
      world:body { type = "static", box = { 90, 2 }, y = -4, color = "#00ff00" }
      function scene.hud(g) g:rect(g.width - 10, 0, 50, 10, { color = "#ff0000", fill = true }) end
      display.open_picture(200, 100)
      print(frame.paint(scene):to_world(150, 0))
      print(display.size())
    ]]
    assert.same({ 125, 0, 150, 25 }, select(2, ink(picture)))
    assert.equal("#000000 #0000ff #00ff00 #000000", at(picture, 49, 50, 50, 50, 149, 90, 150, 90))
    assert.equal("5.0\t5.0\n200\t100\n", printed)
  end)
end)

describe("a mistake", function()
  it("is named", function()
    painting.folder:write("bad.ttf", "not a font")
    local mistakes = {
      { "g:push { postion = { 1, 1 } }", "did you mean 'position'" },
      { "g:pop()", "there is no g:push to undo" },
      { "g.colour = 1", "g.colour cannot be assigned" },
      { "g:line(0, 0, 1, 1, { blend = 'ad' })", "did you mean 'add'" },
      { "g:text('x', 0, 0, { font = 'none.ttf' })", "cannot read the font 'none.ttf'" },
      { "g:text('x', 0, 0, { font = 'bad.ttf' })", "not a TrueType or OpenType font" },
      { "g:mesh({ 0, 0, 1, 1 }, { 1, 2, 3 })", "triangles[3]: expected an index from 1 to 2, got 3" },
      { "g:mesh({ 0, 0 }, {}, { image = 'quarters.png' })", "an image needs `uvs`" },
      { "g:mesh({ 0, 0 }, {}, { colors = {} })", "one for each of the 1 points" },
      { "g:polygon({ 0, 0, 1, 0, 0, 1, holes = { { 0, 0 } } })", "holes[1]: expected 3 or more points" },
      { "g:polygon({ 0, 0, 1, 0, 0, 1 }, { image = { 'quarters.png', fit = 'til' } })", "did you mean 'tile'" },
      { "world:body { image = { 'a.png', box = { { 1, 1 }, { 0, 0 } } } }", "expected min below max" },
      { "world:body { image = { path = 3 } }", "image.path: expected the path of a file, got 3" },
      { "scene.camera.angel = 1", "did you mean 'angle'" },
      { "scene.resolution = { 0, 10 }", "scene.resolution: expected" },
    }
    local calls = {}
    for i, mistake in ipairs(mistakes) do calls[i] = ("print(pcall(function() %s end))"):format(mistake[1]) end
    local script = ("function scene.hud(g) %s end paint()"):format(table.concat(calls, "\n"))
    local lines = painting:run(script):gmatch "[^\n]+"
    for _, mistake in ipairs(mistakes) do assert.matches(mistake[2], lines(), 1, true) end
  end)
end)

describe("with no OpenGL", function()
  it("a frame can be built, and only saving it fails", function()
    local script = "world:body { circle = 1 } paint() print(display.save 'never.png')"
    assert.matches("needs OpenGL 3.3 or OpenGL ES 3", painting:run(script, "SDL_VIDEO_EGL_DRIVER=none.so"), 1, true)
  end)
end)
