-- What the keyboard, the mouse buttons and the gamepads are doing, under the names that scenes use.
local check = require "topple.check"
local input = require "topple.input"

local devices = {}

local DEAD_ZONE, DEPTHS = 0.2, 100

local SHARED_NAMES = {
  ["Left Shift"] = "shift", ["Right Shift"] = "shift", ["Left Ctrl"] = "ctrl", ["Right Ctrl"] = "ctrl",
  ["Left Alt"] = "alt", ["Right Alt"] = "alt", ["Keypad Enter"] = "return",
}

--- What each of SDL's controls stands for: when it is positive, and when it is negative.
local PAD_CONTROLS = {
  a = { "pad_a" }, b = { "pad_b" }, x = { "pad_x" }, y = { "pad_y" }, start = { "pad_start" }, back = { "pad_back" },
  leftshoulder = { "pad_lb" }, rightshoulder = { "pad_rb" }, lefttrigger = { "pad_lt" }, righttrigger = { "pad_rt" },
  leftstick = { "pad_ls" }, rightstick = { "pad_rs" },
  dpleft = { "pad_left" }, dpright = { "pad_right" }, dpup = { "pad_up" }, dpdown = { "pad_down" },
  leftx = { "pad_right", "pad_left" }, lefty = { "pad_down", "pad_up" },
  rightx = { "pad_aim_right", "pad_aim_left" }, righty = { "pad_aim_down", "pad_aim_up" },
}

--- Plain data, so that a key stays down through a reload.
---@class topple.runner.Devices
---@field sources table<string, table<string, number>> For each name, how far down each control behind it is.
---@field taps table<string, number> The keys pressed since the last `send`.
---@field wheel number

---@return topple.runner.Devices
function devices.new() return { sources = {}, taps = {}, wheel = 0 } end

---@param key string SDL's name.
---@return string
function devices.name_of(key) return SHARED_NAMES[key] or key:lower() end

---@param state topple.runner.Devices
---@param name string
---@return number
function devices.depth(state, name)
  local deepest = 0
  for _, depth in pairs(state.sources[name] or {}) do deepest = math.max(deepest, depth) end
  return deepest
end

--- Several controls may stand for one name, which is down while any of them is.
---@param state topple.runner.Devices
---@param name string
---@param control string
---@param depth number
function devices.set(state, name, control, depth)
  if not input.is_key(name) then return end
  if depth > 0 and devices.depth(state, name) == 0 then state.taps[name] = depth end
  local controls = state.sources[name] or {}
  controls[control] = depth > 0 and depth or nil
  state.sources[name] = next(controls) and controls or nil
end

---@param state topple.runner.Devices
---@param pad integer
---@param control string
---@param value number From -1 to 1.
function devices.move_pad(state, pad, control, value)
  for side, name in ipairs(PAD_CONTROLS[control] or {}) do
    local depth = ((side == 1 and value or -value) - DEAD_ZONE) / (1 - DEAD_ZONE)
    devices.set(state, name, pad .. control, math.floor(math.min(depth, 1) * DEPTHS + 0.5) / DEPTHS)
  end
end

---@param state topple.runner.Devices
---@param pad integer
function devices.unplug(state, pad)
  for control in pairs(PAD_CONTROLS) do devices.move_pad(state, pad, control, 0) end
end

--- Discards taps and wheel movement that no step has read.
---@param state topple.runner.Devices
function devices.forget(state)
  if next(state.taps) then state.taps = {} end
  state.wheel = 0
end

---@param player topple.playback.Player
---@param name string
---@param depth number
local function send_key(player, name, depth)
  if depth == (input.held(player.scene.input)[name] or 0) then return end
  if depth == 0 then return player:send("up", name) end
  if depth == 1 then return player:send("down", name) end
  player:send("down", name, depth)
end

--- Sends the events that make the scene's input match the devices.
---@param state topple.runner.Devices
---@param player topple.playback.Player
function devices.send(state, player)
  for _, name in ipairs(check.names(state.taps)) do
    send_key(player, name, 0)
    send_key(player, name, state.taps[name])
  end
  for _, name in ipairs(check.names(state.sources, input.held(player.scene.input))) do
    send_key(player, name, devices.depth(state, name))
  end
  if state.wheel ~= 0 then player:send("wheel", state.wheel) end
  devices.forget(state)
end

return devices
