-- The lines of Wavefront's OBJ and MTL files.
local fault = require "topple.fault"
local io = require "topple_io"

local text = {}

local LARGEST = 1e30

---@param bytes string
---@return string
function text.decode(bytes)
  local source = fault.unless(io.decode_text(bytes))
  if source:find("\0", 1, true) then fault.raise "it is not text" end
  return source
end

--- Calls the handler of each line's first word with the rest, and puts the line's number before any fault.
---@param source string
---@param handlers table<string, fun(rest: string)>
function text.read(source, handlers)
  local number, begun = 0, {}
  local _, cause = fault.catch(function()
    for line in (source:gsub("\r\n?", "\n") .. "\n"):gmatch "([^\n]*)\n" do
      number = number + 1
      if line:sub(-1) == "\\" and not line:find "^%s*#" then
        begun[#begun + 1] = line:sub(1, -2) .. " "
      else
        if begun[1] then line, begun = table.concat(begun) .. line, {} end
        local word, rest = line:match "^%s*(%S*)%s*(.*)"
        if handlers[word] then handlers[word](rest) end
      end
    end
  end)
  if cause then fault.raise("line %d: %s", number, cause) end
end

--- The numbers up to any comment.
---@param rest string
---@param fewest integer
---@return number[]
function text.numbers(rest, fewest)
  local numbers = {}
  for word in rest:match("^[^#]*"):gmatch "%S+" do
    local number = tonumber(word)
    if not (number and math.abs(number + 0.0) <= LARGEST) then
      fault.raise("expected a finite number, got %s", fault.describe(word))
    end
    numbers[#numbers + 1] = number + 0.0
  end
  if #numbers < fewest then fault.raise("expected %d numbers, got %d", fewest, #numbers) end
  return numbers
end

--- A name may hold spaces.
---@param rest string
---@return string
function text.name(rest) return rest:match "^.*%S" or "" end

--- The name of a file may be in quotes.
---@param rest string
---@return string
function text.file_name(rest) return rest:match '^"(.*)"%s*$' or text.name(rest) end

return text
