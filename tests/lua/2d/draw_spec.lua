local api = require "support.api"
local topple = require "topple"

local near, refuses = api.near, api.refuses

describe("world:draw in #2d", function()
  it("gives a pen each visible outline in world space, by order", function()
    local world, calls, pen = topple.world(), {}, {}
    world:body { circle = 1, scale = 2, position = { 1, 2 }, order = 1, color = "red" }
    world:body { box = { 2, 2 }, x = 5, parts = { { circle = 1, visible = false } } }
    world:body { type = "static", chain = { 0, 0, 1, 0, 1, 1 }, loop = true, y = 3 }
    for _, method in ipairs { "polygon", "circle", "line" } do
      pen[method] = function(self, ...) calls[#calls + 1] = { event = self == pen and method, ... } end
    end
    world:draw(pen)
    assert.equal("polygon line line line circle", api.story(calls))
    near({ 5, 0 }, topple.geometry.center(calls[1][1]))
    near({ 1, 4 }, calls[4][1])
    near({ 0, 3 }, calls[4][2])
    near({ 1, 2 }, calls[5][1])
    assert.same({ 2, { color = "red" } }, { calls[5][2], calls[5][3] })
    refuses(function() world:draw {} end, "polygon")
  end)
end)
