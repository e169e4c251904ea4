-- Snapshots of the world along a run. They hold no Lua state, so they serve only as previews while scrubbing.
local topple = require "topple"

local FIRST_SPACING, MAX_FRAMES, MAX_BYTES = 6, 400, 96 << 20
local BYTES_PER_STEP = 200000 -- what may be copied on average, so that a large world is not slowed

---@class topple.runner.Keyframe
---@field steps integer
---@field bytes integer
---@field snapshot topple.Snapshot
---@field spec topple.SceneSpec

---@class topple.runner.Keyframes
---@field private frames topple.runner.Keyframe[]
---@field private bytes integer
---@field private spacing integer
---@field private due integer
local Keyframes = {}
Keyframes.__index = Keyframes

---@return topple.runner.Keyframes
function Keyframes.new()
  return setmetatable({ frames = {}, bytes = 0, spacing = FIRST_SPACING, due = 0 }, Keyframes)
end

---@private
function Keyframes:thin_out()
  local kept = {}
  self.bytes, self.spacing = 0, self.spacing * 2
  for i = 1, #self.frames, 2 do
    kept[#kept + 1], self.bytes = self.frames[i], self.bytes + self.frames[i].bytes
  end
  self.frames = kept
end

---@param scene topple.Scene
---@return table
local function camera_of(scene)
  local camera = scene.camera --[[@as table]]
  if scene.world.dimensions == 3 then
    return { position = camera.position, target = camera.target, fov = camera.fov }
  end
  return { position = camera.position, height = camera.height, bounds = camera.bounds }
end

---@param player topple.playback.Player
function Keyframes:capture_if_due(player)
  if player.steps < self.due or player.scene.paused and #self.frames > 0 then return end
  local scene, world = player.scene, player.scene.world
  local bytes = world:stats().bytes
  self.due = player.steps + math.max(self.spacing, bytes // BYTES_PER_STEP)
  if bytes > MAX_BYTES // 4 then return end
  local spec = { world = world, background = scene.background, joints = scene.joints, camera = camera_of(scene) }
  table.insert(self.frames, { steps = player.steps, bytes = bytes, snapshot = world:snapshot(), spec = spec })
  self.bytes = self.bytes + bytes
  if #self.frames > MAX_FRAMES or self.bytes > MAX_BYTES then self:thin_out() end
end

--- Calls `show` with a scene of the bodies as they were at about that step, and then puts them back.
---@param steps integer
---@param show fun(scene: topple.Scene)
---@return boolean was_shown
function Keyframes:visit(steps, show)
  local nearest = self.frames[1]
  for _, keyframe in ipairs(self.frames) do
    if math.abs(keyframe.steps - steps) < math.abs(nearest.steps - steps) then nearest = keyframe end
  end
  if not nearest then return false end
  local world = nearest.spec.world
  local is_open, present = pcall(world.snapshot, world)
  if not is_open then return false end
  world:restore(nearest.snapshot)
  show(topple.scene(nearest.spec))
  world:restore(present)
  return true
end

return Keyframes
