-- Paints a 3D scene's part of a frame: all but the background and the hud.
local flat = require "topple.runner.graphics"
local flat_overlay = require "topple.runner.overlay"
local graphics = require "topple.runner.solids.graphics"
local links = require "topple.runner.solids.links"
local native = require "topple.runner.solids.native"
local overlay = require "topple.runner.solids.overlay"

local frame = {}

---@param scene topple.Scene
---@param view topple.camera.View3d
---@param options topple.runner.FrameOptions
function frame.paint(scene, view, options)
  local world, blend, shown = scene.world, options.blend or 1, options.overlays or {}
  local screen = flat.screen(scene, blend)
  local g = graphics.new(screen, view, scene) --[[@as any]]
  if scene.backdrop then scene.backdrop(g) end
  native.paint(screen, world, view, blend, {
    veil = flat_overlay.any(shown),
    outlines = shown.outlines,
    sleep = shown.sleep,
    selected = options.selected,
    links = scene.joints and links.visible(world, blend) or {},
  })
  if scene.draw then scene.draw(g) end
  overlay.paint(screen, view, world, shown)
  flat.close(screen)
end

return frame
