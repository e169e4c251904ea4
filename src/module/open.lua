-- Joins the C binding and the Lua library into the module `topple`. It is built into the C module, and requires each
-- part of the library only when that is used, so a host that never saves needs none of its files.
---@type table, table
local topple, insides = ...

---@param module string
---@param verb string
---@param subject string
---@return any
local function call_or_fail(module, verb, subject, ...)
  local result, cause = require(module)[verb](...)
  if not result then insides.fail("cannot " .. verb .. " " .. subject .. ": " .. cause) end
  return result
end

---@param verb string
---@param path any
local function check_path(verb, path)
  if type(path) ~= "string" or path:find("\0", 1, true) then insides.fail_expected(verb, "a path", path) end
end

function topple.scene(spec) return require("topple.scene").new(spec) end

function topple.load(path)
  check_path("load", path)
  return (call_or_fail("topple.save.reader", "load", path, path))
end

function topple.decode(bytes)
  if type(bytes) ~= "string" then insides.fail_expected("decode", "a string from world:encode", bytes) end
  return (call_or_fail("topple.save.reader", "decode", "the world", bytes))
end

for dimensions = 2, 3 do
  local own = insides[dimensions]

  function own.world_members.save(world, path)
    own.check_world(world, "save")
    check_path("save", path)
    call_or_fail("topple.save.writer", "save", path, world, path)
  end

  function own.world_members.encode(world)
    own.check_world(world, "encode")
    return (call_or_fail("topple.save.writer", "encode", "the world", world))
  end
end
