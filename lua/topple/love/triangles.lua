-- Draws many textured triangles in one call. Their corners are written straight into the memory that LÖVE uploads.
local ffi = require "ffi" --[[@as any]]

local triangles = {}

local FORMAT = { { "VertexPosition", "float", 2 }, { "VertexTexCoord", "float", 2 } }
local NUMBERS, BYTES = 4, 16 -- of a corner
local LEAST_ROOM = 48

-- LÖVE uploads the whole of a mesh, so there is one of each size that has been needed, by powers of two.
local buffers, used = {}, 0
local buffer ---@type { data: any, mesh: any, room: integer }
local numbers -- luacheck: ignore 331 (it is a pointer)

--- Begins a list of that many triangles.
---@param count integer
function triangles.begin(count)
  local room = LEAST_ROOM
  while room < 3 * count do room = 2 * room end
  buffers[room] = buffers[room] or {
    data = love.data.newByteData(room * BYTES), mesh = love.graphics.newMesh(FORMAT, room, "triangles", "stream"),
    room = room,
  }
  buffer, used = buffers[room], 0
  numbers = ffi.cast("float *", buffer.data:getPointer())
end

---@param x number
---@param y number
---@param u number From 0 to 1 across the image.
---@param v number
function triangles.corner(x, y, u, v)
  assert(used < buffer.room)
  local at = NUMBERS * used
  numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3] = x, y, u, v
  used = used + 1
end

local WHOLE = { 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1 }

--- A picture: a corner, the edges from it across and down, and the left, top, right and bottom in the image.
---@param corners? number[] Of the triangles to draw, from 0, 0 at that corner to 1, 1. By default, all of it.
function triangles.quad(x, y, ax, ay, dx, dy, left, top, right, bottom, corners)
  corners = corners or WHOLE
  for i = 1, #corners, 2 do
    local across, down = corners[i], corners[i + 1]
    triangles.corner(x + across * ax + down * dx, y + across * ay + down * dy, left + across * (right - left),
      top + down * (bottom - top))
  end
end

--- Draws the list in LÖVE's current colour.
---@param image? any
function triangles.draw(image)
  if used == 0 then return end
  buffer.mesh:setVertices(buffer.data)
  buffer.mesh:setDrawRange(1, used)
  buffer.mesh:setTexture(image)
  love.graphics.draw(buffer.mesh)
end

return triangles
