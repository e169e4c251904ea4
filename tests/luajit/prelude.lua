-- Runs first in each LuaJIT that the specs start. It gives specs the names that Lua 5.4's libraries have, and hides
-- them from Topple's library, which must do without.
local compat = require "topple.compat"
local strings = require "compat53.string"

local LIBRARY = debug.getinfo(compat.pack, "S").source:match "^(.*)compat/"

local function extend(library, names)
  return setmetatable(library, {
    __index = function(_, name)
      if names[name] and debug.getinfo(2, "S").source:find(LIBRARY, 1, true) ~= 1 then return names[name] end
    end,
  })
end

local function number_type(value)
  return type(value) == "number" and (compat.is_integer(value) and "integer" or "float") or nil
end

local function to_integer(value) return type(value) == "number" and compat.to_integer(value) or nil end

extend(table, { pack = compat.pack, unpack = compat.unpack })
extend(string, { pack = strings.pack, unpack = strings.unpack, packsize = strings.packsize })
extend(math, { type = number_type, tointeger = to_integer, maxinteger = 2 ^ 53, mininteger = -2 ^ 53 })
local unicode = require "compat53.utf8"
unicode.charpattern = "[%z\1-\x7f\xc2-\xfd][\x80-\xbf]*" -- a pattern cannot hold a zero byte
_G.utf8 = extend({}, unicode)

-- LuaJIT's would silently ignore the second argument.
local atan = math.atan
function _G.math.atan(y, x)
  assert(not x or debug.getinfo(2, "S").source:find(LIBRARY, 1, true) ~= 1, "the library must use topple.math.atan")
  return x and rawget(math, "atan2")(y, x) or atan(y)
end

-- Another iterator than `next` keeps the loops of busted and the specs from the fault that `compat.pairs` avoids.
local function step(items, key) return next(items, key) end
function _G.pairs(items) return step, items, nil end

-- So that a seed stands for the same trial under both.
_G.math.random, _G.math.randomseed = compat.random, compat.randomseed
