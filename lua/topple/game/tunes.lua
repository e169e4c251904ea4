-- The built-in sounds: each is a few synthesised notes, one after another.
local check = require "topple.check"

local tunes = {}

---@param wave string
---@param seconds number
---@param volume number
---@param ... number Each note's frequency.
---@return table[]
local function melody(wave, seconds, volume, ...)
  local notes = {}
  for i, hertz in ipairs { ... } do notes[i] = { wave = wave, from = hertz, seconds = seconds, volume = volume } end
  return notes
end

local TUNES = {
  blip = melody("square", 0.08, 0.2, 660),
  coin = melody("square", 0.07, 0.18, 988, 1319),
  bonus = melody("triangle", 0.08, 0.45, 523, 659, 784, 1047),
  win = melody("square", 0.14, 0.22, 392, 523, 659, 784, 659, 784, 1047),
  lose = melody("triangle", 0.25, 0.5, 392, 330, 262, 196),
  jump = { { wave = "square", from = 220, to = 620, seconds = 0.14, volume = 0.18 } },
  shoot = { { wave = "saw", from = 1100, to = 200, seconds = 0.1, volume = 0.18 } },
  hurt = { { wave = "saw", from = 300, to = 70, seconds = 0.3, volume = 0.3 } },
  thud = { { wave = "sine", from = 150, to = 50, seconds = 0.12, volume = 0.7 } },
  crack = { { wave = "noise", from = 5000, to = 1200, seconds = 0.1, volume = 0.3 } },
  splash = { { wave = "noise", from = 1500, to = 6000, seconds = 0.35, volume = 0.2 } },
  boom = { { wave = "noise", from = 900, to = 60, seconds = 0.7, volume = 0.7 } },
}

---@param scene topple.Scene
---@param sound any A name from above, or what `scene:sound` takes.
---@param options? table
function tunes.play(scene, sound, options)
  local notes = TUNES[sound] or { sound }
  if type(sound) == "string" and not TUNES[sound] and not sound:find "[./]" then
    check.unknown("game:sound", "sound", sound, TUNES)
  end
  scene:sound(notes[1], options)
  for i = 2, #notes do scene.world:after((i - 1) * notes[1].seconds, function() scene:sound(notes[i], options) end) end
end

return tunes
