-- Makes seeded random calls on a world: mostly sound ones, some with a bad value, and some from inside callbacks.
local api = require "support.api"
local topple = require "topple"

local LAYERS = { "default", "red", "green" }
local TYPES = { "dynamic", "dynamic", "dynamic", "dynamic", "static", "kinematic", "mover" }
local JOINTS = { "hinge", "slider", "distance", "rope", "spring", "weld", "wheel", "target" }
local PAIR_EVENTS = { "enter", "exit", "stay", "impact", "presolve" }
local OTHER_EVENTS = { "sleep", "wake", "escape", "break", "step" }
local ODD_VALUES = { 0 / 0, math.huge, -1, 0, 1e-30, 1e-4, 1e5, 1e30, "red", true, {}, { 0, 0 }, { 1e6, -1e6 }, print }
local REACH, MOST_BODIES, MOST_HOOKS = 4, 30, 20

local function field_makers(random, any_part)
  local function between(low, high)
    return function() return random.number(low, high) end
  end
  local function rarely() return random.chance(0.25) end
  local function mostly() return random.chance(0.8) end
  local function layer() return random.pick(LAYERS) end
  local function size() return { random.number(0.3, 2), random.number(0.3, 2) } end
  local function star() return random.star(random.integer(3, 9), 1.2) end
  local of_parts = {
    { "position", function() return random.vec(2) end },
    { "x", between(-2, 2) },
    { "angle", between(-7, 7) },
    { "scale", function() return random.pick { 1, 0.7, 1.3, -1, { -1, 1 }, { 1.3, 0.8 } } end },
    { "round", between(0, 0.1) },
    { "loop", rarely },
    { "mass", between(0.1, 5) },
    { "own_mass", between(0.1, 5) },
    { "density", between(0.2, 4) },
    { "friction", between(0, 1) },
    { "restitution", between(0, 0.8) },
    { "rolling", between(0, 0.2) },
    { "surface_speed", between(-2, 2) },
    { "collide", mostly },
    { "sensor", rarely },
    { "one_way", rarely },
    { "layer", layer },
    { "collides_with", function() return { layer(), layer() } end },
    { "group", function() return random.pick { 1, 2.5, "crew" } end },
    { "ignore", function() return { layer(), any_part() } end },
    { "color", function() return random.pick { "red", "#102030", { 1, 0, 0, 1 } } end },
    { "image", function() return { "tile.png", { 0, 0, 8, 8 } } end },
    { "name", layer },
  }
  local shapes = {
    { "box", size },
    { "capsule", size },
    { "circle", between(0.2, 1) },
    { "polygon", star },
    { "chain", star },
    { "segment", function() return { random.vec(1), random.vec(1) } end },
  }
  local of_bodies = {
    { "type", function() return random.pick(TYPES) end },
    { "velocity", function() return random.vec(random.pick { 2, 2, 10, 100 }) end },
    { "angular_velocity", between(-10, 10) },
    { "drag", between(0, 2) },
    { "gravity_scale", between(-1, 2) },
    { "max_speed", between(1, 50) },
    { "step_height", between(0, 0.4) },
    { "upright", rarely },
    { "bullet", rarely },
    { "enabled", mostly },
    { "awake", rarely },
  }
  return of_parts, shapes, of_bodies
end

--- Returns `edit()`, which makes one call, and `step()`. With `options.hooks` the calls also add and remove
--- callbacks, which make calls in turn; with `options.odd`, that share of values is bad or extreme.
--- A refusal is passed to `options.refused`.
return function(world, seed, options)
  local random, hooks, budget, caller = api.random(seed), {}, 0, {}
  local is_stopped = false
  local function any_body() return random.pick(world:bodies()) end
  local function any_part()
    local body = any_body()
    return body and random.pick(api.tree(body))
  end
  local of_parts, shapes, of_bodies = field_makers(random, any_part)

  local function spoil(value)
    if random.chance(options.odd or 0) then return random.pick(ODD_VALUES) end
    return value
  end

  local function assign(target, makers)
    local maker = random.pick(makers)
    target[maker[1]] = spoil(not random.chance(0.1) and maker[2]() or nil)
  end

  local function part_spec(depth)
    local spec = { position = random.vec(1), layer = random.pick(LAYERS), parts = {} }
    assign(spec, shapes)
    assign(spec, of_parts)
    for i = 1, random.integer(0, depth) do
      spec.parts[i] = part_spec(depth - 1)
    end
    return spec
  end

  local function make_body()
    if #world:bodies() >= MOST_BODIES then return any_body():remove() end
    local spec = part_spec(2)
    spec.position = random.vec(REACH)
    assign(spec, of_bodies)
    assign(spec, of_bodies)
    world:body(spec)
  end

  local function make_joint()
    local joint = world:joint { type = random.pick(JOINTS), a = any_part(), b = any_part() }
    joint.collide, joint.break_force = random.chance(0.5), spoil(random.number(10, 500))
  end

  local function edit_joint()
    local joint = random.pick(world:joints())
    if not joint then return end
    if random.chance(0.3) then return joint:remove() end
    local field = random.pick { "hertz", "damping", "motor_speed", "motor_force", "length", "rest" }
    joint[field] = spoil(random.number(0, 4))
  end

  local function callback(...)
    for _, given in ipairs { ... } do
      assert(given and (type(given) == "number" or tostring(given)))
    end
    if is_stopped then return nil end
    if budget > 0 and random.chance(0.3) then
      budget = budget - 1
      caller.edit()
    end
    return random.chance(0.9) or nil
  end

  local function pair_callback(a, b, hit)
    if topple.type(a) == nil or topple.type(b) == nil or not (hit.part and hit.other_part and hit.other == b) then
      error "a handler was given no body"
    end
    assert(hit.time >= 0 and hit.time <= 1 and hit.depth >= 0 and hit.speed >= 0, "a hit is out of range")
    return callback(a, b, hit) or false
  end

  local hook_makers = {
    function(source) return source:on(random.pick(PAIR_EVENTS), pair_callback) end,
    function(source)
      return source:on(random.pick(PAIR_EVENTS), random.pick(LAYERS), pair_callback, { per = "body" })
    end,
    function(source) return source:on(random.pick(OTHER_EVENTS), callback) end,
    function(source) return source:after(spoil(random.number(0, 0.2)), callback) end,
    function(source) return source:every(random.number(0, 0.1), callback) end,
    function()
      local region = random.chance(0.3) and any_part() or nil
      return world:force(function(body) return callback(body) and random.vec(5) end, { region = region })
    end,
    function()
      return world:field(function(b)
        callback()
        return -b.x * b.mass, -b.y * b.mass
      end, { layer = random.pick(LAYERS), wake = random.chance(0.3) })
    end,
  }

  local function change_hook()
    local slot = random.integer(1, MOST_HOOKS)
    if hooks[slot] then hooks[slot]:remove() end
    hooks[slot] = random.pick(hook_makers)(random.chance(0.5) and any_part() or world)
  end

  local pen = { polygon = function() callback() end, circle = function() callback() end, line = function() end }
  local calls = {
    make_body,
    make_body,
    make_body,
    make_joint,
    edit_joint,
    function() assign(any_part(), of_parts) end,
    function() assign(any_part(), of_parts) end,
    function() assign(any_part(), shapes) end,
    function() assign(any_body(), of_bodies) end,
    function() assign(any_body(), of_bodies) end,
    function() any_part().layer = random.pick(LAYERS) end,
    function() any_part():add(part_spec(1)) end,
    function() any_part():remove() end,
    function() any_part():detach() end,
    function() any_part():attach(any_body()) end,
    function() any_body():split() end,
    function() any_body():move(spoil(random.vec(2))) end,
    function() any_body():move_to(spoil(random.vec(REACH)), spoil(0)) end,
    function() any_body():apply_impulse(spoil(random.vec(5)), random.vec(REACH)) end,
    function() any_body():apply_torque(spoil(random.number(-9, 9))) end,
    function() return any_body():contacts(), any_body():touching(any_part()) end,
    function() return any_part():vertices(), any_part():bounds(), any_part():closest_point(spoil(random.vec(9))) end,
    function() return world:raycast_all(random.vec(9), spoil(random.vec(9)), { filter = callback }) end,
    function() return world:shapecast({ circle = spoil(0.5) }, random.vec(9), { ignore = any_part() }) end,
    function() return world:query({ polygon = random.star(6, 3) }, { sensors = true, filter = callback }) end,
    function() world:draw(pen) end,
    function() world.substeps, world.continuous = spoil(random.integer(1, 5)), random.chance(0.8) end,
    options.hooks and change_hook or nil,
    options.hooks and change_hook or nil,
  }

  function caller.edit()
    local ok, message = pcall(#world:bodies() < 5 and make_body or random.pick(calls))
    if not ok and options.refused then options.refused(message) end
    world:audit()
  end

  function caller.step()
    budget = 6
    world:step(random.chance(0.1) and random.number(0, 0.05) or nil)
    budget = 2
    world:audit()
  end

  --- Its callbacks stay, but from now on do the same each time.
  function caller.stop() is_stopped = true end

  return caller
end
