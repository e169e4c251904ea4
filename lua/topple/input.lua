-- The state of the keys, as a scene's `update` sees it. The runner feeds it from the keyboard, and a test with `set`.
local check = require "topple.runner.check"
local properties = require "topple.runner.properties"

local input = {}

---@type table<string, true>
local KEYS = {}
for name in ([[
  a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
  left right up down space return tab backspace delete insert home end pageup pagedown shift ctrl alt
  - = [ ] \ ; ' ` , . /
]]):gmatch "%S+" do
  KEYS[name] = true
end

local KEPT_BY_RUNNER = { escape = "quits", f1 = "shows the overlay" }

---@class topple.Input
---@field package _held table<string, number> How far down, above 0 and up to 1.
---@field package _pressed table<string, number> The keys that went down since the last step, and how far.
---@field package _released table<string, true>
local Input = {}

local metatable = properties.metatable { name = "input", methods = Input, fields = {}, getters = {} }

---@param self any
---@param name any
---@param method string
local function check_key(self, name, method)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: input:%s(...)", method) end
  if KEYS[name] then return end
  local where = "input:" .. method
  if KEPT_BY_RUNNER[name] then check.fail("%s: '%s' is the runner's: it %s", where, name, KEPT_BY_RUNNER[name]) end
  if name == "enter" then check.fail("%s: unknown key 'enter' (did you mean 'return'?)", where) end
  check.unknown(where, "key", name, KEYS)
end

--- A tap that came and went between two steps still counts for one.
---@param self topple.Input
---@param name string
local function amount(self, name) return self._held[name] or self._pressed[name] or 0 end

---@param name string
---@return boolean
function Input:down(name)
  check_key(self, name, "down")
  return amount(self, name) > 0
end

--- True for the one step after the key went down.
---@param name string
---@return boolean
function Input:pressed(name)
  check_key(self, name, "pressed")
  return self._pressed[name] ~= nil
end

--- True for the one step after the key came up.
---@param name string
---@return boolean
function Input:released(name)
  check_key(self, name, "released")
  return self._released[name] ~= nil
end

---@param negative string
---@param positive string
---@return number direction From -1 to 1.
function Input:axis(negative, positive)
  check_key(self, negative, "axis")
  check_key(self, positive, "axis")
  return amount(self, positive) - amount(self, negative)
end

--- Holds a key down or lets it go, until it is set again.
---@param name string
---@param value boolean|number A number from 0 to 1 is how much it counts in `axis`.
function Input:set(name, value)
  check_key(self, name, "set")
  local depth = value == true and 1 or value == false and 0 or value
  if type(depth) ~= "number" or not (depth >= 0 and depth <= 1) then
    return check.expected("input:set", "true, false or a number from 0 to 1", value)
  end
  if depth > 0 then
    if not self._held[name] then self._pressed[name] = depth end
    self._held[name] = depth
  elseif self._held[name] then
    self._held[name], self._released[name] = nil, true
  end
end

---@return topple.Input
function input.new() return setmetatable({ _values = {}, _held = {}, _pressed = {}, _released = {} }, metatable) end

---@param name string
---@return boolean
function input.is_key(name) return KEYS[name] ~= nil end

--- Forgets what was pressed and released, once a step has seen it.
---@param state topple.Input
function input.end_step(state)
  if next(state._pressed) then state._pressed = {} end
  if next(state._released) then state._released = {} end
end

--- Keeps keys down across a change of scene, without pressing them again.
---@param from topple.Input
---@param to topple.Input
function input.carry_over(from, to)
  for name, depth in pairs(from._held) do to._held[name] = depth end
end

return input
