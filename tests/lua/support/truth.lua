-- What the specs of mechanics share. Lengths are in metres and energies in joules, whatever the world's units.
local truth = { G = 9.81 }

--- Kinetic energy, plus the potential in a gravity of `g` downwards.
function truth.energy(stage, g)
  local sum = select(4, stage:totals()) / stage.meter ^ 2
  for _, body in ipairs(stage.world:bodies()) do
    if body.type == "dynamic" then sum = sum + body.mass * (g or truth.G) * select(2, stage:read(body.world_center)) end
  end
  return sum
end

--- The most that `measure` returns after any step.
function truth.worst(stage, seconds, measure)
  local most = -math.huge
  stage:run(seconds, function()
    local figure = measure()
    assert(figure < math.huge, "a figure is not finite")
    most = math.max(most, figure)
  end)
  return most
end

--- How far the energy strays from what it is now.
function truth.worst_energy(stage, seconds, g)
  local start = truth.energy(stage, g)
  return truth.worst(stage, seconds, function() return math.abs(truth.energy(stage, g) - start) end)
end

--- A thin bar of mass 1 between two points.
function truth.rod(stage, x1, y1, x2, y2, ...)
  return stage:body({
    box = { math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2), 0.05, 0.05 }, mass = 1,
    position = { (x1 + x2) / 2, (y1 + y2) / 2 }, angle = math.atan(y2 - y1, x2 - x1),
  }, ...)
end

function truth.pin(stage, a, b, x, y, ...)
  return stage:joint({ type = "hinge", a = a, b = b, anchor = { x, y } }, ...)
end

function truth.at_most(goal, figure, label)
  assert(figure <= goal, ("%s%.4g, against a goal of %g"):format(label and label .. ": " or "", figure, goal))
end

return truth
