-- As watch.lua, but it draws three times a second even with no window, to try a demo's drawing on the real renderer.
local frame = require "topple.runner.frame"

require("topple.runner.display").open_picture(320, 180)

local scene = assert(loadfile(require("topple.files").resolve "watch.lua"))(...)
local update = scene.update

function scene.update(dt, input)
  update(dt, input)
  if scene.world.steps % 20 == 0 then frame.paint(scene) end
end

return scene
