-- Lets `require` look beside the playing scene's file first.
local compat = require "topple.compat"
local files = require "topple.files"

local modules = {}

---@type table<string, true>
local scene_modules = {}

---@param name string
---@return function|string|nil loader, string? path
local function search(name)
  if not files.directory then return nil end
  local stem = files.directory .. name:gsub("%.", "/")
  local candidates = { stem .. ".lua", stem .. "/init.lua" }
  for _, path in ipairs(candidates) do
    local text = files.read(path)
    if text then
      scene_modules[name] = true
      return files.compile(text, path), path
    end
  end
  local elsewhere = package.searchpath(name, package.path)
  if elsewhere then files.watch(elsewhere) end
  return ("no file '%s'\n\tno file '%s'"):format(compat.unpack(candidates))
end

--- Begins a run: unloads the modules that the previous run found beside its scene.
function modules.begin()
  for name in compat.pairs(scene_modules) do package.loaded[name] = nil end
  scene_modules = {}
  for _, searcher in ipairs(compat.searchers) do
    if searcher == search then return end
  end
  table.insert(compat.searchers, 2, search)
end

return modules
