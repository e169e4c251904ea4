local play = require "support.play"
local truth = require "support.truth"

local G, at_most, rod, pin = truth.G, truth.at_most, truth.rod, truth.pin
local RESTLESS = { sleep = false }

play.in_every_world(function(where, new_stage)
  describe("joints keep the energy " .. where, function()
    for _, type in ipairs { "hinge", "distance", "rope" } do
      it("of a pendulum on a " .. type, function()
        local stage = new_stage(RESTLESS)
        local bob = stage:body { circle = 0.1, mass = 1, position = { math.sin(1.4), -math.cos(1.4) } }
        stage:joint { type = type, a = bob, [type == "hinge" and "anchor" or "anchor_b"] = { 0, 0 } }
        at_most(0.01, truth.worst_energy(stage, 60) / G)
      end)

      it("of a ball that is swung on a " .. type, function()
        for _, case in ipairs { { 0.1, 20 }, { 0.1, 200 }, { 0.3, 100 }, { 1, 50 }, { 1, 100 } } do
          local stage, radius, speed = new_stage(play.SPACE), table.unpack(case)
          local ball = stage:body { circle = radius, x = 1, vy = speed, angular_velocity = speed }
          stage:joint { type = type, a = ball, [type == "hinge" and "anchor" or "anchor_b"] = { 0, 0 } }
          stage:run(10)
          at_most(0.01, math.abs(ball.velocity:length() / stage.meter / speed - 1), speed)
        end
      end)
    end

    for _, type in ipairs { "hinge", "weld", "wheel", "target" } do
      it("of two boxes that whirl on a short " .. type .. " joint", function()
        for _, spin in ipairs { 20, 50, 70 } do
          for _, arm in ipairs { 0.15, 0.3, 0.5 } do
            local stage = new_stage(play.SPACE)
            local function box(x)
              return stage:body { box = { 0.5, 0.5 }, x = x, vy = spin * x, angular_velocity = spin, group = 1 }
            end
            local hertz = type == "target" and 1000 or 0
            stage:joint { type = type, a = box(-arm), b = box(arm), anchor = { 0, 0 }, hertz = hertz, damping = 0 }
            stage:run(0.2)
            local energy = truth.energy(stage, 0)
            at_most(0.03, truth.worst_energy(stage, 2, 0) / energy, spin .. " at " .. arm)
          end
        end
      end)
    end

    it("of a double pendulum, whichever is the heavier", function()
      for _, mass in ipairs { 0.001, 1, 1000 } do
        local stage = new_stage(RESTLESS)
        local upper, lower = rod(stage, 0, 0, 1, 0), rod(stage, 1, 0, 2, 0, { mass = mass })
        pin(stage, upper, nil, 0, 0)
        pin(stage, lower, upper, 1, 0)
        at_most(0.03, truth.worst_energy(stage, 30) / (G * (0.5 + 1.5 * mass)), mass)
      end
    end)

    it("of a four-bar loop", function()
      local stage, s, c = new_stage(RESTLESS), math.sin(1.2), math.cos(1.2)
      local left, right, bar = rod(stage, 0, 0, s, -c), rod(stage, 2, 0, 2 + s, -c), rod(stage, s, -c, 2 + s, -c)
      pin(stage, left, nil, 0, 0)
      pin(stage, right, nil, 2, 0)
      pin(stage, bar, left, s, -c)
      pin(stage, bar, right, 2 + s, -c)
      at_most(0.02, truth.worst_energy(stage, 20) / (3 * G * (1 - c)))
    end)

    it("of a pendulum that hangs from a cart on a rail", function()
      local stage = new_stage(RESTLESS)
      local cart = stage:body { box = { 0.4, 0.2, 0.2 }, mass = 1 }
      stage:joint { type = "slider", a = cart }
      pin(stage, rod(stage, 0, 0, 1, 0), cart, 0, 0)
      at_most(0.02, truth.worst_energy(stage, 20) / (G / 2))
    end)

    it("of a bead that slides out along a spinning bar", function()
      local stage = new_stage(play.SPACE)
      local bar = rod(stage, -2, 0, 2, 0, { angular_velocity = 5 })
      pin(stage, bar, nil, 0, 0)
      local bead = stage:body { circle = 0.1, mass = 1, x = 0.2, vy = 1, angular_velocity = 5 }
      stage:joint { type = "slider", a = bead, b = bar }
      at_most(0.01, truth.worst_energy(stage, 5, 0) / truth.energy(stage, 0))
    end)

    it("of a chain that swings 1,000 times the mass of a link", function()
      local stage, last = new_stage(), nil
      for i = 1, 20 do
        local link = rod(stage, (i - 1) / 4, 0, i / 4, 0)
        pin(stage, link, last, (i - 1) / 4, 0)
        last = link
      end
      pin(stage, stage:body { circle = 0.5, x = 5.5, mass = 1000 }, last, 5, 0)
      at_most(0.03, truth.worst_energy(stage, 10) / (1000 * G * 5.5))
    end)
  end)

  describe("a spring with no damping swings on " .. where, function()
    local CASES = {
      spring = { anchor_b = { -3, 0 } }, slider = {}, wheel = { axis = { 1, 0 } }, weld = {},
      target = {}, hinge = { anchor = { 0, 2 } },
    }
    for type, fields in pairs(CASES) do
      it("in a " .. type, function()
        for _, hertz in ipairs { 0.5, 2, 12, type ~= "hinge" and 40 or nil } do
          local stage = new_stage(play.SPACE, RESTLESS)
          local ball = stage:body { circle = 0.3, mass = 1, vx = 1, angular_velocity = type == "hinge" and 0.5 or 0 }
          stage:joint({ type = type, a = ball, hertz = hertz, damping = 0 }, fields)
          local function fastest() return truth.worst(stage, 2, function() return math.abs(stage:vx(ball)) end) end
          local first = fastest()
          stage:run(10)
          at_most(0.03, math.abs(fastest() / first - 1), hertz)
          at_most(0.05, 1 - first, hertz)
        end
      end)
    end
  end)
end)
