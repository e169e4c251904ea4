-- The mouse: on the tools' panels, dragging bodies, moving the view, or as the scene's own.
local topple = require "topple"
local Hand = require "topple.playback.manipulator"
local Orbit = require "topple.runner.solids.nudge"
local aim = require "topple.runner.studio.aim"
local cameras = require "topple.camera"
local devices = require "topple.runner.studio.devices"
local display = require "topple.runner.display"
local input = require "topple.input"
local pan_zoom = require "topple.runner.nudge"
local recording = require "topple.playback.recording_file"
local timeline = require "topple.runner.studio.timeline"
local ui = require "topple.runner.studio.ui"

local CLICK_SLACK = 3 -- pixels that a click may move

--- What a button does while it is down.
---@class topple.runner.Gesture
---@field button string
---@field start number[]
---@field has_moved? boolean
---@field region? topple.runner.Region
---@field part? topple.Part
---@field anchor? topple.Vec In the part's frame.
---@field point? topple.Vec Where the part was taken hold of.
---@field is_holding? boolean

---@class topple.runner.Pointer
---@field private studio topple.runner.Studio
---@field private gesture? topple.runner.Gesture
local Pointer = {}
Pointer.__index = Pointer

---@param studio topple.runner.Studio
---@return topple.runner.Pointer
function Pointer.new(studio) return setmetatable({ studio = studio }, Pointer) end

---@param ... number
---@return number ...
local function rounded(...)
  local numbers = { ... }
  for i, number in ipairs(numbers) do numbers[i] = recording.round(number) end
  return table.unpack(numbers)
end

--- The user's pan and zoom for that world.
---@param world topple.World
---@return table
function Pointer:nudge(world)
  local settings = self.studio.settings
  if settings.nudge_dimensions ~= world.dimensions then settings.nudge = nil end
  if not getmetatable(settings.nudge) then
    local fresh = world.dimensions == 3 and Orbit.new() or pan_zoom.new()
    for name, value in pairs(settings.nudge or {}) do
      fresh[name] = type(value) == "table" and topple.vec(table.unpack(value)) or value
    end
    settings.nudge, settings.nudge_dimensions = fresh, world.dimensions
  end
  return settings.nudge
end

--- Makes the pan and zoom plain data, for the next Lua state.
function Pointer:leave()
  local plain = {}
  for name, value in pairs(self.studio.settings.nudge or {}) do
    plain[name] = topple.type(value) == "vec" and { value:unpack() } or value
  end
  self.studio.settings.nudge = plain
end

function Pointer:reset_view() self.studio.settings.nudge = nil end

--- The player, if the last frame showed its kind of world.
---@private
---@return topple.playback.Player?
function Pointer:player()
  local player, view = self.studio:player(), self.studio.view
  return player and view and (view.ray ~= nil) == (player.scene.world.dimensions == 3) and player or nil
end

--- Unless the scene says yes or no, a tool has a button that the scene does not read, or cannot just now.
---@private
---@param tool "drag"|"pan"|"zoom"
---@param control string
---@return boolean
function Pointer:offers(tool, control)
  local player, settings = self:player(), self.studio.settings
  if not player then return false end
  local wanted = player.scene.tools
  if type(wanted) == "table" then wanted = wanted[tool] end
  if wanted ~= nil then return wanted == true end
  return settings.paused or settings.inspector or not input.is_used(player.scene.input, control)
end

---@private
---@param player topple.playback.Player
function Pointer:grab(player)
  local gesture = assert(self.gesture)
  local part, anchor = assert(gesture.part), assert(gesture.anchor)
  player:send("grab", Hand.address(player.scene.world, part), rounded(anchor:unpack()))
  gesture.is_holding = true
end

---@param button string
function Pointer:press(button)
  local studio, settings = self.studio, self.studio.settings
  local x, y = table.unpack(settings.pointer)
  local gesture, player = { button = button, start = { x, y }, region = ui.region_at(x, y) }, self:player()
  studio.inspector:stop_typing()
  if gesture.region then
    if button ~= "mouse1" then return end
    if gesture.region.press then gesture.region.press(x, y) end
    self.gesture = gesture
    return
  end
  if not (settings.inspector and button == "mouse1") then devices.set(settings.devices, button, button, 1) end
  if not player or self.gesture then return end
  self.gesture = gesture
  if button ~= "mouse1" then return end
  local part, point = aim.pick(player.scene.world, studio.view, x, y)
  if settings.inspector then gesture.region = { click = function() studio.inspector:select(part) end } end
  if not (part and point and self:offers("drag", button)) then return end
  if part.body.type == "dynamic" or part.body.type == "mover" or settings.paused and settings.inspector then
    gesture.part, gesture.point, gesture.anchor = part, point, part:to_local(point)
  end
end

---@param button string
function Pointer:release(button)
  local gesture, settings = self.gesture, self.studio.settings
  devices.set(settings.devices, button, button, 0)
  if button == "mouse1" and settings.scrubbing == "mouse" then settings.scrubbing = nil end
  if not gesture or gesture.button ~= button then return end
  self.gesture = nil
  if gesture.region and gesture.region.click and not gesture.has_moved then gesture.region.click() end
end

--- While no step is taken, nothing can pull a body, so it is put where the pointer is.
---@private
---@param player topple.playback.Player
---@param gesture topple.runner.Gesture
function Pointer:place(player, gesture)
  local part, x, y = assert(gesture.part), table.unpack(self.studio.settings.pointer)
  if not part.alive then return end
  local shift = aim.point(self.studio.view, x, y, gesture.point) - part:to_world(gesture.anchor)
  player:edit(part.body, "position", rounded((part.body.position + shift):unpack()))
end

---@param x number
---@param y number
function Pointer:move(x, y)
  local studio, gesture, player = self.studio, self.gesture, self:player()
  local before = studio.settings.pointer or { x, y }
  studio.settings.pointer = { x, y }
  if studio.settings.scrubbing == "mouse" then return timeline.scrub(studio, x) end
  if not gesture or x == before[1] and y == before[2] then return end
  if not gesture.has_moved then before = gesture.start end
  local dx, dy = x - before[1], y - before[2]
  gesture.has_moved = gesture.has_moved or math.abs(dx) + math.abs(dy) > CLICK_SLACK
  if not gesture.has_moved then return end
  if gesture.region and gesture.region.area then
    if gesture.region.drag then gesture.region.drag(dx) end
  elseif player and gesture.part then
    if studio.settings.paused then self:place(player, gesture) end
  elseif player and self:offers("pan", gesture.button) then
    local is_pan = gesture.button == "mouse3" or devices.depth(studio.settings.devices, "shift") > 0
    self:nudge(player.scene.world):drag(studio.view, dx, dy, is_pan)
  end
end

---@param notches number
function Pointer:turn(notches)
  local studio, player = self.studio, self:player()
  local width, height = display.size()
  local x, y = table.unpack(studio.settings.pointer or { width / 2, height / 2 })
  if ui.region_at(x, y) then
    local region = ui.region_at(x, y, "wheel")
    return region and region.wheel(notches)
  end
  studio.settings.devices.wheel = recording.round(studio.settings.devices.wheel + notches)
  if not (player and self:offers("zoom", "wheel")) then return end
  local world = player.scene.world
  local nudge = self:nudge(world)
  -- The view is measured anew, since several notches may come between two frames.
  local view = nudge:apply(cameras.for_world(world).view(player.scene.camera, width, height, 1))
  nudge:zoom(view, notches, x, y)
end

--- Sends a verb unless the tape's last word on it was the same.
---@param player topple.playback.Player
---@param verb string
---@param ... number
local function send_news(player, verb, ...)
  local last = player.latest[verb]
  for i, value in ipairs { ... } do
    if not last or last[i + 2] ~= value then return player:send(verb, ...) end
  end
end

--- Tells the scene where the pointer is, and the hand what to do.
---@param player topple.playback.Player
function Pointer:send(player)
  local studio, gesture, world = self.studio, self.gesture, player.scene.world
  local is_dragging = gesture and gesture.part and gesture.part.alive and gesture.part.world == world
  if player.hand.body and not is_dragging then player:send "drop" end
  send_news(player, "screen", display.size())
  if not (studio.settings.pointer and self:player()) then return end

  local view, x, y = studio.view, table.unpack(studio.settings.pointer)
  local point = aim.point(view, x, y)
  send_news(player, "mouse_screen", x, y)
  if view.ray then
    local from, to = view:ray(x, y)
    send_news(player, "ray", rounded(from.x, from.y, from.z, to:unpack()))
    point = select(2, aim.pick(world, view, x, y)) or point
  end
  send_news(player, "mouse", rounded(point:unpack()))

  if not (gesture and is_dragging) or studio.settings.inspector and not gesture.has_moved then return end
  if not gesture.is_holding then
    self:grab(player)
    player.latest.drag = nil
  end
  send_news(player, "drag", rounded(aim.point(view, x, y, gesture.point):unpack()))
end

return Pointer
