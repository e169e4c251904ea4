-- The benchmarks of Topple alone: each scene stage by stage, and then the ratios. Times are from world:stats().
package.path = arg[0]:gsub("[^/]*$", "?.lua;") .. package.path
local cli = require "cli"
local suites = require "suites"
local timing = require "timing"
local topple = require "topple"

local USAGE = "scripts/bench [only=NAME,...] [threads=N] [runs=N], scripts/bench compare, or scripts/bench rollback"

local function run_scene(scene, threads)
  local world <close> = suites.world(topple, scene, threads)
  local error_of, tick = scene.build(world)
  local total, stages = timing.steps(world, scene.steps, tick)
  return { total = total, stages = stages, error = error_of(), bytes = world:stats().bytes }
end

local function print_header()
  local header = ("\n%-8s %8s"):format("ms/step", "total")
  for _, stage in ipairs(timing.STAGES) do header = header .. ("%8s"):format(stage) end
  print(header .. "      MB    error")
end

local function print_scene(scene, runs, threads)
  local best = run_scene(scene, threads)
  for _ = 2, runs do
    local run = run_scene(scene, threads)
    best = run.total < best.total and run or best
  end
  local row = ("%-8s %8.3f"):format(scene.name, best.total)
  for _, stage in ipairs(timing.STAGES) do row = row .. ("%8.3f"):format(best.stages[stage]) end
  print(("%s %7.1f %8.2g  %s"):format(row, best.bytes / 2 ^ 20, best.error, scene.about))
end

local function print_ratios(check, runs, threads)
  print("\n" .. check.name .. ": " .. check.about)
  check.run(runs, threads, function(label, ratio) print(("  %-52s %6.2f"):format(label, ratio)) end)
end

--- The scenes, then the ratios, then `frames`, which scripts/bench gives to the runner.
local function benchmarks()
  local all = {}
  for _, list in ipairs { suites.load "2d", suites.load "extra", suites.load "3d", (require "ratios") } do
    table.move(list, 1, #list, #all + 1, all)
  end
  all[#all + 1] = { name = "frames" }
  return all
end

cli.run(function(words)
  local options = cli.options(words, { only = "", threads = "1", runs = "3" }, USAGE)
  local runs, threads = cli.count("runs", options.runs), cli.count("threads", options.threads)
  local chosen = cli.choose("only", options.only, benchmarks())
  print(("%s, %d thread(s), best of %d"):format(topple.world():stats().simd, threads, runs))
  if chosen[1].build then print_header() end
  for _, benchmark in ipairs(chosen) do
    if benchmark.build then print_scene(benchmark, runs, threads) end
    if benchmark.run then print_ratios(benchmark, runs, threads) end
  end
  return true
end)
