-- What the runner draws of a Tiled map.
local maps = require "support.maps"
local support = require "runner_support"

local SKY, EARTH, GRASS, HILL = "#102030", "#a06030", "#40a040", "#305070"
local SHEET = '<tileset firstgid="1" source="sets/blocks.tsx"/><tileset firstgid="7" source="sets/props.tsx"/>'

describe("the runner, with a Tiled map,", function()
  local folder
  setup(function()
    folder = support.folder()
    support.shell(("cp -R %s. %s"):format(maps.DATA, support.quote(folder.path)))
  end)
  teardown(function() folder:remove() end)

  local function shoot(arguments)
    local result = folder:run("--headless --size 320x192 --screenshot shot.png --frames 0 " .. arguments)
    assert.equal(0, result.status, result.err)
    return folder:picture "shot.png", result.err
  end

  --- One of the map's pixels is one of the picture's. `script` may change `map` and `camera`.
  local function view(path, script, arguments, y_up)
    folder:write("view.lua", ([[
      local topple = require "topple"
      local scale = %s and 1 / 16 or 1
      local world = topple.world { meter = 16 * scale, y_down = scale == 1 }
      local map = require("topple.tiled").load(world, %q, { scale = scale })
      local camera = { position = { 160 * scale, scale == 1 and 96 or -6 }, height = 192 * scale }
      %s
      return topple.scene { world = world, camera = camera, background = %q }
    ]]):format(y_up, path, script or "", SKY))
    return shoot("view.lua " .. (arguments or ""))
  end

  local function view_of(inside, width, height, ...)
    folder:write("map.tmx", maps.tmx(SHEET .. inside, width, height))
    return view("map.tmx", ...)
  end

  for _, y_up in ipairs { false, true } do
    it("draws what Tiled itself does, with y " .. (y_up and "up" or "down"), function()
      local ours, theirs, wrong = view("tour.tmx", "", "", y_up), folder:picture "tour.png", 0
      for i = 1, #theirs.bytes do
        if math.abs(ours.bytes:byte(i) - theirs.bytes:byte(i)) > 3 then
          local x, y = (i - 1) // 3 % 320, (i - 1) // 3 // 320
          wrong = wrong + 1
          assert.is_true(x > 236 and x < 276 and y > 98 and y < 148, ("at %d, %d"):format(x, y)) -- the slanted tile
        end
      end
      assert.is_true(wrong < 3 * 250)
    end)
  end

  for _, name in ipairs { "tour.tmx", "tour.tmj", "tour.lua", "embedded.json" } do
    it("plays " .. name .. " by itself", function()
      local picture = shoot(name .. " --frames 90")
      assert.same({ SKY, SKY, GRASS, EARTH }, {
        picture:at(160, 4), picture:at(104, 120), picture:at(104, 146), picture:at(160, 188),
      }) -- the crate has fallen, and its picture with it
    end)
  end

  it("hides what is hidden or removed", function()
    local picture = view("tour.tmx", [[
      map.objects.crate.body:remove()
      map.objects["big crate"].body.visible, map.layers.hills.visible = false, false
    ]])
    assert.same({ SKY, SKY, SKY }, { picture:at(104, 120), picture:at(140, 135), picture:at(4, 156) })
    assert.equal(320 * 192, view("tour.tmx", "map:remove()"):colors()[SKY])
  end)

  it("puts a body over the layers, except those with a higher `order`", function()
    local layer = maps.layer({ 0, 1 }, maps.properties { order = 1 })
    local picture = view_of(maps.layer { 1, 0 } .. layer, 2, 1,
      'world:body { type = "static", box = { 100, 100 }, color = "#ffffff" }')
    assert.same({ "#ffffff", EARTH }, { picture:at(8, 8), picture:at(24, 8) })
  end)

  it("moves and turns a tile layer with its body", function()
    local picture = view_of(maps.layer { 0, 2 }, 2, 1, [[
      map.bodies[1].position, map.bodies[1].angle = { 100, -20 }, math.pi / 2
    ]])
    assert.same({ SKY, GRASS, EARTH }, { picture:at(24, 8), picture:at(98, 6), picture:at(88, 6) })
  end)

  it("moves a tile layer with a body that its own is attached to", function()
    local picture = view_of(maps.layer { 0, 2 }, 2, 1, [[
      local ship = world:body { type = "kinematic", circle = 1 }
      ship:attach(map.bodies[1])
      ship.position, ship.angle = { 100, -20 }, math.pi / 2
    ]])
    assert.same({ SKY, GRASS, EARTH }, { picture:at(24, 8), picture:at(98, 6), picture:at(88, 6) })
  end)

  it("shows a crater and nothing else, and each half of a tile that is sliced", function()
    local whole, carved = view "tour.tmx", view("tour.tmx", "map.bodies[1]:carve { circle = 20, x = 200, y = 165 }")
    for y = 0, 191 do
      for x = 0, 319 do
        local distance = math.sqrt((x + 0.5 - 200) ^ 2 + (y + 0.5 - 165) ^ 2)
        if distance > 20.1 then assert.equal(whole:at(x, y), carved:at(x, y)) end
        if distance < 19.9 and y >= 160 then assert.equal(SKY, carved:at(x, y)) end
      end
    end
    local picture = view_of('<objectgroup><object gid="2" x="32" y="32"/></objectgroup>', 1, 1, [[
      map.bodies[1]:slice({ 0, 22 }, { 99, 22 })[2].x = 140
    ]])
    assert.same({ SKY, EARTH, GRASS, SKY }, {
      picture:at(40, 17), picture:at(40, 28), picture:at(140, 17), picture:at(140, 28),
    })
  end)

  it("animates tiles in the world's time", function()
    local inside = maps.layer { 5 } .. '<objectgroup><object gid="5" x="32" y="16"/></objectgroup>'
    for frames, color in pairs { [20] = "#20c0c0", [40] = "#c0c0c0", [70] = "#20c0c0" } do
      local picture = view_of(inside, 1, 1, "", "--frames " .. frames)
      assert.same({ color, color }, { picture:at(8, 8), picture:at(40, 8) })
    end
  end)

  it("moves a layer by its parallax, and repeats an image", function()
    local picture = view_of(maps.layer({ 1 }):gsub("<layer", '<layer parallaxx="0.5" parallaxy="0"') .. [[
      <imagelayer repeaty="1" offsetx="200"><image source="hill.png"/></imagelayer>]], 1, 1)
    assert.same({ SKY, EARTH, EARTH }, { picture:at(79, 96), picture:at(80, 96), picture:at(95, 111) })
    assert.same({ HILL, HILL, SKY }, { picture:at(201, 12), picture:at(201, 188), picture:at(240, 12) })
  end)

  it("draws a tall tile over the row above, and from a cell that is out of view", function()
    local cells = {}
    for i = 1, 33 do cells[i] = i == 32 and 1 or i == 33 and 10 or 0 end
    local whole = view_of(maps.layer(cells), 1, 33, "camera.position = { 160, 500 }")
    local cut = view_of(maps.layer(cells), 1, 33, "camera.position = { 160, 414 }")
    assert.same({ "#f0f0f0", "#f0f0f0" }, { whole:at(5, 100), cut:at(5, 186) })
  end)

  it("shows every floor of a map of more cells than pixels", function()
    local cells = {}
    for i = 1, 640 * 384 do cells[i] = (i - 1) // 640 % 4 == 3 and 1 or 0 end
    folder:write("large.tmx", maps.tmx(SHEET .. maps.layer(cells), 640, 384))
    local picture = view("large.tmx", "camera.position, camera.height = { 5120, 3072 }, 6144")
    assert.equal(0, picture:colors()[SKY])
  end)

  it("draws a text in its box", function()
    local picture = view_of([[<objectgroup><object x="100" y="50" width="100" height="60">
      <text pixelsize="30" color="#ffffff" halign="right" valign="bottom">II</text></object></objectgroup>]], 1, 1)
    local count = 0
    for at in picture.bytes:gmatch "()\xff\xff\xff" do
      local x, y = (at - 1) // 3 % 320, (at - 1) // 3 // 320
      count = count + 1
      assert.is_true(x > 160 and x < 200 and y > 70 and y < 110)
    end
    assert.is_true(count > 10)
  end)

  it("stays on a frame of no duration", function()
    local function animation(id, first, second)
      return ('<tile id="%d"><animation><frame tileid="4" duration="%d"/><frame tileid="5" duration="%d"/>'
        .. '<frame tileid="0" duration="100"/></animation></tile>'):format(id, first, second)
    end
    folder:write("ends.tmx", maps.tmx(('<tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="2">'
      .. '<image source="sets/blocks.png"/>%s%s</tileset>'):format(animation(0, 100, 0), animation(1, 0, 0))
      .. maps.layer { 1, 2 }, 2, 1))
    for frames, color in pairs { [3] = "#20c0c0", [9] = "#c0c0c0", [63] = "#c0c0c0" } do
      local picture = view("ends.tmx", "", "--frames " .. frames)
      assert.same({ color, "#20c0c0" }, { picture:at(8, 8), picture:at(24, 8) })
    end
  end)

  it("cuts a sheet by its size, and not by its tileset's columns", function()
    folder:write("stale.tmx", maps.tmx([[<tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="2"
      tilecount="2" columns="2"><image source="sets/blocks.png" trans="ff00ff" width="36" height="18"/></tileset>]]
      .. maps.layer { 1, 2, 3, 4, 6, 0 }))
    assert.is_true(view_of(maps.layer { 1, 2, 3, 4, 6, 0 }).bytes == view("stale.tmx").bytes)
  end)

  it("names an image that is missing or cannot be decoded once, and draws the shapes", function()
    folder:write("words.png", "version https://git-lfs.github.com/spec/v1")
    folder:write("cut.png", support.read(maps.DATA .. "sets/blocks.png"):sub(1, 60))
    local first
    for _, name in ipairs { "gone.png", "words.png", "cut.png" } do
      folder:write("bare.tmx", maps.tmx(maps.TILESET:gsub("<tile ", ('<image source="%s"/>%%0'):format(name), 1)
        .. maps.layer { 1, 1, 2, 0, 0, 0 } .. ([[<objectgroup><object gid="1" x="64" y="16"/>
          <object x="96" width="16" height="16">%s</object></objectgroup>]]):format(maps.properties { image = name })))
      local picture, complaints = view "bare.tmx"
      first = first or picture
      assert.equal(1, select(2, complaints:gsub(name, "")))
      for _, x in ipairs { 8, 72, 104 } do assert.not_equal(SKY, picture:at(x, 8)) end
      assert.is_true(first.bytes == picture.bytes)
    end
  end)

  it("plays a map whose `meter` is the game's own, and refuses a world by name", function()
    folder:write("own.tmx", maps.tmx(maps.properties { meter = "health" }))
    assert.matches("own.tmx: meter: expected a number", select(2, shoot "own.tmx"), 1, true)
    folder:write("all.world", '{"maps": [{"fileName": "tour.tmx", "x": 0, "y": 0}], "type": "world"}')
    local result = folder:run "--headless --frames 0 all.world"
    assert.equal(1, result.status)
    assert.matches("all.world: this is a Tiled world", result.err, 1, true)
  end)
end)
