--- What most small games need around a scene: a score, a way to win or lose, a restart, sparks and sounds.
local topple = require "topple"
local check = require "topple.check"
local compat = require "topple.compat"
local effects = require "topple.game.effects"
local panel = require "topple.game.panel"
local tunes = require "topple.game.tunes"

--- It is also its scene's `data`, so a script keeps its own state in it.
---@class topple.Game
---@field scene topple.Scene What the file should return.
---@field score number It is shown once it has been assigned or added to.
---@field outcome? "won"|"lost"
---@field message? string What `win` or `lose` was told.
---@field help? string A line at the foot of the window.
---@field update? fun(dt: number, input: topple.Input) Called before each step, until there is an outcome.
---@field backdrop? fun(g: topple.Graphics)
---@field draw? fun(g: topple.Graphics)
---@field hud? fun(g: topple.Graphics)
---@field status? fun(): ... What to show beside the score: texts, and gauges as `{label, share}`.
---@field package _values table
---@field package _effects topple.game.Effects
---@field [string] any
local Game = {}

local CALLBACKS = { "update", "backdrop", "draw", "hud", "status" }
local FIELDS = { help = check.optional(check.string) }
for _, name in ipairs(CALLBACKS) do FIELDS[name] = check.optional(check.callback) end

local metatable = {}

function metatable.__index(self, key) return Game[key] or self._values[key] or key == "score" and 0 or nil end

function metatable.__newindex(self, key, value)
  if FIELDS[key] then
    self._values[key] = FIELDS[key](value, "game." .. key)
    return
  end
  if Game[key] then check.fail("game.%s is a method, and cannot be assigned", key) end
  -- Any other name may hold the script's state, but a misspelt callback would silently never run.
  local hint = type(value) == "function" and check.hint(key, CALLBACKS) or ""
  if hint ~= "" then check.fail("game: unknown callback '%s'%s", key, hint) end
  rawset(self, key, value)
end

---@param self any
---@param method string
local function check_self(self, method)
  if getmetatable(self) ~= metatable then check.fail("call it with a colon: game:%s(...)", method) end
end

--- Adds to the score, unless the game is over. With a position, the points float up from there.
---@param points number
---@param position? topple.VecLike
function Game:add(points, position)
  check_self(self, "add")
  check.number(points, "game:add: points")
  local at = position ~= nil and check.vector(position, "game:add: position")
  if self.outcome then return end
  self.score = self.score + points
  if at then self._effects:label((points > 0 and "+" or "") .. panel.number(points), at, {}) end
end

---@param self topple.Game
---@param method "win"|"lose"
---@param message? string
local function finish(self, method, message)
  check_self(self, method)
  check.optional(check.string)(message, ("game:%s: message"):format(method))
  if self.outcome then return end
  self.outcome, self.message = method == "win" and "won" or "lost", message
  self:sound(method)
end

--- Ends the game. Only the first `win` or `lose` counts.
---@param message? string
function Game:win(message) finish(self, "win", message) end

--- Ends the game. Only the first `win` or `lose` counts.
---@param message? string
function Game:lose(message) finish(self, "lose", message) end

--- Plays a built-in sound by its name, or anything that `scene:sound` takes.
---@param sound string|table
---@param options? table Those of `scene:sound`.
function Game:sound(sound, options)
  check_self(self, "sound")
  tunes.play(self.scene, sound, options)
end

--- Throws out sparks.
---@param position topple.VecLike
---@param options? topple.game.BurstOptions
function Game:burst(position, options)
  check_self(self, "burst")
  self._effects:burst(check.vector(position, "game:burst: position"), options or {})
end

--- Floats a text up from a place in the world.
---@param text string|number
---@param position topple.VecLike
---@param options? {color: topple.Color?}
function Game:label(text, position, options)
  check_self(self, "label")
  if type(text) ~= "number" then check.string(text, "game:label: text") end
  self._effects:label(tostring(text), check.vector(position, "game:label: position"), options or {})
end

--- The look and sound of an explosion. `topple.forces.explode` does the pushing.
---@param position topple.VecLike
---@param radius number
function Game:blast(position, radius)
  check_self(self, "blast")
  self._effects:blast(check.vector(position, "game:blast: position"), check.positive(radius, "game:blast: radius"))
  self.scene.camera:shake(radius / 12)
  self:sound "boom"
end

local game = {}

---@param spec table A scene's fields, with `help`, `status` and `score`.
---@return topple.Game
function game.new(spec)
  check.table(spec, "game.new")
  local self, scene_spec = setmetatable({ _values = {} }, metatable), { joints = false }
  for key, value in compat.pairs(spec) do
    if key == "score" then check.number(value, "game.score") end
    local is_own = FIELDS[key] or key == "score"
    local hint = is_own and "" or check.hint(key, { "help", "status" })
    if hint ~= "" then check.fail("game: unknown field '%s'%s", key, hint) end
    if is_own then self[key] = value else scene_spec[key] = value end
  end
  if spec.data ~= nil then check.fail "game.data: the game is its scene's data, so assign your fields to the game" end
  local scene = topple.scene(scene_spec --[[@as topple.SceneSpec]])
  if scene.world.dimensions ~= 2 then check.fail "game.world: expected a 2D world, got a 3D one" end
  self.scene, self._effects = scene, effects.new(scene.world)
  scene.data = self

  function scene.update(dt, input)
    if input:pressed { "r", "pad_start" } then scene:restart() end
    if self.update and not self.outcome then self.update(dt, input) end
  end
  function scene.backdrop(g)
    if self.backdrop then self.backdrop(g) end
  end
  function scene.draw(g)
    if self.draw then self.draw(g) end
    self._effects:draw(g)
  end
  function scene.hud(g)
    if self.hud then self.hud(g) end
    panel.draw(g, self)
  end
  return self
end

return game
