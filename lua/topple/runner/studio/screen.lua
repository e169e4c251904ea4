-- Paints the window: the scene, and over it whichever tools are open.
local frame = require "topple.runner.frame"
local help = require "topple.runner.studio.help"
local host = require "topple.runner.host"
local outputs = require "topple.runner.outputs"
local timeline = require "topple.runner.studio.timeline"
local trouble = require "topple.runner.studio.trouble"
local ui = require "topple.runner.studio.ui"

local screen = {}

local CHIP_HEIGHT, CHIP = 26, { size = 13 }
local CAPTIONS = { centers = "centres of mass" }

--- How the scene is shown, less the tools.
---@param studio topple.runner.Studio
---@param blend number
---@param scene? topple.Scene
---@return topple.runner.FrameOptions
function screen.framing(studio, blend, scene)
  local settings, world = studio.settings, (scene or assert(studio.session.player).scene).world
  local overlays = settings.overlay and settings.overlays or nil
  return { blend = blend, overlays = overlays, nudge = studio.pointer:nudge(world) }
end

--- One switch for each overlay, in rows that grow upwards.
---@param g topple.Graphics
---@param overlays table<string, boolean>
---@param right number
---@param bottom number
---@return number bottom Of the room that is left.
local function paint_switches(g, overlays, right, bottom)
  local x = ui.MARGIN
  for _, name in ipairs(frame.OVERLAYS) do
    local caption = CAPTIONS[name] or name
    local width = g:measure(caption, CHIP) + 22
    if x + width > right and x > ui.MARGIN then x, bottom = ui.MARGIN, bottom - CHIP_HEIGHT - 6 end
    local area = { x, bottom - CHIP_HEIGHT, width, CHIP_HEIGHT }
    local is_near = ui.region(area, { press = function() overlays[name] = not overlays[name] end })
    ui.fill(g, area, overlays[name] and ui.ACCENT or is_near and ui.EDGE or ui.RAISED, CHIP_HEIGHT / 2)
    local color = overlays[name] and ui.PAPER or ui.DIM
    ui.label(g, caption, x + width / 2, bottom - CHIP_HEIGHT / 2, { size = CHIP.size, color = color, align = "center" })
    x = x + width + 6
  end
  return bottom - CHIP_HEIGHT - 8
end

---@param studio topple.runner.Studio
---@param player topple.playback.Player
---@return string?
local function status_of(studio, player)
  local settings, session = studio.settings, studio.session
  if session:is_seeking() then return ("Replaying  %d %%"):format(100 * player.steps // session.target) end
  if settings.notice then return settings.notice.text end
  if settings.speed ~= 1 then return ("Slow motion  1/%.0f"):format(1 / settings.speed) end
  if not (settings.paused or session:is_live()) then return "Playing a recording" end
end

---@param g topple.Graphics
---@param text string
---@param middle number
local function paint_status(g, text, middle)
  local width = math.min(g:measure(text, { size = ui.TEXT_SIZE }), g.width - 60)
  ui.fill(g, { middle - width / 2 - 16, ui.MARGIN, width + 32, 30 }, ui.PAPER, 15, 0.9)
  ui.label(g, text, middle, ui.MARGIN + 15, { align = "center", room = width })
end

--- A line from the point that is held to the pointer.
---@param g topple.Graphics
---@param view any
---@param hand topple.playback.Manipulator
local function paint_hand(g, view, hand)
  if not (hand.body and hand.body.alive) then return end
  local function pixel(point)
    if hand.body.world.dimensions == 3 then return view:to_screen(point) end
    return view:to_screen(point:unpack())
  end
  local x, y = pixel(hand.body:to_world(hand.anchor))
  local to_x, to_y = pixel(hand.target)
  if not (x and to_x) then return end
  g:line(x, y, to_x, to_y, { color = ui.INK, width = 1.5 })
  g:circle(x, y, 4, { color = ui.INK, fill = ui.ACCENT, width = 1.5 })
end

---@param studio topple.runner.Studio
local function show_title(studio)
  local player = studio:player()
  local name = (player or studio.session.take).source.name
  local title = player and player.scene.title or ("%s - Topple"):format(name)
  if studio.session.problem then title = "Error in " .. title elseif not player then return end
  if title ~= studio.title then host.set_title(title) end
  studio.title = title
end

---@param studio topple.runner.Studio
---@param player topple.playback.Player
---@param blend number
local function paint_scene(studio, player, blend)
  local function preview(scene) frame.paint(scene, screen.framing(studio, 1, scene)) end
  if studio.wish and studio.session.keyframes:visit(studio.wish, preview) then return end
  local how, began = screen.framing(studio, blend), host.seconds()
  how.selected = studio.settings.inspector and studio.inspector:selected() or nil
  studio.view = outputs.paint(player.scene, how)
  studio.graph.draw_seconds = host.seconds() - began
end

---@param studio topple.runner.Studio
---@param blend number
function screen.paint(studio, blend)
  local settings, session = studio.settings, studio.session
  show_title(studio)
  if session.problem then return trouble.paint_error(session.problem, studio.watcher) end
  local player = assert(session.player)
  paint_scene(studio, player, blend)

  local g = ui.begin(settings.pointer)
  local right, bottom = g.width - ui.MARGIN, g.height - ui.MARGIN
  if not studio.wish then paint_hand(g, studio.view, player.hand) end
  if settings.paused then
    timeline.paint(g, studio, player)
    bottom = bottom - timeline.HEIGHT - 8
  end
  if settings.inspector and studio:player() then right = studio.inspector:paint(g, bottom) end
  if settings.overlay then bottom = paint_switches(g, settings.overlays, right, bottom) end
  if settings.graph then studio.graph:paint(g, player.scene.world, bottom) end
  local status = status_of(studio, player)
  if status then paint_status(g, status, g.width / 2) end
  if settings.help then help.paint(g, studio, player) end
end

return screen
