-- Runs a spec for a mover of each figure, in every kind of world.
local play = require "support.play"

local movers = {}

local FIGURES = { { "box", { box = { 0.6, 1.8 } } }, { "capsule", { capsule = { 0.6, 1.8 } } } }

--- Calls `define(name, new_stage, new_mover)`. `new_mover(stage, x, y, fields)` has its feet at (x, y).
function movers.each(define)
  play.in_every_world(function(where, new_stage)
    for _, figure in ipairs(FIGURES) do
      define(("a %s mover %s"):format(figure[1], where), new_stage, function(stage, x, y, fields)
        return stage:body(figure[2], { type = "mover", position = { x, y + 0.9 } }, fields or {})
      end)
    end
  end)
end

function movers.steer(stage, mover, speed)
  return mover:on("step", function() mover.vx = speed * stage.meter end)
end

return movers
