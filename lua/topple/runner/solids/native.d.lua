---@meta topple.runner.solids.native
-- What src/runner/render/3d/module.c gives the runner's Lua.

local native = {}

---@class topple.runner.SolidOptions
---@field dim? boolean Dims the bodies, so that marks stand out.
---@field outlines? boolean
---@field sleep? boolean
---@field selected? topple.Part
---@field is_check? boolean
---@field links topple.runner.Link[]
---@field models fun(path: string, node: integer): userdata[] The surfaces of a part's model. Node 0 is all of it.

--- Triangles of a model, to be drawn. Without a `color` they take their part's.
---@param lists table A topple.model.Surface's, with its material's `color`, `image`, `wrap_u`, `wrap_v` and `cutout`.
---@param texture_cache userdata
---@return userdata
function native.surface(lists, texture_cache) end

--- Opens the frame's 3D scene.
---@param g topple.Graphics Any that is open.
---@param view topple.camera.View3d
function native.begin(g, view) end

--- Adds to that scene, as `g:mesh`.
---@param g topple.Graphics
---@param points topple.VecLike[]|number[]
---@param triangles integer[]
---@param style? topple.MeshStyle
function native.mesh(g, points, triangles, style) end

--- Adds a world's bodies to that scene, and puts the scene over the frame so far.
---@param g topple.Graphics Any that is open: its scene has the images.
---@param view topple.camera.View3d
---@param world topple.World
---@param blend number
---@param options topple.runner.SolidOptions
function native.paint(g, view, world, blend, options) end

--- Seven numbers for each: its point, its normal, and the size of the smaller shape.
---@param world topple.World
---@return number[]
function native.contacts(world) end

return native
