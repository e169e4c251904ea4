local api = require "support.api"
local play = require "support.play"

local near = api.near

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("a world's fields " .. where, function()
    it("have their defaults", function()
      local _, world = new_stage()
      assert.same({ 1, false, 1 / 60, 4 }, { world.meter, world.y_down, world.dt, world.substeps })
      assert.same({ true, true, 0, 0 }, { world.sleep, world.continuous, world.time, world.steps })
      assert.is_nil(world.layers)
      assert.is_true(world.threads >= 1 and world.threads <= 8)
      near({ 0, -9.81 }, world.gravity)
      near(dimension.vec(1e6, 1e6, 1e6), world.bounds[2])
      near({ 0, 9.81 * 32 }, dimension.world({ meter = 32, y_down = true }).gravity)
    end)

    it("read back as they were given or assigned", function()
      local _, world = new_stage { layers = { "a", "b" } }
      for field, value in pairs { dt = 0.01, substeps = 8, sleep = false, continuous = false, threads = 3 } do
        world[field] = value
        assert.equal(value, world[field])
        assert.equal(value, dimension.world({ [field] = value })[field])
      end
      assert.same({ "a", "b" }, world.layers)
    end)

    it("wake the bodies that they disturb", function()
      for field, value in pairs { gravity = dimension.vec(0, 5), sleep = false } do
        local stage, world = new_stage()
        stage:floor { layer = "ground" }
        local box = stage:body { box = { 1, 1 }, y = 0.5 }
        world:run(1)
        world[field] = world[field]
        assert.is_false(box.awake)
        world[field] = value
        world:run(1)
        assert.is_true(box.awake)
      end
    end)
  end)

  describe("a world's lists " .. where, function()
    it("are new, and in order of creation, though slots are used again", function()
      local stage, world = new_stage()
      local a, b, c = stage:body { name = "x" }, stage:body { layer = "odd" }, stage:body { name = "x" }
      local first, second = stage:joint { type = "weld", a = a }, stage:joint { type = "weld", a = b }
      assert.equal(a, world:find "x")
      a:remove()
      local d = stage:body { name = "x", parts = { { name = "y", layer = "odd" } } }
      local third = stage:joint { type = "weld", a = d }
      table.remove(world:bodies())
      api.same_list({ b, c, d }, world:bodies())
      api.same_list({ b, d }, world:bodies "odd")
      api.same_list({}, world:bodies "unheard of")
      api.same_list({ second, third }, world:joints())
      assert.equal(c, world:find "x")
      assert.is_nil(world:find "y")
      assert.is_false(first.alive)
    end)
  end)

  describe("bounds " .. where, function()
    it("catch a sleeper when they shrink, and by default lie at the coordinate limit", function()
      local stage, world = new_stage(play.SPACE)
      local sleeper, runaway = stage:body { circle = 1, x = 9 }, stage:body { circle = 1, x = 999000, vx = 5000 }
      world:run(1)
      assert.same({ true, false }, { sleeper.enabled, runaway.enabled })
      world.bounds = { stage:vec(-5, -5, -5), stage:vec(5, 5, 5) }
      world:step()
      assert.is_false(sleeper.enabled)
    end)
  end)

  describe("stats " .. where, function()
    it("count what there is", function()
      local stage, world = new_stage { threads = 2 }
      stage:floor { layer = "ground" }
      stage:body { box = { 1, 1 }, y = 0.5 }
      stage:joint { type = "hinge", a = stage:body { circle = 1, y = 9 }, motor_speed = 1 }
      world:run(1)
      local stats = world:stats()
      assert.same({ 3, 1, 1, 1, 2 }, { stats.bodies, stats.awake, stats.contacts, stats.joints, stats.threads })
      assert.is_string(stats.simd)
      assert.is_number(select(2, next(stats.ms)))
      for i = 1, 500 do
        stage:body { circle = 1, x = 3 * i }
      end
      assert.is_true(world:stats().bytes > stats.bytes)
    end)

    it("show that memory does not grow as things come and go", function()
      local random, bytes, stage, world = api.random(1), {}, new_stage()
      stage:floor { layer = "ground" }
      api.listen(world, "enter exit")
      for round = 1, 600 do
        local body = stage:body { polygon = random.star(9, 1), name = "rock", color = "red", group = "rocks" }
        body:on("exit", function() end)
        stage:add(body, { circle = 1, ignore = body }):detach():remove()
        pcall(world.body, world, stage:spec { name = "lost", circle = -1 })
        world:step()
        body:remove()
        bytes[round] = world:stats().bytes
      end
      assert.is_true(bytes[600] <= bytes[300] + 2048)
    end)
  end)

  describe("hash " .. where, function()
    it("follows each number of a pose and a velocity, and nothing else", function()
      local stage, world = new_stage()
      local body = stage:body { circle = 1 }
      local hash = world:hash()
      local fields = { "x", "y", "angle", "vx", "vy", "angular_velocity" }
      if stage.is_3d then table.move({ "z", "vz" }, 1, 2, #fields + 1, fields) end
      for _, field in ipairs(fields) do
        stage:set(body, field, 1e-6)
        assert.are_not.equal(hash, world:hash(), field)
        stage:set(body, field, 0)
      end
      body.color = "red"
      assert.equal(hash, world:hash())
    end)
  end)
end)

play.in_every_world(function(where, new_stage, dimension)
  describe("bounds " .. where, function()
    for _, kind in ipairs { "dynamic", "kinematic", "mover" } do
      it(("disable a %s body that leaves them, once"):format(kind), function()
        local stage, world = new_stage(play.SPACE)
        world.bounds = { dimension.vec(-5, -5, -5) * stage.meter, dimension.vec(5, 5, 5) * stage.meter }
        local body = stage:body { type = kind, box = { 1, 1 }, velocity = { 6, 0 } }
        local log, own = api.listen(world, "escape"), api.listen(body, "escape")
        world:run(2)
        assert.same({ 1, 1, false, true }, { #log, #own, body.enabled, body.alive })
        assert.equal(body, log[1].a)
        near(5.1, body.x / stage.meter, 0.11)
        body.x, body.enabled = 0, true
        world:run(2)
        assert.equal(2, #log)
      end)
    end
  end)
end)
