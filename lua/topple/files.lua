-- File access for scenes: resolving relative paths, reading, and watching for live reload.
local love_filesystem = require "topple.love.filesystem"

local files = {}

local BYTE_ORDER_MARK = "\xef\xbb\xbf"

files.NO_SUCH_FILE, files.IS_A_DIRECTORY = 2, 21 -- errno

--- The path prefix of files that are built into the runner.
files.BUILT_IN = "demo:"

--- The directory of the current scene: empty, or ending with a separator. Nil outside a scene.
---@type string?
files.directory = nil

--- Set by the runner, to read the files that are built into it.
---@type (fun(path: string): string?, string?)?
files.read_built_in = nil

--- Set by the runner's window, and called with each file on disk that the scene depends on.
---@type fun(path: string)?
files.watcher = nil

--- Set by the runner, which has the image decoders. Given a resolved path, it returns why that cannot be drawn, or nil.
---@type (fun(path: string): string?)?
files.image_error = nil

---@param path string
---@return boolean
function files.is_built_in(path) return path:sub(1, #files.BUILT_IN) == files.BUILT_IN end

local is_built_in = files.is_built_in

---@param path string
local function is_absolute(path) return path:find "^[/\\]" ~= nil or path:find "^%a:[/\\]" ~= nil end

---@param path string
local function is_in_love(path) return love_filesystem.is_present() and not is_absolute(path) end

---@param path string
---@param directory? string By default the playing scene's.
---@return string
function files.resolve(path, directory)
  if is_absolute(path) or is_built_in(path) then return path end
  return (directory or files.directory or "") .. path
end

--- With forward slashes, and without the steps "." and "name/..".
---@param path string
---@return string
function files.simplify(path)
  local steps = {}
  for step in path:gmatch "[^/\\]+" do
    if step == ".." and #steps > 0 and steps[#steps] ~= ".." then
      steps[#steps] = nil
    elseif step ~= "." then
      steps[#steps + 1] = step
    end
  end
  return path:match "^/?" .. table.concat(steps, "/")
end

---@param path string
---@return string directory, string name
function files.split(path)
  local root = is_built_in(path) and files.BUILT_IN or ""
  local directory, name = path:sub(#root + 1):match "^(.-)([^/\\]*)$"
  return root .. directory, name
end

--- The path of a file that another one names, perhaps with backslashes.
---@param name string
---@param from string The other's path.
---@return string
function files.beside(name, from)
  local path = files.resolve((name:gsub("\\", "/")), (files.split(from)))
  -- There is no file system to resolve "." and ".." in a built-in path.
  return is_built_in(path) and files.BUILT_IN .. files.simplify(path:sub(#files.BUILT_IN + 1)) or path
end

--- Reloads the scene when the file is changed or created, if there is a watcher.
---@param path string Resolved.
function files.watch(path)
  if files.watcher and not is_built_in(path) then files.watcher(path) end
end

--- Reads without watching.
---@param path string Resolved.
---@param length? integer By default all of it.
---@return string? bytes, string? reason, integer? errno
function files.peek(path, length)
  if is_built_in(path) and files.read_built_in then
    local bytes = files.read_built_in(path)
    if bytes then return bytes end
    return nil, "No such file is built in", files.NO_SUCH_FILE
  end
  if is_in_love(path) then return love_filesystem.read(files.simplify(path), length) end
  local file, unopened, open_errno = io.open(path, "rb")
  if not file then return nil, (tostring(unopened):sub(#path + 3)), open_errno end
  local bytes, unread, read_errno = file:read(length or "*a")
  file:close()
  if unread then return nil, unread, read_errno end
  return bytes or ""
end

---@param path string Resolved.
---@return string? bytes, string? reason, integer? errno
function files.read(path)
  files.watch(path)
  return files.peek(path)
end

---@return any module, string? reason The C module topple_io, or nil if it is not installed.
function files.find_io()
  local is_found, module = pcall(require, "topple_io")
  if is_found then return module end
  return nil, "it needs the module topple_io, which is built where Expat, Jansson, zlib and zstd are found"
end

--- As `peek`, but it takes only a regular file, of up to 256 MB. It needs topple_io.
---@param path string Resolved.
---@return string? bytes, string? reason
function files.peek_data(path)
  return ((is_built_in(path) or is_in_love(path)) and files.peek or require("topple_io").read_file)(path)
end

--- The same with watching, for a path that a map or a model gives.
---@param path string Resolved.
---@return string? bytes, string? reason
function files.read_data(path)
  files.watch(path)
  return files.peek_data(path)
end

--- Replaces a file whole, or not at all. It needs topple_io.
---@param path string Resolved.
---@param bytes string
---@return true? done, string? reason
function files.write(path, bytes)
  local module, lack = files.find_io()
  if not module then return nil, lack end
  if not is_in_love(path) then return module.write_file(path, bytes) end
  local place, reason = love_filesystem.place_to_write(files.simplify(path))
  if not place then return nil, reason end
  return module.write_file(place, bytes)
end

--- Raises an error with the path and the reason if a write failed.
---@generic T
---@param path string
---@param done T?
---@param reason string?
---@return T done
function files.must_write(path, done, reason)
  return done or error(("cannot write '%s': %s"):format(path, reason), 0)
end

---@param text string
---@return string
function files.strip_bom(text)
  return text:sub(1, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK and text:sub(#BYTE_ORDER_MARK + 1) or text
end

--- Compiles the text of a Lua file, or raises an error that names the file.
---@param text string
---@param path string
---@return function
function files.compile(text, path)
  if text:find "^\xff\xfe" or text:find "^\xfe\xff" then error(path .. ": it is UTF-16; save it as UTF-8", 0) end
  local chunk, problem = load(files.strip_bom(text):gsub("^#[^\r\n]*", ""), "@" .. path, "t")
  return chunk or error(tostring(problem):find ":%d+:" and problem or ("%s: %s"):format(path, problem), 0)
end

return files
