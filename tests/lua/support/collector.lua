-- The garbage collector, under either Lua.
local collector = {}

local newproxy = rawget(_G, "newproxy") -- LuaJIT's, which finalises only userdata

collector.MODES = newproxy and { "incremental" } or { "incremental", "generational" }

--- Returns the mode that it had.
function collector.set_mode(mode) return newproxy and mode or collectgarbage(mode) end

--- Returns a new object, whose collection calls `finalise`.
function collector.finaliser(finalise)
  if not newproxy then return setmetatable({}, { __gc = finalise }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalise
  return proxy
end

--- Makes it run as often as it can, in the generational mode if there is one and it is asked for.
function collector.hurry(is_generational)
  if newproxy then
    collectgarbage("setpause", 100)
    collectgarbage("setstepmul", is_generational and 400 or 200)
  elseif is_generational then
    collectgarbage("generational", 1)
  else
    collectgarbage("incremental", 100, 100, 10)
  end
end

--- Drops LuaJIT's compiled code and makes no more: it counts as memory, and keeps alive what it was compiled for.
--- Returns a function that turns it on again, for `finally`. That keeps only the last function that a test gives it.
collector.without_compiler = require("topple.compat").stop_compiler

function collector.reset()
  if newproxy then
    collectgarbage("setpause", 200)
    collectgarbage("setstepmul", 200)
  else
    collectgarbage("generational", 20)
    collectgarbage("incremental", 200, 100, 13)
  end
end

return collector
