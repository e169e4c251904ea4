-- Gives each event to the inspector, a tool or the scene.
local devices = require "topple.runner.studio.devices"
local input = require "topple.input"
local tools = require "topple.runner.studio.tools"

local events = {}

local REPEATING = { f6 = true, f7 = true }

--- The tool on a key, unless the scene has a use for that key itself.
---@param studio topple.runner.Studio
---@param name string
local function tool_on(studio, name)
  local player = studio:player()
  return not (player and input.is_used(player.scene.input, name)) and tools[name] or nil
end

---@param studio topple.runner.Studio
local function with_shift(studio) return devices.depth(studio.settings.devices, "shift") > 0 end

---@param studio topple.runner.Studio
local function escape(studio)
  if studio.settings.help then
    studio.settings.help = false
  elseif studio.settings.demo then
    studio:back_to_gallery()
  else
    studio:quit()
  end
end

---@type table<string, fun(studio: topple.runner.Studio, ...: any)>
local HANDLERS = {
  quit = function(studio) studio:quit() end,
  window = function() end,
  text = function(studio, text) studio.inspector:type(text) end,
  motion = function(studio, x, y) studio.pointer:move(x, y) end,
  wheel = function(studio, notches) studio.pointer:turn(notches) end,
  pad = function(studio, ...) devices.move_pad(studio.settings.devices, ...) end,
  unplugged = function(studio, pad) devices.unplug(studio.settings.devices, pad) end,
}

function HANDLERS.button(studio, name, down, x, y)
  studio.pointer:move(x, y)
  if down then studio.pointer:press(name) else studio.pointer:release(name) end
end

function HANDLERS.key(studio, key, down)
  local name, settings = devices.name_of(key), studio.settings
  local tool = tool_on(studio, name)
  if not down then
    if name == "f6" and settings.scrubbing == "key" then settings.scrubbing = nil end
    devices.set(settings.devices, name, key, 0)
  elseif tool then
    studio.inspector:stop_typing()
    tool(studio, with_shift(studio), false)
  elseif studio.inspector:is_typing() then
    studio.inspector:press(name)
  elseif name == "escape" then
    escape(studio)
  else
    devices.set(settings.devices, name, key, 1)
  end
end

HANDLERS["repeat"] = function(studio, key)
  local name = devices.name_of(key)
  local tool = REPEATING[name] and tool_on(studio, name)
  if tool then tool(studio, with_shift(studio), true) end
  if studio.inspector:is_typing() then studio.inspector:press(name) end
end

--- What comes after an event that ends this Lua state is left for the next.
---@param studio topple.runner.Studio
---@return boolean were_any
function events.handle_all(studio)
  local were_any = false
  while not studio.is_over do
    local kind, a, b, c, d = studio.stall:next_event()
    if not kind then break end
    were_any = true
    HANDLERS[kind](studio, a, b, c, d)
  end
  return were_any
end

return events
