-- Keys, pointers and gamepads, as a scene's `update` sees them. The runner feeds it, and a test uses `set`.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local keys = require "topple.keys"
local properties = require "topple.properties"

local input = {}

local OTHER_SPELLINGS = {
  enter = "return", esc = "escape", mouse_left = "mouse1", mouse_right = "mouse2", control = "ctrl",
}

input.DEFAULT_SCREEN = topple.vec(1280, 720)

--- A name, or a list of names of which any will do.
---@alias topple.Keys string|string[]

---@class topple.Ray
---@field from topple.Vec
---@field to topple.Vec
---@field [integer] topple.Vec The same two.

---@class topple.Touch
---@field id integer The same while the finger stays down.
---@field position topple.Vec In the world, as `input.mouse` is.
---@field screen topple.Vec In pixels from the top left.

--- The calls that `input` and a gamepad share.
---@class topple.Buttons
---@field package _state topple.Input
---@field package _names topple.KeyMap
local Buttons = {}

---@class topple.Pad: topple.Buttons
---@field connected boolean
---@field package _number integer

---@class topple.Input: topple.Buttons
---@field mouse topple.Vec The world point under the pointer.
---@field mouse_screen topple.Vec The pointer, in pixels from the top left.
---@field mouse_delta topple.Vec How far the mouse moved since the last step, in pixels.
---@field screen topple.Vec The size of the window, or the scene's `resolution`.
---@field ray? topple.Ray In 3D: from the eye, through the pointer.
---@field wheel number Notches turned away from the user since the last step.
---@field text string What was typed since the last step.
---@field touches topple.Touch[] The fingers that are down, oldest first.
---@field package _values table What lasts until it is set again.
---@field package _since {wheel: number?, text: string?, mouse_delta: topple.Vec?} What adds up until the next step.
---@field package _held table<string, number> How far down each control is, above 0 and up to 1.
---@field package _pressed table<string, number> The controls that went down since the last step, and how far.
---@field package _released table<string, true>
---@field package _connected table<integer, boolean>
---@field package _pads table<integer, topple.Pad>
---@field package _asked table<string, true> The keys that the scene has queried. The tools do not use those.
---@field package _wanted_text boolean Whether the last step read `text`.
---@field package _first_ray fun(): topple.Vec?, topple.Vec? Where a 3D scene points before the mouse has moved.
---@field package _resolution fun(): topple.Vec? The scene's.
---@field package _window topple.Vec
local Input = {}

local function refuse_ray_field(_, name) check.unknown("ray", "property", name, { from = true, to = true }) end

local ray_metatable = {
  __index = function(ray, name) if type(name) ~= "number" then refuse_ray_field(ray, name) end end,
  __newindex = refuse_ray_field,
}

---@param from topple.Vec?
---@param to topple.Vec?
---@return topple.Ray?
local function make_ray(from, to) return from and setmetatable({ from, to, from = from, to = to }, ray_metatable) end

---@param self topple.Input
local function origin(self) return self._first_ray() and topple.vec(0, 0, 0) or topple.vec(0, 0) end

local metatable = properties.metatable {
  name = "input",
  methods = Input,
  fields = {},
  getters = {
    mouse = origin,
    mouse_screen = function(self) return self.screen / 2 end,
    mouse_delta = function(self) return self._since.mouse_delta or topple.vec(0, 0) end,
    screen = function(self) return self._resolution() or self._window end,
    ray = function(self) return make_ray(self._first_ray()) end,
    touches = function() return {} end,
    wheel = function(self)
      self._asked.wheel = true
      return self._since.wheel or 0
    end,
    text = function(self)
      self._asked.text = true
      return self._since.text or ""
    end,
  },
}

local pad_metatable = properties.metatable {
  name = "pad",
  methods = Buttons,
  fields = {},
  getters = { connected = function(self) return self._state._connected[self._number] == true end },
}

local function stored(name)
  return function(self) return self._values[name] end
end

local touch_metatable = properties.metatable {
  name = "touch",
  methods = {},
  fields = {},
  getters = { id = stored "id", position = stored "position", screen = stored "screen" },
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

local TOUCH = { id = check.number, position = check_point, screen = check.vector }

--- What `set` takes beside keys.
---@type table<string, fun(value: any, where: string, self: topple.Input): any>
local POINTERS = {
  mouse = check_point,
  mouse_screen = check.vector,
  ray = function(value, where)
    check.table(value, where)
    return make_ray(check_point(value[1] or value.from, where), check_point(value[2] or value.to, where))
  end,
  touches = function(list, where, self)
    local touches = {}
    for i, given in ipairs(check.table(list, where)) do
      local values = getmetatable(given) == touch_metatable and given._values
        or check.fields(given, where, "field", TOUCH)
      values.id, values.position = values.id or i, values.position or origin(self)
      values.screen = values.screen or self.screen / 2
      touches[i] = setmetatable({ _values = values }, touch_metatable)
    end
    return touches
  end,
}

--- What `set` adds to, for one step.
---@type table<string, fun(value: any, where: string, before: any): any>
local SUMS = {
  wheel = function(value, where, before) return (before or 0) + check.number(value, where) end,
  text = function(value, where, before) return (before or "") .. check.string(value, where) end,
  mouse_delta = function(value, where, before) return (before or topple.vec(0, 0)) + check.vector(value, where) end,
}

---@param self any
---@param method string
local function check_self(self, method)
  local own = getmetatable(self)
  if own ~= metatable and own ~= pad_metatable then check.fail("call it with a colon: input:%s(...)", method) end
end

---@param self topple.Buttons
---@param name any
---@param method string
local function refuse_key(self, name, method)
  local is_pad = self ~= self._state
  local where = (is_pad and "pad:" or "input:") .. method
  if name == "f1" then check.fail("%s: 'f1' is the runner's: it shows the help", where) end
  if keys.ALL[name] then check.fail("%s: a gamepad has no '%s'; ask `input` for it", where, name) end
  if OTHER_SPELLINGS[name] then
    check.fail("%s: unknown key '%s' (did you mean '%s'?)", where, name, OTHER_SPELLINGS[name])
  end
  if method == "set" and not is_pad then check.unknown(where, "key", name, self._names, POINTERS, SUMS) end
  check.unknown(where, "key", name, self._names)
end

--- The most that `measure` gives for any of the keys.
---@param self topple.Buttons
---@param names any
---@param method string
---@param measure fun(state: topple.Input, control: string, controls: string[]): number
---@return number
local function max_over_keys(self, names, method, measure)
  check_self(self, method)
  local state, is_list, found = self._state, type(names) == "table", 0
  for i = 1, is_list and math.max(#names, 1) or 1 do
    local name = names
    if is_list then name = names[i] end
    local controls = self._names[name]
    if not controls then refuse_key(self, name, method) end
    state._asked[name] = true
    for _, control in ipairs(controls) do found = math.max(found, measure(state, control, controls)) end
  end
  return found
end

-- A press and release between two steps counts as down for one step.
local function depth_of(state, control) return state._held[control] or state._pressed[control] or 0 end
local function went_down(state, control) return state._pressed[control] or 0 end

-- Shift has not come up while the other Shift is down.
local function came_up(state, control, controls)
  if not state._released[control] then return 0 end
  for _, other in ipairs(controls) do
    if other ~= control and state._held[other] then return 0 end
  end
  return 1
end

---@param names topple.Keys
---@return boolean
function Buttons:down(names) return max_over_keys(self, names, "down", depth_of) > 0 end

--- True for the one step after the key went down.
---@param names topple.Keys
---@return boolean
function Buttons:pressed(names) return max_over_keys(self, names, "pressed", went_down) > 0 end

--- True for the one step after the key came up.
---@param names topple.Keys
---@return boolean
function Buttons:released(names) return max_over_keys(self, names, "released", came_up) > 0 end

---@param names topple.Keys
---@return number depth From 0 to 1. Only a stick or a trigger is ever between.
function Buttons:value(names) return (max_over_keys(self, names, "value", depth_of)) end

---@param negative topple.Keys
---@param positive topple.Keys
---@return number direction From -1 to 1.
function Buttons:axis(negative, positive)
  local back = max_over_keys(self, negative, "axis", depth_of)
  return max_over_keys(self, positive, "axis", depth_of) - back
end

--- Holds a key down or lets it go, until it is set again. It also sets a gamepad's `connected`; `mouse`,
--- `mouse_screen`, `screen`, `ray` and `touches`; and for one step `wheel`, `text` and `mouse_delta`.
---@param name string
---@param value any For a key: a boolean, or how far down it is from 0 to 1.
function Buttons:set(name, value)
  check_self(self, "set")
  local state, where = self._state, "input:set: " .. tostring(name)
  if self == state and name == "screen" then
    state._window = check.vector(value, where)
  elseif self == state and POINTERS[name] then
    state._values[name] = POINTERS[name](value, where, state)
  elseif self == state and SUMS[name] then
    state._since[name] = SUMS[name](value, where, state._since[name])
  elseif self ~= state and name == "connected" then
    input.connect(state, rawget(self, "_number"), check.boolean(value, "pad:set: connected"))
  else
    if not self._names[name] then refuse_key(self, name, "set") end
    local control, depth = self._names[name][1], value == true and 1 or value == false and 0 or value
    if type(depth) ~= "number" or not (depth >= 0 and depth <= 1) then
      return check.expected("input:set", "true, false or a number from 0 to 1", value)
    end
    input.set_control(state, control, depth)
  end
end

for name, method in compat.pairs(Buttons) do Input[name] = method end

--- One gamepad alone. They are numbered as they are plugged in, each with the lowest number that is free.
---@param number integer
---@return topple.Pad
function Input:pad(number)
  if getmetatable(self) ~= metatable then check.fail "call it with a colon: input:pad(...)" end
  local names = keys.PADS[number]
  if not names then check.expected("input:pad", "a whole number from 1 to " .. keys.MAX_PADS, number) end
  self._pads[number] = self._pads[number]
    or setmetatable({ _values = {}, _state = self, _names = names, _number = number }, pad_metatable)
  return self._pads[number]
end

---@param first_ray fun(): topple.Vec?, topple.Vec?
---@param resolution fun(): topple.Vec?
---@return topple.Input
function input.new(first_ray, resolution)
  local state = {
    _values = {}, _since = {}, _held = {}, _pressed = {}, _released = {}, _connected = {}, _pads = {}, _asked = {},
    _names = keys.ALL, _wanted_text = false, _first_ray = first_ray,
    _resolution = resolution, _window = input.DEFAULT_SCREEN,
  }
  state._state = state
  return setmetatable(state, metatable)
end

---@param state topple.Input
---@param control string One of `keys.CONTROLS`.
---@param depth number
function input.set_control(state, control, depth)
  if depth > 0 then
    if not state._held[control] then state._pressed[control] = depth end
    state._held[control] = depth
    local pad = keys.CONTROLS[control]
    if pad then state._connected[pad] = true end
  elseif state._held[control] then
    state._held[control], state._released[control] = nil, true
  end
end

--- A gamepad that goes lets go of its buttons.
---@param state topple.Input
---@param pad integer
---@param is_connected boolean
function input.connect(state, pad, is_connected)
  state._connected[pad] = is_connected
  if is_connected then return end
  for _, controls in compat.pairs(keys.PADS[pad]) do input.set_control(state, controls[1], 0) end
end

--- Moves, adds or, with no place, lifts one finger.
---@param state topple.Input
---@param id integer
---@param place? {screen: topple.VecLike, position: topple.VecLike}
function input.set_touch(state, id, place)
  local list, moved = {}, place and { id = id, screen = place.screen, position = place.position }
  for _, touch in ipairs(state.touches) do
    if touch.id == id then list[#list + 1], moved = moved, nil else list[#list + 1] = touch end
  end
  list[#list + 1] = moved
  state:set("touches", list)
end

--- Whether the scene has queried a key, or "wheel".
---@param state topple.Input
---@param name string
---@return boolean
function input.is_used(state, name) return state._asked[name] ~= nil end

--- Whether the scene has queried any key.
---@param state topple.Input
---@return boolean
function input.is_read(state) return next(state._asked) ~= nil end

--- Whether the last step read `text`. At other times an input method, or a phone's keyboard, would be in the way.
---@param state topple.Input
---@return boolean
function input.wants_text(state) return state._wanted_text end

--- The controls that are down. The caller must not modify the table.
---@param state topple.Input
---@return table<string, number>
function input.held(state) return state._held end

--- Clears what lasts for one step.
---@param state topple.Input
function input.end_step(state)
  if next(state._pressed) then state._pressed = {} end
  if next(state._released) then state._released = {} end
  if next(state._since) then state._since = {} end
  state._wanted_text, state._asked.text = state._asked.text or false, nil
end

--- Copies held keys, gamepads and pointers to a new scene's input, without new press events.
---@param from topple.Input
---@param to topple.Input
---@param is_3d boolean Whether the new scene is.
function input.carry_over(from, to, is_3d)
  local same_space = (from._values.ray ~= nil) == is_3d
  for control, depth in compat.pairs(from._held) do to._held[control] = depth end
  for pad, is_connected in compat.pairs(from._connected) do to._connected[pad] = is_connected end
  to._window = from._window
  for name, value in compat.pairs(from._values) do
    if same_space or name == "mouse_screen" then to._values[name] = value end
  end
end

return input
