-- Holds the manual and the type definitions against the module.
local topple = require "topple"

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read "a"
end

local function list(command)
  local pipe <close> = assert(io.popen(command))
  local paths = {}
  for path in pipe:lines() do paths[#paths + 1] = path end
  return paths
end

local function sorted(set)
  local names = {}
  for name in pairs(set) do names[#names + 1] = name end
  table.sort(names)
  return names
end

local PAGES = list "find README.md docs -name '*.md' 2>/dev/null | sort"
local REFERENCE = {
  "world", "bodies", "events", "forces", "joints", "movers", "queries", "geometry", "snapshots", "limits",
}

describe("the manual's links", function()
  local function anchors(path)
    local set = {}
    for heading in ("\n" .. read(path)):gmatch "\n#+ ([^\n]+)" do
      set[heading:lower():gsub("[^%w %-_]", ""):gsub(" ", "-")] = true
    end
    return set
  end

  for _, path in ipairs(PAGES) do
    it("lead somewhere from " .. path, function()
      local broken = {}
      for link in read(path):gsub("```.-```", ""):gmatch "%]%(([^):]+)%)" do
        local file, anchor = link:match "^([^#]*)#?(.*)$"
        local target = file == "" and path or (path:match "^.*/" or "") .. file
        local opened <close> = io.open(target)
        if not opened or anchor ~= "" and not anchors(target)[anchor] then broken[#broken + 1] = link end
      end
      assert.same({}, broken)
    end)
  end
end)

--- The names in each class of the type definitions, with those that it inherits.
local function defined_classes()
  local classes = {}
  for _, path in ipairs(list "ls lua/topple/types/*.lua") do
    local class
    for line in io.lines(path) do
      local name, parent = line:gsub("%(exact%) ", ""):match "^%-%-%-@class ([%w.]+):? ?([%w.]*)"
      if name then
        class = { names = {}, parent = parent }
        classes[name] = class
      end
      local member = line:match "^%-%-%-@field ([%w_]+)" or line:match "^function %w+[.:]([%w_]+)"
        or line:match "^%w+%.([%w_]+) ="
      if member then class.names[member] = true end
    end
  end
  return function(name)
    local names, class = {}, assert(classes[name], name)
    while class do
      for member in pairs(class.names) do names[member] = true end
      class = classes[class.parent]
    end
    return names
  end
end

--- A handle's `__index` has the binding's table of names as its upvalue.
local function members(object)
  if type(object) == "table" then return object end
  return (select(2, debug.getupvalue(debug.getmetatable(object).__index, 1)))
end

describe("the names of", function()
  local defined = defined_classes()
  local world = topple.world()
  local body = world:body { circle = 1 }
  local child = body:add { circle = 1 }
  world:body { circle = 1, x = 1 }
  local columns
  local field = world:field(function(b) columns = b end)
  world:step()
  local joint = world:joint { type = "hinge", a = body }

  local objects = {
    ["topple"] = topple,
    ["topple.geometry"] = topple.geometry,
    ["topple.math"] = topple.math,
    ["topple.Vec"] = topple.vec(1, 2),
    ["topple.World"] = world,
    ["topple.Stats"] = world:stats(),
    ["topple.Body"] = body,
    ["topple.Joint"] = joint,
    ["topple.Force"] = field,
    ["topple.Columns"] = columns,
    ["topple.Hit"] = body:contacts()[1],
    ["topple.CastHit"] = world:raycast(-5, 0, 0, 0),
  }

  local documented = {}
  for _, page in ipairs(REFERENCE) do
    for quoted in read("docs/" .. page .. ".md"):gsub("```.-```", ""):gmatch "`(.-)`" do
      for word in quoted:gmatch "[%w_]+" do documented[word] = true end
    end
  end
  for word in read("docs/scenes.md"):gmatch "topple%.(%w+)" do documented[word] = true end

  for _, class in ipairs(sorted(objects)) do
    it(class .. " are the same in the module and the type definitions", function()
      assert.same(sorted(members(objects[class])), sorted(defined(class)))
    end)

    it(class .. " are all in the manual", function()
      local missing = {}
      for name in pairs(members(objects[class])) do missing[name] = not documented[name] or nil end
      assert.same({}, sorted(missing))
    end)
  end

  it("topple.Part are those that a child part answers to", function()
    local answered = {}
    for name, member in pairs(members(child)) do
      local ok, message = pcall(function() return type(member) == "function" and member(child) or child[name] end)
      answered[name] = ok or not message:find "only a body" or nil
      if not child.alive or not child.parent then child = body:add { circle = 1 } end
    end
    assert.same(sorted(answered), sorted(defined "topple.Part"))
  end)

  local constructors = {
    ["topple.WorldSpec"] = { world, topple.world },
    ["topple.BodySpec"] = { body, function(spec) world:body(spec) end },
    ["topple.PartSpec"] = { body, function(spec) body:add(spec) end },
    ["topple.QueryShape"] = { body, function(spec) world:query(spec) end, "point" },
    ["topple.ForceOptions"] = { field, function(spec) world:force(print, spec) end },
    ["topple.JointSpec"] = {
      joint,
      function(spec)
        spec.type, spec.a = spec.type or "hinge", spec.a or body
        world:joint(spec)
      end,
    },
  }

  for _, class in ipairs(sorted(constructors)) do
    it(class .. " are those that its constructor takes", function()
      local object, construct, extra = table.unpack(constructors[class])
      local taken = {}
      if extra then taken[extra] = true end
      for name in pairs(members(object)) do
        -- No field takes a function, so the error tells whether it was the name or the value that was refused.
        local _, message = pcall(construct, { [name] = print })
        local is_refused = message:find(("unknown %%a+ '%s'"):format(name)) or message:find "read%-only"
          or message:find "only a body"
        taken[name] = not is_refused or nil
      end
      assert.same(sorted(taken), sorted(defined(class)))
    end)
  end
end)
