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
---@param take topple.runner.Take
---@param film topple.runner.Film?
local function run(options, take, film)
  local width, height = table.unpack(options.size)
  local frames = options.frames or options.input and take.tape.length or command_line.HEADLESS_FRAMES
  local how = { blend = 1, overlays = options.overlay and outputs.USUAL_OVERLAYS or nil }
  if options.screenshot or film then display.open_picture(width, height) end
  local player = Player.new(take.source, { demos = options.demos, frames = frames, tape = take.tape })
  local is_usual = width == input.USUAL_SCREEN.x and height == input.USUAL_SCREEN.y
  if not (options.input or is_usual) then player:send("screen", width, height) end
  do
    local progress <close> = Progress.new(frames)
    while not (player.finished or host.signalled()) do
      player:step()
      if film then outputs.shoot(film, player, how) end
      progress:show(player.steps)
    end
  end
  player:cut()
  if not host.signalled() then outputs.finish(options, player.scene, film, how) end
end

local function on_stall() return host.signalled() and "interrupted" end

---@param options topple.runner.Options
---@param take topple.runner.Take
---@return integer status, string? complaint
function headless.play(options, take)
  local film = outputs.film(options)
  local ok, problem = host.guard(on_stall, report.explain, run, options, take, film)
  local are_written = outputs.close(options, take.tape, film, not (ok or host.signalled()), not ok)
  return host.signalled() or ok and are_written and report.SUCCESS or report.FAILURE, problem
end

return headless
