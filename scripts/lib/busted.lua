-- Starts busted in this interpreter. The `busted` command may belong to another version of Lua.
require "busted.runner" { standalone = false }
