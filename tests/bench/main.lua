-- The benchmarks behind scripts/bench. Times are the engine's own, from world:stats().
package.path = arg[0]:gsub("[^/]*$", "?.lua;") .. package.path
local topple = require "topple"
local timing = require "timing"

local options = { only = "", threads = "1", runs = "3" }
for _, word in ipairs(arg) do
  local key, value = word:match "^(%a+)=(.+)$"
  if not options[key] then
    io.stderr:write "usage: scripts/bench [only=NAME,...] [threads=N] [runs=N]\n"
    os.exit(2)
  end
  options[key] = value
end
local runs, threads = tonumber(options.runs), tonumber(options.threads)

local function is_chosen(name)
  return options.only == "" or ("," .. options.only .. ","):find("," .. name .. ",", 1, true)
end

local function run_scene(scene)
  local make = scene.is_3d and topple.world3d or topple.world
  local world <close> = make { gravity = scene.gravity, sleep = scene.sleep or false, threads = threads }
  local error_of, tick = scene.build(world)
  local total, stages = timing.steps(world, scene.steps, tick)
  return { total = total, stages = stages, error = error_of(), bytes = world:stats().bytes }
end

print(("%s, %d thread(s), best of %d"):format(topple.world():stats().simd, threads, runs))
local header = ("\n%-8s %8s"):format("ms/step", "total")
for _, stage in ipairs(timing.STAGES) do header = header .. ("%8s"):format(stage) end
header = header .. "      MB    error"
local scenes = { table.unpack((require "scenes")) }
for _, scene in ipairs(require "scenes_3d") do scenes[#scenes + 1] = scene end
for _, scene in ipairs(scenes) do
  if is_chosen(scene.name) then
    local best = run_scene(scene)
    for _ = 2, runs do
      local run = run_scene(scene)
      best = run.total < best.total and run or best
    end
    local row = ("%-8s %8.3f"):format(scene.name, best.total)
    for _, stage in ipairs(timing.STAGES) do row = row .. ("%8.3f"):format(best.stages[stage]) end
    if header then print(header) end
    header = nil
    print(("%s %7.1f %8.2g  %s"):format(row, best.bytes / 2 ^ 20, best.error, scene.about))
  end
end

for _, check in ipairs(require "ratios") do
  if is_chosen(check.name) then
    print("\n" .. check.name .. ": " .. check.about)
    check.run(runs, threads, function(label, ratio) print(("  %-52s %6.2f"):format(label, ratio)) end)
  end
end
