---@meta

---@alias topple.JointType "hinge"|"slider"|"distance"|"rope"|"spring"|"weld"|"wheel"|"target"

---@class (exact) topple.JointSpec
---@field type topple.JointType
---@field a topple.Part
---@field b? topple.Part By default the world.
---@field anchor? topple.VecLike In the world; by default `a`'s position.
---@field anchor_b? topple.VecLike Of a distance, rope or spring; by default `b`'s position.
---@field target? topple.VecLike Where a target joint pulls its anchor.
---@field axis? topple.VecLike Of a slider or wheel, in the world.
---@field limits? number[] `{low, high}` of a hinge, slider or wheel.
---@field motor_speed? number Nil is no motor, and 0 brakes.
---@field motor_force? number The most force or torque that the motor, or a target, uses.
---@field rest? number The angle or translation that the spring pulls towards.
---@field length? number Of a distance, rope or spring.
---@field hertz? number The spring's frequency.
---@field damping? number A ratio; 1 is critical.
---@field collide? boolean Whether the two bodies still meet; false by default.
---@field break_force? number
---@field break_torque? number
---@field name? string
---@field data? table The script's own.

--- A property that the joint's type does not have is an error.
---@class topple.Joint
---@field type topple.JointType Fixed.
---@field a topple.Part Fixed.
---@field b? topple.Part Fixed.
---@field anchor topple.Vec In the world; by default `a`'s position.
---@field anchor_b topple.Vec Of a distance, rope or spring; by default `b`'s position.
---@field target topple.Vec Where a target joint pulls its anchor.
---@field axis topple.Vec Of a slider or wheel, in the world.
---@field limits? number[] `{low, high}` of a hinge, slider or wheel.
---@field motor_speed? number Nil is no motor, and 0 brakes.
---@field motor_force number The most force or torque that the motor, or a target, uses.
---@field rest number The angle or translation that the spring pulls towards.
---@field length number Of a distance, rope or spring.
---@field hertz number The spring's frequency.
---@field damping number A ratio; 1 is critical.
---@field collide boolean Whether the two bodies still meet; false by default.
---@field break_force? number
---@field break_torque? number
---@field name? string
---@field data table The script's own.
---@field world topple.World Read-only.
---@field alive boolean Read-only. False once removed or broken.
---@field angle number Read-only. Of a hinge, wheel or weld; it counts whole turns.
---@field translation number Read-only. Of a slider or wheel.
---@field speed number Read-only. Of a hinge, slider or wheel.
---@field force topple.Vec Read-only. On `a`, in the last step.
---@field torque number Read-only. On `a`, in the last step.
local Joint = {}

--- It may be called twice.
function Joint:remove() end
