-- Makes the bodies of a planned map: all of them, or none.
local fault = require "topple.fault"
local scratch_world = require "topple.tiled.scratch_world"
local terrain = require "topple.tiled.terrain"

local NAMING_FIELDS = { "layer", "collides_with", "ignore" }

---@param spec table
---@param names string[] Gains the collision layers that the spec names.
local function add_layer_names(spec, names)
  for _, field in ipairs(NAMING_FIELDS) do
    for _, name in ipairs(type(spec[field]) == "table" and spec[field] or { spec[field] }) do
      names[#names + 1] = name
    end
  end
  for _, part in ipairs(spec.parts or {}) do add_layer_names(part, names) end
end

--- Validates every spec in a scratch world, and then registers all the layer names in the real one in one call.
---@param scratch topple.World
---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
local function dry_run(scratch, plans, context)
  local world, names = context.world, {}
  local function try(place, spec)
    fault.within(place, fault.engine, scratch.body, scratch, spec):remove()
    add_layer_names(spec, names)
  end
  local function make(spec) return fault.engine(scratch.body, scratch, spec) end
  for _, plan in ipairs(plans) do
    fault.within(plan.layer.place, function()
      if plan.terrain then terrain.each_sample(plan.terrain, try) end
      if plan.terrain and terrain.may_exceed_limits(plan.terrain, context) then
        terrain.build(plan.terrain, context, make)
      end
      for _, placed in ipairs(plan.placed) do
        if placed.spec then try(placed.map_object.place, placed.spec) end
      end
    end)
  end
  if names[1] then fault.engine(world.body, world, { type = "static", layer = names }):remove() end
end

---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@param made topple.Body[]
local function build_layer(plan, context, made)
  local first = #made + 1
  local function make(spec)
    made[#made + 1] = fault.engine(context.world.body, context.world, spec)
    return made[#made]
  end
  if plan.terrain then terrain.build(plan.terrain, context, make) end
  for _, placed in ipairs(plan.placed) do
    placed.object.body = placed.spec and fault.within(placed.map_object.place, make, placed.spec)
  end
  plan.entry.bodies = table.move(made, first, #made, 1, {})
end

--- Creation can still hit the world's limits. A snapshot then undoes it, except during a step.
---@param plans topple.tiled.Plan[]
---@param context topple.tiled.Context
return function(plans, context)
  local world, made = context.world, {}
  scratch_world.use(world, dry_run, plans, context)
  local has_snapshot, before = pcall(world.snapshot, world)
  local ok, problem = pcall(function()
    for _, plan in ipairs(plans) do fault.within(plan.layer.place, build_layer, plan, context, made) end
  end)
  if ok then return end
  if not (has_snapshot and pcall(world.restore, world, before)) then
    for _, body in ipairs(made) do pcall(body.remove, body) end -- the world is closed if memory ran out
  end
  error(problem, 0)
end
