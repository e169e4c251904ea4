-- What the fuzzers of file readers share. Files are kept in a table, so no input can name one on the disk.
local files = require "topple.files"
local topple_io = require "topple_io"

local reader = { files = {}, read_from_disk = topple_io.read_file }

local function read(path)
  if reader.files[path] then return reader.files[path] end
  return nil, "No such file or directory", files.NO_SUCH_FILE
end

topple_io.read_file, files.peek = read, read

function topple_io.write_file(path, bytes)
  reader.files[path] = bytes
  return true
end

--- A refusal must name the file, and must not be a slip of the reader's own.
function reader.check_refusal(message, path)
  assert(type(message) == "string" and message:find(path, 1, true), message)
  assert(not message:find "lua/topple/[%w_/]+%.lua:%d+:", message)
end

--- What was read must be a world that can be stepped.
function reader.check_world(world)
  world:audit()
  local stepped, message = pcall(world.step, world)
  assert(stepped or message:find "limit", message)
  world:audit()
  for _, body in ipairs(world:bodies()) do assert(body.position == body.position, "a position is NaN") end
end

return reader
