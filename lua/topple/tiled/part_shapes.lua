-- The shapes of a map's body as convex polygons. This file needs no topple_io.
local boxes = require "topple.tiled.boxes"
local frames = require "topple.cutting.frames"
local parts_near = require "topple.cutting.nearby"
local planar = require "topple.cutting.planar"
local records = require "topple.tiled.records"
local topple = require "topple"

---@class topple.tiled.Shapes
---@field polygons topple.tiled.Convex[]
---@field is_line boolean Each stands for a link with no thickness.

local geometry = topple.geometry
local HALF_LINE = 1 / 8 -- of a map's pixel: such a link is a strip of twice that width

--- A part's own shape, in its own frame.
---@param part topple.Part
---@param pixel number
---@return topple.Vec[][] pieces, boolean? is_line
local function pieces_of(part, pixel)
  local kind, is_sharp = part.shape, part.round == 0
  if is_sharp and kind == "box" then return { geometry.box(part.box[1], part.box[2]) } end
  if is_sharp and kind == "polygon" then return geometry.decompose(part.polygon) end
  if is_sharp and (kind == "segment" or kind == "chain") then
    local strips = {}
    planar.each_edge({ chain = part[kind], loop = kind == "chain" and part.loop }, function(from, to)
      local along = (to - from):normalized() * HALF_LINE * pixel
      local aside = topple.vec(-along.y, along.x)
      strips[#strips + 1] = { from - aside, to - aside, to + aside, from + aside }
    end)
    return strips, true
  end
  local outline = frames.map(part:vertices(), function(point) return part:to_local(point) end)
  local is_valid, pieces = pcall(geometry.decompose, outline) -- rounding may have made it touch itself
  return is_valid and pieces or { geometry.hull(outline) }
end

--- The shapes of a part and those under it, in its own frame, less any other body of the map that is attached there.
---@param top topple.Part
---@param record topple.tiled.Record
---@param box? topple.tiled.Box In the world. Parts that are far from it may be left out.
---@return topple.tiled.Shapes
return function(top, record, box)
  local low, high
  if box then low, high = boxes.corners(box) else low, high = top:bounds() end
  local polygons, is_line, inwards, link_of = {}, true, frames.in_body(top).inwards, records.link_of(record)
  for _, part in ipairs(parts_near(top, low, high)) do
    local owner, outwards = part, frames.in_body(part).outwards
    while owner ~= top and not link_of[owner] do owner = assert(owner.parent) end
    if owner == top then
      local pieces, are_strips = pieces_of(part, record.scale)
      for _, piece in ipairs(pieces) do
        local polygon = {}
        for i, point in ipairs(piece) do polygon[2 * i - 1], polygon[2 * i] = inwards(outwards(point)):unpack() end
        polygons[#polygons + 1] = polygon
      end
      is_line = is_line and are_strips == true
    end
  end
  return { polygons = polygons, is_line = is_line }
end
