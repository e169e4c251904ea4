-- A ball joint's twist limit near a lean of half a turn, where a limb can slide from one end of it to the other.
local play = require "support.play"
local space = require "support.space"
local topple = require "topple"
local trials = require "support.trials"
local truth = require "support.truth"

-- A sphere that is pinned at its centre, and is about to lean right over.
local function tumbling_limb(seed, least_reach, most_reach)
  math.randomseed(seed)
  local world, axis = space.empty(), space.random_direction()
  local limb, across = world:body { sphere = 0.5, mass = 1 }, space.across(axis)
  local middle, reach = play.between(-3, 3), play.between(least_reach, most_reach)
  local joint = world:joint { type = "ball", a = limb, axis = axis, twist = { middle - reach, middle + reach } }
  limb.rotation = topple.quat(across, 2.5) * topple.quat(axis, middle)
  limb.angular_velocity = (across + space.random_vec(0.4)) * play.between(2, 20)
  return world, limb, joint
end

describe("a limb that tumbles through a lean of half a turn", function()
  for _, reach in ipairs { { 0, 0.1 }, { 0.1, 3.1 }, { 3.2, 7 } } do
    it(("never speeds up, with %g to %g radians of twist each way"):format(reach[1], reach[2]), function()
      for seed = 1, trials(40) do
        local world, limb = tumbling_limb(seed, reach[1], reach[2])
        local least = limb.angular_velocity:length()
        world:run(2, function()
          local spin = limb.angular_velocity:length()
          truth.at_most(1.015, spin / least, "seed " .. seed)
          least = math.min(least, spin)
        end)
        world:close()
      end
    end)
  end

  it("is within its twist limits whenever it leans by less than 151 degrees", function()
    for seed = 1, trials(40) do
      local world, _, joint = tumbling_limb(seed, 0, 3.1)
      local low, high = joint.twist[1], joint.twist[2]
      world:run(2, function()
        if joint.swing > math.rad(151) then return end
        truth.at_most(0.02, math.max(low - joint.angle, joint.angle - high), "seed " .. seed)
      end)
      world:close()
    end
  end)
end)
