-- The runner in a real window, for specs. Its scene tells how it stands through a file, each time that it is drawn.
local Screen = require "support.screen"
local support = require "runner_support"

--- 20 pixels to a unit, with the origin in the middle of a window of 640 by 400. `told` is what it tells.
local SCENE = [[
local topple = require "topple"
local world = topple.world { gravity = { 0, 0 } }
local puck = world:body { name = "puck", circle = 1, color = "#ff0000" }
world:body { type = "static", box = { 2, 4 }, position = { 5, 0 }, color = "#0000ff" }
local scene = topple.scene {
  world = world, title = "Puck", background = "#000000", camera = { position = { 0, 0 }, height = 20 },
}
local told = { frames = 0, updates = 0, presses = 0 }
function scene.update(_, input)
  told.updates = told.updates + 1
  if input:pressed "space" then told.presses = told.presses + 1 end
  --[=[update]=]
end
function scene.hud()
  local body = scene.world:find "puck"
  told.frames, told.steps, told.hash = told.frames + 1, scene.world.steps, scene.world:hash()
  told.x, told.y, told.z, told.friction = body.x, body.y, body.position.z, body.friction
  local file <close> = assert(io.open("told.part", "w"))
  for name, value in pairs(told) do file:write(("%s = %q\n"):format(name, value)) end
  file:flush()
  os.rename("told.part", "told.lua")
end
--[=[setup]=]
return scene
]]

local Studio = {}
Studio.__index = Studio

function Studio.new(screen) return setmetatable({ screen = screen, folder = support.folder() }, Studio) end

--- `code` may have `setup` and `update`, of one line each so that errors keep their numbers: 23 and 12.
function Studio:save(code)
  local text = SCENE:gsub("%-%-%[=%[(%a+)%]=%]", function(place) return ((code[place] or ""):gsub("\n", " ")) end)
  self.folder:write("game.lua", text)
end

function Studio:start(arguments, title)
  local environment = self.screen.environment .. " SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard.raw exec"
  local command = self.folder:command(arguments .. " --size 640x400 2>&1", environment)
  self.process = assert(io.popen("echo $$; " .. command))
  self.id = self.process:read "l"
  self.window = self.screen:wait_for_title(title)
  self.screen:focus(self.window)
end

function Studio:open(code, flags)
  self:save(code or {})
  self:start("game.lua " .. (flags or ""), "Puck")
  return self:wait_until("a frame", function(told) return told.frames end)
end

function Studio:act(format, ...) self.screen:xdotool(format, ...) end

function Studio:told()
  local told = {}
  assert(load(support.read(self.folder.path .. "/told.lua") or "", "told", "t", told))()
  return told
end

function Studio:wait_until(what, condition)
  return Screen.wait_for(what, function()
    local told = self:told()
    return told.frames and condition(told) and told
  end)
end

--- Waits until the scene tells these values.
function Studio:expect(values)
  local words = {}
  for name, value in pairs(values) do words[#words + 1] = name .. " = " .. tostring(value) end
  return self:wait_until(table.concat(words, ", "), function(told)
    for name, value in pairs(values) do
      if told[name] ~= value then return false end
    end
    return true
  end)
end

--- Lets some steps pass.
function Studio:play(steps)
  local start = self:told().updates
  return self:wait_until("more steps", function(told) return told.updates >= start + steps end)
end

function Studio:pause()
  self:act "key F5"
  self.screen:wait_for_pixel(40, 369, "#f6c85f")
  return self:told()
end

--- Returns the exit status and all that was printed.
function Studio:finish(key)
  self:act("key %s", key or "Escape")
  local process = self.process
  self.process = nil
  local output = process:read "a"
  return select(3, process:close()), output
end

function Studio:close()
  if self.process then
    support.shell("kill " .. self.id)
    self.process:close()
  end
  self:act "keyup Right keyup F6 mouseup 1 mouseup 3 mousemove 0 0"
  self.folder:remove()
end

return Studio
