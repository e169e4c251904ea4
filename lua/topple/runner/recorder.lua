-- Keeps a recording's file up to date while it is made, so that a run that is killed still leaves one.
local files = require "topple.runner.files"
local host = require "topple.runner.host"
local recording = require "topple.runner.recording"

---@class topple.runner.Recorder
---@field private path string
---@field private header? string What the file starts with.
---@field private events? topple.runner.Event[] The list that it follows. Cutting a tape makes a new one.
---@field private written integer
local Recorder = {}
Recorder.__index = Recorder

---@param path string
---@return topple.runner.Recorder
function Recorder.new(path) return setmetatable({ path = path, written = 0 }, Recorder) end

--- Raises an error if the path holds anything but a recording, since that is likely a slip on the command line.
---@param path string
function Recorder.check(path)
  local start = select(2, host.stamp(path)) and files.peek(path, 4096) or ""
  if start:find "%S" and not start:find "topple%s+recording" then
    error(("--record: '%s' exists, and is not a recording"):format(path), 0)
  end
end

---@private
---@param mode "wb"|"ab"
---@param text string
function Recorder:write(mode, text)
  local file, problem = io.open(self.path, mode)
  if file then
    local _, unwritten = file:write(text)
    local _, unclosed = file:close()
    problem = unwritten or unclosed
  else
    problem = tostring(problem):sub(#self.path + 3)
  end
  if problem then error(("cannot write '%s': %s"):format(self.path, problem), 0) end
end

---@param tape topple.runner.Recording
function Recorder:keep_up(tape)
  if tape.length == 0 or tape.events == self.events and #tape.events == self.written then return end
  if select(2, host.stamp(self.path)) == false then return end -- a pipe cannot be written twice
  local header = recording.header(tape)
  local goes_on = header == self.header and tape.events == self.events
  local lines = { goes_on and "" or header }
  for i = goes_on and self.written + 1 or 1, #tape.events do lines[#lines + 1] = recording.line(tape.events[i]) end
  self:write(goes_on and "ab" or "wb", table.concat(lines))
  self.header, self.events, self.written = header, tape.events, #tape.events
end

---@param tape topple.runner.Recording
function Recorder:finish(tape) self:write("wb", recording.format(tape)) end

return Recorder
