-- Sparks, flashes and floating text. Each is drawn from its age alone, so none costs anything in a step.
local topple = require "topple"
local check = require "topple.check"

---@class topple.game.BurstOptions
---@field count? integer 12 by default.
---@field color? topple.Color
---@field speed? number Of the fastest; 5 m/s by default.
---@field size? number Each one's first radius; 0.1 m by default.
---@field life? number Seconds; 0.6 by default.
---@field gravity? number The share of the world's gravity that they feel; 1 by default.

---@class topple.game.Effect
---@field born number
---@field life number
---@field draw fun(g: topple.Graphics, age: number, left: number) `left` falls from 1 to 0 over its life.

---@class topple.game.Effects
---@field world topple.World
---@field list topple.game.Effect[]
---@field made integer
local Effects = {}
Effects.__index = Effects

local MAX_EFFECTS, MAX_SPARKS = 400, 1000
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5)) -- scatters sparks evenly, and leaves `math.random` to the game

local BURST = {
  count = check.that(("a whole number from 0 to %d"):format(MAX_SPARKS), function(value)
    return type(value) == "number" and value % 1 == 0 and value >= 0 and value <= MAX_SPARKS
  end),
  color = check.color,
  speed = check.not_negative,
  size = check.positive,
  life = check.positive,
  gravity = check.number,
}

---@param life number
---@param draw fun(g: topple.Graphics, age: number, left: number)
function Effects:add(life, draw)
  local list, now = self.list, self.world.time
  while list[1] and (#list >= MAX_EFFECTS or list[1].born + list[1].life < now) do table.remove(list, 1) end
  list[#list + 1], self.made = { born = now, life = life, draw = draw }, self.made + 1
end

---@param position topple.Vec
---@param options topple.game.BurstOptions
function Effects:burst(position, options)
  local own, meter = check.fields(options, "game:burst", "option", BURST), self.world.meter
  local count, speed, size = own.count or 12, own.speed or (5 * meter), own.size or (0.1 * meter)
  local style, first = { color = own.color or "#ffd24a", fill = true }, self.made * 7
  local fall = self.world.gravity * ((own.gravity or 1) / 2)
  self:add(own.life or 0.6, function(g, age, left)
    local x, y = position.x + fall.x * age * age, position.y + fall.y * age * age
    for i = first + 1, first + count do
      local reach = speed * age * (0.25 + 0.75 * (i * 0.7549 % 1))
      g:circle(x + reach * math.cos(i * GOLDEN_ANGLE), y + reach * math.sin(i * GOLDEN_ANGLE), size * left ^ 0.5, style)
    end
  end)
end

---@param text string
---@param position topple.Vec
---@param options table
function Effects:label(text, position, options)
  local color = check.fields(options, "game:label", "option", { color = check.color }).color or "white"
  local up = self.world.y_down and -1 or 1
  self:add(0.9, function(g, age, left)
    local zoom = g.height / 720
    g:text(text, position + topple.vec(0, up * (14 + 50 * age) * zoom / g.scale), {
      size = 22 * zoom, pixels = true, font = "bold", align = "center", valign = "middle", shadow = true,
      color = color, alpha = math.min(1, 3 * left),
    })
  end)
end

---@param position topple.Vec
---@param radius number
function Effects:blast(position, radius)
  self:burst(position, { count = 14, color = "#55505a80", speed = radius, size = radius / 4, life = 0.9, gravity = 0 })
  self:add(0.35, function(g, _, left)
    local reach = radius * (1 - 0.8 * left * left)
    g:circle(position, reach, { color = "#ff9a3c", fill = true, alpha = 0.7 * left })
    g:circle(position, 0.6 * reach, { color = "#fff3b0", fill = true, alpha = left })
  end)
  self:burst(position, { count = 30, speed = 3 * radius, size = radius / 25, gravity = 0.5 })
end

---@param g topple.Graphics
function Effects:draw(g)
  local now = self.world.time - (1 - g.blend) * self.world.dt
  for _, effect in ipairs(self.list) do
    local age = now - effect.born
    if age >= 0 and age < effect.life then effect.draw(g, age, 1 - age / effect.life) end
  end
end

local effects = {}

---@param world topple.World
---@return topple.game.Effects
function effects.new(world) return setmetatable({ world = world, list = {}, made = 0 }, Effects) end

return effects
