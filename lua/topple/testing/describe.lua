--- Puts vectors, and what a body is doing, into words for a failed assertion.
local topple = require "topple"

local describe = {}

local MAX_NAMED = 5

---@param value number|number[]|topple.Vec
---@param digits? integer
---@return string
function describe.numbers(value, digits)
  local format = ("%%.%dg"):format(digits or 4)
  if type(value) == "number" then return format:format(value + 0.0) end
  local words = {}
  for i = 1, #value do words[i] = format:format(value[i] + 0.0) end
  return ("(%s)"):format(table.concat(words, ", "))
end

--- By its name, or else by its shape and its place in `world:bodies()`.
---@param part topple.Part
---@return string
function describe.name(part)
  local kind = topple.type(part) or "part"
  if part.name then return ("%s '%s'"):format(kind, part.name) end
  if not part.alive then return "an unnamed " .. kind end
  local shape = part.shape and (" (a %s)"):format(part.shape) or ""
  if part.parent then return ("a part%s of %s"):format(shape, describe.name(part.body)) end
  for index, body in ipairs(part.world:bodies()) do
    if body == part then return ("body #%d%s"):format(index, shape) end
  end
  return tostring(part)
end

---@param body topple.Body
---@return string
local function list_contacts(body)
  local names, seen = {}, {}
  for _, hit in ipairs(body:contacts()) do
    if not seen[hit.other] then
      seen[hit.other] = true
      names[#names + 1] = #names < MAX_NAMED and describe.name(hit.other) or ""
    end
  end
  if #names == 0 then return "nothing" end
  local more = #names > MAX_NAMED and (" and %d more"):format(#names - MAX_NAMED) or ""
  return table.concat(names, ", ", 1, math.min(#names, MAX_NAMED)) .. more
end

--- Where a part's body is, how it moves and what it touches.
---@param part topple.Part
---@return string
function describe.doing(part)
  if not part.alive then
    return ("%s was removed at %s"):format(describe.name(part), describe.numbers(part.position))
  end
  local body = part.body
  local state = not body.enabled and "disabled" or body.type == "static" and "static"
    or body.awake and "awake" or "asleep"
  return ("%s is %s at %s, with velocity %s and angular velocity %s, touching %s"):format(
    describe.name(body), state, describe.numbers(body.position), describe.numbers(body.velocity),
    describe.numbers(body.angular_velocity), list_contacts(body))
end

--- As `doing`, with the step number.
---@param part topple.Part
---@return string
function describe.now(part)
  return (part.alive and ("after step %d, "):format(part.world.steps) or "") .. describe.doing(part)
end

return describe
