---@meta topple.runner.solids.native
-- What src/runner/render/3d/module.c gives the runner's Lua.

local native = {}

---@class topple.runner.SolidOptions
---@field dim? boolean Dims the bodies, so that marks stand out.
---@field outlines? boolean
---@field sleep? boolean
---@field selected? topple.Part
---@field links topple.runner.Link[]

--- Draws a 3D world's bodies over the frame so far.
---@param g topple.Graphics Any that is open: its scene has the images.
---@param world topple.World
---@param view topple.camera.View3d
---@param blend number
---@param options topple.runner.SolidOptions
function native.paint(g, world, view, blend, options) end

--- Seven numbers for each: its point, its normal, and the size of the smaller shape.
---@param world topple.World
---@return number[]
function native.contacts(world) end

return native
