-- Steps a scene at a fixed rate, and goes on to the next when it restarts or loads one. It needs no display.
local input = require "topple.input"
local scene = require "topple.scene"
local source = require "topple.runner.source"

local LONGEST_CATCH_UP = 0.1 -- seconds; a scene that cannot keep up slows down instead of freezing the window
local IDLE_DT = 1 / 60 -- how often `update` is called for a world whose dt is 0

---@class topple.runner.PlayerOptions
---@field args? string[]
---@field seed? integer
---@field frames? integer It is finished after this many steps.
---@field demos? table<string, string>

---@class topple.runner.Player
---@field scene topple.Scene
---@field source topple.runner.Source
---@field steps integer Over all scenes.
---@field finished boolean
---@field private args table
---@field private seed integer
---@field private frames? integer
---@field private demos table<string, string>
---@field private owed number Seconds not yet simulated.
local Player = {}
Player.__index = Player

---@param name string A file or a demo.
---@param options topple.runner.PlayerOptions
---@return topple.runner.Player
function Player.new(name, options)
  local self = setmetatable({
    steps = 0,
    finished = options.frames == 0,
    seed = options.seed or 0,
    frames = options.frames,
    demos = options.demos or {},
    owed = 0,
  }, Player)
  self:start(source.find(name, "", self.demos), options.args or {})
  return self
end

---@private
---@param found topple.runner.Source
---@param args table
function Player:start(found, args)
  math.randomseed(self.seed)
  local started = source.run(found, args)
  if self.scene then input.carry_over(self.scene.input, started.input) end
  self.scene, self.source, self.args, self.owed = started, found, args, 0
end

function Player:step()
  self.scene:step()
  self.steps = self.steps + 1
  local request = scene.take_request(self.scene)
  if self.steps == self.frames or request and request.action == "quit" then
    self.finished = true
  elseif request and request.action == "load" then
    self:start(source.find(request.path, self.source.directory, self.demos), request.args)
  elseif request then
    self:start(self.source, self.args)
  end
end

---@private
---@return number
function Player:interval()
  local dt = self.scene.world.dt
  return dt > 0 and dt or IDLE_DT
end

--- Takes as many steps as fit, and keeps the rest of the time.
---@param elapsed number Real seconds.
---@return number blend How far to draw from the step before to the last one.
function Player:advance(elapsed)
  self.owed = self.owed + math.min(elapsed, LONGEST_CATCH_UP)
  while self.owed >= self:interval() and not self.finished do
    self.owed = self.owed - self:interval()
    self:step()
  end
  local stands_still = self.finished or self.scene.paused or self.scene.world.dt == 0
  return stands_still and 1 or self.owed / self:interval()
end

return Player
