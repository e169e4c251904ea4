-- Runs one scene once, and prints its milliseconds and its error. Building the scene is not timed.
-- arguments: ENGINE SUITE SCENE THREADS EFFORT
local engine, suite, name, threads, effort = ...
local now = require "clock"
local suites = require "suites"

local is_peer = engine ~= "topple"
local api = require(is_peer and "peers." .. engine or "topple")
local scene = assert(suites.find(suite, name), "no such scene")
local world = suites.world(api, scene, tonumber(threads), is_peer and tonumber(effort) or nil)
local error_of, tick = scene.build(world)

collectgarbage()
local start = now()
for step = 1, scene.steps do
  if tick then tick(step) end
  if not scene.still then world:step() end
end
local elapsed = now() - start

print(("%.3f %.6g"):format(1000 * elapsed, error_of()))
world:close()
