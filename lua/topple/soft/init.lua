--- Soft bodies, in 2D or 3D: lattices of rigid cells, with a pressure that keeps their volume and a skin over them.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local deformable = require "topple.deformable"
local lattice = require "topple.soft.lattice"
local paint = require "topple.soft.paint"
local records = require "topple.deformable.records"
local skin = require "topple.soft.skin"
local soft_record = require "topple.soft.record"
local soft_spec = require "topple.soft.spec"

---@class (exact) topple.SoftSpec: topple.DeformableSpec, topple.ShapeSpec
---@field parts? topple.ShapeSpec[] 3D only. Shapes that touch, and together make a concave one.
---@field velocity? topple.VecLike
---@field vx? number
---@field vy? number
---@field vz? number 3D only.
---@field angular_velocity? number|topple.VecLike
---@field density? number 1 by default.
---@field mass? number In place of `density`.
---@field hertz? number How often it wobbles in a second; 4 by default.
---@field damping? number The damping ratio of that wobble; 0.2 by default.
---@field resolution? integer The cells across a square or a cube: 5 by default, and 3 in 3D.

---@class topple.Soft: topple.Deformable
---@field position topple.Vec Where its shape's origin is carried to. Assigning it teleports the whole.
---@field x number
---@field y number
---@field z number 3D only.
---@field velocity topple.Vec Of the centre of mass.
---@field vx number
---@field vy number
---@field vz number 3D only.
---@field world_center topple.Vec Read-only. The centre of mass.
---@field hertz number
---@field damping number
---@field cells topple.Body[] Read-only. A new list.
local Soft = {}

local MARKER = records.SOFT
local HERTZ, DAMPING = 4, 0.2

--- The mean of a vector over the cells, by mass.
---@param cells topple.Body[]
---@param vector_of fun(cell: topple.Body): topple.Vec
---@return topple.Vec
local function mean(cells, vector_of)
  local sum, mass = cells[1].position * 0, 0
  for _, cell in ipairs(cells) do sum, mass = sum + vector_of(cell) * cell.mass, mass + cell.mass end
  return sum / mass
end

local getters, setters, fields = {}, {}, {}

function getters.cells(self) return (select(2, deformable.open(self, ".cells"))) end

function getters.alive(self)
  for _, cell in ipairs(self._record.bodies) do
    if not cell.alive or cell.parent then return false end
  end
  return true
end

function getters.world_center(self)
  return mean(select(2, deformable.open(self, ".world_center")), function(cell) return cell.position end)
end

function getters.position(self)
  local record, cells = deformable.open(self, ".position")
  local arm = -record.model.centroid --[[@as topple.Vec]]
  return mean(cells, function(cell) return cell:to_world(arm) end)
end

function getters.velocity(self)
  return mean(select(2, deformable.open(self, ".velocity")), function(cell) return cell.velocity end)
end

for vector, names in compat.pairs { position = { "x", "y", "z" }, velocity = { "vx", "vy", "vz" } } do
  fields[vector] = deformable.as_given
  setters[vector] = function(self, value)
    local _, cells = deformable.open(self, "." .. vector)
    local change = deformable.vector_checker(self.world)(value, "soft." .. vector) - self[vector]
    local before = {}
    local succeeded, fault = pcall(function()
      for i, cell in ipairs(cells) do
        before[i] = cell[vector]
        cell[vector] = before[i] + change
      end
    end)
    if succeeded then return end
    for i, old in ipairs(before) do cells[i][vector] = old end
    deformable.on_behalf_of("soft", error, fault, 0)
  end
  for axis, name in ipairs(names) do
    fields[name] = check.number
    getters[name] = function(self) return self[vector][axis] or check.fail("soft.%s: the world is 2D", name) end
    setters[name] = function(self, value)
      local numbers = { self[vector]:unpack() }
      numbers[axis] = self[name] and value
      self[vector] = numbers
    end
  end
end

for name, checker in compat.pairs(soft_spec.TUNING) do
  fields[name] = checker
  getters[name] = function(self) return deformable.open(self, "." .. name).state[name] end
  setters[name] = function(self, value)
    local record = deformable.open(self, "." .. name)
    record.state[name] = value
    lattice.tune(record.springs, record.model, record.state.hertz, record.state.damping)
  end
end

--- Its surface as it stands: a flat list of points, and a flat list of the triangles' indices from 1.
---@param blend? number As for `body:pose`.
---@return number[] points, integer[] triangles
function Soft:mesh(blend)
  local record, cells = deformable.open(self, ":mesh")
  local made, triangles = record.model.skin, {}
  for i, index in ipairs(made.triangles) do triangles[i] = index end
  return skin.pose(made, cells, check.optional(check.between(0, 1))(blend, "soft:mesh")), triangles
end

--- In 2D the points round it, anticlockwise, with any `holes`. In 3D the points of its surface.
---@param blend? number As for `body:pose`.
---@return topple.Vec[]
function Soft:outline(blend)
  local record, cells = deformable.open(self, ":outline")
  local made, rings = record.model.skin, {}
  local points = skin.pose(made, cells, check.optional(check.between(0, 1))(blend, "soft:outline"))
  for i, ring in ipairs(made.rings) do
    rings[i] = {}
    for k, index in ipairs(ring) do rings[i][k] = topple.vec(points[2 * index - 1], points[2 * index]) end
  end
  local outline = table.remove(rings, 1)
  if outline then
    outline.holes = rings[1] and rings
    return outline
  end
  outline = {}
  for i = 1, #made.ends do outline[i] = topple.vec(points[3 * i - 2], points[3 * i - 1], points[3 * i]) end
  return outline
end

--- What its surface holds: an area in 2D.
---@return number
function Soft:volume()
  local record, cells = deformable.open(self, ":volume")
  return skin.volume(record.model.skin, skin.pose(record.model.skin, cells))
end

--- The cell whose centre is nearest to a point, to tie a joint or a rope to.
---@param ... any
---@return topple.Body
---@overload fun(self: topple.Soft, point: topple.VecLike): topple.Body
function Soft:cell(...)
  local _, cells = deformable.open(self, ":cell")
  local point, nearest = deformable.take_vector(self.world, "soft:cell", ...), cells[1]
  for _, cell in ipairs(cells) do
    if cell.position:distance(point) < nearest.position:distance(point) then nearest = cell end
  end
  return nearest
end

---@param self topple.Soft
---@param method "apply_impulse"|"apply_force"
---@param ... any
local function apply(self, method, ...)
  local _, cells = deformable.open(self, ":" .. method)
  local world, where = self.world, "soft:" .. method
  local push, x, y, z = deformable.take_vector(world, where, ...)
  if x ~= nil then
    local point = deformable.take_vector(world, where, x, y, z)
    local cell = self:cell(point)
    return deformable.on_behalf_of("soft", cell[method], cell, push, point)
  end
  local mass = self.mass
  for _, cell in ipairs(cells) do cell[method](cell, push * (cell.mass / mass)) end
end

--- Changes its velocity now: evenly, or by a blow at a point.
---@param ... any
---@overload fun(self: topple.Soft, impulse: topple.VecLike, point?: topple.VecLike)
function Soft:apply_impulse(...) apply(self, "apply_impulse", ...) end

--- Acts throughout the next step: evenly, or at a point.
---@param ... any
---@overload fun(self: topple.Soft, force: topple.VecLike, point?: topple.VecLike)
function Soft:apply_force(...) apply(self, "apply_force", ...) end

deformable.define(MARKER, {
  name = "soft", methods = Soft, getters = getters, setters = setters, fields = fields, painter = paint,
})

-- Keeps a lattice for as long as a soft body has it, so that the next of that shape need not be divided again.
local lattices = setmetatable({}, { __mode = "k" })

local soft = {}

---@param world topple.World
---@param spec topple.SoftSpec
---@return topple.Soft
function soft.new(world, spec)
  local given = deformable.read_spec("soft", world, spec, soft_spec.checkers)
  local scratch = (world.dimensions == 2 and topple.world or topple.world3d) { meter = world.meter }
  local made, specs = deformable.on_behalf_of("soft", soft_spec.plan, scratch, given)
  scratch:close()

  local state = { hertz = given.hertz or HERTZ, damping = given.damping or DAMPING }
  state.crushed_for, state.has_yielded = 0, false
  local record = { bodies = {}, passes = {}, model = made.model, state = state }
  deformable.build(MARKER, world, given, record, specs, function(cells)
    for i, indices in ipairs(made.around or {}) do
      cells[i].group = nil
      for _, index in ipairs(indices) do deformable.pass_through(record, i, cells[index]) end
    end
    record.springs, record.limits = lattice.join(made, cells)
    lattice.tune(record.springs, made.model, state.hertz, state.damping)
    soft_record.start(record, world)
  end)
  lattices[record] = made
  return deformable.object(MARKER, record)
end

--- The soft body that a body is a cell of, or nil. It is how to find one in a hit, a query or a loaded world.
---@param part topple.Part
---@return topple.Soft?
function soft.of(part) return deformable.of(MARKER, part) end

return soft
