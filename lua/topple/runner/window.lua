-- Plays a scene in a window, in real time.
local frame = require "topple.runner.frame"
local keyboard = require "topple.runner.keyboard"

local window = {}

---@param host topple.runner.Host
---@param display topple.runner.Display
---@param player topple.runner.Player
---@param options topple.runner.Options
function window.play(host, display, player, options)
  local pass_key = keyboard.new()
  local with_overlay, shown_title = options.overlay, nil

  local function handle_events()
    for event, key, down in host.next_event do
      if event == "quit" or key == "Escape" and down then
        player.finished = true
      elseif key == "F1" and down then
        with_overlay = not with_overlay
      else
        pass_key(player.scene.input, key, down)
      end
    end
  end

  local function show_title()
    local title = player.scene.title or ("%s - Topple"):format(player.source.name)
    if title ~= shown_title then host.set_title(title) end
    shown_title = title
  end

  local before = host.seconds()
  while not player.finished do
    handle_events()
    local now = host.seconds()
    local blend = player:advance(now - before)
    before = now
    show_title()
    local overlays = with_overlay and { outlines = true, contacts = true, centers = true } or nil
    frame.paint(player.scene, { blend = blend, overlays = overlays })
    display.present()
  end
  if options.screenshot then frame.save(options.screenshot) end
end

return window
