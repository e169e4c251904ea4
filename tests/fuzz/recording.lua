-- Any bytes as a recording are either refused, or can be written back unchanged and played.
local reader = dofile "tests/fuzz/reader.lua"
local recording = require "topple.playback.recording_file"
local testing = require "topple.testing"

local MOST_STEPS = 12

reader.files["scene.lua"] = [[
  local topple = require "topple"
  local world = topple.world { threads = 1 }
  world:body { name = "crate", parts = { { box = { 1, 1 } } } }
  return topple.scene { world = world, update = function(_, input) return input.mouse, input:axis("left", "right") end }
]]

return function(bytes)
  local parsed, tape = pcall(recording.parse, bytes, "input")
  if not parsed then return reader.check_refusal(tape, "input") end
  local text = recording.format(tape)
  assert(recording.format(recording.parse(text, "again")) == text, "it changed when it was written")

  for i, event in ipairs(tape.events) do event[1] = i * MOST_STEPS // (#tape.events + 1) end
  tape.length = MOST_STEPS
  reader.files.input = recording.format(tape)
  local scene = testing.load("scene.lua", { input = "input" })
  local world <close> = scene.world
  local played, message = pcall(scene.run, scene, MOST_STEPS / 60)
  if not played then reader.check_refusal(message, "") end
  reader.check_world(world)
end
