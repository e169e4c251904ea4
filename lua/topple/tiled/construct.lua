-- Makes the bodies of a planned map: all of them, or none.
local fault = require "topple.tiled.fault"
local stage = require "topple.tiled.stage"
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

--- Every spec is first tried in another world, and then the real one is given all the layers' names in one call.
---@param plans topple.tiled.Plan[]
---@param site topple.tiled.Site
local function rehearse(plans, site)
  local world = site.world
  local trial <close> = stage.like(world)
  local names = {}
  local function try(place, spec)
    fault.within(place, fault.engine, trial.body, trial, spec):remove()
    add_layer_names(spec, names)
  end
  local function make(spec) return fault.engine(trial.body, trial, spec) end
  for _, plan in ipairs(plans) do
    fault.within(plan.layer.place, function()
      if plan.terrain then terrain.each_sample(plan.terrain, try) end
      if plan.terrain and terrain.is_far_flung(plan.terrain, site) then terrain.build(plan.terrain, site, make) end
      for _, placed in ipairs(plan.placed) do
        if placed.spec then try(placed.thing.place, placed.spec) end
      end
    end)
  end
  if names[1] then fault.engine(world.body, world, { type = "static", layer = names }):remove() end
end

---@param plan topple.tiled.Plan
---@param site topple.tiled.Site
---@param made topple.Body[]
local function build_layer(plan, site, made)
  local first = #made + 1
  local function make(spec)
    made[#made + 1] = fault.engine(site.world.body, site.world, spec)
    return made[#made]
  end
  if plan.terrain then terrain.build(plan.terrain, site, make) end
  for _, placed in ipairs(plan.placed) do
    placed.object.body = placed.spec and fault.within(placed.thing.place, make, placed.spec)
  end
  plan.entry.bodies = table.move(made, first, #made, 1, {})
end

--- The world may still turn out to be full. Then a snapshot undoes the work, except during a step.
---@param plans topple.tiled.Plan[]
---@param site topple.tiled.Site
---@return topple.Body[]
return function(plans, site)
  local world, made = site.world, {}
  rehearse(plans, site)
  local has_snapshot, before = pcall(world.snapshot, world)
  local ok, problem = pcall(function()
    for _, plan in ipairs(plans) do fault.within(plan.layer.place, build_layer, plan, site, made) end
  end)
  if ok then return made end
  if not (has_snapshot and pcall(world.restore, world, before)) then
    for _, body in ipairs(made) do pcall(body.remove, body) end -- the world is closed if memory ran out
  end
  error(problem, 0)
end
