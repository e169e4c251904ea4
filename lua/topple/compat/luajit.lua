-- topple.compat for LuaJIT.
local bytes = require "topple.compat.luajit_bytes"
local jit = require "jit" --[[@as any]]
local random = require "topple.compat.luajit_random"

---@diagnostic disable: deprecated
local compat = {
  unpack = unpack,
  to_bytes = bytes.pack,
  from_bytes = bytes.unpack,
  searchers = package.loaders,
  random = random.random,
  randomseed = random.randomseed,
}

local MAX_EXACT = 2 ^ 53

function compat.pack(...) return { n = select("#", ...), ... } end

function compat.to_integer(number)
  if number ~= math.floor(number) or math.abs(number) > MAX_EXACT then return nil end
  return number == 0 and 0 or number
end

function compat.is_integer(value)
  return type(value) == "number" and compat.to_integer(value) ~= nil and 1 / value ~= -math.huge
end

-- The well-formed sequences of the Unicode standard's table 3-7.
local SEQUENCES = {
  "^[\xc2-\xdf][\x80-\xbf]()",
  "^\xe0[\xa0-\xbf][\x80-\xbf]()",
  "^[\xe1-\xec\xee\xef][\x80-\xbf][\x80-\xbf]()",
  "^\xed[\x80-\x9f][\x80-\xbf]()",
  "^\xf0[\x90-\xbf][\x80-\xbf][\x80-\xbf]()",
  "^[\xf1-\xf3][\x80-\xbf][\x80-\xbf][\x80-\xbf]()",
  "^\xf4[\x80-\x8f][\x80-\xbf][\x80-\xbf]()",
}

function compat.is_utf8(text)
  local at = text:find "[\x80-\xff]"
  while at do
    local after
    for _, sequence in ipairs(SEQUENCES) do after = after or text:match(sequence, at) end
    if not after then return false end
    at = text:find("[\x80-\xff]", after)
  end
  return true
end

local function finish(cleanup, ok, ...)
  cleanup()
  if not ok then error((...), 0) end
  return ...
end

function compat.finally(cleanup, action, ...) return finish(cleanup, pcall(action, ...)) end

function compat.stop_compiler()
  local was_on = jit.status()
  jit.off()
  jit.flush()
  return was_on and jit.on or jit.off
end

-- LuaJIT's weak tables keep a key that its value refers to. So the value goes in the table of the key's user values.
local SIDE_TABLE = {
  __index = function(self, key) return debug.getfenv(key)[self] end,
  __newindex = function(self, key, value) debug.getfenv(key)[self] = value end,
}

function compat.side_table() return setmetatable({}, SIDE_TABLE) end

return compat
