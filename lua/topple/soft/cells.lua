-- Divides a shape into cells by a grid. A cell is a connected part of what lies in one box, with any slivers beside it.
local topple = require "topple"
local compat = require "topple.compat"
local convex = require "topple.soft.convex"

local cells = {}

local MOST_BOXES = 4 -- times as many as a square or a cube has
local SLIVER = 0.12 -- of the largest cell's volume
local LEAST_VOLUME = 1e-4 -- of a box's
local TOUCH = 0.02 -- of a box's side
cells.LEAST_SIDE = 1e-5 / TOUCH -- metres: a query does not see a smaller overlap than that

--- What one convex piece has in one box.
---@class topple.soft.Fragment
---@field source topple.soft.Piece The whole piece.
---@field piece topple.soft.Piece
---@field box integer[] Its place in the grid.
---@field body topple.Body In the scratch world.
---@field touches topple.soft.Fragment[]
---@field cell topple.soft.Cell

---@class topple.soft.Cell
---@field index integer
---@field fragments topple.soft.Fragment[] The first is in its own box.
---@field volume number
---@field center topple.Vec
---@field around topple.soft.Cell[] Itself first, and those within two touches of it.

---@class topple.soft.Grid
---@field low topple.Vec
---@field counts integer[]
---@field sides number[] Of a box.

--- At least two boxes across, so that even a thin shape can squash.
---@param body topple.Body With a density of 1.
---@param resolution integer
---@return topple.soft.Grid
function cells.grid(body, resolution)
  local low, high = body:bounds()
  local size, dimensions = high - low, #low
  local side = topple.math.pow(body.mass, 1 / dimensions) / resolution
  while true do
    local counts, sides, total = {}, {}, 1
    for axis = 1, dimensions do
      counts[axis] = math.max(2, math.floor(size[axis] / side + 0.2))
      sides[axis], total = size[axis] / counts[axis], total * counts[axis] / resolution
    end
    if total <= MOST_BOXES then return { low = low, counts = counts, sides = sides } end
    side = side * 1.1
  end
end

--- How many axes two fragments' boxes differ along, and the last of those.
---@param a topple.soft.Fragment
---@param b topple.soft.Fragment
---@return integer count, integer axis
function cells.offset(a, b)
  local count, last = 0, 0
  for axis, place in ipairs(a.box) do
    if place ~= b.box[axis] then count, last = count + 1, axis end
  end
  return count, last
end

---@param scratch topple.World
---@param pieces topple.soft.Piece[]
---@param grid topple.soft.Grid
---@return topple.soft.Fragment[]
local function cut_up(scratch, pieces, grid)
  local fragments, least = {}, LEAST_VOLUME
  for _, side in ipairs(grid.sides) do least = least * side end
  local function make_body(piece) return scratch:body(convex.spec(piece, function(value) return value end)) end
  local function cut(source, piece, box)
    local axis = #box + 1
    if axis > #grid.counts then
      local has_volume, body = pcall(make_body, piece)
      if has_volume and body.mass > least then
        body.data = { source = source, piece = piece, box = box, body = body }
        fragments[#fragments + 1] = body.data
      elseif has_volume then
        body:remove()
      end
      return
    end
    local count, side = grid.counts[axis], grid.sides[axis]
    for place = 1, count do
      local low = place == 1 and -math.huge or grid.low[axis] + (place - 1) * side
      local slab = convex.clip(piece, axis, low, place == count and math.huge or grid.low[axis] + place * side)
      local inner = { compat.unpack(box) }
      inner[axis] = place
      if slab[1] then cut(source, slab, inner) end
    end
  end
  for _, piece in ipairs(pieces) do cut(piece, piece, {}) end
  return fragments
end

---@param fragment topple.soft.Fragment
---@param grid topple.soft.Grid
local function find_touches(fragment, grid)
  local body = fragment.body
  local center = body.world_center
  local grown = convex.spec(fragment.piece, function(value, axis)
    return value + (value > center[axis] and TOUCH or -TOUCH) * grid.sides[axis]
  end)
  local found = body.world:query(grown, { ignore = body })
  table.sort(found, function(a, b) return a.id < b.id end)
  fragment.touches = {}
  for i, other in ipairs(found) do fragment.touches[i] = other.data end
end

---@param cell topple.soft.Cell
---@param other topple.soft.Cell Left empty.
local function absorb(cell, other)
  if cell == other then return end
  for _, fragment in ipairs(other.fragments) do cell.fragments[#cell.fragments + 1], fragment.cell = fragment, cell end
  cell.center = cell.center:lerp(other.center, other.volume / (cell.volume + other.volume))
  cell.volume, other.fragments = cell.volume + other.volume, {}
end

---@param cell topple.soft.Cell
---@return topple.soft.Cell?
local function largest_neighbour(cell)
  local best
  for _, fragment in ipairs(cell.fragments) do
    for _, other in ipairs(fragment.touches) do
      local is_beside = other.cell ~= cell and cells.offset(fragment, other) == 1
      if is_beside and (not best or other.cell.volume > best.volume) then best = other.cell end
    end
  end
  return best
end

--- A cell, and then those that so many touches lead to from it.
---@param cell topple.soft.Cell
---@param touches integer
---@return topple.soft.Cell[]
function cells.within(cell, touches)
  local found, is_found = { cell }, { [cell] = true }
  for _ = 1, touches do
    for i = 1, #found do
      for _, fragment in ipairs(found[i].fragments) do
        for _, other in ipairs(fragment.touches) do
          if not is_found[other.cell] then found[#found + 1], is_found[other.cell] = other.cell, true end
        end
      end
    end
  end
  return found
end

--- Fills the empty scratch world with a body for each fragment, whose `data` is that fragment.
---@param scratch topple.World
---@param pieces topple.soft.Piece[]
---@param grid topple.soft.Grid
---@return topple.soft.Cell[]
function cells.divide(scratch, pieces, grid)
  local fragments, all, largest = cut_up(scratch, pieces, grid), {}, 0
  for i, fragment in ipairs(fragments) do
    find_touches(fragment, grid)
    all[i] = { fragments = { fragment }, volume = fragment.body.mass, center = fragment.body.world_center }
    fragment.cell = all[i]
  end
  for _, fragment in ipairs(fragments) do
    for _, other in ipairs(fragment.touches) do
      if cells.offset(fragment, other) == 0 then absorb(fragment.cell, other.cell) end
    end
    largest = math.max(largest, fragment.cell.volume)
  end
  for _, cell in ipairs(all) do
    local host = cell.volume < SLIVER * largest and largest_neighbour(cell)
    if host then absorb(host, cell) end
  end
  local kept = {}
  for _, cell in ipairs(all) do
    if cell.fragments[1] then kept[#kept + 1], cell.index = cell, #kept + 1 end
  end
  for _, cell in ipairs(kept) do cell.around = cells.within(cell, 2) end
  return kept
end

return cells
