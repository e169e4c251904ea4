local play = require "support.play"
local topple = require "topple"

local m = topple.math

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("a field " .. where, function()
    it("does what the same force does body by body, for any number of bodies", function()
      local function swirl(b, x, y, z)
        local r = m.max(m.sqrt(x * x + y * y), 1)
        local side = m.select(m.less(b.vx, b.vy), 1, 0.999)
        local fx, fy = -20 * b.mass * x / r ^ 3 - side * b.vy / 9, b.vx / 9 - y
        if z then return fx, fy, b.mass * (x - z - b.vz), m.sin(y) / 90, 0, m.cos(z) / 90 end
        return fx, fy, m.sin(b.angle) - b.angular_velocity
      end
      for _, count in ipairs { 1, 7, 37, 300 } do
        local function run(add)
          math.randomseed(count)
          local stage, world = new_stage(play.SPACE)
          for i = 1, count do
            stage:body(play.random_shape(dimension, 0.5, 1), {
              position = { play.between(-9, 9), play.between(-9, 9), play.aside(dimension, 9) },
              group = "all", angle = play.between(-1, 1), type = i % 9 == 0 and "mover" or "dynamic",
            })
          end
          add(world)
          world:run(0.5)
          return world:bodies()
        end
        local by_field = run(function(world)
          world:field(function(b) return swirl(b, b.x, b.y, dimension.count == 3 and b.z) end)
        end)
        local by_force = run(function(world) world:force(function(b) return swirl(b, b.world_center:unpack()) end) end)
        for i, body in ipairs(by_field) do
          assert.near(0, body.position:distance(by_force[i].position), 1e-3)
          assert.near(dimension.angle(body), dimension.angle(by_force[i]), 1e-3)
        end
      end
    end)

    it("leaves the world read-only, and its columns are of no use afterwards", function()
      local kept, stage, world = nil, new_stage(play.SPACE)
      local body = stage:body { circle = 1 }
      world:field(function(b)
        kept = b.x
        body.x = 5
      end)
      assert.error_matches(function() world:step() end, "read%-only")
      assert.equal(0, body.x)
      assert.error_matches(function() return kept + 1 end, "column")
    end)
  end)

  for _, kind in ipairs { "force", "field" } do
    describe("world:" .. kind .. " " .. where, function()
      local function push(world, options)
        return world[kind](world, function(b) return dimension.push(b.mass, 0) end, options)
      end

      local function moved(world)
        world:run(0.1)
        local names = {}
        for _, body in ipairs(world:bodies()) do
          if body.vx > 0 then names[#names + 1] = body.name end
          if body.type ~= "static" then body.vx = 0 end
        end
        return table.concat(names, " ")
      end

      local function cast()
        local stage, world = new_stage(play.SPACE)
        for i, spec in ipairs { { name = "a", layer = "red" }, { name = "b", layer = "blue" },
          { name = "mover", type = "mover", layer = "red" }, { name = "lift", type = "kinematic" },
          { name = "off", enabled = false } } do
          spec.circle, spec.position = 1, { 0, 3 * i }
          stage:body(spec)
        end
        return stage, world
      end

      it("acts on dynamic bodies and movers, while it is enabled and alive", function()
        local _, world = cast()
        local handle = push(world)
        assert.equal("a b mover", moved(world))
        handle.enabled = false
        assert.equal("", moved(world))
        handle.enabled = true
        assert.equal("a b mover", moved(world))
        handle:remove()
        assert.equal("", moved(world))
      end)

      it("keeps to its layer, its bodies and its region", function()
        local stage, world = cast()
        local a, b = world:find "a", world:find "b"
        local region = stage:body { type = "static", circle = 2, position = { 0, 7.5 }, sensor = true }
        for _, case in ipairs {
          { { layer = "red" }, "a mover" }, { { layer = { "red", "blue" } }, "a b mover" },
          { { bodies = { b, a, b } }, "a b" }, { { bodies = {} }, "" }, { { region = region }, "b mover" },
          { { region = region, layer = "red" }, "mover" }, { { region = region, bodies = { a, b } }, "b" },
        } do
          local handle = push(world, case[1])
          assert.equal(case[2], moved(world))
          handle:remove()
        end
      end)

      it("outlives its bodies and its region", function()
        local stage, world = cast()
        local region = stage:body { type = "static", circle = 20, sensor = true }
        push(world, { bodies = { world:find "a", world:find "b" }, region = region })
        world:find("a"):remove()
        assert.equal("b", moved(world))
        region:remove()
        assert.equal("", moved(world))
      end)

      it("lets bodies sleep, unless it is to wake them", function()
        for _, wake in ipairs { false, true } do
          local stage, world = new_stage(play.SPACE)
          local body = stage:body { circle = 1 }
          world[kind](world, function() return stage:push(0, 0) end, { wake = wake })
          world:run(2)
          assert.equal(wake, body.awake)
        end
      end)

      it("holds a body still with a force equal to its weight", function()
        local stage, world = new_stage { sleep = false }
        local bodies = { stage:body { circle = 1 }, stage:body { type = "mover", circle = 1, position = { 5, 0 } } }
        world[kind](world, function(b) return stage:push(0, 9.81 * b.mass) end)
        world:run(10)
        for _, body in ipairs(bodies) do assert.near(0, body.y, 1e-3) end
      end)

      it("keeps the energy of a spring and of an orbit", function()
        for _, type in ipairs { "dynamic", "mover" } do
          local stage, world = new_stage(play.SPACE, { sleep = false })
          local bob = stage:body { type = type, circle = 0.1, position = { 1, 0 }, mass = 2 }
          local moon = stage:body { type = type, circle = 0.1, position = { 5, 0 }, velocity = { 0, math.sqrt(10) } }
          world[kind](world, function(b) return stage:push(-40 * b.x, 0) end, { bodies = { bob } })
          world[kind](world, function(b)
            local pull = -50 * b.mass / (b.x * b.x + b.y * b.y) ^ 1.5
            return stage:push(pull * b.x, pull * b.y)
          end, { bodies = { moon } })
          world:run(60)
          assert.near(20, 20 * bob.x ^ 2 + bob.vx ^ 2, 1.6, type)
          assert.near(5, moon.position:length(), 0.05, type)
        end
      end)

      it("completes the step without a force that is NaN, and then raises", function()
        local stage, world = new_stage(play.SPACE)
        local body = stage:body { circle = 1, velocity = { 60, 0 } }
        world[kind](world, function(b) return stage:push(b.y / b.y, 0) end)
        assert.error_matches(function() world:step() end, "[Nn][Aa][Nn]")
        assert.near(1, body.x, 1e-5)
      end)

      it("refuses an unknown option with the nearest name", function()
        assert.error_matches(function() push(new_stage().world, { regoin = 1 }) end, "did you mean 'region'")
      end)
    end)
  end

  describe("a force " .. where, function()
    it("may return a vector, nothing, or a torque too", function()
      local stage, world = new_stage(play.SPACE)
      local results = {
        { stage:vec(60, 0) }, { { stage:vec(0, 60):unpack() } }, {}, { stage:push(60, 60, 10) },
        { stage:vec(60, 0), stage:axial(-10) },
      }
      for i = 1, #results do stage:body { box = { 1, 1 }, position = { 3 * i, 0 }, data = { result = results[i] } } end
      world:force(function(body) return table.unpack(body.data.result) end)
      world:step()
      for i, expected in ipairs { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, -1 } } do
        local body = world:bodies()[i]
        assert.near(0, stage:distance(body.velocity, expected[1], expected[2]), 1e-5)
        assert.near(expected[3], stage:spin(body), 1e-5)
      end
    end)
  end)
end)
