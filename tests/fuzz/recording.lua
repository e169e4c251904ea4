-- Any bytes as a recording are either refused, or can be written back unchanged and played.
local reader = dofile "tests/fuzz/reader.lua"
local recording_file = require "topple.playback.recording_file"
local testing = require "topple.testing"

local MOST_STEPS = 12

reader.files["scene.lua"] = [[
  local topple = require "topple"
  local world = topple.world { threads = 1 }
  world:body { name = "crate", parts = { { box = { 1, 1 } } } }
  return topple.scene { world = world, update = function(_, input) return input.mouse, input:axis("left", "right") end }
]]

return function(bytes)
  local parsed, recording = pcall(recording_file.parse, bytes, "input")
  if not parsed then return reader.check_refusal(recording, "input") end
  local text = recording_file.format(recording)
  assert(recording_file.format(recording_file.parse(text, "again")) == text, "it changed when it was written")

  for i, event in ipairs(recording.events) do event[1] = i * MOST_STEPS // (#recording.events + 1) end
  recording.length = MOST_STEPS
  reader.files.input = recording_file.format(recording)
  local scene = testing.load("scene.lua", { input = "input" })
  local world <close> = scene.world
  local played, message = pcall(scene.run, scene, MOST_STEPS / 60)
  if not played then reader.check_refusal(message, "") end
  reader.check_world(world)
end
