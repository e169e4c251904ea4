local api = require "support.api"
local play = require "support.play"

local near, refuses, listen, story = api.near, api.refuses, api.listen, api.story

play.in_both_dimensions(function(where, new_stage)
  describe("handlers " .. where, function()
    local stage, world
    before_each(function()
      stage, world = new_stage()
      stage:floor { layer = "ground" }
    end)

    describe("for presolve", function()
      it("skip a contact, with no other event, for as long as they return false", function()
        local box, is_solid = stage:body { box = { 1, 1 }, y = 1 }, false
        world:on("presolve", function() return is_solid end)
        local log = listen(world, "enter impact stay exit")
        world:run(1.5)
        assert.equal("", story(log))
        near(-9.81 * 1.5, box.vy, 1e-3)
        box.y, box.vy, is_solid = 1, 0, true
        world:run(1)
        near(0.5, box.y, 0.01)
      end)

      it("set friction, restitution and surface speed for one step", function()
        local function run(field, value, spec)
          spec.box, spec.layer = { 1, 1 }, field
          local box = stage:body(spec)
          local handle = world:on("presolve", field, "ground", function(_, _, hit) hit[field] = value end)
          world:run(0.5)
          handle:remove()
          return box
        end
        local slider = run("friction", 0, { position = { -50, 0.5 }, vx = 2 })
        near(2, slider.vx, 1e-3)
        near(1, run("surface_speed", 1, { y = 0.5 }).vx, 0.01)
        assert.is_true(run("restitution", 1, { position = { 50, 1 } }).vy > 1)
        near(0, slider.vx, 1e-3)
      end)

      it("may read the world, but not change it", function()
        local box, calls = stage:body { box = { 1, 1 }, y = 0.5 }, 0
        box:on("presolve", function(_, _, hit)
          calls = calls + 1
          assert.same({ "bottom", 0.6 }, { hit.side, hit.friction })
          assert.equal(box, stage:raycast(0, 5, 0, 0).body)
          refuses(function() box.vx = 1 end, "read-only")
          refuses(function() box:remove() end, "read-only")
          refuses(function() stage:body {} end, "read-only")
        end)
        box:on("enter", function(_, _, hit)
          refuses(function() hit.friction = 0 end, "presolve")
        end)
        world:run(0.1)
        assert.equal(6, calls)
      end)
    end)

    describe("that fail", function()
      for name, add in pairs {
        timer = function(fail) return world:every(0, fail) end,
        step = function(fail) return world:on("step", fail) end,
        force = function(fail) return world:force(fail) end,
        field = function(fail) return world:field(fail) end,
        presolve = function(fail) return world:on("presolve", fail) end,
        enter = function(fail) return world:on("enter", fail) end,
      } do
        it("(" .. name .. ") finish the step, and then raise the first error", function()
          local twin_stage, twin = new_stage()
          twin_stage:floor()
          for _, each in ipairs { stage, twin_stage } do
            each:body { box = { 1, 1 }, y = 0.45, vx = 1 }
          end
          local first, second = add(function() error "first" end), add(function() error "second" end)
          local log = listen(world, "enter")
          local message = refuses(function() world:step() end, "handlers_spec.lua", "first", "traceback")
          assert.is_nil(message:find "second")
          assert.same({ 1, 1 }, { world.steps, #log })
          first:remove()
          second:remove()
          world:step()
          twin:run(2 / 60)
          assert.equal(twin:hash(), world:hash())
        end)
      end

      it("raise an error that is a table as it is", function()
        local fault = {}
        world:after(0, function() error(fault) end)
        assert.equal(fault, select(2, pcall(world.step, world)))
      end)

      it("include one that yields, though it may resume others", function()
        local resumed = coroutine.wrap(function() coroutine.yield(stage:body { name = "made" }) end)
        world:after(0, resumed)
        world:after(0, coroutine.yield)
        refuses(coroutine.wrap(function() world:step() end), "yield")
        world:step()
        assert.same({ 2, "made" }, { world.steps, world:find("made").name })
      end)
    end)
  end)
end)
