-- Merges equal cells into rectangles, in one pass: first into runs along a row, and then each run with an equal one
-- above it. So a floor is one piece from end to end.
local compat = require "topple.compat"

local merge = {}

--- Cells join if they have the same one of these.
---@class topple.tiled.Joinable
---@field across integer The most cells that may be joined in a row.
---@field down integer And in a column.

---@alias topple.tiled.Emit fun(kind: any, x: integer, y: integer, width: integer, height: integer)

---@param emit topple.tiled.Emit
---@return fun(kind: topple.tiled.Joinable, x: integer, y: integer, length: integer) add Takes cells in reading order.
---@return fun() finish
function merge.new(emit)
  local growing = {} -- the last rectangle that began in each column
  local run_kind, run_x, run_y, run_length = nil, 0, 0, 0

  local function flush(block) emit(block.kind, block.x, block.y, block.width, block.height) end

  local function stack(kind, x, y, width)
    if kind.down == 1 then return emit(kind, x, y, width, 1) end
    local block = growing[x]
    if block and block.kind == kind and block.width == width and block.y + block.height == y
      and block.height < kind.down then
      block.height = block.height + 1
      return
    end
    if block then flush(block) else block = { x = x } end
    growing[x], block.kind, block.y, block.width, block.height = block, kind, y, width, 1
  end

  local function end_run()
    if not run_kind then return end
    local stop = run_x + run_length
    for x = run_x, stop - 1, run_kind.across do stack(run_kind, x, run_y, math.min(run_kind.across, stop - x)) end
  end

  local function add(kind, x, y, length)
    if kind ~= run_kind or y ~= run_y or x ~= run_x + run_length then
      end_run()
      run_kind, run_x, run_y, run_length = kind, x, y, 0
    end
    run_length = run_length + length
  end

  local function finish()
    end_run()
    local columns = {}
    for x in compat.pairs(growing) do columns[#columns + 1] = x end
    table.sort(columns)
    for _, x in ipairs(columns) do flush(growing[x]) end
  end

  return add, finish
end

return merge
