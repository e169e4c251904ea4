local api = require "support.api"
local topple = require "topple"

local vec, near, refuses = topple.vec, api.near, api.refuses

-- Mass, momentum, and angular momentum about the origin.
local function totals(world)
  local mass, linear, angular = 0, vec(0, 0), 0
  for _, body in ipairs(world:bodies()) do
    mass, linear = mass + body.mass, linear + body.velocity * body.mass
    angular = angular + body.inertia * body.angular_velocity + body.world_center:cross(body.velocity * body.mass)
  end
  return mass, linear, angular
end

local function dumbbell(world)
  local body = world:body {
    velocity = { 1, 0 }, angular_velocity = 2, density = 3,
    parts = { { name = "left", box = { 1, 1 }, x = -1 }, { name = "right", box = { 1, 1 }, x = 1 } },
  }
  return body, body:part "left", body:part "right"
end

describe("detach and attach", function()
  it("leave each half moving as it was, and join them again", function()
    local world = api.weightless()
    local body, _, pod = dumbbell(world)
    assert.equal(pod, pod:detach())
    api.same_list({ body, pod }, world:bodies())
    assert.equal(pod, pod.body)
    near({ 1, 0 }, pod.position)
    near({ 1, 2 }, pod.velocity)
    near({ 1, -2 }, body.velocity)
    near({ 3, 0.5 }, { body.mass, body.inertia })
    body:attach(pod)
    api.same_list({ body }, world:bodies())
    assert.equal(body, pod.parent)
    near({ 1, 0 }, body.velocity)
    near({ 6, 2 }, { body.mass, body.angular_velocity })
  end)

  it("conserve momentum and move no outline, across random edits", function()
    for seed = 1, 8 do
      local world, random = api.weightless { sleep = false }, api.random(seed)
      local function spec(depth)
        local size = random.number(0.7, 1.4)
        return random.shape({
          position = random.vec(1.5), angle = random.number(-3, 3), scale = { size * random.pick { 1, -1 }, size },
          group = 1, density = random.number(0.5, 3), parts = depth > 0 and { spec(depth - 1), spec(depth - 1) } or nil,
        }, 1.2)
      end
      for _ = 1, 3 do
        local body = world:body(spec(2))
        body.velocity, body.angular_velocity = random.vec(3), random.number(-3, 3)
      end
      local parts = api.all_parts(world)
      for _ = 1, 40 do
        local mass, linear, angular = totals(world)
        local corners, part, guest = {}, random.pick(parts), random.pick(parts).body
        for i, each in ipairs(parts) do
          corners[i] = each:to_world(0.3, 0.7)
        end
        if random.chance(0.2) then
          part.body:split()
        elseif random.chance(0.3) or guest == part.body then
          part:detach()
        else
          part:attach(guest)
        end
        local mass_after, linear_after, angular_after = totals(world)
        near(mass, mass_after, 1e-4 * mass)
        near(linear, linear_after, 1e-4 * mass)
        near(angular, angular_after, 1e-3 * mass)
        for i, each in ipairs(parts) do
          near(corners[i], each:to_world(0.3, 0.7))
        end
        assert.equal(#parts, #api.all_parts(world))
        world:step()
        world:audit()
      end
    end
  end)

  it("take joints along, and end those that would join a body to itself", function()
    local world = topple.world()
    local body, left, right = dumbbell(world)
    local pin = world:joint { type = "hinge", a = right, anchor = { 1, 0.5 } }
    right:detach()
    near({ 1, 0.5 }, pin.anchor)
    world:run(1)
    near({ 1, 0.5 }, right:to_world(0, 0.5), 0.01)
    assert.is_true(body.y < -3)
    local link = world:joint { type = "rope", a = left, b = right }
    body:attach(right)
    assert.same({ true, false }, { pin.alive, link.alive })
    world:run(1)
    near({ 1, 0.5 }, right:to_world(0, 0.5), 0.02)
    right:remove()
    assert.same({ false, 0 }, { pin.alive, #world:joints() })
  end)

  it("keep a part's contacts, with no exit and no second enter", function()
    local world = topple.world()
    local ground = api.ground(world)
    local body, _, right = dumbbell(world)
    body.y, body.vx, body.angular_velocity = 0.5, 0, 0
    local log = api.listen(world, "enter exit")
    world:run(1)
    right:detach()
    assert.is_true(right:touching(ground))
    world:run(1)
    body:attach(right)
    world:run(1)
    assert.equal("enter enter", api.story(log))
    near({ 1, 0.5 }, right.world_position, 0.01)
  end)

  it("make the halves collide, and then stop them colliding", function()
    local world = api.weightless()
    local body, _, right = dumbbell(world)
    body.vx, body.angular_velocity = 0, 0
    local log = api.listen(world, "enter exit")
    right:detach().vx = -2
    world:run(1)
    near(-1, body.vx, 0.01)
    body:attach(right)
    world:step()
    assert.equal("enter exit", api.story(log))
  end)

  it("let a part fall from a static body, and stick a body to one", function()
    local world = topple.world()
    local wall = world:body { type = "static", box = { 1, 1 }, parts = { { box = { 1, 1 }, x = 2 } } }
    local brick = wall.parts[1]:detach()
    world:run(1)
    wall:attach(brick)
    world:run(1)
    near({ 2, -4.92 }, brick.world_position, 0.02)
    assert.equal(wall, world:raycast(2, 0, 2, -9).body)
  end)

  it("refuse a child part, and a body's own tree", function()
    local world = topple.world()
    local body, left = dumbbell(world)
    refuses(function() world:body({}):attach(left) end, "detach")
    refuses(function() left:attach(body) end, "attached to")
    refuses(function() world:body({ scale = { 1, 2 } }):attach(world:body { box = { 1, 1 }, angle = 1 }) end, "uneven")
    assert.equal(body, body:detach())
  end)
end)

describe("split", function()
  for _, unit in ipairs(api.units) do
    it("parts a hut that has lost its roof, in " .. unit.name, function()
      local function board(name, w, h, x, y) return { name = name, box = unit.size(w, h), position = unit.at(x, y) } end
      local hut = unit.world():body {
        angle = 0.7,
        parts = { board("roof", 3, 0.2, 0, 1.1), board("left", 0.2, 1, -1.3, 0.5), board("right", 0.2, 1, 1.3, 0.5) },
      }
      local right = hut:part "right"
      api.same_list({ hut }, hut:split())
      hut:part("roof"):remove()
      api.same_list({ hut, right }, hut:split())
      assert.equal(hut, hut:part("left").body)
    end)
  end

  it("finds the clusters that a flood fill does, however the parts are nested", function()
    local random = api.random(1)
    for _ = 1, 30 do
      local world, cells = topple.world(), {}
      local body = world:body { angle = random.number(0, 6), angular_velocity = 1 }
      for i = 0, 35 do
        if random.chance(0.45) then
          local parent, at = (random.pick(cells) or { part = body }).part, vec(i % 6, i // 6)
          local part = parent:add { box = { 1, 1 }, position = parent:to_local(body:to_world(at)) }
          cells[#cells + 1] = { at = at, part = part }
        end
      end
      local function fill(cell, cluster)
        cell.cluster = cluster
        for _, other in ipairs(cells) do
          if not other.cluster and other.at:distance(cell.at) < 1.5 then fill(other, cluster) end
        end
      end
      local clusters, bodies = 0, body:split()
      for _, cell in ipairs(cells) do
        if not cell.cluster then
          clusters = clusters + 1
          fill(cell, cell)
        end
        assert.equal(cell.cluster.part.body, cell.part.body)
      end
      assert.equal(clusters, #bodies)
      assert.equal(body, cells[1].part.body)
      api.same_list(world:bodies(), bodies)
    end
  end)

  it("leaves point masses and drawn parts with their parents", function()
    local extras = { { mass = 1, y = 9 }, { circle = 9, collide = false } }
    local body = topple.world():body { parts = { { circle = 1 }, { circle = 1, x = 5, parts = extras } } }
    local bodies = body:split()
    assert.same({ 2, 2 }, { #bodies, #bodies[2].parts })
  end)
end)

describe("add and remove", function()
  it("leave the rest of a spinning body moving as it was", function()
    local body, left, right = dumbbell(api.weightless())
    local before = body:velocity_at(-1, 0)
    local mast = left:add { box = { 1, 4 }, y = 2, parts = { { name = "flag" } } }
    near(before, body:velocity_at(-1, 0))
    api.same_list({ mast }, left.parts)
    local flag = body:part "flag"
    mast:remove()
    right:remove()
    near(before, body.velocity)
    assert.is_false(flag.alive)
    api.same_list({ left }, body.parts)
  end)

  it("tip a table that loses a leg", function()
    local world = topple.world()
    api.ground(world)
    local desk = world:body { box = { 3, 0.2 }, y = 1.1 }
    local leg = desk:add { box = { 0.2, 1 }, position = { -1.3, -0.6 } }
    desk:add { box = { 0.2, 1 }, position = { 1.3, -0.6 } }
    world:run(2)
    leg:remove()
    world:run(3)
    assert.is_true(desk.angle > 0.25)
  end)
end)
