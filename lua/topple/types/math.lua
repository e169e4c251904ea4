---@meta

--- One number for each body that a field acts on. It lasts only for that call of the field's function.
---@class topple.Column
---@operator add(topple.Column|number): topple.Column
---@operator sub(topple.Column|number): topple.Column
---@operator mul(topple.Column|number): topple.Column
---@operator div(topple.Column|number): topple.Column
---@operator pow(topple.Column|number): topple.Column
---@operator unm: topple.Column

---@alias topple.Numbers number|topple.Column

--- Functions of numbers or columns, with the same bits on every platform. Any column in gives a column out.
---@class topple.math
local functions = {}

---@param x topple.Numbers
---@return any
function functions.sqrt(x) end

---@param x topple.Numbers
---@return any
function functions.abs(x) end

---@param x topple.Numbers
---@param ... topple.Numbers
---@return any
function functions.min(x, ...) end

---@param x topple.Numbers
---@param ... topple.Numbers
---@return any
function functions.max(x, ...) end

---@param x topple.Numbers
---@param low topple.Numbers
---@param high topple.Numbers
---@return any
function functions.clamp(x, low, high) end

---@param x topple.Numbers
---@return any
function functions.sin(x) end

---@param x topple.Numbers
---@return any
function functions.cos(x) end

--- The angle of the point (x, y). `x` is 1 by default.
---@param y topple.Numbers
---@param x? topple.Numbers
---@return any
function functions.atan(y, x) end

---@param x topple.Numbers
---@return any
function functions.exp(x) end

--- The natural logarithm, unless a base is given.
---@param x topple.Numbers
---@param base? topple.Numbers
---@return any
function functions.log(x, base) end

---@param x topple.Numbers
---@param y topple.Numbers
---@return any
function functions.pow(x, y) end

--- 1 where `a` < `b`, and 0 elsewhere.
---@param a topple.Numbers
---@param b topple.Numbers
---@return any
function functions.less(a, b) end

--- `yes` where the condition is not 0, and `no` elsewhere.
---@param condition topple.Numbers|boolean
---@param yes topple.Numbers
---@param no topple.Numbers
---@return any
function functions.select(condition, yes, no) end
