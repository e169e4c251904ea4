-- `scene.storage`, and the text that it is kept as: a line for each value, after the keys that lead to it.
--
--     "best" 120
--     "levels" 1 "time" 3.5
local check = require "topple.check"
local compat = require "topple.compat"
local words = require "topple.playback.words"

local storage = {}

local DEEPEST = 32
local WORDS = { inf = math.huge, ["-inf"] = -math.huge }
local PLAIN = { string = true, number = true, boolean = true }

--- What the scenes of one run share. Nothing is read until a scene asks for it.
---@class topple.Storage
---@field open fun(): string Gives the text that it begins with.
---@field data? table

--- That of the run whose scene is being made. Nil outside one.
---@type topple.Storage?
storage.current = nil

---@param open? fun(): string
---@return topple.Storage
function storage.new(open) return { open = open or function() return "" end } end

---@param value string|number|boolean
---@return string
local function format_value(value)
  if value == math.huge or value == -math.huge then return value == math.huge and "inf" or "-inf" end
  local word = words.format(value)
  local is_whole_float = type(value) == "number" and word:find "^%-?%d+$" and tostring(value):find "[.e]"
  return is_whole_float and word .. ".0" or word
end

---@param a any
---@param b any
local function comes_before(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

---@param value any
---@param prefix string The keys that lead to it, as they are written.
---@param name string The same, as a script would write them.
---@param depth integer
---@param lines string[]
local function add_lines(value, prefix, name, depth, lines)
  if PLAIN[type(value)] and value == value then
    lines[#lines + 1] = prefix .. format_value(value) .. "\n"
    return
  end
  if type(value) ~= "table" or getmetatable(value) then
    error(name .. ": expected a number, a string, a boolean or a plain table, got " .. check.describe(value), 0)
  end
  if depth > DEEPEST then error(("%s: it holds itself, or is over %d tables deep"):format(name, DEEPEST), 0) end
  local keys = {}
  for key in compat.pairs(value) do
    if not PLAIN[type(key)] then error(("%s: %s cannot be a key"):format(name, check.describe(key)), 0) end
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_before)
  if #keys == 0 and depth > 0 then lines[#lines + 1] = prefix .. "{}\n" end
  for _, key in ipairs(keys) do
    local word = format_value(key)
    local step = word:find '^"[%a_][%w_]*"$' and "." .. key or "[" .. word .. "]"
    add_lines(value[key], prefix .. word .. " ", name .. step, depth + 1, lines)
  end
end

--- The same data gives the same text. Raises an error that names what is not plain data.
---@param data table
---@return string
function storage.format(data)
  local lines = {}
  add_lines(data, "", "scene.storage", 0, lines)
  return table.concat(lines)
end

--- Puts what one line says into `data`, or raises an error.
---@param data table
---@param line string
function storage.read_line(data, line)
  local values, kinds = words.read(line)
  local count = #values
  if count < 2 or count > DEEPEST + 2 then error("expected some keys, and then a value", 0) end
  for i, word in ipairs(values) do
    if kinds:sub(i, i) == "w" then
      values[i] = WORDS[word] or i == count and word == "{}" and {} or error(("unknown word '%s'"):format(word), 0)
    end
  end
  for i = 1, count - 2 do
    if data[values[i]] == nil then data[values[i]] = {} end
    data = data[values[i]]
    if type(data) ~= "table" then error(check.describe(values[i]) .. " already has a value", 0) end
  end
  data[values[count - 1]] = values[count]
end

---@param text string
---@param path string For errors.
---@return table
function storage.parse(text, path)
  local data = {}
  words.each_line(text, path, function(line) storage.read_line(data, line) end)
  return data
end

---@param shared topple.Storage
---@return table
function storage.data(shared)
  shared.data = shared.data or storage.parse(shared.open(), "scene.storage")
  return shared.data
end

--- The text of what it holds now, or nil if no scene has asked for it.
---@param shared topple.Storage
---@return string?
function storage.text(shared) return shared.data and storage.format(shared.data) end

return storage
