local Painting = require "support.painting"
local support = require "runner_support"

local painting

setup(function() painting = Painting.new() end)
teardown(function() painting.folder:remove() end)

--- Each frame's place, delay and transparent index.
local function frames_of(bytes)
  local frames, at, frame = {}, 14, {}
  local function skip_colors(flags) at = at + (flags >= 128 and 3 * (2 << (flags & 7)) or 0) end
  local function skip_blocks()
    while bytes:byte(at) > 0 do at = at + bytes:byte(at) + 1 end
    at = at + 1
  end
  skip_colors(bytes:byte(11))
  while bytes:sub(at, at) ~= ";" do
    if bytes:sub(at, at) == "!" then
      if bytes:byte(at + 1) == 0xf9 then frame.delay = string.unpack("<I2", bytes, at + 4) end
      at = at + 2
    else
      local flags
      frame.x, frame.y, frame.width, frame.height, flags, at = string.unpack("<I2I2I2I2B", bytes, at + 1)
      skip_colors(flags)
      frames[#frames + 1], frame, at = frame, {}, at + 1
    end
    skip_blocks()
  end
  return frames
end

--- Lays the frames over one another, as netpbm decodes them.
local function last_picture(path, frames)
  local pixels = {}
  for i, frame in ipairs(frames) do
    local decode = ("giftopnm -image=%d %%s %s"):format(i, support.quote(path))
    local colors, mask = support.picture(decode:format ""), support.picture(decode:format "-alphaout=-")
    for p = 0, frame.width * frame.height - 1 do
      local place = (frame.y + p // frame.width) * frames[1].width + frame.x + p % frame.width
      if mask.bytes:byte(3 * p + 1) > 0 then pixels[place + 1] = colors.bytes:sub(3 * p + 1, 3 * p + 3) end
    end
  end
  return table.concat(pixels)
end

local function film(script)
  local picture = painting:shoot(("assert(display.gif_open 'a.gif') %s assert(display.gif_close())"):format(script))
  local path = painting.folder.path .. "/a.gif"
  return frames_of(support.read(path)), path, picture
end

local function differences(a, b)
  local worst, total = 0, 0
  for i = 1, #a do
    local difference = math.abs(a:byte(i) - b:byte(i))
    worst, total = math.max(worst, difference), total + difference
  end
  return worst, total / #a
end

describe("a GIF", function()
  it("ends as the screenshot does, and holds only what changes", function()
    local frames, path, picture = film [[
      scene.background = { "#102030", "#304060" }
      world:body { circle = 1, vx = 30 }
      for _ = 1, 3 do world:step() paint() assert(display.gif_frame(0.1)) end
      assert(display.gif_frame(0.1))
    ]]
    assert.same({ 4, 200, 1 }, { #frames, frames[1].width, frames[4].width })
    assert.is_true(frames[2].width < 30)
    assert.is_true(differences(picture.bytes, last_picture(path, frames)) <= 8)
  end)

  it("comes close with more colours than a palette holds", function()
    local frames, path, picture = film [[
      density = 2
      function scene.hud(g)
        for i = 0, 199 do g:rect(i, 0, 1, 100, { color = { i / 199, 0, i % 7 / 6 }, fill = true }) end
        for i = 0, 199 do g:rect(0, i / 2, 200, 0.5, { color = { 0, i / 199, 0, 0.5 }, fill = true }) end
      end
      paint()
      assert(display.gif_frame(1))
    ]]
    assert.is_true(select(2, differences(picture.bytes, last_picture(path, frames))) < 5)
  end)

  it("keeps time, with no frame shorter than viewers allow", function()
    for _, rate in ipairs { 24, 30, 60, 240 } do
      local total = 0
      for _, frame in ipairs((film(("paint() for _ = 1, %d do display.gif_frame(1 / %d) end"):format(rate, rate)))) do
        total = total + frame.delay
        assert.is_true(frame.delay >= 2)
      end
      assert.near(100, total, 2)
    end
  end)

  it("keeps its first size", function()
    local frames = film [[
      paint()
      display.gif_frame(1)
      density, scene.background = 2, "red"
      paint()
      display.gif_frame(1)
    ]]
    assert.same({ 200, 100 }, { frames[2].width, frames[2].height })
  end)

  it("says why it cannot be written, as a PNG does", function()
    local printed = painting:run "paint() print(display.gif_open 'no/a.gif') print(display.save 'no/a.png')"
    assert.equal(("nil\tNo such file or directory\n"):rep(2), printed)
  end)
end)
