-- Warnings and errors for the user.
local log = {}

--- Writes a line to stderr, after whatever has been printed so far.
---@param message string
function log.write(message)
  io.stdout:flush()
  io.stderr:write("topple: ", message, "\n")
end

return log
