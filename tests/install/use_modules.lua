-- Uses both C modules and some written in Lua. Prints whether a crate fell, and whether it came back from a file.
local character = require "topple.character"
local testing = require "topple.testing"
local topple = require "topple"

local world = topple.world()
world:body { type = "static", box = { 20, 1 } }
world:body { name = "crate", box = { 1, 1 }, y = 3 }
character.new(world, { capsule = { 0.5, 1.5 }, position = { 3, 2 } }):walk(1)
local events = testing.record(world)
world:run(1)

local path = os.tmpname()
world:save(path)
local loaded = topple.load(path)
os.remove(path)
print(#events > 0, loaded:find("crate").y == world:find("crate").y)
