-- Gives each event to the inspector, a tool or the scene.
local devices = require "topple.runner.window.devices"
local input = require "topple.input"
local tools = require "topple.runner.window.tools"

local events = {}

local REPEATING = { f6 = true, f7 = true }

--- The tool on a key, unless the scene has a use for that key itself.
---@param app topple.runner.App
---@param name string
local function tool_on(app, name)
  local player = app:player()
  return not (player and input.is_used(player.scene.input, name)) and tools[name] or nil
end

---@param app topple.runner.App
local function with_shift(app) return devices.depth(app.settings.devices, "shift") > 0 end

---@param app topple.runner.App
local function escape(app)
  if app.settings.help then
    app.settings.help = false
  elseif app.settings.demo then
    app:back_to_gallery()
  else
    app:quit()
  end
end

---@type table<string, fun(app: topple.runner.App, ...: any)>
local HANDLERS = {
  quit = function(app) app:quit() end,
  window = function() end,
  text = function(app, text) app.inspector:type(text) end,
  motion = function(app, x, y) app.pointer:move(x, y) end,
  wheel = function(app, notches) app.pointer:scroll(notches) end,
  pad = function(app, ...) devices.move_pad(app.settings.devices, ...) end,
  unplugged = function(app, pad) devices.unplug(app.settings.devices, pad) end,
}

function HANDLERS.button(app, name, down, x, y)
  app.pointer:move(x, y)
  if down then app.pointer:press(name) else app.pointer:release(name) end
end

function HANDLERS.key(app, key, down)
  local name, settings = devices.name_of(key), app.settings
  local tool = tool_on(app, name)
  if not down then
    if name == "f6" and settings.scrubbing == "key" then settings.scrubbing = nil end
    devices.set(settings.devices, name, key, 0)
  elseif tool then
    app.inspector:stop_typing()
    tool(app, with_shift(app), false)
  elseif app.inspector:is_typing() then
    app.inspector:press(name)
  elseif name == "escape" then
    escape(app)
  else
    devices.set(settings.devices, name, key, 1)
  end
end

HANDLERS["repeat"] = function(app, key)
  local name = devices.name_of(key)
  local tool = REPEATING[name] and tool_on(app, name)
  if tool then tool(app, with_shift(app), true) end
  if app.inspector:is_typing() then app.inspector:press(name) end
end

--- Stops at an event that ends this Lua state, and leaves the rest for the next state.
---@param app topple.runner.App
---@return boolean were_any
function events.handle_all(app)
  local were_any = false
  while not app.is_over do
    local kind, a, b, c, d = app.stall:next_event()
    if not kind then break end
    were_any = true
    HANDLERS[kind](app, a, b, c, d)
  end
  return were_any
end

return events
