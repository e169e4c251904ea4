-- Finds a scene's file, or a built-in demo, and runs it.
local scene = require "topple.scene"
local check = require "topple.runner.check"

local source = {}

local NO_SUCH_FILE, IS_A_DIRECTORY = 2, 21 -- errno

---@class topple.runner.Source
---@field path string
---@field name string With no directory and no extension.
---@field directory string Empty, or ending with a separator.
---@field text? string A built-in demo's. A file is read afresh on each run.

---@param path string
---@return boolean? is_file, string? reason, integer? errno
local function probe(path)
  local file <close>, unopened, open_errno = io.open(path, "rb")
  if not file then return nil, (tostring(unopened):sub(#path + 3)), open_errno end
  local _, unread, read_errno = file:read(0) --[[@as any, string?, integer?]]
  return not unread, unread, read_errno
end

--- A file comes before a demo of the same name.
---@param name string
---@param directory string What a relative path starts from.
---@param demos table<string, string>
---@return topple.runner.Source
function source.find(name, directory, demos)
  local is_absolute = name:find "^[/\\]" or name:find "^%a:[/\\]"
  local path = is_absolute and name or directory .. name
  local is_file, reason, errno = probe(path)
  if is_file then
    local parent, file = path:match "^(.-)([^/\\]*)$"
    return { path = path, name = file:gsub("%.lua$", ""), directory = parent }
  end
  if demos[name] and (errno == NO_SUCH_FILE or errno == IS_A_DIRECTORY) then
    return { path = ("demos/%s.lua"):format(name), name = name, directory = "", text = demos[name] }
  end

  local hint = ""
  if probe(path .. ".lua") then
    hint = (" (did you mean '%s.lua'?)"):format(name)
  elseif not name:find "[/\\.]" then
    local names = check.names(demos)
    hint = check.hint(name, names)
    if hint == "" then hint = (" (the demos are %s)"):format(table.concat(names, ", ")) end
  end
  error(("cannot open '%s': %s%s"):format(path, reason, hint), 0)
end

local searched = "" -- what the last scene added to package.path

---@param directory string
local function require_from(directory)
  local from, to = package.path:find(searched, 1, true)
  local others = from and package.path:sub(1, from - 1) .. package.path:sub(to + 1) or package.path
  searched = ("%s?.lua;%s?/init.lua;"):format(directory, directory)
  package.path = searched .. others
end

---@param found topple.runner.Source
---@param args table What the file gets as `...`.
---@return topple.Scene
function source.run(found, args)
  local chunk, problem
  if found.text then
    chunk, problem = load(found.text, "@" .. found.path, "t")
  else
    chunk, problem = loadfile(found.path, "t")
  end
  if not chunk then
    error(tostring(problem):find ":%d+:" and problem or ("%s: %s"):format(found.path, problem), 0)
  end

  require_from(found.directory)
  local result = chunk(table.unpack(args, 1, args.n))
  local made = scene.from(result)
  if made then return made end
  error(("%s: expected it to return a world or a topple.scene, got %s"):format(found.path, check.describe(result)), 0)
end

return source
