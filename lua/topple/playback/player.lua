-- Steps a scene at a fixed rate, and goes on to the next when it restarts or loads one. It needs no display.
-- All input goes through a recording, so that replaying the recording gives the same run.
local topple = require "topple"
local insides = require "topple.insides"
local compat = require "topple.compat"
local Manipulator = require "topple.playback.manipulator"
local check = require "topple.check"
local files = require "topple.files"
local input = require "topple.input"
local modules = require "topple.playback.modules"
local recording_file = require "topple.playback.recording_file"
local scene = require "topple.scene"
local sound = require "topple.sound"
local source = require "topple.playback.source"
local storage = require "topple.storage"
local writes = require "topple.playback.writes"

local MAX_CATCH_UP = 0.1 -- seconds; a scene that cannot keep up slows down instead of freezing the window
local IDLE_DT = 1 / 60 -- how often `update` is called for a world whose dt is 0

local randomseed = compat.randomseed

---@class topple.playback.PlayerOptions
---@field args? any[]
---@field seed? integer
---@field frames? integer It is finished after this many steps.
---@field demos? table<string, string>
---@field recording? topple.playback.Recording To play, and then to add to.
---@field first_args? table A copy of the recording's arguments for the first scene, which may modify them.
---@field read_storage? fun(): table What `scene.storage` begins as, unless the recording says.
---@field on_start? fun(source: topple.playback.Source, args: table) Called before each scene loads.
---@field before_step? fun(player: topple.playback.Player)
---@field on_step? fun(player: topple.playback.Player) Called after each step.

---@class topple.playback.Player
---@field scene topple.Scene
---@field source topple.playback.Source
---@field steps integer Over all scenes.
---@field time number Seconds, over all scenes.
---@field finished boolean
---@field recording topple.playback.Recording
---@field manipulator topple.playback.Manipulator
---@field storage topple.Storage
---@field latest table<string, topple.playback.Event> The last of each verb that this scene was given.
---@field private played integer How many of the recording's events have been applied.
---@field private args table
---@field private options topple.playback.PlayerOptions
---@field private reseed function What the scene gets as `math.randomseed`.
---@field private accumulator number Seconds not yet simulated.
local Player = {}
Player.__index = Player

--- A `math.randomseed` that, when called with no seed, uses entropy that is stored in the recording.
---@param recording topple.playback.Recording
local function reseeder(recording)
  local count = 0
  return function(...)
    if select("#", ...) > 0 then return randomseed(...) end
    if not recording.entropy then
      randomseed()
      recording.entropy = compat.random(0x10000000000) + math.floor(os.clock() * 1e6)
    end
    count = count + 1
    return randomseed(recording.entropy, count)
  end
end

--- The recording's seed overrides the option, since its input is valid only for that seed.
---@param name string|topple.playback.Source A file or a demo.
---@param options topple.playback.PlayerOptions
---@return topple.playback.Player
function Player.new(name, options)
  local recording = options.recording or { events = {}, length = 0 }
  recording.seed = recording.seed or options.seed or 0
  if options.args and (#options.args > 0 or not recording.args) then recording.args = options.args end
  local self = setmetatable({
    steps = 0,
    time = 0,
    finished = options.frames == 0,
    recording = recording,
    played = 0,
    options = options,
    reseed = reseeder(recording),
    storage = storage.new(function()
      recording.storage = recording.storage or options.read_storage and storage.format(options.read_storage())
      return recording.storage or ""
    end),
  }, Player)
  writes.begin()
  modules.begin()
  sound.stop_all()
  if type(name) == "string" then name = source.find(name, "", options.demos or {}) end
  writes.divert(self:is_replaying())
  self:start(name, options.first_args or recording.args or {})
  self:play_due()
  writes.divert(false)
  return self
end

--- Installs this run's base directory, storage and random numbers, and a `pairs` with a fixed order.
function Player:enter()
  files.directory, storage.current = self.source.directory, self.storage
  math.random, math.randomseed = compat.random, self.reseed -- luacheck: ignore 122
  pairs = insides.pairs -- luacheck: ignore 121
end

---@private
---@param found topple.playback.Source
---@param args table
function Player:start(found, args)
  local before = self.scene
  self.source, self.args, self.accumulator, self.manipulator = found, args, 0, Manipulator.new()
  self.latest = {}
  self:enter()
  sound.end_scene()
  if self.options.on_start then self.options.on_start(found, args) end
  randomseed(self.recording.seed)
  self.scene = source.run(found, args)
  if before then input.carry_over(before.input, self.scene.input, self.scene.world.dimensions == 3) end
end

--- The handler for each verb of a recording. A drag or an edit that does not apply, as after the scene was edited,
--- is ignored.
---@type table<string, fun(self: topple.playback.Player, ...: any)>
local VERBS = {
  down = function(self, control, depth) input.set_control(self.scene.input, control, depth or 1) end,
  up = function(self, control) input.set_control(self.scene.input, control, 0) end,
  plug = function(self, pad) input.connect(self.scene.input, pad, true) end,
  unplug = function(self, pad) input.connect(self.scene.input, pad, false) end,
  touch = function(self, id, x, y, ...)
    input.set_touch(self.scene.input, id, { screen = { x, y }, position = { ... } })
  end,
  lift = function(self, id) input.set_touch(self.scene.input, id) end,
  control = function(self, label, value) scene.lesson(self.scene):operate(label, value) end,
  text = function(self, text) self.scene.input:set("text", text) end,
  wheel = function(self, notches) self.scene.input:set("wheel", notches) end,
  ray = function(self, x, y, z, ...) self.scene.input:set("ray", { { x, y, z }, { ... } }) end,
  grab = function(self, address, ...)
    pcall(self.manipulator.grab, self.manipulator, self.scene.world, address, topple.vec(...))
  end,
  drag = function(self, ...) pcall(self.manipulator.drag, self.manipulator, topple.vec(...)) end,
  drop = function(self) self.manipulator:drop() end,
  set = function(self, address, ...) pcall(Manipulator.assign, Manipulator.find(self.scene.world, address), ...) end,
  world = function(self, ...) pcall(Manipulator.assign, self.scene.world, ...) end,
}
for _, name in ipairs { "mouse", "mouse_screen", "mouse_delta", "screen" } do
  VERBS[name] = function(self, ...) self.scene.input:set(name, { ... }) end
end

---@private
function Player:play_due()
  local events = self.recording.events
  while events[self.played + 1] and events[self.played + 1][1] <= self.steps do
    self.played = self.played + 1
    local event = events[self.played]
    self.latest[event[2]] = event
    VERBS[event[2]](self, compat.unpack(event, 3))
  end
end

--- Whether the recording extends past the current step.
---@return boolean
function Player:is_replaying() return self.steps < self.recording.length end

--- Truncates the recording at the current step.
function Player:cut()
  local recording = self.recording
  if self.played < #recording.events then recording.events = table.move(recording.events, 1, self.played, 1, {}) end
  recording.length = self.steps
end

--- Records an event and applies it now.
---@param verb string
---@param ... any
function Player:send(verb, ...)
  self:cut()
  table.insert(self.recording.events, { self.steps, verb, ... })
  self:play_due()
end

--- Edits a field of a part, a joint or the world. An invalid value changes nothing and is not recorded.
---@param object topple.Part|topple.Joint|topple.World
---@param field string
---@param ... any
---@return boolean ok, string? problem
function Player:edit(object, field, ...)
  local world = self.scene.world
  local event = object == world and { self.steps, "world", field, ... }
    or { self.steps, "set", Manipulator.address(world, object --[[@as topple.Part]]), field, ... }
  local ok, problem = pcall(Manipulator.assign, object, field, ...)
  if not ok then return false, (tostring(problem):gsub("^.-:%d+: ", "")) end
  self:cut()
  table.insert(self.recording.events, event)
  self.played = self.played + 1
  return true
end

---@return number seconds Between two steps.
function Player:interval()
  local dt = self.scene.world.dt
  return dt > 0 and dt or IDLE_DT
end

--- Slow motion does not slow a pause screen.
---@return number
function Player:time_scale() return self.scene.paused and 1 or self.scene.time_scale end

function Player:step()
  if self.options.before_step then self.options.before_step(self) end
  writes.divert(self:is_replaying())
  -- Before the step, so that the recording includes a step that fails.
  self.recording.length = math.max(self.recording.length, self.steps + 1)
  local interval = self:interval()
  self.manipulator:before_step()
  self.scene:step()
  self.steps, self.time = self.steps + 1, self.time + interval
  local request = scene.take_request(self.scene)
  local action = request and request.action
  self.finished = self.steps == self.options.frames or action == "quit"
  if request and action == "load" then
    self:start(source.find(request.path, self.source.directory, self.options.demos or {}), request.args)
  elseif action == "restart" then
    self:start(self.source, self.args)
  end
  self:play_due()
  writes.divert(false)
  if self.options.on_step then self.options.on_step(self) end
end

--- Takes as many fixed steps as fit in the elapsed time, and carries over the remainder.
---@param elapsed number Real seconds.
---@param out_of_time? fun(): boolean Called after each step. If it returns true, the remaining steps are dropped.
---@return number blend The interpolation factor between the last two steps.
function Player:advance(elapsed, out_of_time)
  self.accumulator = self.accumulator + math.min(elapsed, MAX_CATCH_UP) * self:time_scale()
  while self.accumulator >= self:interval() and not self.finished do
    self.accumulator = self.accumulator - self:interval()
    self:step()
    if out_of_time and out_of_time() then self.accumulator = self.accumulator % self:interval() end
  end
  local stands_still = self.finished or self.scene.paused or self.scene.world.dt == 0
  return stands_still and 1 or self.accumulator / self:interval()
end

--- Returns a function that restores what `Player:enter` replaces.
local function save_globals()
  local directory, random, reseed, old_pairs = files.directory, math.random, math.randomseed, pairs
  local shared, was_diverting = storage.current, writes.divert(false)
  -- A loop that LuaJIT compiled with the usual `pairs` can end early once it has met another.
  local restore_compiler = compat.stop_compiler()
  return function()
    restore_compiler()
    writes.divert(was_diverting)
    files.directory, storage.current, pairs = directory, shared, old_pairs -- luacheck: ignore 121
    math.random, math.randomseed = random, reseed -- luacheck: ignore 122
  end
end

--- A proxy for the player's current scene.
---@param player topple.playback.Player
---@return topple.Scene
local function scene_proxy(player)
  local function within(...)
    local restore = save_globals()
    player:enter()
    return compat.finally(restore, ...)
  end
  local function step()
    if player.finished then return false end
    within(player.step, player)
    return true
  end
  -- Formatting the storage raises the error that a window would, for what is not plain data.
  local methods = {
    step = function()
      step()
      storage.text(player.storage)
    end,
    run = function(_, seconds, done)
      local was_done = scene.run(player.scene.world.dt, seconds, done, step)
      storage.text(player.storage)
      return was_done
    end,
  }
  local metatable = { __name = "scene", __newindex = function(_, name, value) player.scene[name] = value end }
  function metatable.__index(self, name)
    if name == "draw" then
      local draw = player.scene.draw --[[@as function]]
      return function(first, ...)
        if first == self then return within(draw, player.scene) end
        return draw(first, ...)
      end
    end
    if not scene.is_method(name) then return player.scene[name] end
    return function(first, ...)
      if first ~= self then check.fail("call it with a colon: scene:%s(...)", name) end
      return (methods[name] or player.scene[name])(player.scene, ...)
    end
  end
  return setmetatable({}, metatable)
end

--- Loads a scene for a test. Its `step` and `run` play the recording, and go on through `restart` and `load`.
---@param path string
---@param options? {seed?: integer, args?: any[], input?: string, storage?: table}
---@return topple.Scene
function Player.load(path, options)
  options = options or {}
  local recording = options.input and recording_file.read(options.input)
  local settings = { seed = options.seed, args = options.args, recording = recording }
  function settings.read_storage() return options.storage or {} end
  return scene_proxy(compat.finally(save_globals(), Player.new, path, settings))
end

return Player
