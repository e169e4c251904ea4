-- Reads a command line of KEY=VALUE words. A mistake is raised as a message for the user.
local cli = {}

function cli.fail(message, ...) error({ message = message:format(...) }, 0) end

--- Calls main(arg), and exits with 0 if it returns true, with 1 if false, and with 2 after an error.
function cli.run(main)
  local function explain(problem) return type(problem) == "table" and problem.message or debug.traceback(problem, 2) end
  local ok, result = xpcall(main, explain, arg)
  if not ok then io.stderr:write("scripts/bench: ", result, "\n") end
  os.exit(not ok and 2 or result and 0 or 1)
end

--- The values in `words`, over the defaults. Only the defaults' keys are allowed.
function cli.options(words, defaults, usage)
  local options = setmetatable({}, { __index = defaults })
  for _, word in ipairs(words) do
    local key, value = word:match "^(%a+)=(.+)$"
    if not defaults[key] then cli.fail("cannot read '%s'\nusage: %s", word, usage) end
    options[key] = value
  end
  return options
end

function cli.list(text)
  local list = {}
  for word in text:gmatch "[^,]+" do list[#list + 1] = word end
  return list
end

function cli.number(key, text) return tonumber(text) or cli.fail("%s takes a number, not '%s'", key, text) end

function cli.count(key, text)
  return tonumber(text:match "^[1-9]%d*$") or cli.fail("%s takes a whole number above 0, not '%s'", key, text)
end

--- Fails unless `name` is one of `names`.
function cli.one_of(key, name, names)
  for _, known in ipairs(names) do
    if name == known then return name end
  end
  cli.fail("%s takes %s, not '%s'", key, table.concat(names, ", "), name)
end

--- Returns the items that a list such as "a,b" names, in their own order. An empty list names them all.
function cli.choose(key, text, items)
  local names, is_named, chosen = {}, {}, {}
  for i, item in ipairs(items) do names[i] = item.name end
  for _, name in ipairs(cli.list(text)) do is_named[cli.one_of(key, name, names)] = true end
  for _, item in ipairs(items) do
    if is_named[item.name] or not next(is_named) then chosen[#chosen + 1] = item end
  end
  return chosen
end

return cli
