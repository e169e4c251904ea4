local api = require "support.api"
local play = require "support.play"
local topple = require "topple"

local refuses = api.refuses

play.in_both_dimensions(function(where, new_stage, dimension)
  local vec = dimension.vec
  local TRAITS = {
    { "density", 1, 2.5, 4 },
    { "friction", 0.6, 0.1, 0.9 },
    { "restitution", 0, 0.3, 1 },
    { "rolling", 0, 0.05, 0.2 },
    { "surface_speed", 0, -2, 3 },
    { "collide", true, false, true },
    { "sensor", false, true, false },
    { "one_way", false, true, vec(1, 0) },
    { "layer", "default", "a", { "a", "b" } },
    { "collides_with", nil, "a", { "a", "b" } },
    { "group", nil, "crew", 7 },
    { "ignore", nil, "a", { "a", "b" } },
    { "color", nil, "#ff8000", { 0.1, 0.2, 0.3, 1 } },
    { "visible", true, false, true },
    { "order", 0, -1, 2.5 },
  }

  describe("a body's field " .. where, function()
    local stage
    before_each(function() stage = new_stage(play.SPACE) end)

    for _, case in ipairs {
      { "position", vec(0, 0), vec(1, 2, 3) },
      { "x", 0, 1.5 },
      { "y", 0, -2 },
      dimension.count == 2 and { "angle", 0, 0.5 } or { "rotation", topple.quat(), topple.quat(0.5, 0.5, 0.5, 0.5) },
      { "scale", 1, 2 },
      { "scale", 1, vec(-1, 2, 3) },
      { "name", nil, "crate" },
      { "image", nil, "crate.png" },
      { "image", nil, { path = "sheet.png", rect = { 0, 8, 8, 8 }, size = { 1, 1 } } },
      { "mass", 2, 5 },
      { "own_mass", 2, 5 },
      { "type", "dynamic", "static" },
      { "type", "dynamic", "kinematic" },
      { "type", "dynamic", "mover" },
      { "velocity", vec(0, 0), vec(3, 4, 5) },
      { "vx", 0, 3 },
      { "vy", 0, 4 },
      { "angular_velocity", dimension.axial(0), dimension.axial(2) },
      { "drag", 0, 0.1 },
      { "angular_drag", 0, 0.2 },
      { "gravity_scale", 1, -0.5 },
      { "max_speed", nil, 12 },
      { "upright", false, true },
      { "bullet", false, true },
      { "enabled", true, false },
      { "awake", true, false },
      table.unpack(TRAITS),
    } do
      local field, default, value = case[1], case[2], case[3]
      it(field .. " has its default, and is given or assigned", function()
        local body = stage:body { box = { 2, 1 } }
        assert.same(default, body[field])
        body[field] = value
        assert.same(value, body[field])
        local spec = stage:spec { box = { 2, 1 } }
        spec[field] = value
        assert.same(value, stage.world:body(spec)[field])
      end)
    end

    it("or call is an error on a child part", function()
      local part = stage:body({ parts = { {} } }).parts[1]
      for _, field in ipairs { "type", "velocity", "vx", "drag", "enabled", "awake", "inertia", "center_of_mass" } do
        refuses(function() return part[field] end, field, "only a body")
      end
      refuses(function() part.bullet = true end, "bullet", "only a body")
      refuses(function() part:add { upright = true } end, "upright", "only a body")
      local methods = { "pose", "apply_force", "apply_torque", "move_to", "velocity_at", "split", "contacts" }
      for _, method in ipairs(methods) do
        refuses(function() part[method](part, vec(1, 1)) end, method, "only a body")
      end
    end)
  end)

  describe("an inherited field " .. where, function()
    local stage
    before_each(function() stage = new_stage(play.SPACE) end)

    for _, trait in ipairs(TRAITS) do
      local field, default, first, second = table.unpack(trait, 1, 4)
      it(field .. " follows the parent until it is set, and is kept by detach and attach", function()
        local body = stage:body { [field] = first, parts = { { parts = { { circle = 1 } } } } }
        local arm, hand = body.parts[1], body.parts[1].parts[1]
        assert.same(first, hand[field])
        body[field] = second
        assert.same(second, hand[field])
        arm[field] = first
        assert.same({ second, first }, { body[field], hand[field] })
        arm[field] = nil
        assert.same(second, hand[field])
        body[field] = nil
        assert.same(default, hand[field])

        body[field] = first
        arm:detach()
        body[field] = second
        assert.same(first, hand[field])
        body:attach(arm)
        assert.same(first, hand[field])
        arm[field] = nil
        assert.same(second, hand[field])
      end)
    end
  end)
end)
