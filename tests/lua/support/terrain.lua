-- Builds one profile as each kind of ground, and runs a seeded sample of every mover on every kind.
local play = require "support.play"
local saved = require "support.saved"
local trials = require "support.trials"

local terrain = {}

local DEPTH = 8 -- metres, along z

--- Calls `visit(x, y, to_x, to_y)` for each stretch of a profile, cut into pieces of at most `cell`.
local function each_piece(profile, cell, visit)
  for i = 1, #profile - 2, 2 do
    local x, y, dx, dy = profile[i], profile[i + 1], profile[i + 2] - profile[i], profile[i + 3] - profile[i + 1]
    local count = math.max(math.ceil(math.sqrt(dx * dx + dy * dy) / cell - 1e-6), 1)
    for k = 1, count do
      visit(x + dx * (k - 1) / count, y + dy * (k - 1) / count, x + dx * k / count, y + dy * k / count)
    end
  end
end

local function outline(profile, cell)
  local points = { { profile[1], profile[2] } }
  each_piece(profile, cell, function(_, _, x, y) points[#points + 1] = { x, y } end)
  return points
end

local function columns(stage, profile, cell, rows, thickness)
  local parts = {}
  each_piece(profile, cell, function(x, y, to_x, to_y)
    for row = 1, to_x > x and rows or 0 do
      local bottom = thickness and { y - thickness, to_y - thickness } or { -1, -1 }
      parts[#parts + 1] = { polygon = { x, y, x, bottom[1], to_x, bottom[2], to_x, to_y }, depth = DEPTH / rows,
        z = DEPTH * ((row - 0.5) / rows - 0.5) }
    end
  end)
  return stage:spec { parts = parts }
end

local function sheet(stage, profile, cell, is_reversed)
  local line, points, triangles = outline(profile, cell), {}, {}
  if not stage.is_3d then
    for i, point in ipairs(line) do points[is_reversed and #line + 1 - i or i] = point end
    return stage:spec { chain = points }
  end
  local rows = math.ceil(DEPTH / cell)
  for i, point in ipairs(line) do
    for row = 0, rows do
      points[#points + 1] = stage:vec(point[1], point[2], DEPTH * (row / rows - 0.5))
      local a, b, c, d = #points, #points - 1, #points - rows - 2, #points - rows - 1
      if is_reversed then b, d = d, b end
      if i > 1 and row > 0 then table.move({ { a, b, c }, { a, c, d } }, 1, 2, #triangles + 1, triangles) end
    end
  end
  return { mesh = { points, triangles } }
end

--- A sheer face becomes one that is a cell wide.
local function height_field(stage, profile)
  local CELL, ROWS = 0.05, 12
  local left, width, heights, knot = profile[1], profile[#profile - 1] - profile[1], {}, 1
  local count = math.floor(width / CELL + 0.5) + 1
  for i = 1, count do
    local x = left + (i - 1) * CELL
    while x > profile[knot + 2] + 1e-6 do knot = knot + 2 end
    local share = (x - profile[knot]) / (profile[knot + 2] - profile[knot])
    local y = profile[knot + 1] + share * (profile[knot + 3] - profile[knot + 1])
    for row = 0, ROWS - 1 do heights[row * count + i] = y end
  end
  local field = { heights, columns = count, size = { width, DEPTH } }
  return { parts = { { heightfield = field, position = stage:vec(left + width / 2, 0) } } }
end

--- Each gives the spec of a profile, which is a flat list of points from left to right. The first is the plain one.
local KINDS = {
  { "plain solids", function(stage, profile, thickness) return columns(stage, profile, math.huge, 1, thickness) end },
  { "tiles", function(stage, profile, thickness)
    return columns(stage, profile, 0.5, stage.is_3d and 8 or 1, thickness)
  end },
  { "a coarse sheet", function(stage, profile) return sheet(stage, profile, 50, math.random(2) == 1) end },
  { "a fine sheet", function(stage, profile)
    return sheet(stage, profile, play.pick { 0.2, 0.37, 1 }, math.random(2) == 1)
  end },
  { "a height field", height_field }, -- only in 3D
}

-- All are 0.6 wide. `half` is half of the height.
local FIGURES = {
  { "box", half = 0.9, { box = { 0.6, 1.8, 0.6 } } },
  { "capsule", half = 0.9, { capsule = { 0.6, 1.8 } } },
  { "ball", half = 0.3, { circle = 0.3 } },
  { "rounded box", half = 0.9, { box = { 0.6, 1.8, 0.6 }, round = 0.1 } },
  { "hull", half = 0.9, { polygon = { -0.2, -0.9, 0.2, -0.9, 0.3, 0, 0.2, 0.9, -0.2, 0.9, -0.3, 0 }, depth = 0.6 } },
  { "composite", half = 0.9,
    { parts = { { circle = 0.3, y = -0.6 }, { box = { 0.6, 1.5, 0.6 }, y = 0.15 } } } },
  { "cylinder", half = 0.9, { cylinder = { 0.6, 1.8 } } },
}

--- One mover on one ground, which is the first body.
local Trial = {}
Trial.__index = Trial

function Trial:ground(profile, fields, thickness)
  local spec = self.build(self.stage, profile, thickness)
  for key, value in pairs(self.stage:spec({ type = "static", name = "ground" }, fields or {})) do spec[key] = value end
  return self.stage.world:body(spec)
end

--- Its feet are at the point.
function Trial:mover(x, y, fields)
  return self.stage:body(self.figure[2],
    { type = "mover", name = "mover", position = { x, y + self.figure.half, self.z } }, fields or {})
end

function Trial:find(name) return self.stage.world:find(name) end

--- Where a mover's feet are, in the ground's frame.
function Trial:feet(name)
  local feet = self:find(name or "mover").position - self.stage:vec(0, self.figure.half)
  return self.stage:read(self:find("ground"):to_local(feet))
end

--- Calls `before` and `after` round each step. In half of the trials, the world is saved and loaded part-way.
function Trial:run(seconds, before, after)
  local steps = math.floor(seconds * 60 + 0.5)
  local save_at = self.saves and math.random(steps)
  for step = 1, steps do
    if step == save_at then self.stage.world = saved.load(saved.text(self.stage.world)) end
    if before then before(self:find "mover") end
    self.stage.world:step()
    if after then after(self:find "mover") end
  end
  self.stage.world:audit()
end

--- Holds its level velocity, and checks that it stays on the ground.
function Trial:walk(seconds, vx, vz)
  local velocity = self.stage:vec(vx, 0, vz)
  self:run(seconds, function(mover) mover.velocity = velocity end,
    function(mover) assert(mover.grounded, "it left the ground") end)
end

--- Adds to what a failure says.
function Trial:note(format, ...) self.label = self.label .. ", " .. format:format(...) end

--- Calls `define(check)` for each kind of ground in each dimension. `check(name, run)` gives busted's `it` a spec that
--- calls `run` with a trial for each figure.
function terrain.each(it, define)
  play.in_both_dimensions(function(where, new_stage, dimension)
    for _, kind in ipairs { table.unpack(KINDS, 1, #KINDS - (dimension.count == 2 and 1 or 0)) } do
      define(function(name, run)
        it(("%s, on %s %s"):format(name, kind[1], where), function()
          local figures = #FIGURES - (dimension.count == 2 and 1 or 0)
          for seed = 1, trials(figures) do
            math.randomseed(seed, #name + #kind[1])
            local figure = FIGURES[seed % figures + 1]
            local trial = setmetatable({
              stage = new_stage(), build = kind[2], figure = figure, saves = math.random(4) == 1,
              z = play.aside(dimension, 0.5), label = ("seed %d, %s"):format(seed, figure[1]),
            }, Trial)
            local ok, fault = pcall(run, trial, trial.stage)
            if not ok then error(("%s: %s"):format(trial.label, fault), 0) end
          end
        end)
      end)
    end
  end)
end

return terrain
