-- The rigid cells of a soft body, and the joints between them.
--
-- Neighbours are held by a sprung weld, and diagonal ones by a spring that makes the stiffness alike in all directions.
-- Cells collide as shapes that overlap by more than topple.soft.limits lets them part, so no gap opens between them.
local topple = require "topple"
local check = require "topple.check"
local cells = require "topple.soft.cells"
local compat = require "topple.compat"
local convex = require "topple.soft.convex"
local elements = require "topple.soft.elements"
local limits = require "topple.soft.limits"
local skin = require "topple.soft.skin"

local lattice = {}

local FOLD = 4 -- in cells: nearer ones are kept apart by their joints, which a contact would only fight
local OVERLAP = 0.35 -- of a box's side, by which a cell's shape reaches into each neighbour

-- A weld of cubes at one frequency has a stiffness of m/2 along and m/5 across, so these even that out.
local DIAGONAL_STIFFNESS = { [2] = 0.3, [3] = 0.6 }
-- The slowest squash of a ball or a box, over the even one from which it is estimated.
local TRUE_FREQUENCY = { [2] = 0.92, [3] = 0.96 }

---@class topple.soft.Link
---@field a topple.soft.Cell
---@field b topple.soft.Cell
---@field is_diagonal boolean

--- The same for every soft body of one shape, and never changed.
---@class topple.soft.Lattice
---@field centers topple.Vec[]
---@field parts { core: table[], [integer]: table }[] The specs of each cell's parts.
---@field around? integer[][] Of a concave shape, which can meet itself: the cells that each never meets.
---@field volume number
---@field links { a: integer, b: integer, is_diagonal: boolean }[]
---@field model topple.soft.Model

--- What a soft body needs of its lattice once it is made. It is plain data.
---@class topple.soft.Model
---@field joint_hertz number A weld's frequency, over that of the whole.
---@field spacing number The least between two neighbours.
---@field centroid topple.Vec
---@field elements number[] Of its volume constraint.
---@field skin topple.soft.Skin

---@type table<string, topple.soft.Lattice>
local known = setmetatable({}, { __mode = "v" })

---@param all topple.soft.Cell[]
---@return topple.soft.Link[]
local function find_links(all)
  local links, of_pair = {}, {}
  for _, cell in ipairs(all) do
    for _, fragment in ipairs(cell.fragments) do
      for _, other in ipairs(fragment.touches) do
        local a, b, axes = cell, other.cell, cells.offset(fragment, other)
        if a.index > b.index then a, b = b, a end
        local key = a.index * #all + b.index
        if a ~= b and axes <= 2 then
          if not of_pair[key] then
            of_pair[key] = { a = a, b = b, is_diagonal = true }
            links[#links + 1] = of_pair[key]
          end
          if axes == 1 then of_pair[key].is_diagonal = false end
        end
      end
    end
  end
  return links
end

---@param all topple.soft.Cell[]
---@param links topple.soft.Link[]
---@return boolean
local function is_connected(all, links)
  local reached, count, before = { [all[1]] = true }, 1, 0
  while count > before do
    before = count
    for _, link in ipairs(links) do
      if not link.is_diagonal and reached[link.a] ~= reached[link.b] then
        reached[link.a], reached[link.b], count = true, true, count + 1
      end
    end
  end
  return count == #all
end

--- The shapes that it collides as, and `core`: its fragments, which have its mass.
---@param cell topple.soft.Cell
---@param grid topple.soft.Grid
---@return { core: table[], [integer]: table }
local function parts_of(cell, grid)
  local parts, sources, is_listed, low, high = { core = {} }, {}, {}, {}, {}
  local function centred(value, axis) return value - cell.center[axis] end
  local function list(source)
    if not is_listed[source] then sources[#sources + 1], is_listed[source] = source, true end
  end
  for i, fragment in ipairs(cell.fragments) do
    parts.core[i] = convex.spec(fragment.piece, centred)
    parts.core[i].collides_with, parts.core[i].visible = {}, false
    local least, most = fragment.body:bounds()
    for axis, side in ipairs(grid.sides) do
      low[axis] = math.min(low[axis] or math.huge, least[axis] - OVERLAP * side)
      high[axis] = math.max(high[axis] or -math.huge, most[axis] + OVERLAP * side)
    end
    list(fragment.source)
    for _, other in ipairs(fragment.touches) do list(other.source) end
  end
  for _, piece in ipairs(sources) do
    for axis = 1, #low do piece = convex.clip(piece, axis, low[axis], high[axis]) end
    parts[#parts + 1] = convex.spec(piece, centred)
    parts[#parts].mass = 0
  end
  return parts
end

--- By Rayleigh's quotient, for an even squash along the longest side that keeps the volume.
---@param all topple.soft.Cell[]
---@param links topple.soft.Link[]
---@param grid topple.soft.Grid
---@param centroid topple.Vec
---@return number
local function joint_hertz(all, links, grid, centroid)
  local dimensions, longest, strain = #grid.sides, 1, {}
  for axis = 1, dimensions do
    strain[axis] = -1 / (dimensions - 1)
    if grid.sides[axis] * grid.counts[axis] > 1.001 * grid.sides[longest] * grid.counts[longest] then longest = axis end
  end
  strain[longest] = 1
  local squash, stiffness, inertia = topple.vec(strain), 0, 0
  for _, link in ipairs(links) do
    local apart, a, b = link.b.center - link.a.center, link.a.volume, link.b.volume
    local stretch = (apart * squash):dot(apart:normalized())
    local spring = (link.is_diagonal and DIAGONAL_STIFFNESS[dimensions] or 1) * a * b / (a + b)
    stiffness = stiffness + spring * stretch * stretch
  end
  for _, cell in ipairs(all) do
    local moved = (cell.center - centroid) * squash
    inertia = inertia + cell.volume * moved:dot(moved)
  end
  return math.sqrt(inertia / stiffness) / TRUE_FREQUENCY[dimensions]
end

---@param pieces topple.soft.Piece[]
---@param resolution integer
---@param meter number
---@return string
local function key_of(pieces, resolution, meter)
  local words = { ("%d %.17g"):format(resolution, meter) }
  for _, piece in ipairs(pieces) do
    for _, face in ipairs(piece) do
      for _, point in ipairs(face) do
        words[#words + 1] = ("%.17g"):rep(#point, " "):format(point[1], point[2], point[3])
      end
    end
    words[#words + 1] = ""
  end
  return table.concat(words, ",")
end

--- Uses up the body, which must be alone in its world, at the origin and of density 1.
---@param body topple.Body
---@param resolution integer
---@return topple.soft.Lattice
function lattice.of(body, resolution)
  local scratch, pieces = body.world, convex.pieces(body)
  local key = key_of(pieces, resolution, scratch.meter)
  local found = known[key]
  if found then return found end

  local grid, outline = cells.grid(body, resolution), scratch.dimensions == 2 and body:vertices() or nil
  body:remove()
  local is_too_fine = math.min(compat.unpack(grid.sides)) <= cells.LEAST_SIDE * scratch.meter
  local all = is_too_fine and {} or cells.divide(scratch, pieces, grid)
  local links = find_links(all)
  if #all < 2 then check.fail "soft: the shape is too small or too thin to divide into cells" end
  if not is_connected(all, links) then check.fail "soft: the shape must be in one piece" end

  local made, centroid = { centers = {}, parts = {}, links = {}, volume = 0 }, all[1].center
  for i, cell in ipairs(all) do
    made.centers[i], made.parts[i], made.volume = cell.center, parts_of(cell, grid), made.volume + cell.volume
    centroid = centroid:lerp(cell.center, cell.volume / made.volume)
  end
  made.around = #pieces > 1 and {} or nil
  for i, cell in ipairs(made.around and all or {}) do
    made.around[i] = {}
    for k, other in ipairs(cells.within(cell, FOLD)) do made.around[i][k - 1] = k > 1 and other.index or nil end
  end
  local spacing = math.huge
  for i, link in ipairs(links) do
    made.links[i] = { a = link.a.index, b = link.b.index, is_diagonal = link.is_diagonal }
    spacing = math.min(spacing, link.a.center:distance(link.b.center))
  end
  made.model = {
    joint_hertz = joint_hertz(all, links, grid, centroid), centroid = centroid, spacing = spacing,
    elements = elements(all, links, grid), skin = skin.new(all, pieces, outline, grid),
  }
  known[key] = made
  return made
end

--- Joins cells that stand as they do at rest.
---@param made topple.soft.Lattice
---@param bodies topple.Body[]
---@return topple.Joint[] springs, topple.soft.Limit[] limits
function lattice.join(made, bodies)
  local world, springs, ropes = bodies[1].world, {}, {}
  for i, link in ipairs(made.links) do
    local a, b = bodies[link.a], bodies[link.b]
    if link.is_diagonal then
      springs[i] = world:joint { type = "spring", a = a, b = b }
    else
      springs[i] = world:joint { type = "weld", a = a, b = b, anchor = a.position:lerp(b.position, 0.5), hertz = 1 }
      ropes[#ropes + 1] = limits.new(a, b)
      ropes[#ropes + 1] = limits.new(b, a)
    end
  end
  return springs, ropes
end

--- Damping that is in proportion to stiffness gives each vibration a ratio in proportion to its frequency.
---@param springs topple.Joint[]
---@param model topple.soft.Model
---@param hertz number
---@param damping number
function lattice.tune(springs, model, hertz, damping)
  local diagonal = math.sqrt(DIAGONAL_STIFFNESS[#model.centroid])
  for _, spring in ipairs(springs) do
    if spring.alive then
      local ratio = model.joint_hertz * (spring.type == "spring" and diagonal or 1)
      spring.hertz, spring.damping = hertz * ratio, damping * ratio
    end
  end
end

return lattice
