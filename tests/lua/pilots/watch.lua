-- Shows a demo being won by its pilot: `topple tests/lua/pilots/watch.lua hills`.
local source = require "topple.playback.source"

local name = ...
local pilots, pilot = require "common", require(name)
local demo = source.find(("../../../demos/%s.lua"):format(name), require("topple.files").directory, {})
return pilots.board(source.run(demo, { select(2, ...) }), pilot)
