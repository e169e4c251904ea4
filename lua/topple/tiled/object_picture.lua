-- Draws the tiles and the texts of an object layer. One that has a body follows it, and its pieces.
local affine = require "topple.tiled.affine"
local boxes = require "topple.tiled.boxes"
local records = require "topple.tiled.records"
local remains = require "topple.tiled.remains"
local shapes_of = require "topple.tiled.part_shapes"
local sprites = require "topple.tiled.sprites"
local topple = require "topple"

-- For each of Tiled's alignments, the runner's, and how far from the middle of the box the text is anchored.
local ACROSS = { left = { "left", -0.5 }, center = { "center", 0 }, right = { "right", 0.5 } }
local DOWN = { top = { "top", -0.5 }, center = { "middle", 0 }, bottom = { "bottom", 0.5 } }

--- The objects that have something to draw, from the back to the front.
---@param plan topple.tiled.Plan
---@return topple.tiled.Placed[]
local function drawn_in(plan)
  local list, places = {}, {}
  for i, placed in ipairs(plan.placed) do
    if placed.map_object.tile or placed.map_object.text then list[#list + 1], places[placed] = placed, i end
  end
  table.sort(list, function(a, b)
    if plan.layer.sorts_by_y and a.map_object.y ~= b.map_object.y then return a.map_object.y < b.map_object.y end
    return places[a] < places[b]
  end)
  return list
end

--- From the frame of a body or a piece to the world, unless it is hidden or gone.
---@param part topple.Part
---@param blend number
---@return topple.tiled.Affine?
local function frame_of(part, blend)
  local is_shown = part.alive and part.visible and part.body.enabled and not part.image
  return is_shown and affine.of_part(part, blend) or nil
end

--- What a body of a cut tile object shows. It is kept until the body is cut again, or its mass shows another change.
---@param part topple.Part
---@param placed topple.tiled.Placed
---@param context topple.tiled.Context
---@return boolean|number[]
local function remains_of(part, placed, context)
  local drawn, was = records.drawn(context.world, context.record), context.links[placed.object].cut.shapes
  if not drawn[part] or drawn[part].mass ~= part.body.mass then
    local polygons = shapes_of(part, context.record).polygons
    local tile = placed.map_object.tile --[[@as topple.tiled.Tile]]
    local shown = not was or remains.of(was, polygons, tile, placed.inside, context.scale)
    drawn[part] = { mass = part.body.mass, shown = shown }
  end
  return drawn[part].shown
end

---@param g topple.Graphics
---@param placed topple.tiled.Placed
---@param frame topple.tiled.Affine
---@param alpha number
---@param context topple.tiled.Context
local function draw_text(g, placed, frame, alpha, context)
  local text, object = placed.map_object.text --[[@as topple.tiled.Text]], placed.object
  local across, down, color = ACROSS[text.halign] or ACROSS.left, DOWN[text.valign] or DOWN.top, text.color
  local anchor = topple.vec(affine.apply(frame, across[2] * object.size.x, down[2] * object.size.y * context.down))
  g:text(object.text or "", anchor, {
    color = { color[1], color[2], color[3], color[4] * alpha },
    size = text.size * context.scale,
    angle = object.angle,
    align = across[1],
    valign = down[1],
    font = text.bold and "bold" or nil,
    wrap = text.wrap and object.size.x > 0 and object.size.x or nil,
  })
end

---@param plan topple.tiled.Plan
---@param context topple.tiled.Context
---@return topple.tiled.Painter?
return function(plan, context)
  local list, tint = drawn_in(plan), plan.layer.tint
  if not list[1] then return nil end
  return function(g, shift)
    local quads, image, opacity = {}, nil, 1
    local view = affine.box(affine.scaling(1, 1, -shift.x, -shift.y), boxes.view(g))
    local function flush(triangles)
      local color = { tint[1], tint[2], tint[3], tint[4] * opacity }
      if image then sprites.draw(g, image, table.concat(quads), color, shift, triangles) end
      quads, image = {}, nil
    end

    local function draw_tile(placed, frame, triangles)
      local map_object = placed.map_object
      local tile = sprites.frame(map_object.tile, context.world.time)
      local rect = sprites.rect(g, tile)
      if not rect then return end
      if triangles or tile.image ~= image or map_object.opacity ~= opacity then flush() end
      image, opacity = tile.image, map_object.opacity
      quads[#quads + 1] = sprites.pack(map_object.tile, rect, affine.compose(frame, placed.inside), 0, 0)
      if triangles then flush(triangles) end
    end

    local function draw_pieces(placed, link)
      for _, part in ipairs(records.parts_of(link)) do
        local frame = frame_of(part, g.blend)
        local shown = frame and remains_of(part, placed, context)
        if shown then draw_tile(placed, frame, shown ~= true and shown or nil) end
        if not frame then context.record.drawn[part] = nil end
      end
    end

    local function draw_whole(placed)
      local object, frame = placed.object, nil
      local x, y, reach = object.center.x, object.center.y, math.abs(object.size.x) + math.abs(object.size.y)
      if object.body then
        frame = frame_of(object.body, g.blend)
      elseif placed.map_object.text or boxes.meet(view, { x - reach, y - reach, x + reach, y + reach }) then
        frame = affine.rotation(math.deg(object.angle), x, y)
      end
      if frame and placed.map_object.tile then
        draw_tile(placed, frame)
      elseif frame then
        flush()
        frame.x, frame.y = frame.x + shift.x, frame.y + shift.y
        draw_text(g, placed, frame, tint[4] * placed.map_object.opacity, context)
      end
    end

    for _, placed in ipairs(list) do
      local link = context.links[placed.object]
      local draw = link.cut and placed.map_object.tile and draw_pieces or draw_whole
      if placed.object.visible then draw(placed, link) end
    end
    flush()
  end
end
