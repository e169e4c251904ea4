local Painting = require "support.painting"

local painting
local ink, at = Painting.ink, Painting.at

setup(function() painting = Painting.new() end)
teardown(function() painting.folder:remove() end)

describe("g", function()
  it("draws in the world, over the bodies", function()
    local picture = painting:shoot [[
      world:body { box = { 30, 30 }, color = "#0000ff" }
      function scene.draw(g)
        g:line({ -9, 4 }, { 9, 4 }, { color = "#ff0000", width = 4 })
        g:circle({ -6, 0 }, 2, { color = "#00ff00", width = 4 })
        g:box({ 0, 0 }, { 4, 1 }, { color = "#ffff00", fill = true, angle = math.pi / 2 })
        g:polygon({ 4, -2, 8, -2, 8, 2, 6, -1, 4, 2 }, { color = "#ffffff", fill = true })
      end
    ]]
    assert.equal("#ff0000 #ff0000 #0000ff", at(picture, 50, 8, 50, 11, 50, 12))
    assert.equal("#00ff00 #0000ff #ffff00 #0000ff", at(picture, 20, 50, 40, 50, 100, 35, 115, 50))
    assert.equal("#ffffff #0000ff", at(picture, 160, 65, 160, 45))
  end)

  it("draws the hud in whole pixels from the top left, over everything", function()
    local picture, printed = painting:shoot [[
      function scene.draw(g) g:circle(0, 0, 99, { color = "#0000ff", fill = true }) print(g.min, g.max, g.scale) end
      function scene.hud(g) g:rect(10, 20, 80, 60, { color = "#ff0000", fill = true }) print(g.width, g.height) end
    ]]
    assert.same({ 4800, { 10, 20, 90, 80 } }, { ink(picture) })
    assert.matches("-10, %-5.*10, 5.*\t10.0\n200\t100\n", printed)
  end)

  it("takes vectors in every form", function()
    local function line(ends) return painting:draw(("g:line(%s, { width = 3 })"):format(ends)).bytes end
    local first = line "{ 1, 2 }, topple.vec(-3, 4)"
    assert.truthy(first:find "[^\0]")
    assert.is_true(first == line "1, 2, -3, 4" and first == line "{ x = 1, y = 2 }, -3, 4")
  end)

  it("takes one table of options for every call", function()
    painting:image("dot.png", { "w" })
    local picture = painting:hud [[
      local style = { color = "#ff0000", fill = true, width = 3, size = 20, angle = 0, align = "center" }
      g:line(0, 10, 30, 10, style)
      g:circle(50, 10, 5, style)
      g:box(80, 10, 9, 9, style)
      g:polygon({ 100, 0, 130, 0, 110, 20 }, style)
      g:text("█", 140, 0, style)
      g:image("dot.png", 170, 10, style)
    ]]
    for x = 20, 170, 30 do assert.equal("#ff0000", picture:at(x, 10)) end
  end)

  it("outlines, fills, or does both", function()
    local picture = painting:hud [[
      for i, fill in ipairs { false, true, "#0000ff" } do
        g:circle(50 * i, 50, 20, { color = "#ff0000", fill = fill })
      end
    ]]
    assert.equal("#000000 #ff0000 #0000ff", at(picture, 50, 50, 100, 50, 150, 50))
    for x = 50, 150, 50 do assert.is_true(picture:at(x, 30) > "#c00000") end
  end)

  it("covers the area that geometry says", function()
    local function area(call) return ink(painting:hud(call:gsub("@", "color = 'white'"))) end
    assert.near(150 * 6 + 9 * math.pi, area "g:line(20, 5, 140, 95, { @, width = 6 })", 5)
    assert.near(2 * math.pi * 40 * 3, area "g:circle(100, 50, 40, { @, width = 3 })", 5)
    assert.near(2800 + 100 * math.pi, area "g:box(100, 50, 80, 40, { @, fill = true, round = 10, angle = 1 })", 8)
    assert.near(math.pi * 900, area "g:box(100, 50, 60, 60, { @, fill = true, round = 99 })", 16)
    assert.near(30 * 20 / 4, area "g:box(100, 50, 30, 20, { @, fill = true, alpha = 0.25 })", 2)
    assert.near(200 * 4, area "g:polyline({ 10, 10, 110, 10, 190, 70 }, { @, width = 4 })", 25)
    local needle = painting:hud "g:polygon({ -300, 50, 190, 50, -300, 140 }, { color = 'white', width = 4 })"
    assert.equal("#ffffff #ffffff #000000", at(needle, 150, 48, 150, 51, 150, 47))
    assert.near(100 / 4, area "g:line(50, 50, 150, 50, { @, width = 0.25 })", 1)
  end)

  it("fills concave polygons once all over, in either winding", function()
    math.randomseed(7)
    for turn = 1, 6 do
      local points, count, area = {}, 5 * turn, 0
      for i = 1, count do
        local angle, reach = (-1) ^ turn * 2 * math.pi * i / count, math.random(20, 48)
        points[2 * i - 1], points[2 * i] = 100 + 2 * reach * math.cos(angle), 50 + reach * math.sin(angle)
      end
      for i = 1, 2 * count, 2 do
        local j = (i + 2) % (2 * count)
        area = area + (points[i] * points[j + 1] - points[j] * points[i + 1]) / 2
      end
      local call = "g:polygon({ %s }, { color = '#ffffff80', fill = true })"
      local picture = painting:hud(call:format(table.concat(points, ",")))
      assert.near(math.abs(area) / 2, ink(picture), math.abs(area) / 100)
      assert.falsy(picture.bytes:find "[\x90-\xff]")
    end
  end)

  it("turns the way that the world's angles do", function()
    local bar = "g:rect(%s, { color = 'white', fill = true, angle = math.pi / 2 })"
    assert.same({ 90, 10, 100, 50 }, select(2, ink(painting:draw(bar:format "0, 0, 4, 1"))))
    assert.same({ 90, 50, 100, 90 }, select(2, ink(painting:hud(bar:format "100, 50, 40, 10"))))
    local turned = painting:hud "g:polygon({ 70, 45, 130, 45, 130, 55, 70, 55 }, { fill = true, angle = math.pi / 2 })"
    assert.same({ 95, 20, 105, 80 }, select(2, ink(turned)))
  end)

  it("takes sizes in pixels if asked", function()
    assert.same({ 117, 36, 123, 44 }, select(2, ink(painting:draw "g:box(2, 1, 6, 8, { fill = true, pixels = true })")))
  end)

  it("draws the same, finer, on a high-DPI screen", function()
    local script = [[
      density = %d
      world:body { circle = 1, x = 7, color = "white" }
      function scene.hud(g)
        g:line(10, 90, 100, 80, { width = 3 })
        g:text(g.width, 10, 10, { size = 40 })
      end
    ]]
    local fine = painting:shoot(script:format(2))
    local area, box = ink(painting:shoot(script:format(1)))
    local fine_area, fine_box = ink(fine)
    assert.same({ 400, 200 }, { fine.width, fine.height })
    assert.near(area, fine_area / 4, area / 50)
    for i = 1, 4 do assert.near(box[i], fine_box[i] / 2, 1) end
  end)

  it("survives any finite numbers", function()
    painting:image("dot.png", { "rg", "bw" })
    local picture = painting:shoot [[
      math.randomseed(3)
      local NUMBERS = { 0, 0, 1, 1, 2, 7, 50, 1e-30, 1e-6, 1e4, 1e9, 1e20, 3e38 }
      local function n() return NUMBERS[math.random(#NUMBERS)] end
      local function s() return n() * (math.random(2) * 2 - 3) end
      local function scribble(g)
        for _ = 1, 12 do
          local points = {}
          for i = 1, 2 * math.random(3, 9) do points[i] = s() end
          local width = n() + 1e-30
          g:line(s(), s(), s(), s(), { width = width })
          g:polyline(points, { width = width })
          g:polygon(points, { fill = true, width = width, angle = s() })
          g:circle(s(), s(), n(), { fill = "red", width = width })
          g:box(s(), s(), n(), n(), { fill = "red", round = n(), angle = s() })
          g:text("a b\nc", s(), s(), { size = n(), angle = s(), wrap = width, shadow = true })
          g:image("dot.png", s(), s(), { size = { n(), n() }, angle = s(), rect = { n(), n(), width, width } })
          g:sprites("dot.png", string.pack("ffffffffff", s(), s(), s(), s(), s(), 1 / 0, 0 / 0, s(), s(), s()))
          g:sprites("dot.png", string.pack("ffffffffff", s(), s(), s(), s(), s(), s(), 0 / 0, s(), 0 / 0, s()))
        end
      end
      world:body { circle = 1, image = "dot.png" }
      world:body { polygon = { 0, 0, 4, 0, 4, 1, 1, 1, 1, 4, 0, 4 } }
      world:joint { type = "spring", a = world:body { box = { 1, 1 } }, anchor_b = { 3, 3 } }
      scene.draw, scene.hud = scribble, scribble
      for _, height in ipairs { 1e-12, 1e-3, 10, 1e6, 1e15 } do
        scene.camera.height = height
        paint()
        frame.save "shot.png"
      end
      scene.draw, scene.hud = nil, function(g) g:rect(0, 0, 200, 100, { color = "#00ff00", fill = true }) end
    ]]
    assert.equal(200 * 100, picture:colors()["#00ff00"])
  end)

  it("refuses bad arguments, blames the caller's line, and draws nothing for them", function()
    local cases = {
      { "g:line(0, 0, 1, 1, { round = 1 })", "g:line: unknown option 'round'" },
      { "g:box(0, 0, 1, 1, { colr = 'red' })", "g:box: unknown option 'colr' (did you mean 'color'?)" },
      { "g:box(0, 0, 1, -1)", "g:box.size: expected a number, 0 or more, got -1" },
      { "g:circle(0, 0)", "g:circle.radius: expected a number, 0 or more, got nil" },
      { "g:circle(0, 0 / 0, 1)", "g:circle.center: expected a finite number" },
      { "g:circle({ 0, 0, 0 }, 1)", "g:circle.center: expected a vector of 2 numbers" },
      { "g:circle(0, 0, 1, { color = 'rde' })", "g:circle.color: unknown color 'rde'" },
      { "g:circle(0, 0, 1, 'red')", "g:circle: expected a table" },
      { "g:polygon { 0, 0, 1, 1 }", "g:polygon.points: expected 3 or more points, got 2" },
      { "g:polygon { 0, 0, 1, 1, 2 }", "g:polygon.points: expected pairs of numbers, got 5" },
      { "g:polygon { { 0, 0 }, { 1, 1 }, 2 }", "g:polygon.points[3]: expected a vector" },
      { "g:text(nil, 0, 0)", "g:text.text: expected a string or a number, got nil" },
      { "g:text('a', 0, 0, { align = 'centre' })", "did you mean 'center'?" },
      { "g:image('gone.png', 0, 0)", "g:image: cannot read the image 'gone.png': No such file or directory" },
      { "g:image('script.lua', 0, 0)", "g:image: cannot read the image 'script.lua': " },
      { "g:sprites('dot.png', { 1, 2, 3 })", "g:sprites.sprites: expected 10 numbers for each sprite" },
      { "g:sprites('dot.png', {}, { triangles = { 0, 0 } })", "g:sprites.triangles: expected corners in threes" },
      { "g:circel()", "g: unknown property 'circel' (did you mean 'circle'?)" },
      { "g.line(0, 0, 1, 1)", "call it with a colon: g:line(...)" },
      { "kept:line(0, 0, 1, 1)", "g:line: it can only be called while `draw` runs" },
    }
    local script = { "local kept function scene.backdrop(g) kept = g end function scene.hud(g)" }
    for i, case in ipairs(cases) do script[i + 1] = ("print(select(2, pcall(function() %s end)))"):format(case[1]) end
    painting:image("dot.png", { "w" })
    local picture, printed = painting:shoot(table.concat(script, "\n") .. " end")
    local next_line = printed:gmatch "[^\n]+"
    for i, case in ipairs(cases) do
      local message = next_line()
      assert.matches(("^script.lua:%d: "):format(i + 1), message)
      assert.matches(case[2], message, 1, true)
    end
    assert.equal(0, (ink(picture)))
  end)
end)

describe("text", function()
  local function box_of(text, options)
    local call = "local o = { color = 'white', size = 20, %s } g:text(%q, 100, 50, o) print(g:measure(%q, o))"
    local picture, printed = painting:hud(call:format(options or "", text, text))
    local width, height = printed:match "(%S+)%s(%S+)"
    return select(2, ink(picture)), tonumber(width), tonumber(height)
  end

  it("hangs from its top left, and fits what g:measure says", function()
    local box, width, height = box_of "HÉH\njy"
    assert.equal(50, height)
    assert.is_true(box[1] >= 98 and box[2] >= 50 and box[4] <= 100)
    assert.near(100 + width, box[3], 3)
  end)

  it("is aligned", function()
    local box = box_of("HHH", "align = 'center', valign = 'middle'")
    assert.near(100, (box[1] + box[3]) / 2, 1)
    assert.near(50, (box[2] + box[4]) / 2, 1.5)
    box = box_of("HHH", "align = 'right', valign = 'baseline'")
    assert.near(100, box[3], 3)
    assert.equal(50, box[4])
    assert.near(50, box_of("j", "valign = 'bottom'")[4], 2)
  end)

  it("wraps at spaces, or else inside a word", function()
    local _, word = box_of "HHH"
    assert.same({ word, 75 }, { select(2, box_of("HHH HHH HH", "wrap = 70")) })
    assert.same({ word, 50 }, { select(2, box_of("HHHHH", ("wrap = %.17g"):format(word))) })
  end)

  it("has a glyph for each of many scripts, and marks bytes that are not UTF-8", function()
    local function look(text) return painting:hud(("g:text(%q, 10, 10)"):format(text)).bytes end
    local seen = { [look ""] = true }
    for _, text in ipairs { "\u{10FFF0}", "\u{FFFD}", "é", "Ж", "λ", "→", "♥", "😀" } do
      assert.is_nil(seen[look(text)], text)
      seen[look(text)] = true
    end
    assert.is_true(look "a\xffb\xe2\x82" == look "a\u{FFFD}b\u{FFFD}\u{FFFD}")
    assert.is_true(look "a\0b\r\nc" == look "ab\nc")
  end)

  it("comes in bold, in one width, and with a shadow", function()
    local function area(options) return (ink(painting:hud(("g:text('Wit', 9, 9, { %s })"):format(options)))) end
    assert.is_true(area "font = 'bold'" > 1.4 * area "")
    assert.is_true(area "color = 'black', shadow = 'red'" > 20)
    assert.equal(select(2, box_of("WWW", "font = 'mono'")), (select(2, box_of("iii", "font = 'mono'"))))
  end)

  it("stands upright in the world, with its size in world units", function()
    local in_pixels = painting:hud("g:text(1.5, 100, 50, { size = 30 })").bytes
    assert.is_true(in_pixels == painting:draw("g:text('1.5', 0, 0, { size = 3 })").bytes)
    assert.is_true(painting:hud("g:text('a', 100, 50)").bytes == painting:draw("g:text('a', 0, 0)").bytes)
  end)
end)
