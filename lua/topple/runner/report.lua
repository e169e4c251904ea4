-- Exit statuses, and the formatting of errors for the author of a scene.
local check = require "topple.check"

local report = {}

report.SUCCESS, report.FAILURE, report.BAD_USAGE, report.NO_WINDOW = 0, 1, 2, 3 -- exit statuses

---@param problem any
---@return string
function report.text_of(problem)
  local metatable = getmetatable(problem)
  if type(problem) == "string" or type(metatable) == "table" and metatable.__tostring then return tostring(problem) end
  return "the scene raised " .. check.describe(problem)
end

--- A message handler for `xpcall`. Of the traceback it keeps the scene's own lines, where they add to the message.
---@param problem any
---@return string
function report.explain(problem)
  local text = report.text_of(problem)
  -- An error from a handler brings its traceback through `world:step`.
  if not text:find "\nstack traceback:" then text = debug.traceback(text, 2) end
  local message, traceback = text:match "^(.-)\nstack traceback:(.*)$"
  -- Drop a location inside Topple's own files, as when the scene has closed its world.
  if message:find(check.library, 1, true) == 1 then message = message:gsub("^.-:%d+: ", "") end

  local lines = { message }
  for line in traceback:gmatch "\n\t([^\n]+)" do
    local place = line:match "^(.-:%d+):"
    local is_new_location = place and not message:find(place .. ":", 1, true)
    if is_new_location and place:find(check.library, 1, true) ~= 1 and lines[#lines] ~= "  from " .. place then
      lines[#lines + 1] = "  from " .. place
    end
  end
  return table.concat(lines, "\n")
end

return report
