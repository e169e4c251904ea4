-- The demos that are built into the runner.
local files = require "topple.files"
local host = require "topple.runner.host"

local demos = {}

--- The source of each, by name.
---@type table<string, string>
demos.sources = {}
for path, bytes in pairs(host.demo_files) do
  local name = path:match "^([^/]+)%.lua$"
  if name then demos.sources[name] = bytes end
end

--- For `files.read_built_in`.
---@param path string
---@return string?
function demos.read(path) return host.demo_files[files.simplify(path:sub(#files.BUILT_IN + 1))] end

return demos
