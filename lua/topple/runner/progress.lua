-- One line on the terminal that says how far a long run has got.
local host = require "topple.runner.host"

local QUIET_START, INTERVAL, BAR_LENGTH = 1, 0.1, 24
local WIPE = "\r\27[K"

--- To hold in a to-be-closed variable.
---@class topple.runner.Progress
---@field private total integer
---@field private began number
---@field private due number
---@field private is_shown? boolean
local Progress = {}
Progress.__index = Progress

---@param total integer Steps.
---@return topple.runner.Progress
function Progress.new(total)
  local now = host.seconds()
  local due = host.errors_go_to_terminal() and now + QUIET_START or math.huge
  return setmetatable({ total = total, began = now, due = due }, Progress)
end

---@param steps integer
function Progress:show(steps)
  local now = host.seconds()
  if now < self.due then return end
  self.due, self.is_shown = now + INTERVAL, true
  local share = steps / self.total
  local filled, left = math.floor(share * BAR_LENGTH), (now - self.began) * (1 - share) / share
  local bar = ("#"):rep(filled) .. ("-"):rep(BAR_LENGTH - filled)
  io.stderr:write(("%s[%s] %d of %d steps, %.0f s left\r"):format(WIPE, bar, steps, self.total, left))
end

function Progress:__close()
  if self.is_shown then io.stderr:write(WIPE) end
end

return Progress
