-- The script that main.c runs. Click to drop a ball; the title counts those that reach the cup.
local forces = require "topple.forces"
local topple = require "topple"

---@type fun(text: string)
local set_title = rawget(_G, "set_title") -- from main.c

local world = topple.world { bounds = { { -20, -20 }, { 20, 20 } } }
world:body { type = "static", box = { 8, 0.3 }, position = { -3, 1 }, angle = -0.25, color = "#8899aa" }
world:body { type = "static", chain = { 1, -2, 1.5, -5, 6.5, -5, 7, -1 }, color = "#ffcc00" }
local cup = world:body { type = "static", box = { 5, 2 }, position = { 4, -4 }, sensor = true, visible = false }
forces.buoyancy(world, { region = cup, density = 0.5, drag = 2 })

local caught = 0
set_title "Click to drop a ball"
cup:on("enter", function(_, ball)
  if ball.data.is_caught then return end
  ball.data.is_caught, caught = true, caught + 1
  set_title(("Caught %d"):format(caught))
end)
world:on("escape", function(ball) ball:remove() end)

---@param x number
---@param y number
local function on_click(x, y) world:body { circle = 0.4, position = { x, y }, color = "#ff5544" } end

return world, on_click
