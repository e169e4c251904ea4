-- Changes one word, value or entry of a text. Unlike a change to its bytes, that mostly leaves XML, JSON or Lua whole.
local WORDS = { "%f[%w.-]%-?%d[%d.e]*", "%f[%w_]%a[%w_]*" }
local VALUES = { WORDS[1], '"[^"%s,:]*"', "%b{}", "%b[]" }
local ENTRIES = { "\n[^\n]*", "<[^<>]*/>", ' %a+="[^"]*"', '"[%w_]+": ?[^,{}%[%]]+,', '"[%w_]+": ?%b[],', "%b{}," }
local NUMBERS = {
  "0", "-1", "1", "2", "0.5", "1e-5", "1e-30", "255", "99999", "-999999", "1e15", "1e39", "2147483647", "-2147483648",
  "2684354562", "4294967295", "9223372036854775807",
}
local OTHERS = { "{}", "[]", "[[]]", "[0, 0]", "[1, 2, 3]", "null", "true", "false", '""' }

local function any(list) return list[math.random(#list)] end

local function any_match(text, pattern)
  local first, last = text:find(pattern, math.random(#text + 1))
  if not first then return 1, 0 end
  return first, last
end

--- Takes the path of a fuzzer's script, whose dictionary lies beside it.
return function(script)
  local dictionary = {}
  for line in io.lines((script:gsub("lua$", "dict"))) do dictionary[#dictionary + 1] = line:sub(2, -2) end

  return function(text, seed)
    math.randomseed(seed)
    local kind = any { WORDS, VALUES, ENTRIES }
    local pattern = any(kind)
    local first, last = any_match(text, pattern)
    local other = text:sub(any_match(text, kind == VALUES and any(kind) or pattern))
    local choices = { other, text:sub(first, last) .. other, "" }
    if kind == WORDS then choices = { other, any(pattern == WORDS[1] and NUMBERS or dictionary) } end
    if kind == VALUES then choices = { other, any(NUMBERS), any(OTHERS), '"' .. any(dictionary) .. '"' } end
    return text:sub(1, first - 1) .. any(choices) .. text:sub(last + 1)
  end
end
