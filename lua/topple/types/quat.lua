---@meta

--- An immutable rotation in space. `a * b` turns by `b` and then by `a`; `q * vector` turns the vector.
---@class topple.Quat
---@field [integer] number
---@operator mul(topple.Quat): topple.Quat
---@operator mul(topple.VecLike): topple.Vec
---@operator len: integer
local Quat = {}

---@type number
Quat.x = nil
---@type number
Quat.y = nil
---@type number
Quat.z = nil
---@type number
Quat.w = nil

---@alias topple.QuatLike topple.Quat|number[]|{ x: number, y: number, z: number, w: number }

---@return number x, number y, number z, number w
function Quat:unpack() end

--- The rotation that undoes this one.
---@return topple.Quat
function Quat:inverse() end

--- A unit axis, and an angle from 0 to π about it.
---@return topple.Vec axis, number angle
function Quat:axis_angle() end

--- This rotation at `t` = 0, and `other` at 1, turning steadily by the shorter way.
---@param other topple.QuatLike
---@param t number
---@return topple.Quat
function Quat:slerp(other, t) end
