-- A scene: a world, a camera, and the script that plays it. It needs no display, so a test can drive it.
local topple = require "topple"
local Lesson = require "topple.lesson"
local background = require "topple.background"
local cameras = require "topple.camera"
local check = require "topple.check"
local compat = require "topple.compat"
local controls = require "topple.lesson.controls"
local files = require "topple.files"
local input = require "topple.input"
local plot = require "topple.lesson.plot"
local properties = require "topple.properties"
local sound = require "topple.sound"
local storage = require "topple.storage"
local trail = require "topple.lesson.trail"
local tweens = require "topple.tweens"

local scene = {}

local DEFAULT_BACKGROUND = "#1b1f2b"
local LARGEST_RESOLUTION = 16384

--- Which mouse tools the window offers. One that is left out is disabled if the scene reads its button.
---@class topple.Tools
---@field drag? boolean
---@field pan? boolean
---@field zoom? boolean

---@class topple.SceneSpec
---@field world topple.World
---@field title? string Of the window.
---@field background? topple.Background
---@field resolution? topple.VecLike The scene is laid out at that size in pixels, and scaled to fit the window.
---@field camera? topple.CameraSpec|topple.Camera3dSpec By default it fits the bodies.
---@field data? table The script's own.
---@field paused? boolean The world stands still, and `update` goes on.
---@field time_scale? number Simulated seconds to a real one.
---@field capture_mouse? boolean Hides the pointer and keeps it in the window, for `input.mouse_delta`.
---@field update? fun(dt: number, input: topple.Input) Called before each fixed step.
---@field draw? fun(g: topple.Graphics) Draws in world space, over the bodies.
---@field backdrop? fun(g: topple.Graphics) Draws in world space, under the bodies.
---@field hud? fun(g: topple.Graphics) Draws in pixels from the top left, over everything.
---@field joints? boolean Whether joints are drawn.
---@field tools? boolean|topple.Tools

--- What a scene wants the runner to do once the step is over.
---@class topple.SceneRequest
---@field action "quit"|"restart"|"load"
---@field path? string
---@field args? table

---@class topple.Scene
---@field world topple.World
---@field title? string
---@field background topple.Background
---@field resolution? topple.Vec
---@field camera topple.Camera|topple.CameraSpec|topple.Camera3d|topple.Camera3dSpec
---@field data table
---@field paused boolean
---@field time_scale number
---@field capture_mouse boolean
---@field storage table Plain data that lasts between runs.
---@field controls table<string, topple.Control> By label.
---@field plots table<string, topple.Plot> By label.
---@field update? fun(dt: number, input: topple.Input)
---@field draw fun(g: topple.Graphics): string[]? `scene:draw()`, in a test, returns the texts that are drawn.
---@field backdrop? fun(g: topple.Graphics)
---@field hud? fun(g: topple.Graphics)
---@field joints boolean
---@field tools? boolean|topple.Tools
---@field input topple.Input
---@field package _values table
---@field package _camera topple.Camera
---@field package _camera_module table The 2D or the 3D camera module.
---@field package _directory string The base of its relative paths.
---@field package _input topple.Input
---@field package _lesson topple.Lesson
---@field package _storage topple.Storage
---@field package _tweens topple.Tweens
---@field package _request topple.SceneRequest|false
local Scene = {}

local TOOLS = { drag = check.boolean, pan = check.boolean, zoom = check.boolean }

---@param value any
---@param where string
local function check_tools(value, where)
  if type(value) == "boolean" then return value end
  return check.fields(value, where, "tool", TOOLS)
end

---@param value any
---@param where string
---@return topple.Vec
local function check_resolution(value, where)
  local size = check.vector(value, where)
  for axis = 1, 2 do check.between(1, LARGEST_RESOLUTION)(size[axis], where) end
  return size
end

--- Gives the scene a camera for its world's dimensions, if it has none yet.
---@param self topple.Scene
local function fit_camera(self)
  local camera_module = cameras.for_world(self._values.world)
  if camera_module == rawget(self, "_camera_module") then return end
  self._camera_module, self._camera = camera_module, camera_module.new(self)
  camera_module.reset(self._camera, {})
end

---@param self topple.Scene
---@param spec any
local function set_camera(self, spec)
  self._camera_module.reset(self._camera, spec ~= nil and self._camera_module.check_spec(spec, "scene.camera") or {})
end

--- `scene.draw` is the script's function, and `scene:draw()` is a call for tests. The argument tells them apart.
---@param self topple.Scene
---@param callback? function
local function set_draw(self, callback)
  self._values.draw = function(first, ...)
    if first == self then return require("topple.testing.drawing").run(self, self._lesson) end
    if callback then return callback(first, ...) end
  end
end

---@generic T
---@param list T[]
---@return table<string, T>
local function by_label(list)
  local labelled = {}
  for _, item in ipairs(list) do labelled[item.label] = item end
  return labelled
end

local FIELDS = {
  world = check.that("a world", function(value) return topple.type(value) == "world" end),
  title = check.optional(check.string),
  background = check.optional(background.check),
  resolution = check.optional(check_resolution),
  camera = function(spec) return spec end, -- how it is checked depends on the world
  data = check.optional(check.table),
  paused = check.boolean,
  time_scale = check.between(0.001, 1000),
  capture_mouse = check.boolean,
  update = check.optional(check.callback),
  draw = check.optional(check.callback),
  backdrop = check.optional(check.callback),
  hud = check.optional(check.callback),
  joints = check.optional(check.boolean),
  tools = check.optional(check_tools),
}

--- The storage is no field of the constructor, which would replace what the user has kept.
local PROPERTIES = { storage = check.table }
for name, checker in compat.pairs(FIELDS) do PROPERTIES[name] = checker end

local metatable = properties.metatable {
  name = "scene",
  methods = Scene,
  fields = PROPERTIES,
  getters = {
    background = function() return DEFAULT_BACKGROUND end,
    camera = function(self) return self._camera end,
    input = function(self) return self._input end,
    joints = function() return true end,
    paused = function() return false end,
    time_scale = function() return 1 end,
    capture_mouse = function() return false end,
    storage = function(self) return storage.data(self._storage) end,
    controls = function(self) return by_label(self._lesson.controls) end,
    plots = function(self) return by_label(self._lesson.plots) end,
    data = function(self)
      self.data = {}
      return self.data
    end,
  },
  setters = {
    camera = set_camera,
    draw = set_draw,
    storage = function(self, data)
      check.through("scene", storage.format, data)
      storage.data(self._storage) -- so that a recording holds what it replaces
      self._storage.data = data
    end,
    world = function(self, world)
      self._values.world = world
      fit_camera(self)
    end,
  },
}

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: scene:%s(...)", method) end
end

--- One fixed step: `update`, then the tweens, the world and the plots unless it is paused, then the camera.
function Scene:step()
  check_self(self, "step")
  self._camera_module.before_step(self._camera)
  if self.update then self.update(self.world.dt, self._input) end
  if not self.paused then
    tweens.step(self._tweens, self.world.dt)
    self.world:step()
    self._lesson:step(self.world)
  end
  self._camera_module.follow(self._camera, self.world.dt)
  input.end_step(self._input)
end

--- Takes `seconds / dt` steps, rounded. Stops early once `done()` is true, or the scene quits, restarts or loads.
---@param seconds number
---@param done? fun(): any
---@return boolean was_done
function Scene:run(seconds, done)
  check_self(self, "run")
  return scene.run(self.world.dt, seconds, done, function()
    if self._request then return false end
    self:step()
    return true
  end)
end

--- Plays a file, or a synthesised tone.
---@param ... any
---@return any
function Scene:sound(...)
  check_self(self, "sound")
  return sound.play(self, ...)
end

--- Streams a file in a loop, which goes on through `load` and `restart`. With no path, it ends the music.
---@param path? string
---@param options? topple.MusicOptions
---@return topple.Voice?
function Scene:music(path, options)
  check_self(self, "music")
  return sound.play_music(self, path, options)
end

--- A file of the scene's, or an error. Saving it reloads the scene.
---@param path string Relative to this scene's file.
---@return string
function Scene:read(path)
  check_self(self, "read")
  local bytes, reason = files.read(files.resolve(check.string(path, "scene:read: path"), self._directory))
  if not bytes then check.fail("scene:read: cannot read '%s': %s", path, reason) end
  return bytes --[[@as string]]
end

--- Moves fields of a table or a handle to their goals, in simulated time.
---@param object any
---@param goals table Numbers, vectors, rotations or colours, by field.
---@param seconds number
---@param options? topple.TweenOptions
---@return topple.Tween
function Scene:tween(object, goals, seconds, options)
  check_self(self, "tween")
  return tweens.add(self._tweens, object, goals, seconds, options)
end

--- Adds a control for a number.
---@param label string
---@param object any
---@param field any
---@param options? topple.SliderOptions
---@return topple.Control
function Scene:slider(label, object, field, options)
  check_self(self, "slider")
  return controls.slider(self._lesson, label, object, field, options)
end

--- Adds a control for a boolean.
---@param label string
---@param object any
---@param field any
---@return topple.Control
function Scene:toggle(label, object, field)
  check_self(self, "toggle")
  return controls.toggle(self._lesson, label, object, field)
end

---@param label string
---@param action fun()
---@return topple.Control
function Scene:button(label, action)
  check_self(self, "button")
  return controls.button(self._lesson, label, action)
end

--- Adds a live graph, with a line for each number that `measure` returns after each step.
---@param label string
---@param measure fun(): ...
---@param options? topple.PlotOptions
---@return topple.Plot
function Scene:plot(label, measure, options)
  check_self(self, "plot")
  return plot.new(self._lesson, label, measure, options)
end

--- Draws the fading path of a part.
---@param part topple.Part
---@param options? topple.TrailOptions
---@return topple.Trail
function Scene:trail(part, options)
  check_self(self, "trail")
  return trail.new(self._lesson, part, options)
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
  self._request = { action = "load", path = check.string(path, "scene:load: path"), args = compat.pack(...) }
end

--- The loop of `scene:run`.
---@param dt number
---@param seconds any
---@param done any
---@param step fun(): boolean False if no step could be taken.
---@return boolean was_done
function scene.run(dt, seconds, done, step)
  check.not_negative(seconds, "scene:run: seconds")
  if done ~= nil then check.callback(done, "scene:run: done") end
  for _ = 1, dt > 0 and math.floor(seconds / dt + 0.5) or 0 do
    if not step() then break end
    if done and done() then return true end
  end
  return false
end

--- For a scene that was run by `dofile`: the directory of the file that is making it.
---@return string
local function directory_of_caller()
  for level = 2, math.huge do
    local frame = debug.getinfo(level --[[@as integer]], "S")
    if not frame then break end
    local path = frame.source:match "^@(.*)"
    if path and path:find(check.library, 1, true) ~= 1 then return (files.split(path)) end
  end
  return ""
end

--- What `topple.scene` calls.
---@param spec topple.SceneSpec
---@return topple.Scene
function scene.new(spec)
  local values = check.fields(spec, "scene", "field", FIELDS)
  FIELDS.world(values.world, "scene.world")
  local self = { _values = values, _request = false, _directory = files.directory or directory_of_caller() }
  self._lesson, self._storage, self._tweens = Lesson.new(), storage.current or storage.new(), tweens.new()
  set_draw(self, values.draw)
  self._input = input.new(function()
    if self.world.dimensions ~= 3 then return nil end
    local screen = self._input.screen
    return self._camera_module.view(self._camera, screen.x, screen.y, 1):ray(self._input.mouse_screen:unpack())
  end, function() return self.resolution end)
  fit_camera(self)
  setmetatable(self, metatable)
  set_camera(self, values.camera)
  values.camera = nil
  return self
end

--- Converts what a file returned, a scene or a bare world, to a scene.
---@param value any
---@return topple.Scene?
function scene.from(value)
  if topple.type(value) == "world" then return scene.new { world = value } end
  return getmetatable(value) == metatable and value or nil
end

---@param self topple.Scene
---@return topple.Lesson
function scene.lesson(self) return self._lesson end

---@param name any
---@return boolean
function scene.is_method(name) return Scene[name] ~= nil end

---@param self topple.Scene
---@return topple.SceneRequest?
function scene.take_request(self)
  local request = self._request
  self._request = false
  return request or nil
end

return scene
