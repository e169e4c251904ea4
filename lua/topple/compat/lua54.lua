-- topple.compat for Lua 5.4.
local compat = {
  pack = table.pack,
  unpack = table.unpack,
  to_bytes = string.pack,
  from_bytes = string.unpack,
  to_integer = math.tointeger,
  searchers = package.searchers,
  random = math.random,
  randomseed = math.randomseed,
}

function compat.is_integer(value) return math.type(value) == "integer" end

function compat.is_utf8(text) return utf8.len(text) ~= nil end

function compat.finally(cleanup, action, ...)
  local _ <close> = setmetatable({}, { __close = function() cleanup() end })
  return action(...)
end

function compat.stop_compiler() return function() end end

function compat.side_table() return setmetatable({}, { __mode = "k" }) end

return compat
