local forces = require "topple.forces"
local play = require "support.play"
local trials = require "support.trials"

play.in_every_world(function(where, new_stage, dimension)
  describe("buoyancy " .. where, function()
    local function pool(options)
      local stage = new_stage()
      options.region = stage:static { box = { 200, 40, 200 }, position = { 0, -20 }, sensor = true }
      return stage, forces.buoyancy(stage.world, options)
    end

    it("floats a raft level at its density, and follows a change of the fluid's", function()
      local stage, water = pool { density = 1, drag = 3 }
      local raft = stage:body { box = { 4, 1, 3 }, density = 0.25, y = 1, angle = 0.3, about = { 1, 0, 2 } }
      stage:run(20)
      assert.near(0.25, stage:y(raft), 0.02)
      assert.near(0, (raft:to_world(stage:vec(0, 1)) - raft.position):distance(stage:vec(0, 1)) / stage.meter, 0.02)
      water.density = 0.5
      stage:run(20)
      assert.near(0, stage:y(raft), 0.02)
    end)

    it("lifts any submerged shape by the weight of as much fluid", function()
      math.randomseed(2)
      for trial = 1, trials(30) do
        local stage = pool { density = 3, drag = 0 }
        local shape = play.random_shape(dimension, 0.5, 2, "single")
        local body = stage:body(shape, { position = { 0, -10 }, density = 2, angle = trial },
          { about = play.random_axis(dimension) })
        stage:run(0.5)
        assert.near(9.81 / 4, stage:vy(body), 0.005, trial)
        assert.near(0, play.size(body.angular_velocity), 0.01, trial)
      end
    end)

    it("half sinks a ball of half its density, and carries it with the flow", function()
      local stage, water = pool { drag = 4 }
      water.flow = stage:vec(2, 0)
      local ball = stage:body { circle = 1, density = 0.5 }
      stage:run(10)
      assert.near(0, stage:y(ball), 0.01)
      assert.near(2, stage:vx(ball), 0.01)
    end)

    it("slows a spin at the rate of its drag, in a body as dense as the fluid", function()
      local stage = pool { drag = 2 }
      local slab = stage:body { box = { 1, 2, 3 }, y = -10, angle = 1, angular_velocity = 3, about = { 1, 2, 3 } }
      local before = dimension.angular_momentum(slab)
      stage:run(1)
      assert.near(0, play.size(dimension.angular_momentum(slab) - before * math.exp(-2)) / play.size(before), 0.01)
    end)

    it("floats a mover too", function()
      local stage = pool { drag = 3 }
      local swimmer = stage:body { type = "mover", box = { 1, 2 }, density = 0.75, position = { 0, -4 } }
      stage:run(20)
      assert.near(-0.5, stage:y(swimmer), 0.02)
    end)
  end)
end)
