-- What `topple` alone shows: a list of the demos, beside the chosen one playing by itself.
local Player = require "topple.runner.player"
local about = require "topple.runner.studio.about"
local check = require "topple.runner.check"
local display = require "topple.runner.display"
local frame = require "topple.runner.frame"
local host = require "topple.runner.host"
local report = require "topple.runner.report"
local settings = require "topple.runner.studio.settings"
local sound = require "topple.runner.sound"
local source = require "topple.runner.source"
local ui = require "topple.runner.studio.ui"

local gallery = {}

local LIST_WIDTH, HEAD, FOOT, ROW = 400, 70, 44, 38
local LOAD_AFTER, REST_AFTER, STEP_SLICE = 0.12, 30, 0.03 -- seconds
local FIRST = { "platformer", "slingshot", "pinball", "hills", "raid", "boats", "orbits", "bridge", "swarm" }
local HINTS = { { "↑ ↓", "choose" }, { "Return", "play" }, { "Esc", "quit" } }
local MOVES = { Up = -1, Left = -1, Down = 1, Right = 1, PageUp = -5, PageDown = 5, dpup = -1, dpdown = 1 }
local STARTS = { Return = true, ["Keypad Enter"] = true, Space = true, a = true, start = true }

---@class topple.runner.Gallery
---@field options topple.runner.Options
---@field settings topple.runner.Settings
---@field demos topple.runner.Source[]
---@field index integer
---@field first integer How far the list is scrolled.
---@field chosen_at number
---@field stirred number
---@field preview? topple.runner.Player
---@field is_loaded? boolean
---@field outcome? integer|topple.runner.Handover

--- The games come first.
---@param texts table<string, string>
---@return topple.runner.Source[]
local function list_demos(texts)
  local demos, listed = {}, {}
  for _, names in ipairs { FIRST, check.names(texts) } do
    for _, name in ipairs(names) do
      if texts[name] and not listed[name] then listed[name], demos[#demos + 1] = true, source.demo(name, texts[name]) end
    end
  end
  return demos
end

---@param self topple.runner.Gallery
---@param index integer
local function choose(self, index)
  index = math.min(math.max(index, 1), #self.demos)
  if index ~= self.index then self.index, self.chosen_at, self.is_loaded = index, host.seconds(), false end
end

---@param self topple.runner.Gallery
local function start(self)
  local demo, fresh = self.demos[self.index], settings.new(self.options)
  fresh.demo, fresh.pointer = demo.name, self.settings.pointer
  fresh.notice = { text = "F1: controls and tools      Esc: back to the gallery", ends = host.seconds() + 4 }
  self.outcome = { settings = fresh, take = { source = demo, tape = { events = {}, length = 0 } } }
end

---@param self topple.runner.Gallery
---@param name string A key, or a gamepad's button.
local function press(self, name)
  if MOVES[name] then choose(self, self.index + MOVES[name]) end
  if name == "Home" or name == "End" then choose(self, name == "Home" and 1 or #self.demos) end
  if STARTS[name] then start(self) end
  if name == "F11" then host.toggle_full_screen() end
  if name == "Escape" then self.outcome = report.SUCCESS end
end

---@param self topple.runner.Gallery
local function handle_events(self)
  for kind, a, b, c, d in host.next_event do
    self.stirred = host.seconds()
    if kind == "quit" then self.outcome = report.SUCCESS end
    if kind == "key" and b or kind == "repeat" and MOVES[a] then press(self, a) end
    if kind == "pad" and c == 1 then press(self, b) end
    if kind == "wheel" and a ~= 0 then choose(self, self.index + (a > 0 and -1 or 1)) end
    if kind == "motion" then self.settings.pointer = { a, b } end
    local region = kind == "button" and a == "mouse1" and b and ui.region_at(c, d)
    if region and region.press then region.press(c, d) end
    if self.outcome then return end
  end
end

---@param self topple.runner.Gallery
---@param g topple.Graphics
---@param width number
local function paint_list(self, g, width)
  ui.fill(g, { 0, 0, width, g.height }, ui.PAPER)
  ui.region({ 0, 0, width, g.height }, {})
  local x = 24 + ui.label(g, "Topple", 24, 36, { size = 28, font = "bold" }) + 12
  ui.label(g, ("%d demos, each one Lua file"):format(#self.demos), x, 41, { size = 13, color = ui.DIM, room = width - x })
  local shown = math.max(math.floor((g.height - HEAD - FOOT) / (ROW - 2)), 1)
  local row = math.min((g.height - HEAD - FOOT) // math.min(shown, #self.demos), ROW + 8)
  self.first = math.max(math.min(math.max(self.first, self.index - shown), self.index - 1, #self.demos - shown), 0)
  for i = self.first + 1, math.min(self.first + shown, #self.demos) do
    local demo, area, is_chosen = self.demos[i], { 12, HEAD + (i - self.first - 1) * row, width - 24, row }, i == self.index
    local is_near = ui.region(area, { press = function() return is_chosen and start(self) or choose(self, i) end })
    if is_chosen or is_near then ui.fill(g, area, ui.RAISED, 6, is_chosen and 1 or 0.5) end
    local middle = area[2] + row / 2
    ui.label(g, demo.name, 24, middle - 8, { font = "bold", color = is_chosen and ui.ACCENT or ui.INK })
    ui.label(g, about.source(demo).summary, 24, middle + 8, { size = 12, color = ui.DIM, room = width - 48 })
  end
  ui.hints(g, HINTS, 24, g.height - FOOT / 2)
end

---@param self topple.runner.Gallery
---@param g topple.Graphics
---@param left number
local function paint_card(self, g, left)
  local demo = self.demos[self.index]
  local words, x, width = about.source(demo), left + 40, g.width - left - 80
  local function height_of(text, size) return select(2, g:measure(text, { size = size, wrap = math.max(width, 1) })) end
  local height = 66 + height_of(words.summary, 15) + (words.controls and height_of(words.controls, 14) + 10 or 0)
  local y = g.height - 20 - height
  ui.panel(g, { left + 20, y, width + 40, height }, { press = function() start(self) end })
  ui.label(g, demo.name, x, y + 28, { size = 22, font = "bold" })
  ui.label(g, "topple " .. demo.name, x + width, y + 28, { size = 13, font = "mono", color = ui.FAINT, align = "right" })
  y = y + 48 + ui.paragraph(g, words.summary, { x, y + 48, width }, { size = 15 }) + 10
  if words.controls then ui.paragraph(g, words.controls, { x, y, width }, { color = ui.ACCENT }) end
end

--- Moves a view into the room that the list leaves.
---@param list_width number
local function beside(list_width)
  return {
    apply = function(_, view)
      if view.ray then
        local orbit = require("topple.runner.solids.nudge").new()
        orbit:zoom(view, -1.5)
        orbit:drag(orbit:apply(view), list_width / 2, -60, true)
        return orbit:apply(view)
      end
      local zoom = 1 - list_width / display.size()
      return view:nudged(-list_width / 2 / (view.scale * zoom), 60 * view.down / (view.scale * zoom), zoom)
    end,
  }
end

---@param self topple.runner.Gallery
---@param elapsed number
local function show(self, elapsed)
  local now, width = host.seconds(), math.min(LIST_WIDTH, display.size() // 2)
  if not self.is_loaded and now - self.chosen_at > LOAD_AFTER then
    if self.preview then self.preview.scene.world:close() end
    self.preview, self.is_loaded = Player.new(self.demos[self.index], { demos = self.options.demos }), true
  end
  if self.preview then
    local blend = self.preview:advance(elapsed, function() return host.seconds() - now > STEP_SLICE end)
    self.preview.scene.hud = nil
    frame.paint(self.preview.scene, { blend = blend, nudge = beside(width) })
  else
    display.begin(ui.PAPER)
  end
  local g = ui.begin(self.settings.pointer)
  ui.region({ 0, 0, g.width, g.height }, { press = function() start(self) end })
  paint_list(self, g, width)
  paint_card(self, g, width)
end

---@param options topple.runner.Options
---@param before topple.runner.Settings
---@return integer|topple.runner.Handover outcome
function gallery.browse(options, before)
  local demos, clock = list_demos(options.demos), host.seconds()
  local self = { options = options, settings = before, demos = demos, index = 1, first = 0, chosen_at = 0, stirred = clock }
  for i, demo in ipairs(demos) do
    if demo.name == before.demo then self.index = i end
  end
  display.stop_sound()
  sound.set_muted(true)
  host.set_title "Topple"
  while not (self.outcome or host.signalled()) do
    local now = host.seconds()
    if now - self.stirred < REST_AFTER then
      show(self, now - clock)
      assert(display.present())
    else
      host.wait(0.5)
    end
    clock = now
    handle_events(self)
  end
  if options.screenshot and self.outcome == report.SUCCESS then
    show(self, 0)
    frame.save(options.screenshot)
  end
  return host.signalled() or self.outcome
end

return gallery
