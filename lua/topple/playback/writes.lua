-- Keeps a replay from doing a script's writes again. While one runs, a file that the script writes, renames or removes
-- is a temporary copy, which the script reads back as if it were the real one; and no command is run.
local compat = require "topple.compat"
local files = require "topple.files"

local writes = {}

local real = {}
local is_diverting = false

--- The temporary file in the place of each path. It does not exist if the script has removed that path.
---@type table<string, string>
local copies = {}

--- The files that were opened on a copy. What is written to one after the replay goes to the real path too.
---@type table<file*, {path: string, appends: boolean}>
local stand_ins = setmetatable({}, { __mode = "k" })

local function remove_copies()
  for _, copy in compat.pairs(copies) do real.remove(copy) end
  copies = {}
end

---@param path string
---@param keeps_contents boolean
---@return string copy
local function copy_of(path, keeps_contents)
  local name = files.simplify(path)
  if copies[name] then return copies[name] end
  local copy, original = os.tmpname(), keeps_contents and real.open(path, "rb")
  copies[name] = copy
  real.remove(copy)
  if original then
    local file = assert(real.open(copy, "wb"))
    file:write(original:read "*a" or "")
    file:close()
    original:close()
  end
  return copy
end

---@param path any
---@return any path Where to write it now.
function writes.destination(path) return is_diverting and type(path) == "string" and copy_of(path, false) or path end

---@param path any
---@return any path Where to read it now.
function writes.source(path) return is_diverting and type(path) == "string" and copies[files.simplify(path)] or path end

local function open(path, mode)
  local is_write = is_diverting and type(path) == "string" and type(mode) == "string" and mode:find "[wa+]"
  if not is_write then return real.open(writes.source(path), mode) end
  local file, reason, errno = real.open(copy_of(path, mode:find "^[ra].*%+" ~= nil), mode)
  if file then stand_ins[file] = { path = path, appends = not mode:find "^[rw].*%+" } end
  return file, reason, errno
end

local function write(file, ...)
  local original = not is_diverting and stand_ins[file]
  if not original then return real.write(file, ...) end
  local place = file:seek()
  local target, reason, errno = real.open(original.path, original.appends and "ab" or "r+b")
  if not target then return nil, reason, errno end
  if not original.appends then target:seek("set", place) end
  real.write(target, ...)
  local is_written, problem = target:close()
  if not is_written then return nil, problem end
  return real.write(file, ...)
end

--- `replacement` is called in a replay, if the first argument is a string.
---@param library table
---@param name string
---@param replacement function
local function replace(library, name, replacement)
  local original = library[name]
  real[name], library[name] = original, function(...)
    if is_diverting and type((...)) == "string" then return replacement(...) end
    return original(...)
  end
end

--- For good, since a script may keep these functions in its own variables.
local function install()
  local methods = getmetatable(io.stdout).__index
  real.write, methods.write = methods.write, write
  rawset(io, "write", function(...) return write(io.output(), ...) end)
  replace(io, "open", open)
  replace(io, "output", function(path) return real.output(assert(open(path, "w"))) end)
  replace(io, "input", function(path) return real.input(writes.source(path)) end)
  replace(io, "lines", function(path, ...) return real.lines(writes.source(path), ...) end)
  replace(io, "popen", function(command, mode) return mode == "w" and io.tmpfile() or real.popen(command, mode) end)
  replace(os, "remove", function(path) return real.remove(copy_of(path, false)) or true end)
  replace(os, "rename", function(from, to) return real.rename(copy_of(from, true), copy_of(to, false)) end)
  replace(os, "execute", function() return true, "exit", 0 end)
  -- LuaJIT finalises only userdata.
  local proxy = rawget(_G, "newproxy") and rawget(_G, "newproxy")(true)
  if proxy then getmetatable(proxy).__gc = remove_copies end
  real.finaliser = proxy or setmetatable({}, { __gc = remove_copies })
end

---@param is_replay boolean
---@return boolean was_replay
function writes.divert(is_replay)
  if is_replay and not real.open then install() end
  local before = is_diverting
  is_diverting = is_replay
  return before
end

--- Forgets what an earlier run wrote.
writes.begin = remove_copies

return writes
