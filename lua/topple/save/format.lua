-- What the writer and the reader of saved worlds agree on. docs/saving.md describes the format.
local format = {
  NAME = "topple world",
  VERSION = 1,
  MAX_NESTING = 128,
}

--- What the C module shows of one dimension's worlds, beyond the API.
---@class topple.Insides
---@field world fun(spec: table): topple.World
---@field own_fields fun(object: topple.World|topple.Part|topple.Joint): string[]
---@field layers fun(world: topple.World): string[]
---@field name_layers fun(world: topple.World, names: any)
---@field set_grounded fun(body: topple.Body)
---@field set_loading fun(world: topple.World, is_loading: boolean)
---@field set_clock fun(world: topple.World, time: any, steps: any)
---@field set_id fun(object: topple.Part|topple.Joint, id: any)
---@field last_id fun(world: topple.World): integer
---@field set_last_id fun(world: topple.World, id: any)
---@field own_default fun(part: topple.Part, name: string)
---@field frames fun(joint: topple.Joint): table
---@field set_frames fun(joint: topple.Joint, frames: any)
---@field world_types table<string, string>
---@field part_types table<string, string>
---@field joint_types table<string, string>

local Fault = {}

--- The keys that lead to the value in hand, for errors. A table among them is put in as its `tostring`.
---@class topple.Trail
---@field [integer] any
local Trail = {}
Trail.__index = Trail

---@return topple.Trail
function format.trail() return setmetatable({}, Trail) end

--- Calls `visit` one key further on.
---@param key any
---@param visit function
---@return any, any
function Trail:at(key, visit, ...)
  self[#self + 1] = key
  local first, second = visit(...)
  self[#self] = nil
  return first, second
end

---@return string
function Trail:place()
  local steps = {}
  for i = 1, #self do
    local key = self[i]
    if type(key) == "userdata" then
      steps[i] = tostring(key)
    elseif type(key) ~= "string" then
      steps[i] = "[" .. tostring(key) .. "]"
    elseif key:find "^[%a_][%w_]*$" then
      steps[i] = (i > 1 and "." or "") .. key
    else
      steps[i] = ("[%q]"):format(key:sub(1, 60))
    end
  end
  if #steps <= 24 then return table.concat(steps) end
  return table.concat(steps, "", 1, 12) .. " ... " .. table.concat(steps, "", #steps - 7)
end

--- Ends the save or the load.
---@param message string
function format.fail(message) error(setmetatable({ message = message }, Fault)) end

---@param message string
function Trail:fail(message) format.fail(#self > 0 and self:place() .. ": " .. message or message) end

--- Returns what `work` does, or nil and the cause that it gave to `fail`. Other errors pass through.
---@param work function
---@return any result, string? cause
function format.attempt(work, ...)
  local ok, result = pcall(work, ...)
  if ok then return result end
  if getmetatable(result) ~= Fault then error(result, 0) end
  return nil, result.message
end

--- In a scene, a path is relative to the scene's file.
---@param path string
---@return string
function format.resolve(path)
  local files = package.loaded["topple.runner.files"]
  return files and files.resolve(path) or path
end

return format
