local topple = require "topple"
local play = require "support.play"
local oracle = require "support.play_oracle"

local LAYERS = { "red", "green", "blue" }
local SEEDS = tonumber(os.getenv "TOPPLE_TRIALS") or 3

local function random_point() return { play.between(-8, 8), play.between(-8, 8) } end

-- A world of random parts, and the spec of each one's shape.
local function new_scene(stage)
  local scene = { stage = stage, world = stage.world, shapes = {}, parts = {} }

  function scene.add(parent)
    local shape = stage:spec(oracle.random_shape())
    local spec = stage:spec { position = parent and { 1, 1 } or random_point(), angle = play.between(-3, 3),
      layer = play.pick(LAYERS), sensor = math.random() < 0.15, collide = math.random() > 0.1 }
    for key, value in pairs(shape) do spec[key] = value end
    if not parent then spec.type = play.pick { "static", "dynamic", "kinematic", "mover" } end
    local part = parent and parent:add(spec) or stage.world:body(spec)
    scene.parts[#scene.parts + 1], scene.shapes[part] = part, shape
    return part
  end

  for _ = 1, 14 do
    local body = scene.add()
    if math.random() < 0.3 then scene.add(body) end
  end
  return scene
end

local CHANGES = {
  function(scene, part) part.body.position = scene.stage:vec(table.unpack(random_point())) end,
  function(_, part) part.angle = play.between(-3, 3) end,
  function(scene, part) scene.add(part) end,
  function(scene) scene.add() end,
  function(_, part) part:remove() end,
  function(_, part) part.body.enabled = not part.body.enabled end,
  function(_, part) part.body.type = play.pick { "static", "dynamic" } end,
  function(_, part) part.layer, part.sensor = play.pick(LAYERS), not part.sensor end,
  function(_, part) return part.parent and part:detach() end,
  function(scene, part)
    scene.shapes[part] = scene.stage:spec { circle = play.between(0.2, 2) }
    part.circle = scene.shapes[part].circle
  end,
  function(scene, part)
    if part.body.type ~= "static" then part.body.velocity = scene.stage:vec(play.between(-40, 40), 9) end
    scene.world:run(0.05)
  end,
}

local function random_part(scene)
  local part
  repeat part = play.pick(scene.parts) until part.alive
  return part
end

local function is_under(part, top) return part ~= nil and (part == top or is_under(part.parent, top)) end

-- Random options, and the figures of the parts that they let a query find.
local function random_options(scene)
  local options, figures = { sensors = play.pick { true, false } }, {}
  local function maybe(value) return math.random() < 0.25 and value or nil end
  local layer, ignored, unwanted = maybe(play.pick(LAYERS)), maybe(random_part(scene)), maybe(random_part(scene))
  local ignored_layer = maybe(play.pick(LAYERS))
  options.layer = layer and play.pick { layer, { layer } }
  options.ignore = ignored and ignored_layer and { ignored, ignored_layer } or ignored or ignored_layer
  options.filter = unwanted and function(part) return part ~= unwanted end
  for _, part in ipairs(scene.parts) do
    if part.alive and part.body.enabled and part.collide and (options.sensors or not part.sensor)
      and (not layer or part.layer == layer) and part.layer ~= ignored_layer and part ~= unwanted
      and not (ignored and is_under(part, ignored)) then
      figures[part] = oracle.figure(scene.shapes[part], function(point) return part:to_world(point) end)
    end
  end
  return options, figures
end

-- Runs `check` before the first step, and straight after each of many changes.
local function after_changes(new_stage, changes, check)
  for seed = 1, SEEDS do
    math.randomseed(seed)
    local scene = new_scene(new_stage { gravity = { 0, 0 } })
    for change = 0, changes do
      if change > 0 then play.pick(CHANGES)(scene, random_part(scene)) end
      local options, figures = random_options(scene)
      check(scene, options, figures, ("seed %d, change %d"):format(seed, change))
    end
  end
end

local function random_probe(stage)
  local shape = stage:spec(oracle.random_shape())
  local spec = stage:spec { position = random_point(), angle = play.between(-3, 3) }
  for key, value in pairs(shape) do spec[key] = value end
  return spec, oracle.figure(shape, function(point) return point:rotated(spec.angle) + topple.vec(spec.position) end)
end

-- The hit is on its part's surface, with a normal that points out, no later than the oracle's first overlap.
local function check_cast(hit, probe, delta, figure, margin, label)
  local first = oracle.cast(probe, delta.x, delta.y, figure, margin)
  if not hit then
    local beyond = first and math.min(first + 20 * margin / delta:length(), 1)
    local gap = first and oracle.gap(oracle.moved(probe, beyond * delta.x, beyond * delta.y), figure)
    assert.is_true(not first or gap > -margin, label)
    return
  end
  assert.is_true(first ~= nil and first <= hit.fraction + 1e-5, label)
  local before = first + 0.5 * (hit.fraction - first)
  for _, fraction in ipairs { before, hit.fraction } do
    assert.is_true(oracle.gap(oracle.moved(probe, fraction * delta.x, fraction * delta.y), figure) > -margin, label)
  end
  assert.near(0, oracle.distance(figure, hit.point:unpack()), margin, label)
  assert.near(1, hit.normal:length(), 1e-4, label)
  assert.is_true(hit.normal:dot(delta) <= 0, label)
  assert.near(hit.fraction * delta:length(), hit.distance, margin, label)
  assert.equal(hit.part.body, hit.body, label)
end

play.in_both_units(function(units, new_stage)
  describe("against brute force " .. units, function()
    it("query finds the parts that hold a point or overlap a shape, and their bodies", function()
      after_changes(new_stage, 60, function(scene, options, figures, label)
        local spec, probe = random_probe(scene.stage)
        if math.random() < 0.3 then
          local point = random_part(scene).world_position + scene.stage:vec(play.between(-1, 1), play.between(-1, 1))
          spec, probe = { point = point }, { { point:unpack() }, radius = 0 }
        end
        local bodies, parts = scene.world:query(spec, options)
        local found, owners = {}, {}
        for _, part in ipairs(parts) do
          assert.is_true(figures[part] ~= nil and not found[part], label)
          if not owners[part.body] then owners[#owners + 1], owners[part.body] = part.body, true end
          found[part] = true
        end
        assert.equal(#owners, #bodies, label)
        for i, body in ipairs(bodies) do assert.equal(owners[i], body, label) end
        for part, figure in pairs(figures) do
          local gap = oracle.gap(probe, figure) / scene.stage.meter
          if math.abs(gap) > 1e-3 then assert.equal(gap < 0, found[part] or false, label) end
        end
      end)
    end)

    it("raycast_all finds each part once, nearest first, and raycast the first of them", function()
      after_changes(new_stage, 60, function(scene, options, figures, label)
        local from, to = scene.stage:vec(table.unpack(random_point())), scene.stage:vec(table.unpack(random_point()))
        options.inside = play.pick { true, false }
        local hits, by_part = scene.world:raycast_all(from, to, options), {}
        for i, hit in ipairs(hits) do
          assert.is_true(figures[hit.part] ~= nil and not by_part[hit.part], label)
          assert.is_true(i == 1 or hits[i - 1].fraction <= hit.fraction, label)
          by_part[hit.part] = hit
        end
        local nearest = scene.world:raycast(from, to, options)
        assert.equal(hits[1] and hits[1].part, nearest and nearest.part, label)
        for part, figure in pairs(figures) do
          local hit, margin = by_part[part], 1e-3 * scene.stage.meter
          if oracle.distance(figure, from:unpack()) < 0 then
            assert.equal(options.inside and 0 or nil, hit and hit.fraction, label)
          else
            check_cast(hit, { { from:unpack() }, radius = 0 }, to - from, figure, margin, label)
            local outside = hit and hit.point + hit.normal * margin
            assert.is_true(not hit or oracle.distance(figure, outside:unpack()) > 0, label)
          end
        end
      end)
    end)

    it("shapecast finds the first part that a shape meets", function()
      after_changes(new_stage, 25, function(scene, options, figures, label)
        local spec, probe = random_probe(scene.stage)
        local delta, margin = scene.stage:vec(table.unpack(random_point())), 2e-3 * scene.stage.meter
        options.inside = math.random() < 0.3
        local hit = scene.world:shapecast(spec, delta, options)
        assert.is_true(not hit or figures[hit.part] ~= nil, label)
        for part, figure in pairs(figures) do
          local gap = oracle.gap(probe, figure)
          if gap < -margin then
            assert.is_true(options.inside or not hit or hit.part ~= part, label)
            assert.is_true(not options.inside or hit.fraction == 0, label)
          elseif gap > margin and hit and hit.part == part then
            check_cast(hit, probe, delta, figure, margin, label)
          elseif gap > margin and not (hit and hit.fraction == 0) then
            check_cast(nil, probe, delta * (hit and hit.fraction or 1), figure, margin, label)
          end
        end
      end)
    end)
  end)
end)

describe("a query", function()
  local world

  before_each(function() world = topple.world { gravity = { 0, 0 } } end)

  it("takes bare numbers, and tests true shapes rather than their bounds", function()
    local ball = world:body { circle = 1, position = { 5, 0 } }
    local box = world:body { box = { 2, 2 }, position = { 9, 0 } }
    assert.equal(0, #world:query { point = { 5.9, 0.9 } })
    assert.equal(2, #world:query { circle = 1.6, position = { 7, 0 } })
    assert.equal(2, #world:raycast_all(0, 0, 20, 0))
    assert.equal(box, world:raycast(0, 0, 20, 0, { ignore = ball }).body)
    assert.near(0.35, world:shapecast({ circle = 0.5 }, 10, 0).fraction, 1e-4)
  end)

  it("lets no ray slip through a join, nor hit one from within a concave part", function()
    world:body { type = "static", chain = { -3, 0, 0, 0, 3, 0 } }
    for x = 9.5, 11 do world:body { type = "static", box = { 1, 1 }, position = { x, -0.5 } } end
    world:body { type = "static", polygon = { 20, 0, 23, 0, 23, 2, 22, 2, 22, 1, 21, 1, 21, 2, 20, 2 } }
    for _, x in ipairs { 0, 10, 21.5 } do
      for slant = -2, 2, 0.25 do
        local top = x == 21.5 and 1 or 0
        local hit = world:raycast(x - slant / 5, top + 0.9, x + slant / 5, top - 0.9)
        assert.near(0.5, hit.fraction, 1e-5)
        assert.near(1, hit.normal.y, 1e-5, x .. " at " .. slant)
      end
    end
    assert.is_nil(world:raycast(20.5, 1.5, 30, 1.5))
    assert.is_nil(world:raycast(8, 0, 12, 0))
  end)

  it("casts a shape along a floor of tiles that it rests on, and into it", function()
    for x = 0, 9 do world:body { type = "static", box = { 1, 1 }, position = { x, -0.5 } } end
    for _, spec in ipairs { { box = { 1, 1 }, position = { 0, 0.5 } }, { circle = 0.5, position = { 0, 0.5 } } } do
      assert.is_nil(world:shapecast(spec, { 8, 0 }))
      assert.is_nil(world:shapecast(spec, { 0, 1 }))
      assert.near(0, world:shapecast(spec, { 0, -1 }).fraction, 1e-3)
    end
  end)

  it("of no length finds nothing, unless it is to find what it is inside", function()
    local ball = world:body { circle = 1 }
    assert.is_nil(world:raycast(0, 0, 0, 0))
    assert.is_nil(world:shapecast({ circle = 1, position = { 5, 0 } }, { 0, 0 }))
    assert.equal(ball, world:raycast(0, 0, 0, 0, { inside = true }).body)
  end)

  it("does not change what happens next", function()
    local function run(each)
      math.randomseed(4)
      local twin = topple.world()
      twin:body { type = "static", box = { 40, 1 } }
      for i = 1, 30 do twin:body(play.random_shape(0.5, 1)).position = { i % 5, i / 2 + 1 } end
      twin:run(2, function() each(twin) end)
      return twin:hash()
    end
    assert.equal(run(function() end), run(function(twin) twin:raycast_all(-9, 2, 9, 2) end))
  end)

  it("refuses an unknown option with the nearest name", function()
    assert.error_matches(function() world:raycast(0, 0, 1, 1, { sensor = true }) end, "did you mean 'sensors'")
  end)
end)
