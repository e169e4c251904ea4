-- What the engine keeps up as things change, so as not to search, against a search.
local api = require "support.api"
local play = require "support.play"
local saved = require "support.saved"
local trials = require "support.trials"

local NAMES = { "a", "b", "ab", "", "a\0b", "wheel" }

local function first_named(parts, name, from)
  for i = from, #parts do
    if parts[i].name == name then return parts[i] end
  end
end

--- Attaches, detaches or removes something.
local function regroup(parts)
  local part, guest, choice = play.pick(parts), play.pick(parts).body, math.random(6)
  if choice <= 3 and guest ~= part.body then
    part:attach(guest)
  elseif choice <= 5 then
    part:detach()
  elseif #api.tree(part) < 4 then
    part:remove()
  end
end

play.in_both_dimensions(function(where, new_stage, dimension)
  describe("names " .. where, function()
    local function assert_found(world)
      local bodies, parts = world:bodies(), api.all_parts(world)
      for _, name in ipairs(NAMES) do
        assert(world:find(name) == first_named(bodies, name, 1))
        for _, part in ipairs(parts) do assert(part:part(name) == first_named(api.tree(part), name, 2)) end
      end
    end

    it("find the oldest body and the first part, through edits, snapshots and saves", function()
      for seed = 1, trials(3) do
        math.randomseed(seed)
        local _, world = new_stage()
        local function name() return NAMES[math.random(#NAMES + 1)] end
        local snapshot
        for round = 1, 100 do
          local spec = { name = name(), parts = { { name = name() } } }
          if round % 5 == 1 or #world:bodies() == 0 then world:body(spec) end
          if round % 5 == 2 then play.pick(api.all_parts(world)):add(spec) end
          local parts = api.all_parts(world)
          play.pick(parts).name = name()
          regroup(parts)
          if round == 50 then snapshot = world:snapshot() end
          if round == 70 then world:restore(snapshot) end
          assert_found(world)
        end
        assert_found(saved.load(saved.text(world)))
      end
    end)
  end)

  describe("touching " .. where, function()
    it("agrees with the list of contacts, from either side", function()
      local touches = 0
      for seed = 1, trials(4) do
        math.randomseed(seed)
        local stage, world = new_stage()
        local floor = stage:body { type = "static", layer = "ground" }
        for x = -3, 3 do stage:add(floor, { box = { 2, 1, 20 }, x = 2 * x, y = -2 }) end
        for i = 1, 8 do
          stage:body(play.random_tree(dimension, 1), { x = i % 3, y = i, layer = play.pick { "odd", "even" } })
        end
        world:run(1.5)
        local parts = api.all_parts(world)
        play.pick(world:bodies()).x = 0.5
        for _, body in ipairs(world:bodies()) do
          local touched = {}
          for _, hit in ipairs(body:contacts()) do
            local part = hit.other_part
            for _, layer in ipairs { "ground", "odd", "even" } do touched[layer] = touched[layer] or part:is(layer) end
            while part do touched[part], part, touches = true, part.parent, touches + 1 end
          end
          for _, other in ipairs { "ground", "odd", "even", table.unpack(parts) } do
            assert.equal(touched[other] or false, body:touching(other))
          end
          assert.equal(next(touched) ~= nil, body:touching())
        end
      end
      assert.is_true(touches > trials(20))
    end)
  end)

  describe("the mass of a body of many parts " .. where, function()
    local function properties(body)
      local all = { body.mass, body.center_of_mass, body.inertia }
      for _, row in ipairs(dimension.count == 3 and body.inertia_tensor or {}) do
        all[#all + 1] = dimension.vec(table.unpack(row))
      end
      return all
    end

    local function random_part()
      local spec = play.random_tree(dimension, 0)
      spec.position, spec.layer = play.random_place(dimension, 20), math.random() < 0.02 and "rare" or nil
      return spec
    end

    --- Makes a spinning body and edits it, calling `look(body)` after each edit.
    local function edited(seed, look)
      math.randomseed(seed)
      local stage, world = new_stage(play.SPACE)
      local body = stage:body { angular_velocity = 1, about = play.random_axis(dimension), group = 1 }
      for _ = 1, 50 do stage:add(body, random_part()) end
      for round = 1, 120 do
        local part, choice = play.pick(body.parts), math.random(7)
        if choice == 1 then stage:add(math.random(2) == 1 and part or body, random_part()) end
        if choice == 2 then body:attach(stage:body(random_part())) end
        if choice == 3 then part.density = play.pick { 0, 1e-3, 1, 1e6 } end
        if choice == 4 then part.x = play.between(-20, 20) end
        if choice == 5 then part.sensor = not part.sensor end
        if choice == 6 then part:detach() end
        if choice == 7 then part:remove() end
        if round == 60 then body.mass = 100 end
        if round % 40 == 0 then world:step() end
        look(body)
      end
      return body, world
    end

    it("is the sum of its parts'", function()
      for seed = 1, trials(3) do
        local body, world = edited(seed, function(body)
          local mass, is_rare = 0, false
          for _, part in ipairs(api.tree(body)) do
            mass, is_rare = mass + part.own_mass, is_rare or part:is "rare"
          end
          api.near(mass, body.mass, 1e-6 * mass)
          assert.equal(is_rare, (body.world:bodies "rare")[1] == body)
        end)
        -- Each piece is small enough to be weighed part by part.
        local mass, center, spin = body.mass, body.world_center, dimension.axial(1)
        body.angular_velocity = spin
        local momentum, moment, summed = dimension.angular_momentum(body), center * 0, spin * 0
        for _, part in ipairs(body.parts) do
          local arm = part:detach().world_center - center
          local swing = dimension.count == 2 and arm:dot(arm) or arm:cross(spin:cross(arm))
          moment, summed = moment + arm * part.mass, summed + dimension.angular_momentum(part) + swing * part.mass
        end
        api.near(center * 0, moment / mass, 1e-4)
        api.near(momentum, summed, 1e-4 * play.size(momentum))
        assert.equal(0, body.mass)
        world:audit()
      end
    end)

    it("has the same bits whatever was read, and however it came by its parts", function()
      for seed = 1, trials(3) do
        local body, world = edited(seed, function() end)
        local _, watched = edited(seed, function(twin) return properties(twin), twin.velocity, twin.snap end)
        assert.equal(world:hash(), watched:hash())
        local before, snapshot = properties(body), world:snapshot()
        api.same_list(before, properties(saved.load(saved.text(world)):bodies()[1]))
        body:add(dimension.lift({ circle = 1, x = 1e5, mass = 1e15 }, 1)):remove()
        api.same_list(before, properties(body))
        for _, part in ipairs(body.parts) do part:remove() end
        world:restore(snapshot)
        body:add({}):remove()
        api.same_list(before, properties(body))
      end
    end)

    it("keeps its many joints where they are as its parts come and go, whatever was read", function()
      local function hash(look)
        local stage, world = new_stage()
        local body, joints = stage:body {}, {}
        for i = 1, 40 do
          local part = stage:add(body, { circle = 0.4, x = i, y = -i % 3 })
          joints[i] = stage:joint { type = "rope", a = part, anchor = { i, -i % 3 }, anchor_b = { i, 5 } }
        end
        for i, part in ipairs(body.parts) do
          if i % 4 == 0 then part:remove() elseif i % 4 == 1 then part:detach() end
          look(body, joints[2])
        end
        stage:run(0.5)
        for i, joint in ipairs(joints) do
          assert.equal(i % 4 ~= 0, joint.alive)
          if joint.alive then api.near({ i, -i % 3 }, joint.a.world_position, 0.01) end
        end
        return world:hash()
      end
      assert.equal(hash(function() end), hash(function(body, joint) return body.mass, joint.anchor end))
    end)

    it("leaves point masses at one place no inertia", function()
      local stage = new_stage()
      local body = stage:body {}
      for i = 1, 100 do stage:add(body, { mass = i / 7, position = { 1234.567, -0.1, 3.3 } }) end
      assert.equal(0, play.size(body.inertia))
    end)
  end)
end)
