-- Carries out a plan. A part's handle goes with its heaviest piece, and each other body that has some of it, or of what
-- is under it, gets a twin. What is new is made first, since that can be refused, and can be undone.
local check = require "topple.check"
local compat = require "topple.compat"
local copies = require "topple.cutting.copies"
local drop_models = require "topple.cutting.models"
local map_cuts = require "topple.tiled.cuts"
local motion = require "topple.cutting.motion"
local records = require "topple.deformable.records"
local topple = require "topple"

---@class topple.cutting.Rebuild
---@field plan topple.cutting.Plan
---@field homes table<topple.Part, integer> The group that each handle goes to, if not the first.
---@field holders table<topple.Part, table<integer, topple.Part>> A part's twins, by group.
---@field made topple.Part[]
---@field changes table<topple.cutting.Entry, table> The fields that a part's own handle is to get.
local Rebuild = {}
Rebuild.__index = Rebuild

---@param part topple.Part
---@return integer
function Rebuild:home_of(part) return self.homes[part] or 1 end

--- A part with nothing of its own goes with its first child.
function Rebuild:choose_homes()
  local entries = self.plan.entries
  for i = self.plan.groups > 1 and #entries or 0, 2, -1 do
    local entry, best = entries[i], nil
    for _, piece in ipairs(entry.pieces) do
      if not best or piece.measure > best.measure then best = piece end
    end
    local child = (not best or best.measure == 0 and entry.part.own_mass == 0) and entry.part.parts[1]
    self.homes[entry.part] = child and self:home_of(child) or best and best.group
  end
end

---@param parent topple.Part? Nil for a body.
---@param spec table
---@return topple.Part
function Rebuild:make(parent, spec)
  local part = parent and parent:add(spec) or self.plan.body.world:body(spec)
  self.made[#self.made + 1] = part
  return part
end

--- The part, or its twin in a group. A twin that is made now gets the fields.
---@param part topple.Part
---@param group integer
---@param fields? table
---@return topple.Part
function Rebuild:holder(part, group, fields)
  if group == self:home_of(part) then return part end
  local twins = self.holders[part] or {}
  self.holders[part] = twins
  if not twins[group] then
    local entry = self.plan.entry_of[part]
    local spec = copies.twin(entry, fields ~= nil and entry.part.shape ~= nil)
    for name, value in compat.pairs(fields or {}) do spec[name] = value end
    spec.data = entry.own.data and copies.data(part.data)
    if spec.type == "mover" then spec.type = nil end
    twins[group] = self:make(part.parent and self:holder(part.parent, group), spec)
  end
  return twins[group]
end

--- One piece is a part's shape, and more are its fragments. A fragment's extra pieces go beside it, and not under it.
---@param entry topple.cutting.Entry
---@param group integer
---@param pieces topple.cutting.Piece[]
---@param has_given_mass boolean
function Rebuild:place_pieces(entry, group, pieces, has_given_mass)
  local part = entry.part
  local function with_piece(spec, piece)
    for name, value in compat.pairs(piece.shape) do spec[name] = value end
    spec.own_mass = has_given_mass and piece.mass or nil
    return spec
  end
  local parent = part.fragment and part.parent
  local fields = (parent or #pieces == 1) and with_piece({}, pieces[1])
  local holder = self:holder(part, group, fields or nil)
  if holder == part then self.changes[entry] = entry.is_cut and (fields or {}) or nil end
  for i = fields and 2 or 1, #pieces do
    local spec = with_piece(parent and copies.twin(entry, true) or copies.fragment(entry), pieces[i])
    spec.data = entry.own.data and holder.data
    self:make(parent and self:holder(parent, group) or holder, spec)
  end
end

function Rebuild:make_new_parts()
  for _, entry in ipairs(self.plan.entries) do
    local has_given_mass, groups, pieces_in = self.plan:share_mass(entry), {}, {}
    local is_empty = not entry.part.shape and not has_given_mass
    for _, piece in ipairs(is_empty and {} or entry.pieces) do
      if not pieces_in[piece.group] then groups[#groups + 1], pieces_in[piece.group] = piece.group, {} end
      table.insert(pieces_in[piece.group], piece)
    end
    table.sort(groups)
    if not is_empty then self.changes[entry] = {} end
    for _, group in ipairs(groups) do self:place_pieces(entry, group, pieces_in[group], has_given_mass) end
    if entry.part.parent then self:holder(entry.part.parent, self:home_of(entry.part)) end
  end
end

---@param entry topple.cutting.Entry
---@param fields table
local function change_shape(entry, fields)
  local part, image = entry.part, copies.image(entry)
  local kind = fields.polygon and "polygon" or fields.hull and "hull" or fields.chain and "chain"
  if fields.own_mass then part.own_mass = fields.own_mass end
  if part.shape and (entry.own.round or not kind) then part[part.shape] = nil end
  if entry.own.round then part.round = 0 end
  if entry.own.loop then part.loop = false end
  if kind then part[kind] = fields[kind] end
  if entry.own.own_mass and not fields.own_mass then part.own_mass = nil end
  if image and next(entry.shape) then part.image = kind and image or nil end
end

--- Moves a part under a parent that stands where its own does.
---@param part topple.Part
---@param parent topple.Part
local function move(part, parent)
  local turn = part.world.dimensions == 2 and "angle" or "rotation"
  local position, rotation, scale, properties = part.position, part[turn], part.scale, topple.properties(part)
  parent:attach(part:detach())
  part.position, part[turn], part.scale = position, rotation, scale -- without the rounding of a way through the world
  for _, property in ipairs(properties) do
    if property.inherited then part[property.name] = nil end
  end
end

--- An end that was on a part with twins goes to whichever of them is nearest to its anchor.
---@param joint topple.Joint
---@param side "a"|"b"
function Rebuild:move_joint_end(joint, side)
  local part, insides = joint[side], self.plan.insides
  if not self.holders[part] then return end
  local anchor = part:to_world(insides.frames(joint)[side].anchor)
  local nearest, least = part, math.huge
  for group = 1, self.plan.groups do
    local holder = group == self:home_of(part) and part or self.holders[part][group]
    local distance = holder and select(2, holder:closest_point(anchor))
    if distance and distance < least then nearest, least = holder, distance end
  end
  if nearest ~= part then insides.move_joint_end(joint, side, nearest) end
end

--- Removes a part that has been carved away, and those above it that held nothing else.
---@param part topple.Part?
local function prune(part)
  while part and part.alive and not part.shape and part.own_mass == 0 and #part.parts == 0 do
    local parent = part.parent
    part:remove()
    part = parent
  end
end

--- The joints that have an end on the body.
---@param plan topple.cutting.Plan
---@return topple.Joint[]
local function joints_of(plan)
  local joints, entry_of = {}, plan.entry_of
  for _, joint in ipairs(plan.body.world:joints()) do
    if entry_of[joint.a] or entry_of[joint.b] then joints[#joints + 1] = joint end
  end
  return joints
end

function Rebuild:change_old_parts()
  local plan = self.plan
  for _, entry in ipairs(plan.entries) do
    local part = entry.part
    if self.changes[entry] then change_shape(entry, self.changes[entry]) end
    local parent = part.parent and self:holder(part.parent, self:home_of(part))
    if parent and parent ~= part.parent then move(part, parent) end
  end
  for _, joint in ipairs(plan.groups > 1 and joints_of(plan) or {}) do
    self:move_joint_end(joint, "a")
    self:move_joint_end(joint, "b")
  end
  for _, entry in ipairs(plan.entries) do
    if #entry.pieces == 0 then prune(entry.part) end
  end
end

---@param plan topple.cutting.Plan
---@return topple.Body[]
return function(plan)
  local self = setmetatable({ plan = plan, homes = {}, holders = {}, made = {}, changes = {} }, Rebuild)
  local body, before = plan.body, plan.groups > 1 and motion.of(plan)
  local links = before and records.links_inside(body) or {}
  self:choose_homes()
  local tell_maps, restore_models = map_cuts.prepare(plan), drop_models(plan)
  local ok, message = pcall(self.make_new_parts, self)
  if not ok then
    restore_models()
    for i = #self.made, 1, -1 do self.made[i]:remove() end
    check.fail("%s: %s", plan.where, (tostring(message):gsub("^.-:%d+: ", "")))
  end
  self:change_old_parts()
  tell_maps(self.holders)
  if not before then return { body.alive and body or nil } end

  local bodies, masses = {}, {}
  for group = 1, plan.groups do
    bodies[group] = self:holder(body, group)
    masses[bodies[group]] = group == 1 and math.huge or bodies[group].mass
  end
  table.sort(bodies, function(a, b) return masses[a] > masses[b] or masses[a] == masses[b] and a.id < b.id end)
  motion.share(plan, bodies, before)
  records.pass_through_pieces(links, bodies)
  return bodies
end
