-- Paints one frame of a scene, from the back to the front.
local topple = require "topple"
local camera = require "topple.runner.camera"
local graphics = require "topple.runner.graphics"
local overlay = require "topple.runner.overlay"

local frame = {}

---@param display topple.runner.Display
---@param scene topple.Scene
---@param blend number
---@param with_overlay boolean?
function frame.paint(display, scene, blend, with_overlay)
  -- Contacts are known only as of the last step, so the bodies under them must not be blended.
  if with_overlay then blend = 1 end
  local world = scene.world
  local width, height = display:begin(topple.color(scene.background))
  local view = camera.view(scene.camera --[[@as topple.Camera]], width, height, blend)
  display:look(view.x, view.y, view.scale, world.y_down and view.scale or -view.scale)

  display:bodies(world, blend)
  if scene.draw then graphics.call(display, blend, scene.draw) end
  if with_overlay then overlay.paint(display, world, view, scene.background) end
end

--- Paints the scene as it stands and writes it as a PNG.
---@param display topple.runner.Display
---@param scene topple.Scene
---@param with_overlay boolean?
---@param path string
function frame.save(display, scene, with_overlay, path)
  frame.paint(display, scene, 1, with_overlay)
  local saved, reason = display:save(path)
  if not saved then error(("cannot write '%s': %s"):format(path, reason), 0) end
end

return frame
