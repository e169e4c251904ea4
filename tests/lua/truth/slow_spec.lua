local play = require "support.play"
local truth = require "support.truth"

local G = truth.G

play.in_every_world(function(where, new_stage, dimension)
  describe("what a force is moving stays awake " .. where, function()
    it("under any pull", function()
      for _, pull in ipairs { 0.075, 0.001 } do
        local stage, world = new_stage(play.SPACE)
        local ball = stage:body { circle = 1, mass = 1 }
        world:force(function() return stage:push(pull * stage.meter, 0) end)
        stage:run(10)
        assert.near(1, stage:x(ball) / (50 * pull), 0.01)
      end
    end)

    it("when it is thrown against that pull, and comes back", function()
      local stage = new_stage { gravity = { -0.01, 0 } }
      local ball = stage:body { circle = 1, vx = 0.03 }
      stage:run(10)
      assert.near(0.3 - 0.5, stage:x(ball), 0.005)
    end)

    it("when drag holds it to a crawl", function()
      local stage = new_stage { gravity = { 0, -0.1 } }
      local ball = stage:body { circle = 1, drag = 10 }
      stage:run(20)
      assert.near(-0.199, stage:y(ball), 0.002)
    end)

    it("on a balance that is only just out", function()
      local stage = new_stage()
      local beam = stage:body { box = { 6, 0.2, 0.2 }, mass = 20 }
      stage:add(beam, { mass = 10, x = -2 })
      stage:add(beam, { mass = 10.2, x = 2 })
      truth.pin(stage, beam, nil, 0, 0, { limits = { -0.4, 0.4 } })
      stage:run(10)
      assert.near(-0.4, stage:angle(beam), 0.002)
      assert.is_false(beam.awake)
    end)

    it("rolling down the gentlest slope", function()
      local stage = new_stage()
      stage:floor { angle = -0.002 }
      local ball = stage:body { circle = 0.5, y = 0.5 }
      stage:run(10)
      assert.near(1, stage:x(ball) / (50 * G * 0.002 / (1 + dimension.roundness)), 0.03)
    end)

    it("as a pendulum with a small swing", function()
      local stage = new_stage()
      local bob = stage:body { circle = 0.1, position = { 0.01, -1 } }
      truth.pin(stage, bob, nil, 0, 0)
      stage:run(20)
      assert.near(0.01, truth.worst(stage, 2.1, function() return stage:x(bob) end), 2e-4)
    end)
  end)

  describe("what is at rest sleeps within 0.7 s " .. where, function()
    it("on the ground, on a slope, in a stack, hanging, or against a wall under a force", function()
      local stage, world = new_stage()
      stage:floor()
      stage:body { circle = 0.5, position = { -5, 0.5 } }
      for i = 1, 5 do stage:body { box = { 1, 1, 1 }, y = i - 0.5 } end
      stage:static { box = { 4, 1 }, position = { 10, 5 }, angle = 0.3 }
      stage:body { box = { 1, 1, 1 }, position = { 10 - math.sin(0.3), 5 + math.cos(0.3) }, angle = 0.3 }
      local last
      for i = 1, 10 do
        local link = truth.rod(stage, 20, 20 - i + 1, 20, 20 - i)
        truth.pin(stage, link, last, 20, 20 - i + 1)
        last = link
      end
      stage:static { box = { 1, 4 }, position = { 31, 2 } }
      local pushed = stage:body { circle = 0.5, position = { 30, 0.5 }, mass = 1 }
      world:force(function(body) if body == pushed then return stage:push(3 * stage.meter, 0) end end)
      stage:run(0.7)
      assert.equal(0, world:stats().awake)
    end)
  end)

  describe("what is settling sleeps when it has settled " .. where, function()
    it("as a ragged tower, of a height that needs more substeps or of one that only just does not", function()
      for _, size in ipairs { 1, 0.5, 0.3 } do
        for count = 8, 13 do
          local stage, world = new_stage()
          stage:floor()
          for i = 1, count do
            stage:body { box = { size, size, size }, x = 0.03 * size * math.sin(i), y = (i - 0.5) * size }
          end
          stage:run(0.82)
          assert.equal(0, world:stats().awake, count .. " of " .. size)
        end
      end
    end)

    it("as a taller one, whose bounce a changing number of substeps could keep up", function()
      for count = 16, 22 do
        local stage, world = new_stage()
        stage:floor()
        for i = 1, count do stage:body { box = { 1, 1, 1 }, x = 0.03 * math.sin(i), y = i - 0.5 } end
        stage:run(1.25)
        assert.equal(0, world:stats().awake, count)
      end
    end)

    it("as a weight on a spring, when its swing is down to a few mm/s", function()
      for _, damping in ipairs { 0.1, 0.3, 0.5 } do
        local stage, world = new_stage()
        local weight = stage:body { circle = 0.3, y = 5 }
        stage:joint { type = "spring", a = weight, anchor_b = { 0, 7 }, hertz = 2, damping = damping }
        world:run(20, function() return not weight.awake end)
        local omega = 4 * math.pi
        local first_speed = G / (omega * math.sqrt(1 - damping ^ 2))
        local function time_to(speed) return math.log(first_speed / speed) / (damping * omega) end
        assert.is_true(time_to(0.005) < world.time and world.time < time_to(0.001) + 0.3, damping)
      end
    end)
  end)

  describe("9 km from the origin " .. where, function()
    it("slow motion is not rounded away", function()
      for _, type in ipairs { "kinematic", "dynamic" } do
        for _, speed in ipairs { 0.002, 0.02, 0.1 } do
          local stage = new_stage(play.SPACE)
          local body = stage:body { type = type, box = { 1, 1 }, x = 9000, y = -9000, velocity = { speed, speed } }
          stage:run(10)
          assert.near(0, stage:distance(body.position, 9000 + 10 * speed, -9000 + 10 * speed), 0.002, type .. speed)
        end
      end
    end)

    it("a slow lift carries its load, and a stack sleeps", function()
      local stage = new_stage()
      stage:body { type = "kinematic", box = { 4, 1 }, position = { 9000, 9000 }, velocity = { 0.02, 0.02 } }
      local crate, top = stage:body { box = { 1, 1 }, position = { 9000, 9001 } }, nil
      stage:static { box = { 4, 1 }, position = { 9010, 9000 } }
      for i = 1, 5 do top = stage:body { box = { 1, 1 }, position = { 9010, 9000 + i } } end
      stage:run(10)
      assert.near(0, stage:distance(crate.position, 9000.2, 9001.2), 0.005)
      assert.is_false(top.awake)
    end)
  end)
end)
