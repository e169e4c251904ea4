local play = require "support.play"
local topple = require "topple"
local trials = require "support.trials"

local m = topple.math

-- Each function with its twin in plain Lua, and the ranges of its arguments.
local FUNCTIONS = {
  { "sqrt", math.sqrt, { 0, 1e4 } },
  { "abs", math.abs, { -9, 9 } },
  { "min", math.min, { -9, 9 }, { -9, 9 } },
  { "max", math.max, { -9, 9 }, { -9, 9 } },
  { "clamp", function(x, low, high) return math.min(math.max(x, low), high) end, { -9, 9 }, { -3, 0 }, { 0, 3 } },
  { "sin", math.sin, { -300, 300 } },
  { "cos", math.cos, { -300, 300 } },
  { "atan", math.atan, { -50, 50 } },
  { "atan", math.atan, { -9, 9 }, { -9, 9 } },
  { "exp", math.exp, { -9, 5 } },
  { "log", math.log, { 1e-3, 1e3 } },
  { "pow", function(x, y) return x ^ y end, { 0.1, 5 }, { -2, 3 } },
}

play.in_both_dimensions(function(where, new_stage)
  describe("topple.math " .. where, function()
    for _, entry in ipairs(FUNCTIONS) do
      local name, twin, ranges = entry[1], entry[2], { table.unpack(entry, 3) }

      it(("%s of %d agrees with Lua's, on numbers and on columns"):format(name, #ranges), function()
        math.randomseed(1)
        local cases, stage, world = {}, new_stage(play.SPACE)
        for i = 1, trials(150) do
          local given = {}
          for k, range in ipairs(ranges) do given[k] = play.between(range[1], range[2]) end
          local expected = twin(table.unpack(given))
          assert.near(expected, m[name](table.unpack(given)), 1e-12 * math.max(1, math.abs(expected)))
          local body = stage:body { position = { given[1], given[2] or 0 }, velocity = { given[3] or 0, 0 }, mass = 1 }
          cases[i] = { body, twin(table.unpack({ body.x, body.y, body.vx }, 1, #ranges)) }
        end
        world:field(function(b, dt)
          return stage:push(0, m[name](table.unpack({ b.x, b.y, b.vx }, 1, #ranges)) / dt)
        end)
        world:step()
        for _, case in ipairs(cases) do assert.near(case[2], case[1].vy, 1e-5 * math.max(1, math.abs(case[2]))) end
      end)
    end
  end)
end)

describe("topple.math", function()
  it("agrees with Lua's at the edges", function()
    for _, x in ipairs { 0, -0.0, 1, -1, 2, -2, 0.5, -3, math.huge, -math.huge } do
      local function agree(expected, actual, label)
        local is_close = math.abs(expected - actual) <= 1e-13 * math.abs(expected)
        assert.is_true(expected == actual or is_close or (expected ~= expected and actual ~= actual),
          ("%s: %s, not %s"):format(label, expected, actual))
      end
      for _, name in ipairs { "sqrt", "exp", "log", "atan" } do agree(math[name](x), m[name](x), name .. " " .. x) end
      for _, y in ipairs { 0, 1, -1, 2, 3, 0.5, -2 } do
        agree(math.atan(x, y), m.atan(x, y), ("atan %s %s"):format(x, y))
        if x > -math.huge then agree(x ^ y, m.pow(x, y), ("pow %s %s"):format(x, y)) end
      end
    end
  end)

  it("selects by less", function()
    for x, expected in ipairs { 7, 8, 8 } do assert.equal(expected, m.select(m.less(x, 2), 7, 8)) end
  end)
end)
