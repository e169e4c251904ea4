-- Plays a scene with no window, as fast as it goes.
local Player = require "topple.playback.player"
local Progress = require "topple.runner.progress"
local command_line = require "topple.runner.options"
local display = require "topple.runner.display"
local host = require "topple.runner.host"
local input = require "topple.input"
local outputs = require "topple.runner.outputs"
local report = require "topple.runner.report"

local headless = {}

---@param options topple.runner.Options
---@param playthrough topple.runner.Playthrough
---@param gif topple.runner.Gif?
local function run(options, playthrough, gif)
  local width, height = table.unpack(options.size)
  local frames = options.frames or options.input and playthrough.recording.length or command_line.HEADLESS_FRAMES
  local frame_options = { blend = 1, overlays = options.overlay and outputs.DEFAULT_OVERLAYS or nil }
  if options.screenshot or gif then display.open_picture(width, height) end
  local player_options = { demos = options.demos, frames = frames, recording = playthrough.recording }
  local player = Player.new(playthrough.source, player_options)
  local is_default_size = width == input.DEFAULT_SCREEN.x and height == input.DEFAULT_SCREEN.y
  if not (options.input or is_default_size) then player:send("screen", width, height) end
  do
    local progress <close> = Progress.new(frames)
    while not (player.finished or host.signalled()) do
      player:step()
      if gif then outputs.capture_frame(gif, player, frame_options) end
      progress:show(player.steps)
    end
  end
  player:cut()
  if not host.signalled() then outputs.finish(options, player.scene, gif, frame_options) end
end

local function on_stall() return host.signalled() and "interrupted" end

---@param options topple.runner.Options
---@param playthrough topple.runner.Playthrough
---@return integer status, string? failure
function headless.play(options, playthrough)
  local gif = outputs.new_gif(options)
  local ok, problem = host.guard(on_stall, report.explain, run, options, playthrough, gif)
  local are_written = outputs.close(options, playthrough.recording, gif, not (ok or host.signalled()), not ok)
  return host.signalled() or ok and are_written and report.SUCCESS or report.FAILURE, problem
end

return headless
