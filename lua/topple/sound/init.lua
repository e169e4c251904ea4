-- `scene:sound`. Its checks and results are the same with and without an audio device, so a run
-- does not depend on the machine.
local check = require "topple.check"
local files = require "topple.files"
local log = require "topple.log"
local tone = require "topple.sound.tone"

local sound = {}

local MAX_CACHED = 256 -- clips for each scene; tones of ever-changing pitch would otherwise grow the cache for ever
local HEAD_LENGTH = 12
local SIGNATURES = { "^RIFF....WAVE", "^OggS", "^fLaC", "^FORM", "^ID3", "^\xff[\xe0-\xff]" }

---@class topple.SoundOptions
---@field volume? number 1 is as recorded.
---@field pitch? number 2 is an octave up, and twice as fast.
---@field pan? number From -1, on the left, to 1.
---@field loop? boolean

local OPTIONS = {
  volume = check.not_negative,
  pitch = check.positive,
  pan = check.number,
  loop = check.boolean,
}

--- An audio device. The runner provides one through `set_output`.
---@class topple.sound.Backend
---@field has_speakers fun(): boolean
---@field decode_sound fun(bytes: string): userdata?, string?
---@field play_sound fun(sound: userdata, volume: number, pitch: number, pan: number, loops: boolean?): integer
---@field stop_sound fun(voice?: integer)
---@field pause_sounds fun(is_paused: boolean)

---@class topple.sound.Clip
---@field name string
---@field read fun(): string?, string?
---@field decoded? userdata|false

--- A sound that was started.
---@class topple.Voice
---@field package _clip topple.sound.Clip
---@field package _options topple.SoundOptions
---@field package _number? integer While it can be heard.
local Voice = {}
Voice.__index, Voice.__name = Voice, "voice"

---@type topple.sound.Backend?
local output
local is_muted, is_paused = false, false

--- Those that loop and have not been stopped.
---@type table<topple.Voice, true>
local loops = {}

---@type table<topple.Scene, {count: integer, by_name: table<string, topple.sound.Clip>}>
local caches = setmetatable({}, { __mode = "k" })

---@param value number
---@param low number
---@param high number
local function clamp(value, low, high) return math.min(math.max(value, low), high) end

--- A damaged file is only a warning, since it is detected only on a machine with an audio device.
---@param backend topple.sound.Backend
---@param clip topple.sound.Clip
---@return userdata|false
local function decode(backend, clip)
  local bytes, reason = clip.read()
  local decoded
  if bytes then decoded, reason = backend.decode_sound(bytes) end
  if not decoded then log.write(("cannot play '%s': %s"):format(clip.name, reason)) end
  return decoded or false
end

---@param voice topple.Voice
local function start(voice)
  if not output or is_muted or voice._number or not output.has_speakers() then return end
  local clip, options = voice._clip, voice._options
  if clip.decoded == nil then clip.decoded = decode(output, clip) end
  local decoded = clip.decoded
  if not decoded then return end
  local pitch, pan = clamp(options.pitch or 1, 1 / 16, 16), clamp(options.pan or 0, -1, 1)
  voice._number = output.play_sound(decoded, options.volume or 1, pitch, pan, options.loop)
  if is_paused and options.loop then output.pause_sounds(true) end
end

function Voice:stop()
  if getmetatable(self) ~= Voice then check.fail "call it with a colon: voice:stop()" end
  if output and self._number then output.stop_sound(self._number) end
  loops[self], self._number = nil, nil
end

---@param path string
---@param name string As the scene gave it.
local function check_file(path, name)
  files.watch(path)
  local head, reason = files.peek(path, HEAD_LENGTH)
  if not head then check.fail("scene:sound: cannot read '%s': %s", name, reason) end
  for _, signature in ipairs(SIGNATURES) do
    if tostring(head):find(signature) then return end
  end
  check.fail("scene:sound: '%s' is not a WAV, Ogg, FLAC, MP3 or AIFF file", name)
end

---@param scene topple.Scene
---@param what any
---@return topple.sound.Clip
local function find(scene, what)
  local name, checked = what, nil
  if type(what) == "table" then checked, name = tone.check(what, "scene:sound: tone") end
  if type(name) ~= "string" then check.expected("scene:sound", "a path or a tone", what) end

  local cache = caches[scene]
  if cache and cache.by_name[name] then return cache.by_name[name] end
  local clip
  if checked then
    clip = { name = "a tone", read = function() return tone.render(checked) end }
  else
    local path = files.resolve(name, rawget(scene, "_directory"))
    check_file(path, name)
    clip = { name = name, read = function() return files.peek(path) end }
  end
  if not cache or cache.count == MAX_CACHED then cache = { count = 0, by_name = {} } end
  caches[scene], cache.count, cache.by_name[name] = cache, cache.count + 1, clip
  return clip
end

---@param scene topple.Scene
---@param what string|topple.Tone
---@param options? topple.SoundOptions
---@return topple.Voice
function sound.play(scene, what, options)
  options = options == nil and {} or check.fields(options, "scene:sound", "option", OPTIONS)
  local voice = setmetatable({ _clip = find(scene, what), _options = options }, Voice)
  loops[voice] = options.loop or nil
  start(voice)
  return voice
end

local function silence()
  if output then output.stop_sound() end
  for voice in pairs(loops) do voice._number = nil end
end

--- Sets the audio backend. Without one, sounds are checked but not played.
---@param backend topple.sound.Backend?
function sound.set_output(backend)
  silence()
  output = backend
  for voice in pairs(loops) do start(voice) end
end

--- Loops that are still going start again when the muting ends. Other sounds are dropped.
---@param muted boolean
function sound.set_muted(muted)
  if muted and not is_muted then silence() end
  is_muted = muted
  for voice in pairs(loops) do start(voice) end
end

---@param paused boolean
function sound.set_paused(paused)
  is_paused = paused
  if output then output.pause_sounds(paused) end
end

function sound.stop_all()
  silence()
  loops = {}
end

return sound
