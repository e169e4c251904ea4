-- Passes SDL's keys on to a scene's input, under the names that scenes use.
local input = require "topple.input"

local keyboard = {}

--- Keys that stand for one name, which is down while any of them is.
local TWINS = {
  shift = { "Left Shift", "Right Shift" },
  ctrl = { "Left Ctrl", "Right Ctrl" },
  alt = { "Left Alt", "Right Alt" },
  ["return"] = { "Return", "Keypad Enter" },
}

---@type table<string, string>
local SHARED_NAMES = {}
for name, keys in pairs(TWINS) do SHARED_NAMES[keys[1]], SHARED_NAMES[keys[2]] = name, name end

---@return fun(state: topple.Input, key: string, down: boolean)
function keyboard.new()
  local held = {}
  return function(state, key, down)
    held[key] = down
    local name = SHARED_NAMES[key] or key:lower()
    local twins = TWINS[name]
    if twins then down = held[twins[1]] or held[twins[2]] or false end
    if input.is_key(name) then state:set(name, down) end
  end
end

return keyboard
