-- Keys, mouse and gamepad, as a scene's `update` sees them. The runner feeds it from devices, and a test with `set`.
local topple = require "topple"
local check = require "topple.check"
local properties = require "topple.properties"

local input = {}

---@type table<string, true>
local KEYS = {}
for name in ([[
  a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12
  left right up down space return tab backspace delete insert home end pageup pagedown shift ctrl alt
  - = [ ] \ ; ' ` , . / mouse1 mouse2 mouse3
  pad_a pad_b pad_x pad_y pad_start pad_back pad_lb pad_rb pad_lt pad_rt pad_ls pad_rs
  pad_left pad_right pad_up pad_down pad_aim_left pad_aim_right pad_aim_up pad_aim_down
]]):gmatch "%S+" do
  KEYS[name] = true
end

local RESERVED_KEYS = { escape = "quits", f1 = "shows the help" }
local OTHER_SPELLINGS = { enter = "return", mouse_left = "mouse1", mouse_right = "mouse2", control = "ctrl" }

input.DEFAULT_SCREEN = topple.vec(1280, 720)

--- A name, or a list of names of which any will do.
---@alias topple.Keys string|string[]

---@class topple.Ray
---@field from topple.Vec
---@field to topple.Vec
---@field [integer] topple.Vec The same two.

---@class topple.Input
---@field mouse topple.Vec The world point under the pointer.
---@field mouse_screen topple.Vec The pointer, in pixels from the top left.
---@field screen topple.Vec The size of the window.
---@field ray? topple.Ray In 3D: from the eye, through the pointer.
---@field wheel number Notches turned away from the user since the last step.
---@field package _values table
---@field package _held table<string, number> How far down, above 0 and up to 1.
---@field package _pressed table<string, number> The keys that went down since the last step, and how far.
---@field package _released table<string, true>
---@field package _asked table<string, true> The keys that the scene has queried. The tools do not use those.
---@field package _first_ray fun(): topple.Vec?, topple.Vec? Where a 3D scene points before the mouse has moved.
local Input = {}

---@param from topple.Vec?
---@param to topple.Vec?
---@return topple.Ray?
local function make_ray(from, to) return from and { from, to, from = from, to = to } end

local metatable = properties.metatable {
  name = "input",
  methods = Input,
  fields = {},
  getters = {
    mouse = function(self) return self._first_ray() and topple.vec(0, 0, 0) or topple.vec(0, 0) end,
    mouse_screen = function(self) return self.screen / 2 end,
    screen = function() return input.DEFAULT_SCREEN end,
    ray = function(self) return make_ray(self._first_ray()) end,
    wheel = function(self)
      self._asked.wheel = true
      return self._values.turned or 0
    end,
  },
}

---@param value any
---@param where string
---@return topple.Vec
local function check_point(value, where)
  local is_vector = topple.type(value) == "vec" or type(value) == "table"
  local z = is_vector and (value[3] or value.z)
  if not z then return check.vector(value, where) end
  return topple.vec(check.number(value[1] or value.x, where), check.number(value[2] or value.y, where),
    check.number(z, where))
end

--- What `set` takes beside keys.
---@type table<string, topple.Checker>
local POINTERS = {
  mouse = check_point,
  mouse_screen = check.vector,
  screen = check.vector,
  wheel = check.number,
  ray = function(value, where)
    check.table(value, where)
    return make_ray(check_point(value[1] or value.from, where), check_point(value[2] or value.to, where))
  end,
}

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: input:%s(...)", method) end
end

---@param name any
---@param method string
local function check_key(name, method)
  if KEYS[name] then return end
  local where = "input:" .. method
  if RESERVED_KEYS[name] then check.fail("%s: '%s' is the runner's: it %s", where, name, RESERVED_KEYS[name]) end
  if OTHER_SPELLINGS[name] then
    check.fail("%s: unknown key '%s' (did you mean '%s'?)", where, name, OTHER_SPELLINGS[name])
  end
  check.unknown(where, "key", name, KEYS, method == "set" and POINTERS or {})
end

--- The most that `measure` gives for any of the keys.
---@param self topple.Input
---@param keys any
---@param method string
---@param measure fun(self: topple.Input, name: string): number
---@return number
local function max_over_keys(self, keys, method, measure)
  check_self(self, method)
  local is_list, found = type(keys) == "table", 0
  for i = 1, is_list and math.max(#keys, 1) or 1 do
    local name = keys
    if is_list then name = keys[i] end
    check_key(name, method)
    self._asked[name] = true
    found = math.max(found, measure(self, name))
  end
  return found
end

-- A press and release between two steps counts as down for one step.
local function depth_of(self, name) return self._held[name] or self._pressed[name] or 0 end
local function went_down(self, name) return self._pressed[name] or 0 end
local function came_up(self, name) return self._released[name] and 1 or 0 end

---@param keys topple.Keys
---@return boolean
function Input:down(keys) return max_over_keys(self, keys, "down", depth_of) > 0 end

--- True for the one step after the key went down.
---@param keys topple.Keys
---@return boolean
function Input:pressed(keys) return max_over_keys(self, keys, "pressed", went_down) > 0 end

--- True for the one step after the key came up.
---@param keys topple.Keys
---@return boolean
function Input:released(keys) return max_over_keys(self, keys, "released", came_up) > 0 end

---@param keys topple.Keys
---@return number depth From 0 to 1. Only a stick or a trigger is ever between.
function Input:value(keys) return (max_over_keys(self, keys, "value", depth_of)) end

---@param negative topple.Keys
---@param positive topple.Keys
---@return number direction From -1 to 1.
function Input:axis(negative, positive)
  local back = max_over_keys(self, negative, "axis", depth_of)
  return max_over_keys(self, positive, "axis", depth_of) - back
end

--- Holds a key down or lets it go, until it is set again. It also sets `mouse`, `mouse_screen`, `screen` and `ray`,
--- and turns the `wheel` for one step.
---@param name string
---@param value any For a key: a boolean, or how far down it is from 0 to 1.
function Input:set(name, value)
  check_self(self, "set")
  if POINTERS[name] then
    local values, checked = self._values, POINTERS[name](value, "input:set: " .. name)
    if name == "wheel" then name, checked = "turned", (values.turned or 0) + checked end
    values[name] = checked
    return
  end
  check_key(name, "set")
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

---@param first_ray fun(): topple.Vec?, topple.Vec?
---@return topple.Input
function input.new(first_ray)
  local state = { _values = {}, _held = {}, _pressed = {}, _released = {}, _asked = {}, _first_ray = first_ray }
  return setmetatable(state, metatable)
end

---@param name string
---@return boolean
function input.is_key(name) return KEYS[name] ~= nil end

---@return string[]
function input.key_names() return check.names(KEYS) end

--- Whether the scene has queried a key, or "wheel".
---@param state topple.Input
---@param name string
---@return boolean
function input.is_used(state, name) return state._asked[name] ~= nil end

--- The keys that are down. The caller must not modify the table.
---@param state topple.Input
---@return table<string, number>
function input.held(state) return state._held end

--- Clears the presses, releases and wheel movement after a step.
---@param state topple.Input
function input.end_step(state)
  if next(state._pressed) then state._pressed = {} end
  if next(state._released) then state._released = {} end
  state._values.turned = nil
end

--- Copies held keys and the pointer to a new scene's input, without new press events.
---@param from topple.Input
---@param to topple.Input
---@param is_3d boolean Whether the new scene is.
function input.carry_over(from, to, is_3d)
  local same_space = (from._values.ray ~= nil) == is_3d
  for name, depth in pairs(from._held) do to._held[name] = depth end
  for name, value in pairs(from._values) do
    if same_space or name == "screen" or name == "mouse_screen" then to._values[name] = value end
  end
end

return input
