---@meta

---@class (exact) topple.QueryShape: topple.ShapeSpec
---@field point? topple.VecLike In place of a shape.

---@class (exact) topple.QueryOptions
---@field layer? topple.Layers Only parts in it.
---@field ignore? topple.Ignored
---@field filter? fun(part: topple.Part): any Only parts for which it returns true.
---@field sensors? boolean Finds sensors too.
---@field inside? boolean A cast hits what it starts inside, at fraction 0.

--- Where a ray or a moving shape met a part.
---@class topple.CastHit
---@field body topple.Body
---@field part topple.Part
---@field point topple.Vec
---@field normal topple.Vec Out of the part.
---@field fraction number Of the way from the start to the end.
---@field distance number
---@field triangle? integer Of a mesh or a height field, from 1.
