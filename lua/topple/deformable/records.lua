-- Keeps track of ropes and soft bodies, and has them drawn.
--
-- Each is described by a record of plain data, which all its bodies hold in the `data` of a child part, the marker.
-- So the world keeps a record alive, restores it and saves it.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local draw_layers = require "topple.draw_layers"

local records = {}

---@class topple.deformable.Record
---@field bodies topple.Body[] Some may have been removed.
---@field passes table<integer, topple.Body[]> What a body passes through, besides the `ignore` of the whole.

-- The names of markers, which saved worlds hold.
records.ROPE, records.SOFT = "topple:rope", "topple:soft"

local LEAST_BOX, MOST_BOX = 1e-3, 9e4 -- metres: within the limits of a query's shape

---@alias topple.deformable.Painter fun(g: topple.Graphics, record: any, body: topple.Body)

---@type table<topple.World, { painters: table<any, topple.deformable.Painter>, orders: table<number, boolean> }>
local shown = setmetatable({}, { __mode = "k" })

--- The oldest that is left, which has the look of the whole.
---@param record topple.deformable.Record
---@return topple.Body?
function records.first_body(record)
  for _, body in ipairs(record.bodies) do
    if body.alive then return body end
  end
end

---@param record topple.deformable.Record
---@return topple.Body[]
function records.live_bodies(record)
  local bodies = {}
  for _, body in ipairs(record.bodies) do
    if body.alive then bodies[#bodies + 1] = body end
  end
  return bodies
end

--- The bodies are invisible, so the marker holds the `visible` of the whole, and its `ignore` too.
---@param body topple.Part
---@return topple.Part?
function records.marker(body) return body:part(records.ROPE) or body:part(records.SOFT) end

--- Nil for a body that only has a link or a cell attached to it.
---@param body topple.Body
---@return topple.Part?
function records.own_marker(body)
  local marker = records.marker(body)
  return marker and marker.parent == body and marker or nil
end

--- A part's `ignore`, as a new list.
---@param part topple.Part
---@return any[]
function records.ignored_by(part)
  local ignored = part.ignore
  return type(ignored) == "table" and ignored or { ignored }
end

--- What a link or a cell passes through, besides the `ignore` of the whole.
---@param body topple.Part
---@return topple.Part[]
function records.passed_by(body)
  local passed, is_of_whole = {}, {}
  for _, other in ipairs(records.ignored_by(assert(records.marker(body)))) do is_of_whole[other] = true end
  for _, other in ipairs(records.ignored_by(body)) do passed[#passed + 1] = not is_of_whole[other] and other or nil end
  return passed
end

--- The links of ropes that are within a body's bounds, and pass through it.
---@param body topple.Body
---@return topple.Body[]
function records.links_inside(body)
  local world, links, size = body.world, {}, {}
  local low, high = body:bounds()
  for axis = 1, #low do
    size[axis] = math.min(math.max(high[axis] - low[axis], LEAST_BOX * world.meter), MOST_BOX * world.meter)
  end
  for _, link in ipairs((world:query { box = size, position = low:lerp(high, 0.5) })) do
    local marker = records.own_marker(link)
    for _, other in ipairs(marker and marker.name == records.ROPE and records.passed_by(link) or {}) do
      if other == body then links[#links + 1] = link end
    end
  end
  return links
end

--- Has links pass through a body's new pieces too. That is kept in their `ignore` alone, since a restore would not take
--- it out of a record.
---@param links topple.Body[]
---@param pieces topple.Body[] The first is the body that was cut.
function records.pass_through_pieces(links, pieces)
  for _, link in ipairs(links) do
    local ignored = records.ignored_by(link)
    for i = 2, #pieces do ignored[#ignored + 1] = pieces[i] end
    link.ignore = ignored
  end
end

--- What displaces a fluid: the body, or if it is a cell, its core, without the shapes that overlap its neighbours.
---@param body topple.Body
---@return topple.Part
function records.solid_part(body) return body:part(records.SOFT) or body end

--- The share that a body takes of a push that is meant for the whole that it is in.
---@param body topple.Body
---@return number
function records.share(body)
  local marker = records.marker(body)
  return marker and 1 / #marker.data.bodies or 1
end

---@param g topple.Graphics
---@param painters table<any, topple.deformable.Painter>
---@param order number
local function paint(g, painters, order)
  local due = {}
  for record, painter in compat.pairs(painters) do
    local body = records.first_body(record)
    local marker = body and body.order == order and body.body.enabled and records.marker(body)
    if marker and marker.visible then due[#due + 1] = { record = record, painter = painter, body = body } end
  end
  table.sort(due, function(a, b) return a.body.id < b.body.id end)
  for _, each in ipairs(due) do each.painter(g, each.record, each.body) end
end

--- Has it drawn whenever it is alive. Call this again when its `order` changes.
---@param record topple.deformable.Record
---@param painter topple.deformable.Painter
function records.show(record, painter)
  local body = assert(records.first_body(record))
  local world, order = body.world, body.order
  shown[world] = shown[world] or { painters = setmetatable({}, { __mode = "k" }), orders = {} }
  local painters, orders = shown[world].painters, shown[world].orders
  painters[record] = painter
  if orders[order] then return end
  orders[order] = true
  draw_layers.add(world, { order = order, draw = function(g) paint(g, painters, order) end })
end

records.check_body = check.that("a body", function(value)
  return topple.type(value) == "body" or topple.type(value) == "part"
end)
records.check_joint = check.that("a joint", function(value) return topple.type(value) == "joint" end)

--- Checks a list in a loaded record.
---@param list any
---@param where string
---@param checker topple.Checker
---@param multiple? integer Of which its length must be one.
---@return integer length
function records.check_list(list, where, checker, multiple)
  local length = #check.table(list, where)
  if length % (multiple or 1) ~= 0 then check.fail("%s: expected a multiple of %d values", where, multiple) end
  for i = 1, length do checker(list[i], where) end
  return length
end

return records
