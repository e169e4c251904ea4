local play = require "support.play"
local topple = require "topple"
local trials = require "support.trials"

local DIP = 0.005

local GROUNDS = {
  { "a box", { type = "static", box = { 400, 2 }, y = -1 } },
  { "a chain", { type = "static", chain = { { 200, 0 }, { 1, 0 }, { 0, 0 }, { -1, 0 }, { -200, 0 } } } },
}

local function depth_of(shape, body)
  local upright, level = math.abs(math.cos(body.angle)), math.abs(math.sin(body.angle))
  local width, length = table.unpack(shape.box or shape.capsule)
  return (shape.box and length * upright + width * level or (length - width) * upright + width) / 2 - body.y
end

describe("in #2d", function()
  for _, ground in ipairs(GROUNDS) do
    for _, case in ipairs {
      { "a stick", { box = { 0.02, 1 } } }, { "a pencil", { box = { 0.01, 0.2 } } },
      { "a needle", { capsule = { 0.02, 1 } } },
    } do
      it(("%s that spins and bounces on %s stays on top, and sleeps"):format(case[1], ground[1]), function()
        for trial = 1, trials(20) do
          math.randomseed(trial)
          local world, shape = topple.world { gravity = { 0, -9.81 } }, case[2]
          world:body(ground[2])
          local body = world:body {
            box = shape.box, capsule = shape.capsule, restitution = 0.5, y = play.between(1, 3),
            angle = play.between(0, 6), angular_velocity = play.between(-30, 30), vx = play.between(-2, 2),
          }
          assert.is_true(world:run(20, function()
            assert(depth_of(shape, body) < DIP, trial)
            return not body.awake
          end), trial)
          assert.near(0, depth_of(shape, body), 0.001, trial)
        end
      end)
    end
  end
end)
