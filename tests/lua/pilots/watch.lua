-- Shows a demo being won by its pilot: `topple tests/lua/pilots/watch.lua hills`.
local name = ...
local here = debug.getinfo(1, "S").source:match "^@(.-)[^/\\]*$"
local scene = require("topple.testing").load(here .. "../../../demos/" .. name .. ".lua", { args = { select(2, ...) } })
return dofile(here .. "common.lua").board(scene, dofile(here .. name .. ".lua"))
