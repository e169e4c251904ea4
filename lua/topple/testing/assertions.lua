--- The assertions that `topple.testing` adds to busted.
local topple = require "topple"
local insides = require "topple.insides"
local check = require "topple.check"
local compat = require "topple.compat"
local describe = require "topple.testing.describe"
local determinism = require "topple.testing.determinism"

local assertions = {}

local NEAR = 1e-4
local STILL = 0.05 -- metres a second: what the engine lets fall asleep

---@param value any
---@param where string
---@return topple.Vec
local function read_vector(value, where)
  local ok, vector = pcall(topple.vec, value)
  if not ok then check.expected(where, "a vector of finite numbers", value) end
  return vector
end

---@param value any
---@return boolean
local function is_part(value) return topple.type(value) == "body" or topple.type(value) == "part" end

local read_part = check.that("a body or a part", is_part)

---@param subject string
---@param predicate string
---@return fun(to: string): string
local function expectation(subject, predicate)
  return function(to) return ("Expected %s %s %s"):format(subject, to, predicate) end
end

--- An angle is a rotation about z.
---@param value any
---@param where string
---@return topple.Quat
local function read_rotation(value, where)
  local ok, rotation = pcall(function()
    return type(value) == "number" and topple.quat({ 0, 0, 1 }, value) or topple.quat():slerp(value, 1)
  end)
  if not ok then check.expected(where, "an angle or a quaternion", value) end
  return rotation
end

local function near_rotation(expected, actual, tolerance)
  local from = read_rotation(expected, "assert.near_rotation: expected")
  local to = read_rotation(actual, "assert.near_rotation: actual")
  tolerance = check.not_negative(tolerance == nil and NEAR or tolerance, "assert.near_rotation: tolerance")
  local _, angle = (from:inverse() * to):axis_angle()
  return angle <= tolerance, function()
    local wanted = ("be within %g rad of %s"):format(tolerance, describe.numbers(expected, 7))
    return expectation(describe.numbers(actual, 7), wanted), ("it is %s rad away"):format(describe.numbers(angle))
  end
end

local function near_vec(expected, actual, tolerance)
  if topple.type(expected) == "quat" or topple.type(actual) == "quat" then
    return near_rotation(expected, actual, tolerance)
  end
  expected = read_vector(expected, "assert.near_vec: expected")
  actual = read_vector(actual, "assert.near_vec: actual")
  tolerance = check.not_negative(tolerance == nil and NEAR or tolerance, "assert.near_vec: tolerance")
  if #expected ~= #actual then
    check.fail("assert.near_vec: cannot compare %s with %s", describe.numbers(expected), describe.numbers(actual))
  end
  local distance = expected:distance(actual)
  return distance <= tolerance, function()
    local wanted = ("be within %g of %s"):format(tolerance, describe.numbers(expected, 7))
    return expectation(describe.numbers(actual, 7), wanted), ("it is %s away"):format(describe.numbers(distance))
  end
end

--- A bound on the speed of its fastest point.
---@param body topple.Body
---@return number
local function top_speed(body)
  local spin, center = body.angular_velocity --[[@as any]], body.world_center
  local low, high = body:bounds()
  local squared = 0
  for axis = 1, low and #center or 0 do
    squared = squared + math.max(center[axis] - low[axis], high[axis] - center[axis]) ^ 2
  end
  return body.velocity:length() + math.sqrt(squared) * (type(spin) == "number" and math.abs(spin) or spin:length())
end

local function at_rest(part, tolerance)
  read_part(part, "assert.at_rest")
  if tolerance ~= nil then check.not_negative(tolerance, "assert.at_rest: tolerance") end
  local holds = part.alive and part.body.enabled and top_speed(part.body) <= (tolerance or STILL * part.world.meter)
  return holds, function()
    return expectation(describe.name(part), "be at rest"), describe.now(part)
  end
end

---@param part topple.Part
---@param ancestor topple.Part
---@return boolean
local function is_under(part, ancestor)
  return part == ancestor or part.parent ~= nil and is_under(part.parent, ancestor)
end

---@param part topple.Part
---@param other any A part, a layer, a list of layers, or nil for anything.
---@return boolean
local function touches(part, other)
  if not part.alive or is_part(other) and not other.alive then return false end
  local body = part.body
  if not check.through("assert.touching", function() return body:touching(other) end) then return false end
  if part == body then return true end
  for _, hit in ipairs(body:contacts()) do
    local is_other = other == nil or is_part(other) and is_under(hit.other_part, other)
      or not is_part(other) and hit.other_part:is(other)
    if is_other and is_under(hit.part, part) then return true end
  end
  return false
end

---@param world topple.World
---@param name string
---@return boolean
local function has_layer(world, name)
  local is_open, layers = pcall(insides[world.dimensions].layers, world)
  for _, layer in ipairs(is_open and layers or {}) do
    if layer == name then return true end
  end
  return name == "default"
end

--- Whether a string that stands where a layer may is the caller's message. One word that is no layer could also be a
--- misspelt layer, so it is read in whichever way cannot make the assertion pass by mistake.
---@param text string
---@param part any
---@param is_positive boolean
---@return boolean
local function is_touch_message(text, part, is_positive)
  if not is_part(part) or has_layer(part.world, text) then return false end
  return text:find "%s" ~= nil or not (is_positive or part.alive and part.world.layers)
end

local function touching(part, other)
  read_part(part, "assert.touching")
  if not (other == nil or is_part(other) or type(other) == "string" or type(other) == "table") then
    check.expected("assert.touching", "a body, a part or a layer", other)
  end
  return touches(part, other), function()
    local facts, name = describe.now(part), "anything"
    if is_part(other) then
      facts, name = facts .. ";\nand " .. describe.doing(other), describe.name(other)
    elseif other then
      name = ("layer '%s'"):format(type(other) == "table" and table.concat(other, "' or '") or other)
    end
    if type(other) == "string" and not has_layer(part.world, other) then
      facts = ("%s;\nand the world has no such layer (a message of one word goes after a nil)"):format(facts)
    end
    return expectation(describe.name(part), "be touching " .. name), facts
  end
end

local function deterministic(build, seconds)
  check.callback(build, "assert.deterministic: build")
  check.not_negative(seconds, "assert.deterministic: seconds")
  local difference = determinism.first_difference(build, seconds)
  return not difference, function()
    return expectation(("two runs of %g s"):format(seconds), "be the same"), difference or "every step was"
  end
end

local function always() return true end

--- Each matcher, and how many arguments it takes before the message that a caller may add. If its last is optional,
--- `is_message` tells whether a string in that place is the message. A matcher returns whether it holds, and a function
--- that gives the expectation and the facts if they are wanted.
local MATCHERS = {
  near_vec = { near_vec, 3, is_message = always },
  near_rotation = { near_rotation, 3, is_message = always },
  at_rest = { at_rest, 2, is_message = always },
  touching = { touching, 2, is_message = is_touch_message },
  deterministic = { deterministic, 2 },
}

--- Calls a matcher. A bad argument is reported at the spec's line, and not inside luassert.
---@param matcher function
---@param ... any
---@return boolean holds, function explain
local function call_matcher(matcher, ...)
  local ok, holds, explain = pcall(matcher, ...)
  if ok then return holds, explain end
  local problem = type(holds) == "string" and holds:match "^[^\n]-luassert.assert%.lua:%d+: (.*)$"
  error(problem or holds, problem and require("luassert.util").errorlevel(3) or 0)
end

---@param luassert table
function assertions.register(luassert)
  -- The message is an argument of its template, so that a "%" in a name stays text.
  require "say":set("topple.failure", "%s")
  for name, entry in compat.pairs(MATCHERS) do
    luassert:register("assertion", name, function(state, arguments)
      local matcher, arity = entry[1], entry[2]
      local last = entry.is_message and arguments[arity + 1] == nil and arguments[arity]
      if type(last) == "string" and entry.is_message(last, arguments[1], state.mod) then arity = arity - 1 end
      local holds, explain = call_matcher(matcher, compat.unpack(arguments, 1, arity))
      if holds ~= state.mod then
        local expected, facts = explain()
        state.failure_message = arguments[arity + 1] or rawget(state, "failure_message")
        for i = 1, arguments.n do arguments[i] = nil end
        arguments[1] = ("%s,\nbut %s."):format(expected(state.mod and "to" or "not to"), facts)
        arguments.n, arguments.nofmt = 1, { true }
      end
      return holds
    end, "topple.failure", "topple.failure")
  end
end

return assertions
