local play = require "support.play"
local trials = require "support.trials"

local ORACLES = { [2] = require "support.oracle_2d", [3] = require "support.oracle_3d" }
local LAYERS = { "red", "green", "blue" }
local SEEDS = trials(3)

local function random_point(stage)
  local reach = stage.is_3d and 5 or 8
  return { play.between(-reach, reach), play.between(-reach, reach), play.aside(stage.dimension, 1) }
end

local function random_vec(stage) return stage:vec(table.unpack(random_point(stage))) end

local function random_shape(stage, may_be_open)
  if may_be_open and math.random() < 0.15 then
    return { chain = { -1, 0, 0, play.between(-1, 1), 1, 0, 1.5, 1 }, depth = 2 }
  end
  return play.random_shape(stage.dimension, 0.4, 3, "single")
end

local function random_pose(stage)
  return { position = random_point(stage), angle = play.between(-3, 3), about = play.random_axis(stage.dimension) }
end

-- A world of random parts, and the spec of each one's shape.
local function new_scene(stage)
  local scene = { stage = stage, world = stage.world, shapes = {}, parts = {}, oracle = ORACLES[stage.dimension.count] }

  function scene.add(parent)
    -- A mesh cannot be dynamic, which a child would be once it was detached.
    local type = not parent and play.pick { "static", "dynamic", "kinematic", "mover" } or nil
    local shape = random_shape(stage, not stage.is_3d or type == "static" or type == "kinematic")
    local spec = stage:spec(shape, random_pose(stage), { position = parent and { 1, 1 }, type = type,
      layer = play.pick(LAYERS), sensor = math.random() < 0.15, collide = math.random() > 0.1 })
    local part = parent and parent:add(spec) or stage.world:body(spec)
    scene.parts[#scene.parts + 1], scene.shapes[part] = part, spec
    return part
  end

  for _ = 1, 14 do
    local body = scene.add()
    if math.random() < 0.3 then scene.add(body) end
  end
  return scene
end

local CHANGES = {
  function(scene, part) scene.stage:set(part.body, "position", random_point(scene.stage)) end,
  function(scene, part) scene.stage:set(part, "angle", play.between(-3, 3)) end,
  function(scene, part) scene.add(part) end,
  function(scene) scene.add() end,
  function(_, part) part:remove() end,
  function(_, part) part.body.enabled = not part.body.enabled end,
  function(_, part) part.body.type = play.pick { "static", part.body.shape == "mesh" and "kinematic" or "dynamic" } end,
  function(_, part) part.layer, part.sensor = play.pick(LAYERS), not part.sensor end,
  function(_, part) return part.parent and part:detach() end,
  function(scene, part)
    scene.shapes[part] = scene.stage:spec { circle = play.between(0.2, 2) }
    for field, radius in pairs(scene.shapes[part]) do part[field] = radius end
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
      figures[part] = scene.oracle.figure(scene.shapes[part], function(point) return part:to_world(point) end)
    end
  end
  return options, figures
end

-- Runs `check` before the first step, and straight after each of many changes.
local function after_changes(new_stage, changes, check)
  for seed = 1, SEEDS do
    math.randomseed(seed)
    local scene = new_scene(new_stage(play.SPACE))
    for change = 0, changes do
      if change > 0 then play.pick(CHANGES)(scene, random_part(scene)) end
      local options, figures = random_options(scene)
      check(scene, options, figures, ("seed %d, change %d"):format(seed, change))
    end
  end
end

local function random_probe(scene)
  local stage = scene.stage
  local spec = stage:spec(random_shape(stage, not stage.is_3d), random_pose(stage))
  local function place(point) return point:rotated(spec.angle or spec.rotation) + spec.position end
  return spec, scene.oracle.figure(spec, place)
end

-- The hit is on its part's surface, with a normal that points out, no later than the oracle's first overlap.
local function check_cast(oracle, hit, probe, delta, figure, margin, label)
  local function gap_at(fraction) return oracle.gap(oracle.moved(probe, delta * fraction), figure, margin) end
  -- Steps as long as the gap cannot overshoot.
  local first, gap = 0, gap_at(0)
  while gap > margin and first <= 1 do
    first = first + gap / delta:length()
    gap = gap_at(first)
  end
  if not hit then
    assert.is_true(first > 1 or gap_at(math.min(first + 20 * margin / delta:length(), 1)) > -margin, label)
    return
  end
  assert.is_true(first <= hit.fraction + 1e-5, label)
  for _, fraction in ipairs { (first + hit.fraction) / 2, hit.fraction } do
    assert.is_true(gap_at(fraction) > -margin, label)
  end
  assert.near(0, oracle.gap(oracle.point(hit.point), figure, margin), margin, label)
  assert.near(1, hit.normal:length(), 1e-4, label)
  assert.is_true(hit.normal:dot(delta) <= 0, label)
  assert.near(hit.fraction * delta:length(), hit.distance, margin, label)
  assert.equal(hit.part.body, hit.body, label)
end

play.in_every_world(function(where, new_stage, dimension)
  local oracle = ORACLES[dimension.count]

  describe("queries against brute force " .. where, function()
    it("query finds the parts that hold a point or overlap a shape, and their bodies", function()
      after_changes(new_stage, 60, function(scene, options, figures, label)
        local spec, probe = random_probe(scene)
        if math.random() < 0.3 then
          local point = random_part(scene).world_position + scene.stage:vec(play.between(-1, 1), play.between(-1, 1))
          spec, probe = { point = point }, oracle.point(point)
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
          local gap = oracle.gap(probe, figure, 1e-3 * scene.stage.meter) / scene.stage.meter
          if math.abs(gap) > 1e-3 then assert.equal(gap < 0, found[part] or false, label) end
        end
      end)
    end)

    it("raycast_all finds each part once, nearest first, and raycast the first of them", function()
      after_changes(new_stage, 60, function(scene, options, figures, label)
        local from, to = random_vec(scene.stage), random_vec(scene.stage)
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
          if oracle.gap(oracle.point(from), figure, 1e-9) < 0 then
            assert.equal(options.inside and 0 or nil, hit and hit.fraction, label)
          else
            check_cast(oracle, hit, oracle.point(from), to - from, figure, margin, label)
            local outside = hit and hit.point + hit.normal * margin
            assert.is_true(not hit or oracle.gap(oracle.point(outside), figure, margin) > 0, label)
          end
        end
      end)
    end)

    it("shapecast finds the first part that a shape meets", function()
      after_changes(new_stage, 25, function(scene, options, figures, label)
        local spec, probe = random_probe(scene)
        local delta, margin = random_vec(scene.stage), 2e-3 * scene.stage.meter
        options.inside = math.random() < 0.3
        local hit = scene.world:shapecast(spec, delta, options)
        assert.is_true(not hit or figures[hit.part] ~= nil, label)
        for part, figure in pairs(figures) do
          local gap = oracle.gap(probe, figure, margin)
          if gap < -margin then
            assert.is_true(options.inside or not hit or hit.part ~= part, label)
            assert.is_true(not options.inside or hit.fraction == 0, label)
          elseif gap > margin and hit and hit.part == part then
            check_cast(oracle, hit, probe, delta, figure, margin, label)
          elseif gap > margin and not (hit and hit.fraction == 0) then
            check_cast(oracle, nil, probe, delta * (hit and hit.fraction or 1), figure, margin, label)
          end
        end
      end)
    end)
  end)
end)
