std = "lua54"
max_line_length = 120
include_files = { "lua/**/*.lua", "demos/**/*.lua", "tests/**/*.lua", "scripts/**/*.lua" }
exclude_files = { "tests/data/tiled", "tests/fuzz/seeds" }

files["tests"] = { std = "+busted" }
files["tests/bench/peers/love"] = { std = "luajit", globals = { "love" } }
files["tests/bench/peers/love.lua"] = { std = "luajit", read_globals = { "love" } }

-- Type definitions name arguments and classes that nothing uses.
local definitions = { unused = false, unused_args = false, ignore = { "241" } }
files["lua/topple/types"] = definitions
files["**/*.d.lua"] = definitions
