-- What lies behind a scene: one colour, or a blend from the top of the window to the bottom.
local topple = require "topple"
local check = require "topple.check"

local background = {}

---@alias topple.Background string|number[]|(string|number[])[]

---@param value any
local function is_pair(value) return type(value) == "table" and #value == 2 and type(value[1]) ~= "number" end

---@type topple.Checker
function background.check(value, where)
  if not is_pair(value) then return check.color(value, where) end
  return { check.color(value[1], where .. "[1]"), check.color(value[2], where .. "[2]") }
end

--- The colour halfway down.
---@param value topple.Background
---@return number red, number green, number blue
function background.middle(value)
  local ends = is_pair(value) and value or { value, value } --[[@as any[] ]]
  local r1, g1, b1 = topple.color(ends[1] --[[@as string]])
  local r2, g2, b2 = topple.color(ends[2] --[[@as string]])
  return (r1 + r2) / 2, (g1 + g2) / 2, (b1 + b2) / 2
end

return background
