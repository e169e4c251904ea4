-- The `topple` command.
local Player = require "topple.runner.player"
local frame = require "topple.runner.frame"
local command_line = require "topple.runner.options"
local report = require "topple.runner.report"
local window = require "topple.runner.window"

local runner = {}

local SUCCESS, FAILURE, BAD_USAGE, NO_WINDOW = 0, 1, 2, 3

---@param status integer
---@param message string?
---@return integer status
local function complain(status, message)
  io.stdout:flush()
  io.stderr:write("topple: ", tostring(message), "\n")
  return status
end

---@param host topple.runner.Host
---@param player topple.runner.Player
---@param options topple.runner.Options
local function play_headless(host, player, options)
  while not player.finished do player:step() end
  if not options.screenshot then return end
  require("topple.runner.display").open_picture(table.unpack(options.size))
  frame.paint(player.scene, { overlays = options.overlay and { outlines = true, contacts = true, centers = true } })
  frame.save(options.screenshot)
end

---@param host topple.runner.Host
---@param options topple.runner.Options
---@return integer status
local function play(host, options)
  options.demos = host.demos
  local player = Player.new(options.scene, options)
  if options.headless then
    play_headless(host, player, options)
  else
    local display, reason = host.open_window(table.unpack(options.size))
    if not display then return complain(NO_WINDOW, ("cannot open a window: %s (try --headless)"):format(reason)) end
    window.play(host, require "topple.runner.display", player, options)
  end
  if options.hash then print(player.scene.world:hash()) end
  return SUCCESS
end

---@param host topple.runner.Host
---@param words string[] The command line, less the program's name.
---@return integer status
function runner.main(host, words)
  local options, problem = command_line.parse(words)
  if not options then return complain(BAD_USAGE, problem) end
  if options.help or options.version then
    print(options.help and command_line.help(host.demos) or "topple " .. host.version)
    return SUCCESS
  end
  local ok, result = xpcall(play, report.explain, host, options)
  return ok and result or complain(FAILURE, tostring(result))
end

return runner
