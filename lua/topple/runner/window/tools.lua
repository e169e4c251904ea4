-- The function keys.
local frame = require "topple.runner.frame"
local host = require "topple.runner.host"
local outputs = require "topple.runner.outputs"
local screen = require "topple.runner.window.screen"

local SLOWER = { [1] = 0.25, [0.25] = 0.1, [0.1] = 1 }
local HELD_STEPS = 4 -- for each repeat of a key that is held

---@param name string
---@return fun(app: topple.runner.App)
local function toggle(name)
  return function(app) app.settings[name] = not app.settings[name] end
end

--- Shows the next overlay by itself, and after the last all of them.
---@param overlays table<string, boolean>
local function next_overlay(overlays)
  local count, last = 0, 0
  for i, name in ipairs(frame.OVERLAYS) do
    if overlays[name] then count, last = count + 1, i end
  end
  local chosen = count == 1 and last + 1 or 1
  for i, name in ipairs(frame.OVERLAYS) do overlays[name] = i == chosen or chosen > #frame.OVERLAYS end
end

---@param app topple.runner.App
---@param with_shift boolean
---@param is_repeat boolean
---@return integer steps
local function stride(app, with_shift, is_repeat)
  local player = app:player()
  if with_shift or app.session.problem then return player and math.ceil(1 / player:interval() - 0.5) or 60 end
  return is_repeat and HELD_STEPS or 1
end

---@param app topple.runner.App
local function save_picture(app)
  local player, number = app:player(), 0
  if not player then return end
  local path
  repeat
    number = number + 1
    path = ("%s-%d.png"):format(player.source.name, number)
  until host.stamp(path) == ""
  outputs.paint(player.scene, screen.frame_options(app, 1))
  local saved, problem = pcall(frame.save, path)
  app:notify(saved and "Saved " .. path or tostring(problem))
end

--- By key. Each takes the app, whether Shift is down, and whether the key is repeating.
---@type table<string, fun(app: topple.runner.App, with_shift: boolean, is_repeat: boolean)>
local tools = { f1 = toggle "help", f3 = toggle "inspector", f4 = toggle "graph", f12 = save_picture }

function tools.f2(app, with_shift)
  if with_shift then next_overlay(app.settings.overlays) end
  app.settings.overlay = with_shift or not app.settings.overlay
end

function tools.f5(app) app:pause(not app.settings.paused) end

function tools.f6(app, with_shift, is_repeat)
  app:pause(true)
  app.settings.scrubbing = "key"
  app.requested_step = math.max((app.requested_step or app.session:moment()) - stride(app, with_shift, is_repeat), 0)
end

function tools.f7(app, with_shift, is_repeat)
  app:pause(true)
  for _ = 1, stride(app, with_shift, is_repeat) do
    local player = app:player()
    if player and not player.finished then app.session:step() end
  end
end

function tools.f8(app) app.settings.speed = SLOWER[app.settings.speed] end

function tools.f9(app) app.pointer:reset_view() end

function tools.f10(app, with_shift) app:restart(not with_shift) end

function tools.f11() host.toggle_full_screen() end

return tools
