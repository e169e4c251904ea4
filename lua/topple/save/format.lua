-- What the writer and the reader of saved worlds agree on. docs/saving.md describes the format.
local topple = require "topple"

local format = {
  NAME = "topple world",
  VERSION = 2,
  MAGIC = "TOPL", -- begins an encoded world, which ends with a checksum of all before it
  LEAST_TOTAL = 1e-10, -- of a body's mass; a part's share of a total may be less than can be given
  MAX_NESTING = 128,
  --- The types that a key in `data` may have.
  IS_KEY = { boolean = true, number = true, string = true, body = true, part = true, joint = true, liquid = true },
}

---@alias topple.Handle topple.Part|topple.Joint|topple.Liquid

--- What the C module shows of one dimension's worlds, beyond the API.
---@class topple.Insides
---@field world fun(spec: table): topple.World
---@field own_fields fun(object: topple.World|topple.Handle): string[]
---@field layers fun(world: topple.World): string[]
---@field name_layers fun(world: topple.World, names: any)
---@field set_loading fun(world: topple.World, is_loading: boolean)
---@field set_clock fun(world: topple.World, time: any, steps: any)
---@field set_id fun(object: topple.Handle, id: any)
---@field last_id fun(world: topple.World): integer
---@field set_last_id fun(world: topple.World, id: any)
---@field own_default fun(part: topple.Part, name: string)
---@field frames fun(joint: topple.Joint): table
---@field set_frames fun(joint: topple.Joint, frames: any)
---@field add_drops fun(liquid: topple.Liquid, positions: any, velocities: any)
---@field write_memory fun(world: topple.World): string
---@field read_slots fun(world: topple.World, memory: string): integer? Before it is built. Nil for another engine's.
---@field lingering fun(world: topple.World): topple.Part[] Removed parts whose exits may be still to tell.
---@field read_memory fun(world: topple.World, memory: string, skipped: integer, lingering: topple.Part[]) After.
---@field fingerprint fun(world: topple.World, memory: string): string A hash that shows an edit of either.
---@field warm_up fun(world: topple.World, hints: table[], is_old: boolean) Each hint has a body and its state.
---@field bearing fun(body: topple.Body): boolean, integer Whether it sleeps on something; its multiple of substeps.
---@field keep_state fun(hook: table, state: table) A restore brings back the table's fields while the hook is alive.
---@field maps fun(world: topple.World): topple.tiled.Record[]? Nil for a world of the other dimension.
---@field set_maps fun(world: topple.World, maps: topple.tiled.Record[]) A restore brings back the list that it had.
---@field keep_volume fun(world: topple.World, cells: table, elements: table, spacing: number, drag: number): number?
---@field data_holders fun(world: topple.World): topple.Handle[]
---@field last_layers fun(removed: topple.Part): string|string[]
---@field make_removed fun(world: topple.World, fields: table): topple.Handle
---@field link_removed fun(removed: topple.Handle, data: any, body: any)
---@field check_changeable fun(part: topple.Part, where: string, is_for_body: boolean)
---@field parts_near fun(part: topple.Part, min: topple.Vec, max: topple.Vec): topple.Part[] Of its body, with repeats.
---@field move_joint_end fun(joint: topple.Joint, side: "a"|"b", part: topple.Part)
---@field faces fun(part: topple.Part): topple.Vec[][] In 3D, and in the world.
---@field figures fun(world: topple.World, into: number[], min, max, blend: number, colliders: boolean): integer 2D.
---@field pictured fun(world: topple.World): topple.Part[] 2D. The parts that have images.
---@field transform fun(part: topple.Part, blend: number): number, number, number, number, number, number 2D.
---@field has_own_color fun(part: topple.Part): boolean 2D.
---@field world_types table<string, string>
---@field part_types table<string, string>
---@field joint_types table<string, string>
---@field liquid_types table<string, string>

--- A value that is already in its syntax, or a list of nodes. One with `keys` is an object.
---@alias topple.Node string|{ keys?: string[], [integer]: topple.Node }

--- A way to write nodes: as JSON, or packed.
---@class topple.Syntax
---@field null string
---@field boolean fun(value: boolean): string
---@field string fun(text: string): string It is UTF-8.
---@field bytes fun(bytes: string): string
---@field number fun(number: number): string It is finite, and keeps its type and all its bits.
---@field single fun(number: number): string It keeps those of a 32-bit float.
---@field list fun(nodes: topple.Node[]): topple.Node Of a few numbers.
---@field tagged fun(tag: string, node: topple.Node): topple.Node An object whose one key is "$" and the tag.
---@field text fun(node: topple.Node): string

--- Adds a field to an object, and returns the object.
---@param object table
---@param key string
---@param node topple.Node
---@return table
function format.put(object, key, node)
  object[#object + 1], object.keys[#object + 1] = node, key
  return object
end

--- Whether it is an integer past 2^53 under LuaJIT, whose numbers cannot hold one.
---@param value any
---@return boolean
function format.is_wide(value) return type(value) == "userdata" and getmetatable(value) == "topple.integer" end

--- Its `topple.type`, or else its Lua type.
---@param value any
---@return string
function format.kind(value) return topple.type(value) or format.is_wide(value) and "number" or type(value) end

local Fault = {}

--- The key path to the current value, for errors. A handle in it is shown by its `tostring`.
---@class topple.KeyPath
---@field [integer] any
local KeyPath = {}
KeyPath.__index = KeyPath

---@return topple.KeyPath
function format.key_path() return setmetatable({}, KeyPath) end

--- Calls `visit` one key further on.
---@param key any
---@param visit function
---@return any, any
function KeyPath:at(key, visit, ...)
  self[#self + 1] = key
  local first, second = visit(...)
  self[#self] = nil
  return first, second
end

---@return string
function KeyPath:place()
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
function KeyPath:fail(message) format.fail(#self > 0 and self:place() .. ": " .. message or message) end

--- Returns what `work` does, or nil and the cause that it gave to `fail`. Other errors pass through.
---@param work function
---@return any result, string? cause
function format.attempt(work, ...)
  local ok, result = pcall(work, ...)
  if ok then return result end
  if getmetatable(result) ~= Fault then error(result, 0) end
  return nil, result.message
end

return format
