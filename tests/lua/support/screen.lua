-- A real X screen for specs: Xvfb shows it, and xdotool is the hands.
local support = require "runner_support"

local PATIENCE = 30 -- seconds

local Screen = {}
Screen.__index = Screen

--- `size` is as "640x400".
function Screen.open(size)
  local screen = setmetatable({ folder = support.folder() }, Screen)
  local command = "echo $$; exec Xvfb -displayfd 1 -screen 0 %sx24 -nolisten tcp -noreset -fbdir %s 2>/dev/null"
  screen.server = assert(io.popen(command:format(size, support.quote(screen.folder.path))))
  screen.server_id = screen.server:read "l"
  screen.name = ":" .. assert(screen.server:read "l", "Xvfb did not start")
  -- Graphics drivers keep memory to the end, and are unloaded before a sanitizer could tell whose it is.
  screen.environment = ('DISPLAY=%s ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0"'):format(screen.name)
  return screen
end

function Screen:close()
  support.shell("kill " .. self.server_id)
  self.server:close()
  self.folder:remove()
end

--- Returns the condition's first true value.
function Screen.wait_for(what, condition)
  local deadline = os.time() + PATIENCE
  repeat
    local result = condition()
    if result then return result end
    support.shell "sleep 0.05"
  until os.time() > deadline
  error("timed out waiting for " .. what, 2)
end

function Screen:xdotool(format, ...)
  return (support.shell(("DISPLAY=%s xdotool %s 2>/dev/null"):format(self.name, format:format(...))))
end

function Screen:picture() return support.picture("xwdtopnm " .. support.quote(self.folder.path .. "/Xvfb_screen0")) end

--- Returns the picture that has it.
function Screen:wait_for_pixel(x, y, color)
  return Screen.wait_for(("%s at %d, %d"):format(color, x, y), function()
    local picture = self:picture()
    return picture:at(x, y) == color and picture
  end)
end

--- Returns the window that has it.
function Screen:wait_for_title(title)
  return Screen.wait_for("the title " .. title, function()
    return self:xdotool("search --onlyvisible --name '^%s$'", title):match "%d+"
  end)
end

--- Moves a window to the top left, and gives it the keyboard.
function Screen:focus(window) self:xdotool("windowmove %s 0 0 windowfocus --sync %s", window, window) end

return Screen
