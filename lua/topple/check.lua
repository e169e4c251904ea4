-- Argument checks. Errors are reported at the user's line, not the library's.
local topple = require "topple"
local compat = require "topple.compat"

local check = {}

--- Returns the value to store, or raises an error that starts with `where`.
---@alias topple.Checker fun(value: any, where: string): any

local MAX_MAGNITUDE = 1e15

--- The path prefix of Topple's own Lua files.
---@type string
check.library = debug.getinfo(1, "S").source:match "^@(.*)check%.lua$"

--- Raises an error at the nearest caller that is not Topple's own code.
---@param format string
---@param ... any
function check.fail(format, ...)
  local level = 2
  local frame = debug.getinfo(level, "S")
  while frame and (frame.what == "C" or frame.source:find(check.library, 1, true) == 2) do
    level = level + 1
    frame = debug.getinfo(level, "S")
  end
  error(format:format(...), frame and level or 0)
end

---@param value any
---@return string
function check.describe(value)
  if type(value) == "string" then return ("'%s'"):format(value) end
  if value ~= value then return "NaN" end
  if type(value) == "function" or type(value) == "table" and not getmetatable(value) then return "a " .. type(value) end
  return tostring(value)
end

---@param where string
---@param wanted string
---@param value any
function check.expected(where, wanted, value)
  check.fail("%s: expected %s, got %s", where, wanted, check.describe(value))
end

---@param ... table<string, any>
---@return string[] keys Sorted.
function check.names(...)
  local names = {}
  for _, set in ipairs { ... } do
    for name in compat.pairs(set) do names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---@param word any
---@param names string[]
---@return string hint To follow an error, or "" if no name is near.
function check.hint(word, names)
  local nearest = type(word) == "string" and topple.suggest(word, names)
  return nearest and (" (did you mean '%s'?)"):format(nearest) or ""
end

---@param where string
---@param kind string Such as "field".
---@param word any
---@param ... table<string, any> Their keys are the right names.
function check.unknown(where, kind, word, ...)
  check.fail("%s: unknown %s %s%s", where, kind, check.describe(word), check.hint(word, check.names(...)))
end

---@param value any
local function is_number(value) return type(value) == "number" and math.abs(value + 0.0) <= MAX_MAGNITUDE end

---@param wanted string
---@param accepts fun(value: any): boolean
---@return topple.Checker
function check.that(wanted, accepts)
  return function(value, where)
    if not accepts(value) then check.expected(where, wanted, value) end
    return value
  end
end

---@param checker topple.Checker
---@return topple.Checker
function check.optional(checker)
  return function(value, where)
    if value == nil then return nil end
    return checker(value, where)
  end
end

--- Also takes any value of that type.
---@param other string
---@param checker topple.Checker
---@return topple.Checker
function check.or_a(other, checker)
  return function(value, where)
    if type(value) == other then return value end
    return checker(value, where)
  end
end

---@param low number
---@param high number
---@return topple.Checker
function check.between(low, high)
  local wanted = ("a number from %g to %g"):format(low, high)
  return check.that(wanted, function(value) return is_number(value) and value >= low and value <= high end)
end

check.number = check.that("a finite number", is_number)
check.positive = check.that("a positive number", function(value) return is_number(value) and value > 0 end)
check.not_negative = check.that("a number, 0 or more", function(value) return is_number(value) and value >= 0 end)
check.boolean = check.that("true or false", function(value) return type(value) == "boolean" end)
check.string = check.that("a string", function(value) return type(value) == "string" end)
check.table = check.that("a table", function(value) return type(value) == "table" end)
check.callback = check.that("a function", function(value) return type(value) == "function" end)

check.object = check.that("a table or a handle", function(value)
  return type(value) == "table" or type(value) == "userdata"
end)

--- Reads a field that is to be assigned later, and reports any error at the user's line.
---@param object any
---@param field any
---@param where string
---@return any
function check.field(object, field, where)
  check.object(object, where .. ": object")
  local kind = topple.type(object)
  if kind == "vec" or kind == "quat" then
    check.fail("%s: a %s cannot be changed: give the body or the table that has the field", where, kind)
  end
  local is_read, value = pcall(function() return object[field] end)
  if not is_read then check.fail("%s: %s", where, (tostring(value):gsub("^.-:%d+: ", ""))) end
  return value
end

---@param value any
---@param where string
---@return number x, number y
function check.xy(value, where)
  if topple.type(value) ~= "vec" and type(value) ~= "table" then check.expected(where, "a vector", value) end
  if value[3] or value.z then check.fail("%s: expected a vector of two numbers, got three", where) end
  local x, y = value[1] or value.x, value[2] or value.y
  if not (is_number(x) and is_number(y)) then
    check.fail("%s: expected a vector of two finite numbers, got {%s, %s}", where, check.describe(x), check.describe(y))
  end
  return x, y
end

---@param value any
---@param where string
---@return topple.Vec
function check.vector(value, where) return topple.vec(check.xy(value, where)) end

--- Calls a function of the C module, and reports any error at the user's line.
---@param where string
---@param call function
---@param argument any
---@return any ...
function check.through(where, call, argument)
  local results = compat.pack(pcall(call, argument))
  if not results[1] then check.fail("%s: %s", where, (tostring(results[2]):gsub("^[%w_.]+: ", ""))) end
  return compat.unpack(results, 2, results.n)
end

---@param value any
---@param where string
---@return any
function check.color(value, where)
  check.through(where, topple.color, value)
  return value
end

--- Checks a table's fields in the order of their names, so that a mistake gives the same error on every run.
---@param spec any
---@param where string
---@param kind string What to call a field.
---@param checkers table<string, topple.Checker>
---@return table checked A copy.
function check.fields(spec, where, kind, checkers)
  check.table(spec, where)
  local names = {}
  for name in compat.pairs(spec) do names[#names + 1] = name end
  table.sort(names, function(a, b) return tostring(a) < tostring(b) end)

  local checked = {}
  for _, name in ipairs(names) do
    if not checkers[name] then check.unknown(where, kind, name, checkers) end
    checked[name] = checkers[name](spec[name], where .. "." .. name)
  end
  return checked
end

return check
