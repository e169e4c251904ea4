-- `scene:tween`: moves fields to their goals, a step at a time.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local properties = require "topple.properties"

local tweens = {}

---@alias topple.Ease "linear"|"in"|"out"|"in_out"|fun(t: number): number

---@class topple.TweenOptions
---@field ease? topple.Ease
---@field done? fun() Called in the step in which the goals are reached.

local EASES = {
  linear = function(t) return t end,
  ["in"] = function(t) return t * t end,
  out = function(t) return t * (2 - t) end,
  in_out = function(t) return t * t * (3 - 2 * t) end,
}

local OPTIONS = {
  ease = function(ease, where)
    return type(ease) == "function" and ease or EASES[ease] or check.unknown(where, "ease", ease, EASES)
  end,
  done = check.callback,
}

---@class topple.tween.Track
---@field field any
---@field goal any
---@field at fun(share: number): any

---@class topple.Tween
---@field active boolean Until it is done, stopped or replaced.
---@field package _object any
---@field package _tracks topple.tween.Track[] Empty once it has ended.
---@field package _seconds number
---@field package _elapsed number
---@field package _options {ease: function?, done: function?}
local Tween = {}

local metatable = properties.metatable {
  name = "tween",
  methods = Tween,
  fields = {},
  getters = { active = function(self) return #self._tracks > 0 end },
}

--- Leaves the fields where they are, and does not call `done`.
function Tween:stop()
  if getmetatable(self) ~= metatable then check.fail "call it with a colon: tween:stop()" end
  self._tracks = {}
end

--- The running tweens of a scene.
---@class topple.Tweens
---@field list topple.Tween[] Oldest first.
---@field owners table<any, table<any, topple.Tween>> By object and field.

---@return topple.Tweens
function tweens.new() return { list = {}, owners = {} } end

---@param from number[]
---@param to number[]
---@param is_color boolean
---@return fun(share: number): number[]
local function between_lists(from, to, is_color)
  return function(share)
    local list = {}
    for i = 1, #from do
      list[i] = from[i] + (to[i] - from[i]) * share
      if is_color then list[i] = math.min(math.max(list[i], 0), 1) end
    end
    return list
  end
end

---@param list any
---@param where string
---@return number[]
local function copy_numbers(list, where)
  if topple.type(list) ~= "vec" then check.table(list, where) end
  local numbers = {}
  for i = 1, #list do numbers[i] = check.number(list[i], where) end
  return numbers
end

---@param field any
---@param from any
---@param goal any
---@return topple.tween.Track
local function new_track(field, from, goal)
  local where, kind, at = "scene:tween: " .. tostring(field), topple.type(from), nil
  if type(from) == "number" then
    check.number(from, where .. " now")
    check.number(goal, where)
    at = function(share) return from + (goal - from) * share end
  elseif kind == "quat" then
    goal = check.through(where, function() return topple.quat():slerp(goal, 1) end)
    at = function(share) return from:slerp(goal, share) end
  elseif kind == "vec" then
    goal = check.through(where, topple.vec, goal)
    if #goal ~= #from then check.expected(where, ("a vector of %d numbers"):format(#from), goal) end
    at = function(share) return from + (goal - from) * share end
  elseif type(from) == "string" or type(from) == "table" and type(goal) == "string" then
    at = between_lists({ check.through(where, topple.color, from) }, { check.through(where, topple.color, goal) }, true)
  elseif type(from) == "table" and #from > 0 then
    from, goal = copy_numbers(from, where .. " now"), copy_numbers(goal, where)
    if #goal ~= #from then check.fail("%s: expected %d numbers, got %d", where, #from, #goal) end
    at = between_lists(from, goal, false)
  else
    check.fail("%s is %s, and not a number, a vector, a rotation or a colour", where, check.describe(from))
  end
  return { field = field, goal = goal, at = at }
end

---@param tween topple.Tween
---@param field any
local function drop_track(tween, field)
  local kept = {}
  for _, track in ipairs(tween._tracks) do kept[#kept + 1] = track.field ~= field and track or nil end
  tween._tracks = kept
end

--- It takes its fields from any older tween.
---@param running topple.Tweens
---@param object any
---@param goals table
---@param seconds number
---@param options? topple.TweenOptions
---@return topple.Tween
function tweens.add(running, object, goals, seconds, options)
  check.object(object, "scene:tween: object")
  check.table(goals, "scene:tween: goals")
  check.not_negative(seconds, "scene:tween: seconds")
  options = options == nil and {} or check.fields(options, "scene:tween", "option", OPTIONS)
  local fields, tracks = {}, {}
  for field in compat.pairs(goals) do fields[#fields + 1] = field end
  if #fields == 0 then check.fail "scene:tween: there are no goals" end
  table.sort(fields, function(a, b) return tostring(a) < tostring(b) end)
  for i, field in ipairs(fields) do
    tracks[i] = new_track(field, check.field(object, field, "scene:tween"), goals[field])
  end

  local tween = {
    _values = {}, _object = object, _tracks = tracks, _seconds = seconds, _elapsed = 0, _options = options,
  }
  local owners = running.owners[object] or {}
  for _, field in ipairs(fields) do
    if owners[field] then drop_track(owners[field], field) end
    owners[field] = tween
  end
  running.owners[object], running.list[#running.list + 1] = owners, tween
  return setmetatable(tween, metatable)
end

---@param tween topple.Tween
---@param dt number
local function advance(tween, dt)
  local object, options = tween._object, tween._options
  if properties.is_removed(object) then return tween:stop() end
  tween._elapsed = tween._elapsed + dt
  local is_done = tween._elapsed >= tween._seconds - dt / 100 -- a sum of steps may fall just short
  local share = is_done and 1 or (options.ease or EASES.linear)(tween._elapsed / tween._seconds)
  check.number(share, "scene:tween: what ease returned")
  for _, track in ipairs(tween._tracks) do object[track.field] = is_done and track.goal or track.at(share) end
  if not is_done then return end
  tween:stop()
  if options.done then options.done() end
end

--- One that `done` adds starts in the next step.
---@param running topple.Tweens
---@param dt number
function tweens.step(running, dt)
  local list, count, have_ended = running.list, #running.list, false
  for i = 1, count do
    if list[i].active then advance(list[i], dt) end
    have_ended = have_ended or not list[i].active
  end
  if not have_ended then return end
  running.list = {}
  for _, tween in ipairs(list) do running.owners[tween._object] = nil end
  for _, tween in ipairs(list) do
    if tween.active then
      local owners = running.owners[tween._object] or {}
      for _, track in ipairs(tween._tracks) do owners[track.field] = tween end
      running.owners[tween._object], running.list[#running.list + 1] = owners, tween
    end
  end
end

return tweens
