---@meta _
-- The `g` that a scene's `backdrop`, `draw` and `hud` get.

---@alias topple.GraphicsPoint topple.Vec|number[]

---@class topple.LineStyle
---@field color? string|number[]
---@field alpha? number Multiplies the opacity of every colour.
---@field blend? "alpha"|"add" The second adds its light to what is under it.
---@field width? number Of a line or an outline, in pixels.

---@class topple.Style: topple.LineStyle
---@field fill? boolean|string|number[] True fills with `color`. A colour fills with that, inside an outline.
---@field angle? number
---@field round? number The radius of a box's corners.
---@field pixels? boolean Whether sizes are in pixels.

---@class topple.PolygonStyle: topple.Style
---@field image? topple.Image Fills it.

---@class topple.MeshStyle
---@field color? string|number[]
---@field alpha? number
---@field blend? "alpha"|"add"
---@field image? topple.Image
---@field uvs? topple.GraphicsPoint[]|number[] A place in the image for each point, from 0, 0 at its top left to 1, 1.
---@field colors? (string|number[])[] One for each point.

---@class topple.GraphicsTransform
---@field position? topple.GraphicsPoint
---@field angle? number
---@field scale? number|topple.GraphicsPoint

---@class topple.PictureStyle
---@field blend? "alpha"|"add"
---@field color? string|number[] Tints an image.
---@field alpha? number
---@field pixels? boolean Whether sizes are in pixels.
---@field angle? number
---@field align? "left"|"center"|"right"
---@field valign? "top"|"middle"|"baseline"|"bottom"

---@class topple.TextStyle: topple.PictureStyle
---@field size? number Of the em. By default 18 pixels.
---@field font? "regular"|"bold"|"mono"|string Or the path of a TrueType or OpenType file.
---@field wrap? number The widest that a line may be.
---@field shadow? boolean|string|number[]

---@class topple.ImageStyle: topple.PictureStyle
---@field size? number|topple.GraphicsPoint A single number is the height.
---@field rect? number[] The x, y, width and height of the pixels to show.
---@field flip? "x"|"y"|"xy"|boolean True is "x".
---@field smooth? boolean Whether an enlargement blends its pixels.
---@field transparent? string|number[] A colour to leave out.

---@class topple.SpriteStyle
---@field color? string|number[]
---@field alpha? number
---@field blend? "alpha"|"add"
---@field offset? topple.GraphicsPoint Added to every corner.
---@field triangles? number[]|topple.GraphicsPoint[] The corners of all that is drawn of each, from 0, 0 to 1, 1.
---@field smooth? boolean
---@field transparent? string|number[]

--- A vector may also be given as two numbers.
---@class topple.Graphics
---@field width number Of the window, in pixels.
---@field height number
---@field min topple.Vec The lowest corner of what is seen.
---@field max topple.Vec
---@field scale number Pixels to a unit.
---@field blend number What the bodies are posed with in this frame, for `body:pose(g.blend)`.
local Graphics = {}

---@param from topple.GraphicsPoint
---@param to topple.GraphicsPoint
---@param style? topple.LineStyle
---@overload fun(self: topple.Graphics, x1: number, y1: number, x2: number, y2: number, style?: topple.LineStyle)
function Graphics:line(from, to, style) end

---@param points topple.GraphicsPoint[]|number[]
---@param style? topple.LineStyle
function Graphics:polyline(points, style) end

---@param center topple.GraphicsPoint
---@param radius number
---@param style? topple.Style
---@overload fun(self: topple.Graphics, x: number, y: number, radius: number, style?: topple.Style)
function Graphics:circle(center, radius, style) end

---@param center topple.GraphicsPoint
---@param size topple.GraphicsPoint
---@param style? topple.Style
---@overload fun(self: topple.Graphics, x: number, y: number, width: number, height: number, style?: topple.Style)
function Graphics:box(center, size, style) end

--- A box from its lowest corner, which in the hud is the top left.
---@param corner topple.GraphicsPoint
---@param size topple.GraphicsPoint
---@param style? topple.Style
---@overload fun(self: topple.Graphics, x: number, y: number, width: number, height: number, style?: topple.Style)
function Graphics:rect(corner, size, style) end

--- Convex or concave, in either winding. The list may have `holes`, a list of such lists.
---@param points topple.GraphicsPoint[]|number[]
---@param style? topple.PolygonStyle
function Graphics:polygon(points, style) end

---@param points topple.GraphicsPoint[]|number[]
---@param triangles integer[] Three indices of points for each, from 1.
---@param style? topple.MeshStyle
function Graphics:mesh(points, triangles, style) end

--- Until `g:pop`, what is drawn is scaled, turned and then moved.
---@param transform? topple.GraphicsTransform
function Graphics:push(transform) end

function Graphics:pop() end

---@param text any A string in UTF-8, a number, or anything with a `__tostring`.
---@param position topple.GraphicsPoint
---@param style? topple.TextStyle
---@overload fun(self: topple.Graphics, text: any, x: number, y: number, style?: topple.TextStyle)
function Graphics:text(text, position, style) end

---@param text any
---@param style? topple.TextStyle
---@return number width, number height
function Graphics:measure(text, style) end

---@param path string Relative to the scene's file.
---@param center topple.GraphicsPoint
---@param style? topple.ImageStyle
---@overload fun(self: topple.Graphics, path: string, x: number, y: number, style?: topple.ImageStyle)
function Graphics:image(path, center, style) end

--- In pixels; or nil and why it cannot be read.
---@param path string
---@return integer? width, integer|string height
function Graphics:image_size(path) end

--- Each sprite is ten numbers: where its top left corner goes, its top edge, its left edge, and its rect.
---@param path string
---@param sprites number[]|string A flat list, or the same packed as floats.
---@param style? topple.SpriteStyle
function Graphics:sprites(path, sprites, style) end
