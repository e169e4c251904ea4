-- What a cut will make of each part. Shapes are tessellated, checked and measured by the engine, in a scratch world.
local all = require "topple.insides"
local check = require "topple.check"
local compat = require "topple.compat"
local convex = require "topple.cutting.convex"
local frames = require "topple.cutting.frames"
local planar = require "topple.cutting.planar"
local topple = require "topple"

--- The fields of a part's spec that give its shape.
---@alias topple.cutting.Shape table<string, any>

---@class topple.cutting.Piece
---@field entry topple.cutting.Entry
---@field shape topple.cutting.Shape In the part's own frame. It is empty for a part with none.
---@field whole? topple.cutting.Shape That it is a bit of, if that had too many points; or else its own.
---@field measure number An area or a volume; of a line with no thickness, a length.
---@field side integer Pieces on different sides of a cut do not hold together.
---@field group integer Which body it goes to, from 1 for the heaviest.
---@field mass? number Once it has been shared out.

---@class topple.cutting.Entry
---@field part topple.Part
---@field own table<string, boolean> The names of the fields that it has set.
---@field shape topple.cutting.Shape As it was.
---@field measure number Of that.
---@field pieces topple.cutting.Piece[]
---@field is_cut? boolean If not, it has one piece, with the shape that it had.
---@field is_round? boolean

---@class topple.cutting.Plan
---@field body topple.Body
---@field where string The call, for errors.
---@field insides topple.Insides
---@field dimensions integer
---@field least number The smallest size of a shape.
---@field scratch topple.World
---@field entries topple.cutting.Entry[] Once all are entered, a part comes before those under it.
---@field entry_of table<topple.Part, topple.cutting.Entry>
---@field groups integer How many bodies there will be.
---@field loses_mass? boolean Otherwise the pieces of a part weigh what it did.
---@field crater? number[] Of a carve: the least x and y of its shape in the world, and the most.
local Plan = {}
Plan.__index = Plan

local LEAST_MASS, MASS_ROUNDING = 1e-9, 2e-5
local IS_CURVED = { circle = true, capsule = true, sphere = true, cylinder = true }

---@param body topple.Body
---@param where string
---@return topple.cutting.Plan
function Plan.new(body, where)
  local world = body.world
  local insides = all[world.dimensions]
  return setmetatable({
    body = body, where = where, insides = insides, dimensions = world.dimensions, least = 1e-4 * world.meter,
    scratch = insides.world { meter = world.meter, threads = 1 }, entries = {}, entry_of = {}, groups = 1,
  }, Plan)
end

--- A spec that puts a shape where the part is in its body.
---@param part topple.Part
---@param shape topple.cutting.Shape
---@return table
function Plan:placed(part, shape)
  local turn = self.dimensions == 2 and "angle" or "rotation"
  local spec = { scale = part.scale }
  for name, value in compat.pairs(shape) do spec[name] = value end
  while part.parent do
    spec.position, spec[turn] = part.position, part[turn]
    part = assert(part.parent)
    spec = { scale = part.scale, parts = { spec } }
  end
  return spec
end

--- Nil for a crumb: a shape that the part could not have, or that is far thinner than any may be small.
---@param part topple.Part
---@param shape topple.cutting.Shape
---@return number?
function Plan:measure(part, shape)
  local spec, density = self:placed(part, shape), part.density
  if density == 0 or part.sensor then density = 1 end
  spec.type, spec.density = "static", density
  local ok, body = pcall(self.scratch.body, self.scratch, spec)
  if not ok and not tostring(body):find "the %a+ of size" then error(body, 0) end
  if not ok then return nil end
  local measure, low, high = body.mass / density, body:bounds()
  body:remove()
  if measure == 0 then
    planar.each_edge({ chain = shape.chain or shape.segment, loop = shape.loop }, function(from, to)
      measure = measure + from:distance(to)
    end)
  elseif shape.polygon and measure < low:distance(high) * self.least / 10 then
    return nil
  end
  return measure
end

--- A part's entry, which is not yet in the plan.
---@param part topple.Part
---@return topple.cutting.Entry
function Plan:describe(part)
  if self.entry_of[part] then return self.entry_of[part] end
  local kind, entry = part.shape, { part = part, own = {}, shape = {}, measure = 0 }
  if kind == "mesh" or kind == "heightfield" then check.fail("%s: a %s cannot be cut", self.where, kind) end
  for _, name in ipairs(self.insides.own_fields(part)) do entry.own[name] = true end
  if kind then
    entry.shape = { [kind] = part[kind], round = entry.own.round and part.round or nil, loop = entry.own.loop }
    entry.is_round = IS_CURVED[kind] or part.round > 0
    if entry.is_round then entry.measure = self:measure(part, entry.shape) or 0 end
  end
  self.entry_of[part] = entry
  return entry
end

--- Enters a part as it is, unless it has been.
---@param part topple.Part
---@return topple.cutting.Entry
function Plan:enter(part)
  local entry = self:describe(part)
  if entry.pieces then return entry end
  if part.shape and not entry.is_round then entry.measure = self:measure(part, entry.shape) or 0 end
  self:leave_whole(entry, 1)
  self.entries[#self.entries + 1] = entry
  return entry
end

--- Enters every part of the body, and puts the entries in order.
function Plan:enter_all()
  local entries = {}
  local function visit(part)
    table.insert(entries, self:enter(part))
    for _, child in ipairs(part.parts) do visit(child) end
  end
  visit(self.body)
  self.entries = entries
end

--- The entries that hold the body together: those with shapes, less any sensors unless there are only those.
---@return topple.cutting.Entry[]
function Plan:solids()
  local solids, sensors = {}, {}
  for _, entry in ipairs(self.entries) do
    if entry.part.shape then table.insert(entry.part.sensor and sensors or solids, entry) end
  end
  return #solids > 0 and solids or sensors
end

---@param entry topple.cutting.Entry
---@param side integer
---@param group? integer
function Plan.leave_whole(_, entry, side, group)
  entry.is_cut = false
  entry.pieces = { { entry = entry, shape = entry.shape, measure = entry.measure, side = side, group = group or 1 } }
end

--- Gives a part more pieces, less any crumbs. The first call takes its whole shape away.
---@param entry topple.cutting.Entry
---@param shapes topple.cutting.Shape[]
---@param side integer
---@param group? integer
function Plan:add_pieces(entry, shapes, side, group)
  if not entry.is_cut then entry.pieces, entry.is_cut = {}, true end
  for _, shape in ipairs(shapes) do
    for _, bit in ipairs(planar.within_limits(shape)) do
      local measure = self:measure(entry.part, bit)
      local piece = { entry = entry, shape = bit, whole = shape, measure = measure, side = side, group = group or 1 }
      if measure then table.insert(entry.pieces, piece) end
    end
  end
end

--- Undoes a cut that has left a part with no more than one piece.
---@param entry topple.cutting.Entry
function Plan:keep_if_whole(entry)
  if #entry.pieces <= 1 then self:leave_whole(entry, entry.pieces[1] and entry.pieces[1].side or 1) end
end

--- Undoes the cuts between pieces of a part that have ended up in one body.
function Plan:rejoin()
  for _, entry in ipairs(self.entries) do
    local pieces, outlines, is_parted = entry.pieces, {}, false
    for _, piece in ipairs(pieces) do
      is_parted = is_parted or piece.group ~= pieces[1].group
      outlines[piece.group] = outlines[piece.group] or {}
      table.insert(outlines[piece.group], piece.shape.polygon)
    end
    if not is_parted then self:leave_whole(entry, 1, pieces[1].group) end
    if is_parted then entry.pieces = {} end
    for _, piece in ipairs(is_parted and pieces or {}) do
      local together = outlines[piece.group]
      if #together <= 1 then
        table.insert(entry.pieces, piece)
      elseif piece.shape.polygon == together[1] then
        self:add_pieces(entry, planar.polygons(topple.geometry.union(together, {})), 1, piece.group)
      end
    end
  end
end

--- Gives each piece of a part its mass. Returns whether the part's density would not give them those.
---@param entry topple.cutting.Entry
---@return boolean
function Plan:share_mass(entry)
  local mass, sum = entry.part.own_mass, 0
  for _, piece in ipairs(entry.pieces) do sum = sum + piece.measure end
  local whole = self.loses_mass and math.max(entry.measure, sum) or sum
  for _, piece in ipairs(entry.pieces) do
    piece.mass = entry.is_cut and mass > 0 and math.max(mass * piece.measure / whole, LEAST_MASS) or mass
  end
  return entry.own.own_mass or mass > 0 and not self.loses_mass and math.abs(sum - entry.measure) > MASS_ROUNDING * sum
end

--- A shape's outline or faces, in its own frame.
---@param shape topple.cutting.Shape
---@return any
function Plan:tessellate(shape)
  local spec = { type = "static", sensor = true }
  for name, value in compat.pairs(shape) do spec[name] = value end
  local body = self.scratch:body(spec)
  local result = self.dimensions == 2 and body:vertices() or self.insides.faces(body)
  body:remove()
  return result
end

--- In 2D, a part's shape as a polygon or a chain. Curves are moved out so that it keeps its area.
---@param entry topple.cutting.Entry
---@return topple.cutting.Shape
function Plan:flat_shape(entry)
  local shape = entry.shape
  local line = shape.segment or shape.chain
  if line and not entry.is_round then return { chain = line, loop = shape.loop } end
  local outline = not entry.is_round and shape.polygon or self:tessellate(shape)
  local measure = entry.is_round and not line and self:measure(entry.part, { polygon = outline })
  if not measure then return { polygon = outline } end
  local center, growth = topple.geometry.center(outline), math.sqrt(entry.measure / measure)
  return { polygon = frames.map(outline, function(point) return center:lerp(point, growth) end) }
end

--- In 3D, a part's faces in its body's frame. Curves are moved out so that it keeps its volume.
---@param entry topple.cutting.Entry
---@return topple.cutting.Faces
function Plan:faces(entry)
  local faces, outwards = self:tessellate(entry.shape), frames.in_body(entry.part).outwards
  if not entry.is_round or entry.measure == 0 then return convex.weld(faces, outwards) end
  local ratio = entry.measure / convex.volume(convex.weld(faces, outwards))
  local growth = math.sqrt(ratio) ---@type any
  if entry.shape.cylinder or entry.shape.capsule then
    growth = topple.vec(growth, 1, growth)
  else
    for _ = 1, 3 do growth = (2 * growth + ratio / (growth * growth)) / 3 end -- Newton's method for the cube root
  end
  return convex.weld(faces, function(point) return outwards(point * growth) end)
end

--- In 3D, gives a part a piece that has been clipped from its faces, if anything is left.
---@param entry topple.cutting.Entry
---@param faces topple.cutting.Faces?
---@param side integer
function Plan:add_hull(entry, faces, side)
  local points = faces and frames.map(convex.points(faces), frames.in_body(entry.part).inwards)
  self:add_pieces(entry, { points and { hull = points } }, side)
end

return Plan
