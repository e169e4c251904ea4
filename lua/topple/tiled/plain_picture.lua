-- Draws the shapes of a loaded world's bodies whose pictures are no longer in their map. This file needs no topple_io.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local convex = require "topple.tiled.convex"
local records = require "topple.tiled.records"
local shapes_of = require "topple.tiled.part_shapes"
local topple = require "topple"

local STYLE = { color = "#4a536b" } -- as of a static body with no colour

---@param g topple.Graphics
---@param part topple.Part
---@param record topple.tiled.Record
local function draw_shapes(g, part, record)
  local frame, corners, indices = affine.of_part(part, g.blend), {}, {}
  for _, polygon in ipairs(shapes_of(part, record, boxes.view(g)).polygons) do
    convex.add_triangles(corners, convex.mapped(polygon, frame))
  end
  for i = 1, #corners / 2 do indices[i] = i end
  if indices[1] then g:mesh(corners, indices, STYLE) end
end

--- Only a clear body is drawn: the rest show by themselves.
---@param record topple.tiled.Record
---@param lost topple.tiled.Link[]
---@return topple.DrawLayer
return function(record, lost)
  local function draw(g)
    for _, link in ipairs(lost) do
      for _, part in ipairs(records.parts_of(link)) do
        local is_shown = link.state.visible and part.alive and part.visible and part.body.enabled and not part.image
        local is_clear = is_shown and part.color and select(4, topple.color(part.color)) == 0
        if is_clear and records.link_of(record)[part] == link then draw_shapes(g, part, record) end
      end
    end
  end
  return { order = 0, draw = draw }
end
