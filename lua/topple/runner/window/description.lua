-- Reads a scene's description from the comment at the top of its file.
local files = require "topple.files"

local description = {}

local LONG_HEADLINE = 56

---@class topple.runner.Description
---@field summary string The first paragraph.
---@field headline string Its first clause.
---@field controls? string The last, if it has the form "Key: what it does."

---@param text string
---@return topple.runner.Description
function description.text(text)
  local paragraphs = { {} }
  for line in files.strip_bom(text):gmatch "[^\n]*" do
    local words = line:match "^%-%- +(.-)%s*$" or line:match "^%-%-%s*$" and ""
    if not words then break end
    if words == "" then paragraphs[#paragraphs + 1] = {} else table.insert(paragraphs[#paragraphs], words) end
  end
  local last = #paragraphs > 1 and table.concat(paragraphs[#paragraphs], "  ") or ""
  local summary = table.concat(paragraphs[1], " "):gsub("`", "")
  local headline = (summary .. " "):match "^(.-)[.:;] " or summary
  if #headline > LONG_HEADLINE then headline = headline:match "^(................-), " or headline end
  return { summary = summary, headline = headline, controls = last:find "^[^.]+: " and last or nil }
end

---@type table<topple.playback.Source, topple.runner.Description>
local known = setmetatable({}, { __mode = "k" })

---@param source topple.playback.Source
---@return topple.runner.Description
function description.source(source)
  known[source] = known[source] or description.text(source.text or files.peek(source.path, 4096) or "")
  return known[source]
end

return description
