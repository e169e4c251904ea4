-- Draws a 2D world in LÖVE, under its current transform. See docs/love.md.
local Graphics = require "topple.love.graphics"
local check = require "topple.check"
local compat = require "topple.compat"
local joints = require "topple.love.joints"
local overlay = require "topple.love.overlay"
local parts = require "topple.love.parts"
local topple = require "topple"

local topple_love = {}

---@class topple.love.Options
---@field blend? number What `world:advance` returned; 1 by default.
---@field joints? boolean True by default.
---@field overlay? boolean|string|string[] True is all of them.

local OPTIONS = { blend = check.between(0, 1), joints = check.boolean, overlay = overlay.check }

---@param world topple.World
---@param options topple.love.Options
local function paint(world, options)
  love.graphics.setLineJoin "bevel"
  local g = Graphics.new(world, options.blend or 1)
  if not g then return end
  parts.draw(g, world)
  if options.joints ~= false then joints.draw(g, world) end
  if options.overlay then overlay.draw(g, world, options.overlay --[[@as table]]) end
end

--- Draws the world's parts, tile layers and joints. It leaves LÖVE's graphics state as it was.
---@param world topple.World
---@param options? topple.love.Options
function topple_love.draw(world, options)
  if not (love and love.graphics) then check.fail "topple.love.draw: it needs LÖVE's love.graphics" end
  if topple.type(world) ~= "world" then check.expected("topple.love.draw", "a world", world) end
  if check.through("topple.love.draw", function() return world.dimensions end, nil) ~= 2 then
    check.fail "topple.love.draw: expected a 2D world, got a 3D one"
  end
  check.through("topple.love.draw", function() return world.meter end, nil) -- it may be closed
  local checked = check.fields(options == nil and {} or options, "topple.love.draw", "option", OPTIONS)
  love.graphics.push "all"
  compat.finally(love.graphics.pop, paint, world, checked)
end

return topple_love
