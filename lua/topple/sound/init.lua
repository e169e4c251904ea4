-- `scene:sound` and `scene:music`. Their checks and results are the same with and without an audio device, so a run
-- does not depend on the machine.
local check = require "topple.check"
local compat = require "topple.compat"
local files = require "topple.files"
local log = require "topple.log"
local properties = require "topple.properties"
local tone = require "topple.sound.tone"

local sound = {}

local MAX_CACHED = 256 -- clips for each scene; tones of ever-changing pitch would otherwise grow the cache for ever
local HEAD_LENGTH, LOUDEST, MAX_STARTED = 12, 1000, 4096
local SIGNATURES = { "^RIFF....WAVE", "^OggS", "^fLaC", "^FORM", "^ID3", "^\xff[\xe0-\xff]" }

---@class topple.SoundOptions
---@field volume? number 1 is as recorded.
---@field pitch? number 2 is an octave up, and twice as fast.
---@field pan? number From -1, on the left, to 1.
---@field loop? boolean

---@class topple.MusicOptions
---@field volume? number
---@field fade? number Seconds in which it comes in, and the music before it goes out.

local FADE = check.between(0, 3600)
local OPTIONS = { volume = check.not_negative, pitch = check.positive, pan = check.number, loop = check.boolean }
local MUSIC_OPTIONS = { volume = OPTIONS.volume, fade = FADE }

--- An audio device. The runner provides one through `set_output`.
---@class topple.sound.Backend
---@field has_speakers fun(): boolean
---@field load fun(bytes: string, streams: boolean): userdata?, string?
---@field play fun(sound: userdata, ...: any): integer
---@field change fun(voice: integer, volume: number, pitch: number, pan: number, is_paused: boolean)
---@field stop fun(voice: integer, fade: number)
---@field stop_all fun()
---@field pause_all fun(is_paused: boolean)

---@class topple.sound.Clip
---@field name string
---@field path? string Resolved.
---@field read fun(): string?, string?
---@field decoded? userdata|false

--- A sound that was started.
---@class topple.Voice
---@field volume number
---@field pitch number
---@field pan number
---@field paused boolean
---@field package _values table
---@field package _clip topple.sound.Clip
---@field package _loops boolean
---@field package _number integer|false The device's, once it has been heard.
local Voice = {}

---@type topple.sound.Backend?
local output
local is_muted = false

---@type topple.Voice?
local music

--- Those that loop and have not been stopped.
---@type table<topple.Voice, true>
local loops = {}

--- The numbers of the last voices that this scene started and that do not loop, to stop when it ends.
---@type table<integer, integer>
local started = {}

---@type table<topple.Scene, {count: integer, by_name: table<string, topple.sound.Clip>}>
local caches = setmetatable({}, { __mode = "k" })

---@param value number
---@param low number
---@param high number
local function clamp(value, low, high) return math.min(math.max(value, low), high) end

--- A damaged file is only a warning, since it is detected only on a machine with an audio device.
---@param backend topple.sound.Backend
---@param clip topple.sound.Clip
---@param streams boolean
---@return userdata|false
local function decode(backend, clip, streams)
  local bytes, reason = clip.read()
  local decoded
  if bytes then decoded, reason = backend.load(bytes, streams) end
  if not decoded then log.write(("cannot play '%s': %s"):format(clip.name, reason)) end
  return decoded or false
end

---@param voice topple.Voice
---@return number volume, number pitch, number pan, boolean is_paused
local function settings_of(voice)
  return math.min(voice.volume, LOUDEST), clamp(voice.pitch, 1 / 16, 16), clamp(voice.pan, -1, 1), voice.paused
end

---@param voice topple.Voice
---@param fade? number
local function start(voice, fade)
  if not output or is_muted or voice._number or not output.has_speakers() then return end
  local clip = voice._clip
  if clip.decoded == nil then clip.decoded = decode(output, clip, voice == music) end
  local decoded = clip.decoded
  if not decoded then return end
  local volume, pitch, pan, is_paused = settings_of(voice)
  voice._number = output.play(decoded, volume, pitch, pan, is_paused, voice._loops, fade or 0)
  if not voice._loops then started[voice._number % MAX_STARTED] = voice._number end
end

---@param name string
---@return fun(voice: topple.Voice, value: any)
local function setter(name)
  return function(voice, value)
    voice._values[name] = value
    if output and voice._number then output.change(voice._number, settings_of(voice)) end
  end
end

local metatable = properties.metatable {
  name = "voice",
  methods = Voice,
  fields = { volume = OPTIONS.volume, pitch = OPTIONS.pitch, pan = OPTIONS.pan, paused = check.boolean },
  getters = {},
  setters = { volume = setter "volume", pitch = setter "pitch", pan = setter "pan", paused = setter "paused" },
}

---@param clip topple.sound.Clip
---@param options topple.SoundOptions
---@return topple.Voice
local function new_voice(clip, options)
  local values = { volume = options.volume or 1, pitch = options.pitch or 1, pan = options.pan or 0, paused = false }
  local voice = { _values = values, _clip = clip, _loops = options.loop or false, _number = false }
  loops[voice] = options.loop or nil
  return setmetatable(voice, metatable)
end

---@param fade? number Seconds in which it dies away.
function Voice:stop(fade)
  if getmetatable(self) ~= metatable then check.fail "call it with a colon: voice:stop()" end
  fade = FADE(fade == nil and 0 or fade, "voice:stop: fade")
  if output and self._number then output.stop(self._number, fade) end
  loops[self], self._number = nil, false
  if self == music then music = nil end
end

---@param scene topple.Scene
---@param name string
---@param where string
---@return topple.sound.Clip
local function file_clip(scene, name, where)
  local path = files.resolve(name, rawget(scene, "_directory"))
  files.watch(path)
  local head, reason = files.peek(path, HEAD_LENGTH)
  if not head then check.fail("%s: cannot read '%s': %s", where, name, reason) end
  local is_sound = false
  for _, signature in ipairs(SIGNATURES) do is_sound = is_sound or tostring(head):find(signature) ~= nil end
  if not is_sound then check.fail("%s: '%s' is not a WAV, Ogg, FLAC, MP3 or AIFF file", where, name) end
  return { name = name, path = files.simplify(path), read = function() return files.peek(path) end }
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
  local clip = checked and { name = "a tone", read = function() return tone.render(checked) end }
    or file_clip(scene, name, "scene:sound")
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
  local voice = new_voice(find(scene, what), options)
  start(voice)
  return voice
end

--- The file that is already playing goes on, so that each level may name its music.
---@param scene topple.Scene
---@param path? string
---@param options? topple.MusicOptions
---@return topple.Voice?
function sound.play_music(scene, path, options)
  options = options == nil and {} or check.fields(options, "scene:music", "option", MUSIC_OPTIONS)
  local clip = path ~= nil and file_clip(scene, check.string(path, "scene:music: path"), "scene:music")
  if clip and music and music._clip.path == clip.path then
    music.volume, music.paused = options.volume or music.volume, false
    return music
  end
  if music then music:stop(options.fade) end
  if not clip then return nil end
  music = new_voice(clip, { volume = options.volume, loop = true })
  start(music, options.fade)
  return music
end

local function silence()
  if output then output.stop_all() end
  for voice in compat.pairs(loops) do voice._number = false end
end

--- Sets the audio backend. Without one, sounds are checked but not played.
---@param backend topple.sound.Backend?
function sound.set_output(backend)
  silence()
  output = backend
  for voice in compat.pairs(loops) do start(voice) end
end

--- Loops that are still going start again when the muting ends. Other sounds are dropped.
---@param muted boolean
function sound.set_muted(muted)
  if muted and not is_muted then silence() end
  is_muted = muted
  for voice in compat.pairs(loops) do start(voice) end
end

---@param paused boolean
function sound.set_paused(paused)
  if output then output.pause_all(paused) end
end

--- Stops all but the music.
function sound.end_scene()
  for _, number in compat.pairs(started) do
    if output then output.stop(number, 0) end
  end
  for voice in compat.pairs(loops) do
    if voice ~= music then voice:stop() end
  end
  started = {}
end

function sound.stop_all()
  silence()
  loops, started, music = {}, {}, nil
end

return sound
