local movers = require "support.movers"
local play = require "support.play"
local trials = require "support.trials"

play.in_every_world(function(where, new_stage, dimension)
  describe("body:move " .. where, function()
    it("stops at a wall, slides along it and loses its velocity into it, for any type of body", function()
      for _, kind in ipairs { "mover", "dynamic", "kinematic" } do
        local stage = new_stage(play.SPACE)
        local wall = stage:static { box = { 1, 100 }, position = { 5.5, 0 } }
        local box = stage:body { type = kind, box = { 2, 2 }, velocity = { 3, 1 } }
        local hits = box:move(stage:vec(8, 2))
        assert.near(4, stage:x(box), 0.002)
        assert.near(2, stage:y(box), 0.002)
        assert.near(0, box.velocity:distance(stage:vec(0, 1)), 1e-4)
        assert.equal(1, #hits)
        assert.same({ true, "right", 0 }, { hits[1].other == wall, hits[1].side, hits[1].depth })
        assert.near(0.5, hits[1].time, 0.001)
      end
    end)

    it("stops a static body too", function()
      for _, kind in ipairs { "static", "dynamic" } do
        local stage = new_stage(play.SPACE)
        stage:body { type = kind, box = { 1, 100 }, position = { 5.5, 0 } }
        local box = stage:static { box = { 2, 2 } }
        assert.equal(1, #box:move(stage:vec(8, 2)))
        assert.near(0, stage:distance(box.position, 4, 2), 0.002)
        stage:run(0.1)
      end
    end)

    it("leaves an overlap by normal times depth", function()
      local stage = new_stage(play.SPACE)
      stage:static { box = { 1, 100 }, position = { 5.5, 0 } }
      local box = stage:body { type = "mover", box = { 2, 2 }, position = { 4.3, 1 } }
      local hits = box:move(stage:vec(0, 0))
      assert.near(4, stage:x(box), 0.002)
      assert.near(1, stage:y(box), 1e-4)
      assert.near(0.3, hits[1].depth / stage.meter, 0.002)
      assert.equal(0, hits[1].time)
      assert.same({}, box:move(stage:vec(0, 0)))
    end)

    it("leaves a floor of tiles upwards, however it straddles them", function()
      for x = 2, 3, 0.125 do
        local stage = new_stage(play.SPACE)
        for i = 0, 9 do stage:static { box = { 0.5, 0.5 }, position = { i / 2, -0.25 } } end
        local box = stage:body { type = "mover", box = { 0.6, 1 }, position = { x + 0.01, 0.2 } }
        box:move(stage:vec(0, 0))
        assert.near(x + 0.01, stage:x(box), 1e-3)
        assert.near(0.5, stage:y(box), 0.002)
      end
    end)

    it("leaves a slanting wall of many pieces the shortest way", function()
      local stage, chain = new_stage(play.SPACE), {}
      for x = -3, 3, 0.25 do table.move({ x, 0 }, 1, 2, #chain + 1, chain) end
      stage:static { chain = chain, angle = 1.2 }
      local out = stage:vec(-math.sin(1.2), math.cos(1.2))
      local box = stage:body { type = "mover", box = { 1, 1 } }
      box.position = out * 0.1
      box:move(stage:vec(0, 0))
      assert.near(0, box.position:distance(out * (math.sin(1.2) + math.cos(1.2)) / 2) / stage.meter, 0.002)
    end)

    it("returns the hits in order, and stops in a corner", function()
      local stage = new_stage(play.SPACE)
      local wall, floor = stage:static { box = { 1, 100 }, position = { 5.5, 0 } }, stage:floor()
      local ball = stage:body { type = "mover", circle = 0.5, position = { 0, 2.5 }, velocity = { 1, -1 } }
      local hits = ball:move(stage:vec(9, -9))
      assert.same({ 2, true, true }, { #hits, hits[1].other == floor, hits[2].other == wall })
      assert.same({ "bottom", "right" }, { hits[1].side, hits[2].side })
      assert.near(2 / 9, hits[1].time, 0.001)
      assert.near(0.5, hits[2].time, 0.001)
      assert.near(0, stage:distance(ball.position, 4.5, 0.5), 0.003)
      assert.near(0, ball.velocity:length(), 1e-4)
    end)

    it("goes through sensors and what it does not meet", function()
      local stage = new_stage(play.SPACE)
      stage:static { box = { 1, 9 }, position = { 2, 0 }, sensor = true }
      stage:static { box = { 1, 9 }, position = { 4, 0 }, layer = "glass" }
      stage:static { box = { 1, 9 }, position = { 6, 0 }, collide = false }
      local ball = stage:body { type = "mover", circle = 0.5, ignore = "glass" }
      assert.same({}, ball:move(stage:vec(9, 0)))
      assert.near(9, stage:x(ball), 1e-5)
    end)

    it("and steps give the same bits again after a restore, in the middle of a push", function()
      local stage = new_stage()
      stage:floor()
      stage:body { box = { 1, 1 }, position = { 1, 0.5 } }
      local mover = stage:body { type = "mover", capsule = { 0.6, 1.8 }, position = { 0, 0.9 } }
      movers.steer(stage, mover, 2)
      stage:run(0.5)
      local snapshot = stage.world:snapshot()
      local function future()
        stage:run(0.5)
        mover:move(stage:vec(0.1, 0.5))
        stage:run(0.5)
        return stage.world:hash()
      end
      local hash = future()
      stage.world:restore(snapshot)
      assert.equal(hash, future())
    end)

    it("never ends inside anything, among random obstacles", function()
      -- These seeds have obstacles that overlap where the mover meets them.
      local seeds = { 96, 112, 119, 185, 186, 211 }
      for seed = 1, trials(12) do seeds[#seeds + 1] = seed end
      for _, seed in ipairs(seeds) do
        math.randomseed(seed)
        local stage = new_stage(seed % 2 == 0 and play.SPACE or nil)
        stage:static { chain = { -6, -6, 6, -6, 6, 6, -6, 6 }, loop = true }
        for z = -2, stage.is_3d and 2 or -4, 4 do stage:static { box = { 12, 12, 1 }, z = z } end
        for _ = 1, 25 do
          stage:static(play.random_shape(dimension, 0.3, 2),
            { position = { play.between(-6, 6), play.between(-6, 3) }, angle = play.between(0, 6) },
            { z = play.aside(dimension, 1), about = play.random_axis(dimension) })
        end
        local shape = play.pick { { circle = 0.4 }, { box = { 0.8, 0.8, 0.8 } }, { capsule = { 0.6, 1.2 } } }
        local core = shape.circle and { circle = 0.39 } or shape.box and { box = { 0.78, 0.78, 0.78 } }
          or { capsule = { 0.58, 1.18 } }
        local mover = stage:body(shape, { type = "mover", position = { 0, 5.2 }, step_height = 0.3 })
        for move = 1, 200 do
          local delta = stage:vec(play.between(-3, 3), play.between(-3, 3), play.aside(dimension, 1))
          if move % 2 == 0 then mover:move(delta) else mover.velocity = delta * 20 end
          stage.world:step()
          local probe = stage:spec(core, { position = { stage:position(mover) } })
          assert.equal(0, #stage.world:query(probe, { ignore = mover }), seed .. ", move " .. move)
          assert.is_false(mover.crushed, seed .. ", move " .. move)
        end
      end
    end)
  end)
end)
