local shell = require "support.shell"

--- What is printed when two worlds of that spec are stepped, with a floor, and then with a box of that size too.
local function printed(spec, size, kind)
  local script = [[
    for _ = 1, 2 do
      local world = require("topple").world { %s }
      world:body { type = "static", box = { 800, 50 } }
      world:step()
      for i = 1, 3 do
        world:body { type = "%s", box = { %g, %g }, y = 100 * i }
        world:step()
      end
    end
  ]]
  script = script:format(spec, kind or "dynamic", size, size)
  return (shell.shell(("scripts/lua -e %s 2>&1"):format(shell.quote(script))))
end

describe("a world with no meter", function()
  for _, case in ipairs { { "y_down = true", 8 }, { "gravity = { 0, 500 }", 8, "mover" }, { "", 32 } } do
    it(("is said once to be in pixels, with {%s} and bodies of %g"):format(case[1], case[2]), function()
      assert.matches("^topple: this world seems to be in pixels[^\n]*meter = 32[^\n]*\n$", printed(table.unpack(case)))
    end)
  end

  for _, case in ipairs {
    { "", 8 }, { "y_down = true", 1 }, { "y_down = true", 32, "kinematic" },
    { "y_down = true, meter = 1", 32 }, { "y_down = true, meter = 32", 32 },
  } do
    it(("is not, with {%s} and %s bodies of %g"):format(case[1], case[3] or "dynamic", case[2]), function()
      assert.equal("", printed(table.unpack(case)))
    end)
  end

  local function is_told(code)
    local script = ('local world = require("topple").world {} %s world:step()'):format(code)
    return shell.shell(("scripts/lua -e %s 2>&1"):format(shell.quote(script))):find "seems to be in pixels" ~= nil
  end

  it("is judged by its own bodies, and not by a rope's links", function()
    local crate = "world:body { box = { 32, 32 } }"
    assert.is_true(is_told(('require("topple.rope").new(world, { from = { 0, 90 }, b = %s })'):format(crate)))
    assert.is_true(is_told "world:body { box = { 32, 32 }, visible = false }")
  end)

  it("is told in LÖVE of small bodies out in the window, and not of a plank at the origin", function()
    assert.is_true(is_told "package.loaded.love = {} world:body { circle = 4, position = { 400, 20 } }")
    assert.is_false(is_told "package.loaded.love = {} world:body { box = { 6, 0.2 } }")
  end)
end)
