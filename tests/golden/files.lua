-- Checks topple_io on a platform that has no busted: maps, a model, saved worlds, encodings and compression.
-- usage: lua tests/golden/files.lua FOLDER
local topple = require "topple"
local file_io = require "topple_io"
local insides = require "topple.insides"

local folder = arg[1]

local function load_map(path)
  local world = topple.world { meter = 16 }
  require("topple.tiled").load(world, path)
  world:run(0.5)
  return world
end

local world = load_map "tests/data/tiled/tour.lua"
assert(#world:bodies() > 5)
local native_path = ("tests/data/tiled/tour.tmj"):gsub("/", package.config:sub(1, 1))
for _, path in ipairs { "tests/data/tiled/tour.tmx", native_path } do
  local twin = load_map(path)
  assert(insides[2].fingerprint(twin, "") == insides[2].fingerprint(world, ""), path)
end

local room = topple.world3d()
for _, spec in ipairs(require("topple.model").bodies "demos/assets/room.glb") do room:body(spec) end
assert(#room:bodies() > 5)

local path = folder .. "/é 世界.json"
for _, text in ipairs { "first", "second\r\n\26 é" } do
  world.data.text = text
  world:save(path)
  local loaded = topple.load(path)
  assert(loaded:hash() == world:hash() and loaded.data.text == text)
end
assert(select(2, pcall(world.save, world, folder .. "/missing/world.json")):find "No such file")
assert(select(2, pcall(topple.load, folder)):find "directory")

for bytes, text in pairs {
  ["\xef\xbb\xbf"] = "",
  ["\xef\xbb\xbfaé"] = "aé",
  ["\xff\xfea\0\xe9\0\x3d\xd8\0\xde"] = "aé😀",
  ["\xfe\xff\0a\0\xe9\xd8\x3d\xde\0"] = "aé😀",
  ["\xef\xbb\xbfa\xe9"] = false,
  ["\xff\xfea\0\x3d\xd8a\0"] = false,
  ["\xff\xfea"] = false,
} do
  local decoded, fault = file_io.decode_text(bytes)
  assert(text and decoded == text or not text and fault:find "it is not valid UTF", text or fault)
end

assert(file_io.inflate(file_io.decode_base64 "eJwrycxJLRkGGAD/MFP9", 200) == ("tile"):rep(50))
assert(file_io.unzstd(file_io.decode_base64 "KLUv/QRYXQAAIHRpbGUBAMEpRwR1ZOt8", 200) == ("tile"):rep(50))
