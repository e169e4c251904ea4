-- What ropes and soft bodies have in common: keeping, events, properties, errors and what they draw.
local collector = require "support.collector"
local draw_layers = require "topple.draw_layers"
local play = require "support.play"
local rope = require "topple.rope"
local saved = require "support.saved"
local soft = require "topple.soft"
local topple = require "topple"

--- The calls of `g:mesh` in a frame.
local function meshes(world)
  local drawn = {}
  local g = { blend = 1, polygon = function() end, image_size = function() return 100, 50 end }
  function g.mesh(_, points, triangles, style)
    drawn[#drawn + 1] = { points = points, triangles = triangles, style = style }
  end
  for _, layer in ipairs(draw_layers.of(world)) do layer.draw(g) end
  return drawn
end

play.in_both_dimensions(function(where, new_stage, dimension)
  local stage, world, jelly, line

  local function cut()
    if stage.is_3d then return line:cut({ 0, 3, 0 }, { 0, 1, 0 }) end
    return line:cut({ -9, 3 }, { 9, 3 })
  end

  local function begin()
    stage, world = new_stage()
    stage:floor { layer = "floor" }
    jelly = soft.new(world, stage:spec { circle = 0.5, y = 2, vx = 2, name = "jelly", data = { hp = 3 } })
    jelly.color = "red"
    line = rope.new(world, { a = stage:static { y = 4 }, b = jelly:cell(stage:vec(0, 2.5)), name = "line" })
  end

  describe("a jelly on a rope " .. where, function()
    before_each(begin)

    it("is restored by a snapshot, whatever was done to them", function()
      stage:run(0.2)
      local snapshot, look = world:snapshot(), meshes(world)
      stage:run(0.5)
      local outcome = world:hash()
      assert.is_true((cut()))
      jelly.hertz, jelly.color, jelly.order, line.visible = 9, "blue", 3, false
      stage:run(0.1)
      jelly:remove()
      line:remove()
      stage:run(0.1)
      collectgarbage()
      assert.same({ false, false, 2, 0 }, { jelly.alive, line.alive, #world:bodies(), #meshes(world) })
      world:restore(snapshot)
      assert.same({ 4, 1 }, { jelly.hertz, #line:pieces() })
      assert.same(look, meshes(world))
      stage:run(0.5)
      assert.equal(outcome, world:hash())
    end)

    it("goes on with the same bits after a save or an encode, in mid squash", function()
      cut()
      stage:run(0.6)
      local copies = { topple.decode(world:encode()), saved.load(saved.text(world)) }
      collectgarbage()
      stage:run(0.5)
      for _, copy in ipairs(copies) do
        copy:run(0.5)
        assert.equal(world:hash(), copy:hash())
        assert.same(meshes(world), meshes(copy))
        local twin = soft.of(copy:find "jelly")
        assert.same({ jelly:volume(), 3, 2 }, { twin:volume(), twin.data.hp, #rope.of(copy:find "line"):pieces() })
      end
    end)

    it("is refused by a load if its record is damaged", function()
      local record = jelly.cells[1]:part("topple:soft").data
      record.model = { centroid = record.model.centroid, joint_hertz = 1, spacing = 1 }
      record.model.elements = stage.is_3d and { 1, 1, 1, 99, 1, 1, 1 } or { 1, 1, 1, 99, 1 }
      assert.error_matches(function() topple.decode(world:encode()) end, "soft.elements: expected an index from 1 to")
    end)

    it("has one enter, impact and exit for the whole, with the other as a whole", function()
      line:remove()
      local other = soft.new(world, stage:spec { box = { 2, 1, 2 }, position = { 0.8, 0.5 }, layer = "bed" })
      local log = {}
      for _, event in ipairs { "enter", "exit" } do
        jelly:on(event, "bed", function(self, met) log[#log + 1] = self == jelly and met == other and event end)
      end
      local impacts = {}
      local hook = jelly:on("impact", function() impacts[world.steps] = (impacts[world.steps] or 0) + 1 end)
      stage:run(0.55)
      assert.same({ "enter" }, log)
      assert.equal(1, select(2, next(impacts)))
      hook:remove()
      assert.is_false(hook.alive)
      other:remove()
      stage:run(0.1)
      assert.same({ "enter", "exit" }, log)
    end)

    it("goes altogether when a cell is removed, while a rope only loses that link", function()
      jelly.cells[7]:remove()
      line.links[1]:remove()
      stage:run(0.1)
      assert.same({ false, true, 2 + #line.links }, { jelly.alive, line.alive, #world:bodies() })
      assert.same({ "jelly", 3, 1 }, { jelly.name, jelly.data.hp, #meshes(world) })
      assert.error_matches(function() return jelly:volume() end, "soft:volume: it has been removed")
    end)

    it("can be moved and changed through its properties", function()
      line:remove()
      jelly.position, jelly.vy, jelly.friction = stage:vec(5, 6), 3, 0.25
      assert.near(0, jelly.position:distance(stage:vec(5, 6)) + jelly.velocity:distance(stage:vec(2, 3)), 1e-5)
      assert.is_nil(jelly.ignore)
      jelly.ignore = "floor"
      assert.equal("floor", jelly.ignore)
      stage:run(2)
      assert.is_true(jelly.y < -5)
      for _, cell in ipairs(jelly.cells) do assert.same({ 0.25, "jelly" }, { cell.friction, cell.name }) end
    end)

    it("is drawn as a mesh each, by order, with its colour or its image", function()
      line.order, line.image = -1, { path = "rope.png", rect = { 50, 0, 25, 50 } }
      local drawn = meshes(world)
      assert.same({ 2, "rope.png", "red" }, { #drawn, drawn[1].style.image, drawn[2].style.color })
      assert.same({ jelly:mesh() }, { drawn[2].points, drawn[2].triangles })
      local uvs = drawn[1].style.uvs
      assert.equal(#drawn[1].points / dimension.count, #uvs / 2)
      for i = 1, #uvs, 2 do assert.is_true(uvs[i] >= 0.5 and uvs[i] <= 0.75) end
    end)

    it("is left whole by a cut of its bodies, except that a slice cuts the rope", function()
      local count, mass, height = #world:bodies(), jelly.mass, 3.03
      for _, body in ipairs { jelly.cells[1], jelly.cells[5], line.links[2] } do
        assert.same({ body }, body:shatter { pieces = 4 })
        if not stage.is_3d then assert.same({ body }, body:carve { circle = 0.1, position = body.position }) end
      end
      assert.equal(1, #line:pieces())
      for body, y in pairs { [jelly:cell(stage:vec(0, 2))] = 2.01, [line.links[#line.links - 2]] = height } do
        assert.same({ body }, body:slice(stage:vec(-9, y), stage.is_3d and { 0, 1, 0 } or { 9, y }))
      end
      assert.same({ count, mass, 2 }, { #world:bodies(), jelly.mass, #line:pieces() })
    end)

    it("has a rope that passes through the pieces of what it was tied inside", function()
      local melon = world:body(stage:spec { box = { 2, 2 }, x = 9, y = 3 })
      local tie = rope.new(world, { a = stage:static { x = 9, y = 6 }, b = melon, to = stage:vec(9, 3.3) })
      local before = world:snapshot()
      for _ = 1, 2 do
        world:restore(before)
        local top = melon:slice(stage:vec(7, 3.1), stage.is_3d and { 0, 1, 0 } or { 11, 3.1 })[2]
        tie.ignore = "floor"
        world:run(0.3)
        assert.equal(top, tie.b)
        assert.near((top.mass + tie.mass) * 9.81, tie.tension, 0.02 * top.mass * 9.81)
      end
      tie.ignore = nil
      assert.is_nil(tie.links[1].ignore)
      assert.equal(2, #tie.links[#tie.links].ignore)
    end)

    it("takes a rope's `via` as a flat list too", function()
      local via = { stage:vec(9, 4):unpack() }
      assert.near(10, rope.new(world, { from = stage:vec(6, 0), via = via, to = stage:vec(12, 0) }).length, 1e-4)
    end)

    it("refuses what is wrong, and changes nothing", function()
      local here, there, bytes = stage:vec(0, 0), stage:vec(0, 1), world:encode()
      local function new_soft(spec)
        spec.box = spec.box or stage:spec({ box = { 1, 1 } }).box
        return function() soft.new(world, spec) end
      end
      local function new_rope(spec)
        spec.from, spec.to = spec.from or here, spec.to or there
        return function() rope.new(world, spec) end
      end
      for message, mistake in pairs {
        ["soft: unknown field 'herz' (did you mean 'hertz'?)"] = new_soft { herz = 3 },
        ["soft.hertz: expected a number from"] = new_soft { hertz = 0 / 0 },
        ["soft.density: expected a positive number, got 0"] = new_soft { density = 0 },
        ["soft.friction: expected a number"] = new_soft { friction = -1 },
        ["soft.resolution: expected a whole number"] = new_soft { resolution = 100 },
        ["soft.box"] = new_soft { box = "big" },
        ["soft: the shape is too small or too thin"] = new_soft(stage:spec { box = { 0.02, 0.0009 } }),
        ["soft.color"] = new_soft { color = "mauvish" },
        ["soft: expected a shape"] = function() soft.new(world, {}) end,
        ["soft.new: expected a world"] = function() soft.new {} end,
        ["soft: unknown property 'colour'"] = function() jelly.colour = "red" end,
        ["soft.mass cannot be assigned"] = function() jelly.mass = 2 end,
        ["soft.restitution: expected a number"] = function() jelly.restitution = "high" end,
        ["soft:apply_impulse: expected a vector"] = function() jelly:apply_impulse "up" end,
        ["call it with a colon"] = function() jelly.volume() end,
        ["rope: unknown field 'lenght' (did you mean 'length'?)"] = new_rope { lenght = 3 },
        ["rope.length: 0.5 is too short to reach, which takes 1"] = new_rope { length = 0.5 },
        ["rope: it has no length"] = new_rope { to = here },
        ["rope: it would have over 2000 links"] = new_rope { length = 1e9, spacing = 1 },
        ["rope.a: expected a part of this world"] = new_rope { a = dimension.world():body {} },
        ["rope.via: expected a list of points"] = new_rope { via = { x = 1, y = 1 } },
        ["rope.width: expected a positive number"] = new_rope { width = -1 },
        ["rope: expected `to`, or a part `b`"] = function() rope.new(world, { from = here }) end,
        ["rope:cut: expected a vector"] = function() line:cut(here) end,
      } do
        local _, fault = pcall(mistake)
        assert.matches(message, fault, 1, true)
        assert.matches("^[^:]*deformable_spec.lua:%d+: ", fault)
      end
      assert.is_true(bytes == world:encode())
    end)
  end)

  describe("a world with a jelly and a rope " .. where, function()
    it("is collected", function()
      finally(collector.without_compiler())
      begin()
      local weak = setmetatable({ world }, { __mode = "v" })
      stage, world, jelly, line = nil, nil, nil, nil
      for _ = 1, 4 do collectgarbage() end
      assert.is_nil(weak[1])
    end)
  end)
end)
