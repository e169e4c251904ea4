-- A scene: a world, a camera, and the script that plays it. It needs no display, so a test can drive it.
local topple = require "topple"
local input = require "topple.input"
local camera = require "topple.runner.camera"
local check = require "topple.runner.check"
local properties = require "topple.runner.properties"

local scene = {}

local DEFAULT_BACKGROUND = "#1b1f2b"

---@class topple.SceneSpec
---@field world topple.World
---@field title? string Of the window.
---@field background? string|number[]
---@field camera? topple.CameraSpec By default it fits the bodies.
---@field data? table The script's own.
---@field paused? boolean The world stands still, and `update` goes on.
---@field update? fun(dt: number, input: topple.Input) Called before each fixed step.
---@field draw? fun(g: topple.Graphics) Draws in world space, over the bodies.

--- What a scene wants the runner to do once the step is over.
---@class topple.runner.Request
---@field action "quit"|"restart"|"load"
---@field path? string
---@field args? table

---@class topple.Scene
---@field world topple.World
---@field title? string
---@field background string|number[]
---@field camera topple.Camera|topple.CameraSpec
---@field data table
---@field paused boolean
---@field update? fun(dt: number, input: topple.Input)
---@field draw? fun(g: topple.Graphics)
---@field input topple.Input
---@field package _values table
---@field package _camera topple.Camera
---@field package _input topple.Input
---@field package _request topple.runner.Request|false
local Scene = {}

local FIELDS = {
  world = check.that("a world", function(value) return topple.type(value) == "world" end),
  title = check.optional(check.string),
  background = check.optional(check.color),
  camera = check.optional(camera.check_spec),
  data = check.optional(check.table),
  paused = check.boolean,
  update = check.optional(check.callback),
  draw = check.optional(check.callback),
}

local metatable = properties.metatable {
  name = "scene",
  methods = Scene,
  fields = FIELDS,
  getters = {
    background = function() return DEFAULT_BACKGROUND end,
    camera = function(self) return self._camera end,
    input = function(self) return self._input end,
    paused = function() return false end,
    data = function(self)
      self.data = {}
      return self.data
    end,
  },
  setters = {
    camera = function(self, checked) camera.reset(self._camera, checked or {}) end,
  },
}

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: scene:%s(...)", method) end
end

--- One fixed step: `update`, then the world unless it is paused, then the camera.
function Scene:step()
  check_self(self, "step")
  camera.before_step(self._camera)
  if self.update then self.update(self.world.dt, self._input) end
  if not self.paused then self.world:step() end
  camera.follow(self._camera, self.world.dt)
  input.end_step(self._input)
end

--- Takes `seconds / dt` steps, rounded. Stops early once `done()` is true, or the scene quits, restarts or loads.
---@param seconds number
---@param done? fun(): any
---@return boolean was_done
function Scene:run(seconds, done)
  check_self(self, "run")
  check.not_negative(seconds, "scene:run: seconds")
  if done ~= nil then check.callback(done, "scene:run: done") end
  local dt = self.world.dt
  for _ = 1, dt > 0 and math.floor(seconds / dt + 0.5) or 0 do
    if self._request then break end
    self:step()
    if done and done() then return true end
  end
  return false
end

--- Ends the run after this step.
function Scene:quit()
  check_self(self, "quit")
  self._request = { action = "quit" }
end

--- Runs the scene's file again after this step, with the same arguments.
function Scene:restart()
  check_self(self, "restart")
  self._request = { action = "restart" }
end

--- Plays another scene after this step.
---@param path string Relative to this scene's file.
---@param ... any What that file gets as `...`.
function Scene:load(path, ...)
  check_self(self, "load")
  self._request = { action = "load", path = check.string(path, "scene:load: path"), args = table.pack(...) }
end

--- What `topple.scene` calls.
---@param spec topple.SceneSpec
---@return topple.Scene
function scene.new(spec)
  local values = check.fields(spec, "scene", "field", FIELDS)
  FIELDS.world(values.world, "scene.world")
  local self = { _values = values, _input = input.new(), _request = false }
  self._camera = camera.new(self)
  camera.reset(self._camera, values.camera or {})
  values.camera = nil
  return setmetatable(self, metatable)
end

--- The scene that stands for what a file returned: a scene, or a bare world.
---@param value any
---@return topple.Scene?
function scene.from(value)
  if topple.type(value) == "world" then return scene.new { world = value } end
  return getmetatable(value) == metatable and value or nil
end

---@param self topple.Scene
---@return topple.runner.Request?
function scene.take_request(self)
  local request = self._request
  self._request = false
  return request or nil
end

return scene
