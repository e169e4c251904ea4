-- Shows a demo being won by its pilot: `topple tests/lua/pilots/watch.lua hills`.
local source = require "topple.runner.source"

local name = ...
local pilots, pilot = require "common", require(name)
local here = require("topple.runner.files").directory
return pilots.board(source.run(source.find(("../../../demos/%s.lua"):format(name), here, {}), { select(2, ...) }), pilot)
