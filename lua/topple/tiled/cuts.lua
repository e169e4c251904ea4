-- Tells a map that one of its bodies has been cut. What is left of a picture is worked out from the shapes when it is
-- drawn, so a snapshot need hold none of this. This file needs no topple_io.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local compat = require "topple.compat"
local records = require "topple.tiled.records"
local shapes_of = require "topple.tiled.part_shapes"

local cuts = {}

--- The parts of a map that a plan is about.
---@param plan topple.cutting.Plan
---@param record topple.tiled.Record
---@return table<topple.Part, { link: topple.tiled.Link, is_cut: boolean?, shapes: topple.tiled.Shapes? }>
local function parts_in(plan, record)
  local link_of, found = records.link_of(record), {}
  for _, entry in ipairs(plan.entries) do
    local part = entry.part ---@type topple.Part?
    while part and not link_of[part] do part = part.parent end
    if part then
      local link = link_of[part]
      local is_first = not link.cut and link.state.body == part
      found[part] = found[part] or { link = link, shapes = is_first and shapes_of(part, record) or nil }
      found[part].is_cut = found[part].is_cut or entry.is_cut
    end
  end
  return found
end

--- After a carve, only the cells that the crater meets need be looked at again.
---@param record topple.tiled.Record
---@param part topple.Part
---@param crater topple.tiled.Box? In the world.
---@param mass number Of its body before.
local function forget_drawing(record, part, crater, mass)
  local last = record.drawn[part]
  if not (crater and part.alive and last and last.regions and last.mass == mass) then
    record.drawn[part] = nil
    return
  end
  last.mass = part.body.mass
  local own = affine.box(affine.inverse(affine.of_part(part)), crater)
  for _, drawn in compat.pairs(last.regions) do
    if boxes.meet(own, drawn.box) then drawn.changed = boxes.around { own, drawn.changed } end
  end
end

--- Until its first cut, one body stood for the whole of a layer.
---@param record topple.tiled.Record
---@param link topple.tiled.Link
---@param shapes topple.tiled.Shapes?
local function begin(record, link, shapes)
  for _, part in ipairs(records.parts_of(link)) do record.drawn[part] = nil end
  link.cut, record.drawn[link] = { pieces = {}, shapes = shapes }, nil
end

---@param record topple.tiled.Record
---@param link topple.tiled.Link
---@param twins table<integer, topple.Part> By group.
---@param groups integer
local function add_pieces(record, link, twins, groups)
  for group = 1, groups do
    local twin = twins[group]
    if twin then link.cut.pieces[#link.cut.pieces + 1], records.link_of(record)[twin] = twin, link end
  end
end

--- Call it before a plan is carried out, and what it returns afterwards, with the twins of each part by group.
---@param plan topple.cutting.Plan
---@return fun(twins: table<topple.Part, table<integer, topple.Part>>)
function cuts.prepare(plan)
  local world, mass, found = plan.body.world, plan.body.mass, {}
  for i, record in ipairs(records.of(world)) do found[i] = parts_in(plan, record) end
  return function(twins)
    for i, record in ipairs(records.of(world)) do
      for part, known in compat.pairs(found[i]) do
        local link = known.link
        if known.is_cut or twins[part] then
          records.note_change(world)
          forget_drawing(record, part, not twins[part] and plan.crater or nil, mass)
          if not link.cut then begin(record, link, known.shapes) end
          add_pieces(record, link, twins[part] or {}, plan.groups)
        end
      end
    end
  end
end

return cuts
