local topple = require "topple"
local character = require "topple.character"
local play = require "support.play"

play.in_every_world(function(where, new_stage, dimension)
  describe("a character " .. where, function()
    local stage, hero

    local function begin(fields, world_fields)
      stage = new_stage(world_fields or {})
      hero = character.new(stage.world,
        stage:spec({ capsule = { 0.6, 1.8 }, position = { 0, 0.9 }, speed = 5, jump_height = 2 }, fields or {}))
    end

    local function on_a_floor(fields)
      begin(fields)
      stage:floor()
      stage:run(0.1)
    end

    local function highest(seconds)
      local top = -math.huge
      stage:run(seconds, function() top = math.max(top, stage:y(hero.body) - 0.9) end)
      return top
    end

    it("gains and loses speed at its acceleration, and walks until the next call", function()
      on_a_floor { acceleration = 10 }
      hero:walk(1)
      stage:run(0.25)
      assert.near(2.5, stage:vx(hero.body), 1e-3)
      stage:run(1)
      assert.near(5, stage:vx(hero.body), 1e-4)
      hero:walk(-0.5)
      stage:run(1)
      assert.near(-2.5, stage:vx(hero.body), 1e-4)
      hero:walk(0)
      stage:run(0.3)
      assert.near(0, stage:vx(hero.body), 1e-4)
      hero.speed = 2 * stage.meter
      hero:walk(7)
      stage:run(1)
      assert.near(2, stage:vx(hero.body), 1e-4)
    end)

    it("has air_control of that acceleration in the air", function()
      for _, share in ipairs { 0, 0.25 } do
        begin { acceleration = 8, air_control = share }
        hero:walk(1)
        stage:run(1)
        assert.near(8 * share, stage:vx(hero.body), 1e-3)
      end
    end)

    it("jumps as high as it was told, whatever its gravity and pace", function()
      for _, scale in ipairs { 1, 3 } do
        on_a_floor { gravity_scale = scale }
        hero:walk(scale == 1 and 1 or 0)
        hero:jump()
        assert.near(2, highest(2), 0.01)
        assert.is_true(hero.body.grounded)
      end
    end)

    it("jumps as high while it runs up a slope", function()
      begin { jump_height = 1 }
      stage:static { polygon = { -5, -1, 20, -1, 20, 18, 2, 0, -5, 0 } }
      hero:walk(1)
      stage:run(1)
      local start = stage:y(hero.body) - 0.9
      hero:jump()
      stage:run(1 / 60)
      hero:walk(-1)
      assert.is_true(highest(0.6) - start > 0.98)
    end)

    it("does not jump again in the air", function()
      on_a_floor()
      hero:jump()
      stage:run(1 / 60)
      hero:jump()
      stage:run(0.3)
      hero:jump()
      assert.near(2, highest(2), 0.01)
    end)

    it("jumps lower when the jump is cut, and falls no differently", function()
      on_a_floor()
      hero:jump()
      stage:run(0.1)
      hero:cut_jump()
      assert.is_true(highest(1) < 1.2)
      hero:jump()
      stage:run(0.8)
      local falling = hero.body.vy
      hero:cut_jump()
      assert.equal(falling, hero.body.vy)
    end)

    it("still hops when a jump is cut before the next step", function()
      on_a_floor()
      hero:jump()
      hero:cut_jump()
      local top = highest(1)
      assert.is_true(top > 0.1 and top < 1.2, top)
    end)

    it("can jump for coyote_time after walking off an edge", function()
      for _, case in ipairs { { 0.15, true }, { 0.25, false } } do
        begin { coyote_time = 0.2 }
        stage:static { box = { 4, 1 }, position = { 0, -0.5 } }
        hero:walk(1)
        stage:run(0.1)
        stage.world:run(2, function() return not hero.body.grounded end)
        stage:run(case[1])
        hero:jump()
        stage:run(0.05)
        assert.equal(case[2], stage:vy(hero.body) > 0)
      end
    end)

    it("remembers a jump for jump_buffer before it lands", function()
      for _, case in ipairs { { 0.15, true }, { 0.25, false } } do
        begin { position = { 0, 0.9 + 9.81 / 2 }, jump_buffer = 0.2 }
        stage:floor()
        stage:run(1 - case[1])
        hero:jump()
        stage:run(0.5)
        assert.equal(case[2], not hero.body.grounded)
      end
    end)

    it("jumps with no coyote_time and no jump_buffer", function()
      on_a_floor { coyote_time = 0, jump_buffer = 0 }
      hero:jump()
      assert.near(2, highest(2), 0.01)
    end)

    it("drops through a one-way platform to the next, and not through a floor", function()
      for _, shape in ipairs { { box = { 4, 0.2 } }, { segment = { -2, 0.1, 2, 0.1 } } } do
        begin { position = { 0, 4.9 } }
        stage:floor()
        for y = 1.9, 4, 2 do stage:static(shape, { position = { 0, y }, one_way = true }) end
        stage:run(0.2)
        for _, y in ipairs { 2.9, 0.9, 0.9 } do
          hero:drop()
          stage:run(1)
          assert.near(y, stage:y(hero.body), 0.005)
          assert.is_true(hero.body.grounded)
        end
      end
    end)

    it("drops through a one-way lift, rising or sinking", function()
      for _, vy in ipairs { 3, -1 } do
        begin()
        local lift = stage:body { type = "kinematic", box = { 4, 0.2 }, position = { 0, -0.1 }, one_way = true }
        stage:run(0.1)
        lift.velocity = stage:vec(0, vy)
        stage:run(0.1)
        hero:drop()
        stage:run(1)
        assert.is_true(stage:y(hero.body) < stage:y(lift) - 1, vy)
      end
    end)

    it("walks by a vector where there is no gravity", function()
      begin(nil, { gravity = { 0, 0 } })
      hero:walk(dimension.vec(3, 4))
      stage:run(1)
      assert.near(0, hero.body.velocity:distance(dimension.vec(3, 4) * stage.meter), 1e-3)
    end)

    it("walks by a vector over the ground, at a share of its speed if that is short", function()
      on_a_floor()
      local heading = dimension.vec(0.6, 0, -0.8):normalized()
      for length, speed in pairs { [0.5] = 2.5, [1] = 5, [30] = 5 } do
        hero:walk(heading * length)
        stage:run(0.5)
        assert.near(0, hero.body.velocity:distance(heading * speed * stage.meter), 1e-3)
      end
      hero:walk((-heading):unpack())
      stage:run(0.5)
      assert.near(0, hero.body.velocity:distance(heading * -5 * stage.meter), 1e-3)
      hero:walk(stage:vec(0, 1))
      stage:run(0.5, function() assert.is_true(hero.body.grounded) end)
      assert.near(0, hero.body.velocity:length(), 1e-3)
    end)

    it("walks and jumps on a wall that gravity makes its ground", function()
      begin({ position = { 0.3, 0 } }, { gravity = { -9.81, 0 } })
      stage:static { box = { 1, 100 }, x = -0.5 }
      stage:run(0.1)
      hero:walk(1)
      hero:jump()
      stage:run(math.sqrt(4 / 9.81))
      assert.near(2.3, stage:x(hero.body), 0.01)
      assert.near(5, math.abs(stage:vy(hero.body)), 1e-3)
    end)

    it("keeps the speed of a blow in the air, adds its own walking, and loses it on the ground", function()
      for direction = -1, 1 do
        on_a_floor { mass = 80, acceleration = 20 }
        hero.body:apply_impulse(stage:vec(720, 720))
        hero:walk(direction)
        stage:run(1)
        assert.near(9 + 5 * direction, stage:vx(hero.body), 1e-3)
        hero:walk(0)
        stage:run(0.5)
        assert.near(9, stage:vx(hero.body), 1e-3)
        stage.world:run(2, function() return hero.body.grounded end)
        stage:run(0.25)
        assert.near(4, stage:vx(hero.body), 1e-3)
      end
    end)

    it("lands where it jumped from a moving platform, and stops its own run in the air", function()
      begin()
      local ferry = stage:body { type = "kinematic", box = { 40, 1 }, y = -0.5, vx = 4 }
      stage:run(0.5)
      local start = stage:x(hero.body) - stage:x(ferry)
      hero:jump()
      stage:run(2)
      assert.near(start, stage:x(hero.body) - stage:x(ferry), 0.07)
      hero:walk(-1)
      stage:run(0.5)
      hero:jump()
      stage:run(0.2)
      hero:walk(0)
      stage:run(0.5)
      assert.near(4, stage:vx(hero.body), 1e-3)
    end)

    it("jumps up a wall that it presses on and over its top, and is not thrown back if it lets go", function()
      for _, direction in ipairs { 1, 0 } do
        on_a_floor()
        stage:static { box = { 20, 1.9 }, position = { 11, 0.95 } }
        hero:walk(1)
        hero:jump()
        stage:run(0.3)
        hero:walk(direction)
        stage:run(1.5)
        assert.near(0.9 + 1.9 * direction, stage:y(hero.body), 0.005)
        assert.is_true(stage:x(hero.body) > 0.69)
      end
    end)

    it("swings on a rope, and gets no more from holding a direction than its own pace", function()
      for direction = 0, 1 do
        begin { position = { 0, -4 }, vx = 3 }
        stage:joint { type = "rope", a = hero.body, anchor_b = { 0, 0 } }
        hero:walk(direction)
        local top = highest(6) + 4.9
        assert.near((3 + 5 * direction) ^ 2 / 2 / 9.81, top, 0.02 + 0.2 * direction)
      end
    end)

    it("lets go of its body while it is not enabled, or that is no mover", function()
      for _, let_go in ipairs {
        function(is_free) hero.enabled = not is_free end,
        function(is_free) hero.body.type = is_free and "kinematic" or "mover" end,
      } do
        on_a_floor()
        let_go(true)
        hero.body.vx = -2 * stage.meter
        hero:walk(1)
        hero:jump()
        stage:run(1)
        assert.near(0, stage:distance(hero.body.position, -2, 0.9), 0.003)
        let_go(false)
        assert.is_true(highest(1) < 0.003)
        assert.near(5, stage:vx(hero.body), 1e-3)
      end
    end)

    it("ends with its body", function()
      on_a_floor()
      hero:walk(1)
      hero.body:remove()
      stage:run(0.1)
      assert.is_false(hero.body.alive)
    end)
  end)
end)

describe("character.new", function()
  it("takes a body's fields", function()
    local hero = character.new(topple.world(),
      { box = { 1, 2 }, name = "hero", mass = 70, max_speed = 9, step_height = 0.3, snap = 1, sensor = false })
    assert.same({ "mover", "hero", 70, 9 }, { hero.body.type, hero.body.name, hero.body.mass, hero.body.max_speed })
  end)

  it("refuses bad input at the caller's line, and makes no body", function()
    local world = topple.world()
    local hero = character.new(world, { box = { 1, 2 } })
    for message, call in pairs {
      ["did you mean 'jump_height'"] = function() character.new(world, { box = { 1, 2 }, jump_hieght = 1 }) end,
      ["did you mean 'position'"] = function() character.new(world, { box = { 1, 2 }, postion = { 0, 0 } }) end,
      ["speed: expected"] = function() character.new(world, { box = { 1, 2 }, speed = -1 }) end,
      ["jump_height: expected"] = function() hero.jump_height = math.huge end,
      ["enabled: expected a boolean"] = function() hero.enabled = 1 end,
      ["did you mean 'speed'"] = function() hero.sped = 1 end,
      ["vector of 2 numbers"] = function() hero:walk { 1, 0, 0 } end,
      ["walk: expected"] = function() hero:walk(0 / 0) end,
    } do
      local _, text = pcall(call)
      assert.matches(message, text, 1, true)
      assert.matches("^[^:]*character_spec.lua:%d+: ", text)
    end
    assert.equal(1, #world:bodies())
  end)
end)
