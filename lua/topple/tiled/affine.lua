-- Affine maps of the plane, and the one that puts a tile in its place.
local compat = require "topple.compat"
local insides = require "topple.insides"
local portable = require("topple").math

local affine = {}

--- Takes the axes to u and v, and the origin to x, y.
---@class topple.tiled.Affine
---@field ux number
---@field uy number
---@field vx number
---@field vy number
---@field x number
---@field y number

local HORIZONTAL, VERTICAL, DIAGONAL = 0x80000000, 0x40000000, 0x20000000
local QUARTERS = { [0] = { 1, 0 }, [90] = { 0, 1 }, [180] = { -1, 0 }, [270] = { 0, -1 } }

---@param scale_x number
---@param scale_y number
---@param x? number
---@param y? number
---@return topple.tiled.Affine
function affine.scaling(scale_x, scale_y, x, y)
  return { ux = scale_x, uy = 0, vx = 0, vy = scale_y, x = x or 0, y = y or 0 }
end

--- Exact at right angles, so that turned boxes still abut.
---@param degrees number
---@param x number
---@param y number
---@return topple.tiled.Affine
function affine.rotation(degrees, x, y)
  local angle = math.rad(degrees % 360)
  local cos, sin = compat.unpack(QUARTERS[degrees % 360] or { portable.cos(angle), portable.sin(angle) })
  return { ux = cos, uy = sin, vx = -sin, vy = cos, x = x, y = y }
end

---@param map topple.tiled.Affine
---@param x number
---@param y number
---@return number x, number y
function affine.apply(map, x, y)
  x, y = x + 0.0, y + 0.0 -- integers would wrap round
  return map.ux * x + map.vx * y + map.x, map.uy * x + map.vy * y + map.y
end

---@param outer topple.tiled.Affine
---@param inner topple.tiled.Affine Applied first.
---@return topple.tiled.Affine
function affine.compose(outer, inner)
  local linear, both = { ux = outer.ux, uy = outer.uy, vx = outer.vx, vy = outer.vy, x = 0, y = 0 }, {}
  both.ux, both.uy = affine.apply(linear, inner.ux, inner.uy)
  both.vx, both.vy = affine.apply(linear, inner.vx, inner.vy)
  both.x, both.y = affine.apply(outer, inner.x, inner.y)
  return both
end

---@param map topple.tiled.Affine
---@return topple.tiled.Affine
function affine.inverse(map)
  local area = map.ux * map.vy - map.uy * map.vx
  local back = { ux = map.vy / area, uy = -map.uy / area, vx = -map.vx / area, vy = map.ux / area, x = 0, y = 0 }
  back.x, back.y = affine.apply(back, -map.x, -map.y)
  return back
end

---@param a topple.tiled.Affine
---@param b topple.tiled.Affine
---@return boolean
function affine.have_same_axes(a, b) return a.ux == b.ux and a.uy == b.uy and a.vx == b.vx and a.vy == b.vy end

--- From a part's own frame to the world.
---@param part topple.Part
---@param blend? number
---@return topple.tiled.Affine
function affine.of_part(part, blend)
  local x, y, ux, uy, vx, vy = insides[2].transform(part, blend or 1)
  return { ux = ux, uy = uy, vx = vx, vy = vy, x = x, y = y }
end

--- The box round what the map makes of another.
---@param map topple.tiled.Affine
---@param box topple.tiled.Box
---@return topple.tiled.Box
function affine.box(map, box)
  local x, y = affine.apply(map, (box[1] + box[3]) / 2, (box[2] + box[4]) / 2)
  local across, down = (box[3] - box[1]) / 2, (box[4] - box[2]) / 2
  local reach_x = math.abs(map.ux * across) + math.abs(map.vx * down)
  local reach_y = math.abs(map.uy * across) + math.abs(map.vy * down)
  return { x - reach_x, y - reach_y, x + reach_x, y + reach_y }
end

---@param map topple.tiled.Affine
---@return number u, number v The lengths of its axes.
function affine.axis_lengths(map)
  return math.sqrt(map.ux * map.ux + map.uy * map.uy), math.sqrt(map.vx * map.vx + map.vy * map.vy)
end

---@param gid integer
---@param flip integer
local function has_flip(gid, flip) return gid % (2 * flip) >= flip end

--- From a tile's own pixels to where Tiled shows them, in a box whose bottom left corner is the origin.
---@param tile topple.tiled.Tile
---@param gid integer For its flips.
---@param width number Of the box.
---@param height number
---@return topple.tiled.Affine
function affine.of_tile(tile, gid, width, height)
  local set, scale_x, scale_y = tile.set, width / tile.width, height / tile.height
  if set.keeps_aspect then scale_x, scale_y = math.min(scale_x, scale_y), math.min(scale_x, scale_y) end
  local map = affine.scaling(scale_x, scale_y)
  if has_flip(gid, DIAGONAL) then
    map.ux, map.uy, map.vx, map.vy, width, height = 0, scale_x, scale_y, 0, height, width
  end
  if has_flip(gid, HORIZONTAL) then map.ux, map.vx = -map.ux, -map.vx end
  if has_flip(gid, VERTICAL) then map.uy, map.vy = -map.uy, -map.vy end
  local middle_x, middle_y = affine.apply(map, tile.width / 2, tile.height / 2)
  map.x, map.y = width / 2 + set.offset_x * scale_x - middle_x, -height / 2 + set.offset_y * scale_y - middle_y
  return map
end

--- The same, from the top left of a cell in a tile layer.
---@param tile topple.tiled.Tile
---@param gid integer
---@param map topple.tiled.Model
---@return topple.tiled.Affine
function affine.of_cell(tile, gid, map)
  local width, height = tile.width, tile.height
  if tile.set.fills_grid then width, height = map.cell_width, map.cell_height end
  local placing = affine.of_tile(tile, gid, width, height)
  placing.y = placing.y + map.cell_height
  return placing
end

return affine
