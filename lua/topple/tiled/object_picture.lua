-- Draws the tiles and the texts of an object layer. One that has a body follows it.
local affine = require "topple.tiled.affine"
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

--- From an object's frame to the world, unless it is hidden or gone.
---@param object topple.tiled.Object
---@param blend number?
---@return topple.tiled.Affine?
local function frame_of(object, blend)
  local body = object.body
  if not object.visible then return nil end
  if not body then return affine.rotation(math.deg(object.angle), object.center:unpack()) end
  if not (body.alive and body.visible and body.body.enabled) or body.image then return nil end
  if body.parent then
    local origin = body:to_world(0, 0)
    local u, v = body:to_world(1, 0) - origin, body:to_world(0, 1) - origin
    return { ux = u.x, uy = u.y, vx = v.x, vy = v.y, x = origin.x, y = origin.y }
  end
  local x, y, angle = body:pose(blend)
  local scale = body.scale
  if type(scale) == "number" then scale = topple.vec(scale, scale) end
  return affine.compose(affine.rotation(math.deg(angle), x, y), affine.scaling(scale.x, scale.y))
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
    local function flush()
      local color = { tint[1], tint[2], tint[3], tint[4] * opacity }
      if image then sprites.draw(g, image, table.concat(quads), color, shift) end
      quads, image = {}, nil
    end
    local low, high = g.min - shift, g.max - shift
    for _, placed in ipairs(list) do
      local map_object, object = placed.map_object, placed.object
      local x, y, reach = object.center.x, object.center.y, math.abs(object.size.x) + math.abs(object.size.y)
      local may_show = object.body or map_object.text
        or x > low.x - reach and x < high.x + reach and y > low.y - reach and y < high.y + reach
      local frame = may_show and frame_of(object, g.blend)
      if frame and map_object.tile then
        local tile = sprites.frame(map_object.tile, context.world.time)
        local rect = sprites.rect(g, tile)
        if rect then
          if not image or tile.image ~= image or map_object.opacity ~= opacity then flush() end
          image, opacity = tile.image, map_object.opacity
          quads[#quads + 1] = sprites.pack(map_object.tile, rect, affine.compose(frame, placed.inside), 0, 0)
        end
      elseif frame then
        flush()
        frame.x, frame.y = frame.x + shift.x, frame.y + shift.y
        draw_text(g, placed, frame, tint[4] * map_object.opacity, context)
      end
    end
    flush()
  end
end
