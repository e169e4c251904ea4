local topple = require "topple"

local near = require("support.api").near

local function strokes_of(world, on_stroke)
  local strokes = {}
  local function record(kind)
    return function(_, ...)
      strokes[#strokes + 1] = { kind = kind, ... }
      if on_stroke then on_stroke() end
    end
  end
  world:draw { polygon = record "polygon", circle = record "circle", line = record "line" }
  return strokes
end

--- Negative if the faces turn inwards.
local function volume_within(strokes)
  local volume = 0
  for _, stroke in ipairs(strokes) do
    local face = stroke[1]
    for i = 3, #face do volume = volume + face[1]:dot(face[i - 1]:cross(face[i])) / 6 end
  end
  return volume
end

describe("world:draw in #3d", function()
  it("gives the faces of each shape, closed and anticlockwise from outside, even when it is mirrored", function()
    for _, spec in ipairs {
      { box = { 1, 2, 3 } },
      { box = { 1, 2, 3 }, round = 0.3 },
      { capsule = { 1, 3 } },
      { cylinder = { 2, 1 } },
      { hull = { 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 3 } },
    } do
      for _, scale in ipairs { 1, { -2, 2, 2 } } do
        local world = topple.world3d()
        spec.position, spec.rotation, spec.scale = { 3, -1, 2 }, topple.quat({ 1, 2, 3 }, 1), scale
        local body = world:body(spec)
        assert.near(body.mass, volume_within(strokes_of(world)), 0.05 * body.mass)
      end
    end
  end)

  it("gives a sphere as a circle and a mesh as triangles, by `order`, and leaves out what is hidden", function()
    local world = topple.world3d()
    world:body { x = 1, scale = 2, order = 1, color = "#ff0000", parts = { { sphere = 0.5, y = 1 } } }
    world:body { type = "static", mesh = { { 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1 }, { 1, 3, 2, 2, 3, 4 } } }
    world:body { sphere = 1, visible = false }
    world:body { sphere = 1, enabled = false }
    local strokes = strokes_of(world)
    assert.same({ 3, 3, 3, "circle" }, { #strokes, #strokes[1][1], #strokes[2][1], strokes[3].kind })
    near({ 1, 2, 0 }, strokes[3][1], 1e-6)
    assert.equal(1, strokes[3][2])
    assert.same({ 1, 0, 0, 1 }, { topple.color(strokes[3][3].color) })
  end)

  it("finishes the part in hand if the pen removes it, and skips those that went", function()
    local world = topple.world3d()
    local bodies = { world:body { box = { 1, 1, 1 } }, world:body { box = { 2, 2, 2 } } }
    local strokes = strokes_of(world, function()
      for _, body in ipairs(bodies) do body:remove() end
      world:body { cylinder = { 1, 1 } }:vertices()
    end)
    assert.near(1, volume_within(strokes), 1e-5)
  end)
end)
