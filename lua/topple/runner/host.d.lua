---@meta _
-- What src/app/host.c gives the runner's Lua.

---@class topple.runner.Host
---@field version string
---@field demos table<string, string> The source of each built-in demo, by name.
---@field open_window fun(width: integer, height: integer): topple.runner.Display?, string?
---@field open_picture fun(width: integer, height: integer): topple.runner.Display?, string?
---@field next_event fun(): ("quit"|"key")?, string, boolean For a key, also SDL's name for it and whether it went down.
---@field seconds fun(): number

--- A window or a picture, to hold in a to-be-closed variable. Colours are red, green, blue and alpha in 0..1.
--- A figure is a flat list of world points, grown by a radius: one point is a circle, and two are a capsule.
---@class topple.runner.Display
local Display = {}

--- Starts a frame in a colour.
---@param ... number
---@return number width, number height In pixels.
function Display:begin(...) end

--- Puts a world point in the middle of the frame.
---@param x number
---@param y number
---@param scale_x number Pixels to the right for each unit.
---@param scale_y number Pixels down for each unit.
function Display:look(x, y, scale_x, scale_y) end

---@param world topple.World
---@param blend number
function Display:bodies(world, blend) end

--- Fills a convex figure with a colour.
---@param points number[]
---@param radius number
---@param is_piece boolean Whether it abuts others, with which it should show no seam.
---@param ... number
function Display:fill(points, radius, is_piece, ...) end

--- Outlines a figure in a colour. With no radius, one point is a dot and two are a line.
---@param points number[]
---@param radius number
---@param width number In pixels.
---@param ... number
function Display:stroke(points, radius, width, ...) end

--- Writes the frame so far as a PNG.
---@param path string
---@return true?, string? reason
function Display:save(path) end

function Display:present() end

---@param title string
function Display:set_title(title) end
