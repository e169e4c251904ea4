-- What Lua 5.4 and LuaJIT do differently. The rest of the library uses only what both have, and these.

---@class topple.Compat
---@field pack fun(...): table Lua 5.4's `table.pack`.
---@field unpack fun(list: table, first?: integer, last?: integer): ... And its `table.unpack`.
---@field to_bytes fun(format: string, ...): string `string.pack`, with only the options < > B i4 I4 f d c4 s4 x.
---@field from_bytes fun(format: string, bytes: string, at?: integer): ... `string.unpack`, with the same.
---@field is_integer fun(value: any): boolean LuaJIT has no subtypes, so there 1.0 is one too.
---@field to_integer fun(number: number): integer? Nil unless it is whole.
---@field is_utf8 fun(text: string): boolean
---@field searchers function[] Of `require`.
---@field random function Lua 5.4's `math.random`: the same numbers from the same seed.
---@field randomseed function And its `math.randomseed`.
---@field finally fun(cleanup: function, action: function, ...): ... Calls `action`, then `cleanup` even after an error.
---@field stop_compiler fun(): function Drops LuaJIT's compiled code, and makes no more until the result is called.
---@field side_table fun(): table Keyed by worlds or handles, and keeps none alive even if its value refers to it.
local compat = _VERSION == "Lua 5.1" and require "topple.compat.luajit" or require "topple.compat.lua54"

-- For the library's loops. LuaJIT compiles a `for` that names `pairs` or `next` itself to a special instruction, and
-- then the loop can end early or skip a key: LuaJIT's issues 827, which LÖVE 11.4 has, and 1510.
compat.pairs, compat.next = pairs, next

return compat
