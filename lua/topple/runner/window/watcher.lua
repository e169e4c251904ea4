-- Notices when a file that the scene read is saved.
local host = require "topple.runner.host"

local INTERVAL, SETTLING = 0.2, 0.05 -- seconds

---@class topple.runner.Watcher
---@field due number The time of the next poll.
---@field private stamps table<string, string>
---@field private changed? string A file that may still be being written.
---@field private saved? string
local Watcher = {}
Watcher.__index = Watcher

---@return topple.runner.Watcher
function Watcher.new() return setmetatable({ stamps = {}, due = 0 }, Watcher) end

---@param path string
function Watcher:add(path) self.stamps[path] = self.stamps[path] or host.stamp(path) end

--- The watched file that an error names. Lua puts "..." for the start of a long path.
---@param name string
---@return string?
function Watcher:complete(name)
  local ending = name:match "^%.%.%.(.+)"
  for path in pairs(self.stamps) do
    if path == name or ending and path:sub(-#ending) == ending then return path end
  end
end

--- An editor may save in several writes, so a change is reported only once the files have settled.
---@return string? saved The path.
function Watcher:poll()
  local now = host.seconds()
  if self.saved or now < self.due then return self.saved end
  local changed
  for path, before in pairs(self.stamps) do
    self.stamps[path] = host.stamp(path)
    if self.stamps[path] ~= before then changed = path end
  end
  self.saved, self.changed = not changed and self.changed or nil, changed
  self.due = now + (changed and SETTLING or INTERVAL)
  return self.saved
end

return Watcher
