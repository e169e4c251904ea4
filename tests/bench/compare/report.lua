-- Writes a comparison as a Markdown table, in the columns of docs/performance.md.
local method = require "compare.method"

local report = {}

local function line(cells) return (("| " .. table.concat(cells, " | ") .. " |"):gsub("|  ", "| ")) end

local function append(cells, ...) table.move({ ... }, 1, select("#", ...), #cells + 1, cells) end

local function join(list, text_of)
  local texts = {}
  for i, item in ipairs(list) do texts[i] = text_of(item) end
  return table.concat(texts, ", ")
end

local function milliseconds(ms) return ("%.0f"):format(ms) end

--- Two significant digits, with no exponent for a small number.
local function metres(value)
  local text = ("%.2g"):format(value)
  local digits, exponent = text:match "^([%d.]+)e%-(%d+)$"
  return digits and "0." .. ("0"):rep(tonumber(exponent) - 1) .. digits:gsub("%.", "") or text
end

function report.header(plan)
  local titles = join(plan.engines, function(engine) return engine.title end)
  local cells = { "scene", "what" }
  for i, threads in ipairs(plan.threads) do
    local heat = threads == 1 and "1 thread" or threads .. " threads"
    append(cells, heat .. (i == 1 and ": " .. titles or "") .. " (ms)", "speed-up")
  end
  append(cells, "error: " .. titles)
  return line(cells) .. "\n|" .. (" --- |"):rep(#cells)
end

function report.row(result)
  local cells = { result.scene.name, result.scene.about }
  for _, heat in ipairs(result.heats) do
    append(cells, join(heat.times, milliseconds), ("%.2f"):format(heat.speed_up))
  end
  append(cells, join(result.heats[1].errors, metres))
  return line(cells)
end

--- The row of means, and a line for each peer that was given more effort.
function report.footer(plan, results)
  local cells = { "**geometric mean**", "" }
  for i in ipairs(plan.threads) do append(cells, "", ("**%.2f**"):format(method.mean(results, i))) end
  append(cells, "")
  local lines = { line(cells), "" }
  for _, result in ipairs(results) do
    for i, effort in ipairs(result.efforts) do
      if effort > 1 then
        append(lines, ("%s has %d times its effort in `%s`."):format(plan.engines[i].title, effort, result.scene.name))
      end
    end
  end
  return table.concat(lines, "\n")
end

return report
