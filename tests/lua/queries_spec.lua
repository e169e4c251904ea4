local play = require "support.play"

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("a query " .. where, function()
    local stage, world

    before_each(function() stage, world = new_stage(play.SPACE) end)

    it("takes bare numbers, and tests true shapes rather than their bounds", function()
      local ball = stage:body { circle = 1, position = { 5, 0 } }
      local box = stage:body { box = { 2, 2 }, position = { 9, 0 } }
      assert.equal(0, #world:query(stage:spec { point = { 5.9, 0.9 } }))
      assert.equal(2, #world:query(stage:spec { circle = 1.6, position = { 7, 0 } }))
      assert.equal(2, #world:raycast_all(stage:vec(0, 0), stage:vec(20, 0):unpack()))
      assert.equal(box, stage:raycast(0, 0, 20, 0, { ignore = ball }).body)
      assert.near(0.35, world:shapecast(stage:spec { circle = 0.5 }, stage:vec(10, 0):unpack()).fraction, 1e-4)
    end)

    it("lets no ray slip through a join, nor hit one from within a concave part", function()
      stage:body { type = "static", chain = { -3, 0, 0, 0, 3, 0 } }
      for x = 9.5, 11 do stage:body { type = "static", box = { 1, 1 }, position = { x, -0.5 } } end
      stage:body { type = "static", polygon = { 20, 0, 23, 0, 23, 2, 22, 2, 22, 1, 21, 1, 21, 2, 20, 2 } }
      for _, x in ipairs { 0, 10, 21.5 } do
        for slant = -2, 2, 0.25 do
          local top = x == 21.5 and 1 or 0
          local hit = stage:raycast(x - slant / 5, top + 0.9, x + slant / 5, top - 0.9)
          assert.near(0.5, hit.fraction, 1e-5)
          assert.near(1, hit.normal.y, 1e-5, x .. " at " .. slant)
        end
      end
      if not stage.is_3d then assert.is_nil(stage:raycast(20.5, 1.5, 30, 1.5)) end
      assert.is_nil(stage:raycast(8, 0, 12, 0))
    end)

    it("casts a shape along a floor of tiles that it rests on, and into it", function()
      for x = 0, 9 do stage:body { type = "static", box = { 1, 1 }, position = { x, -0.5 } } end
      for _, shape in ipairs { { box = { 1, 1 } }, { circle = 0.5 }, { capsule = { 0.5, 1 } } } do
        local spec = stage:spec(shape, { position = { 0, 0.5 } })
        assert.is_nil(world:shapecast(spec, stage:vec(8, 0)))
        assert.is_nil(world:shapecast(spec, stage:vec(0, 1)))
        assert.near(0, world:shapecast(spec, stage:vec(0, -1)).fraction, 1e-3)
      end
    end)

    it("of no length finds nothing, unless it is to find what it is inside", function()
      local ball = stage:body { circle = 1 }
      assert.is_nil(stage:raycast(0, 0, 0, 0))
      assert.is_nil(world:shapecast(stage:spec { circle = 1, position = { 5, 0 } }, stage:vec(0, 0)))
      assert.equal(ball, stage:raycast(0, 0, 0, 0, { inside = true }).body)
    end)

    it("does not change what happens next", function()
      local function run(each)
        math.randomseed(4)
        local twin = new_stage()
        twin:body { type = "static", box = { 40, 1 } }
        for i = 1, 30 do twin:body(play.random_shape(dimension, 0.5, 1), { position = { i % 5, i / 2 + 1 } }) end
        twin:run(2, function() each(twin) end)
        return twin.world:hash()
      end
      assert.equal(run(function() end), run(function(twin) twin:raycast(-9, 2, 9, 2) end))
    end)

    it("refuses an unknown option with the nearest name", function()
      assert.error_matches(function() stage:raycast(0, 0, 1, 1, { sensor = true }) end, "did you mean 'sensors'")
    end)
  end)
end)
