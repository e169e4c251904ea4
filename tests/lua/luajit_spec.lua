-- What is special to running under LuaJIT. Every spec that needs no runner is run there too.
local shell = require "support.shell"

local function luajit(arguments)
  return (shell.shell("LUA_INIT= TOPPLE_LUA=luajit scripts/lua " .. arguments .. " 2>&1"))
end

--- The paths of the library's files that run under LuaJIT, between spaces.
local function library_paths()
  local others = "-path lua/topple/runner -o -path lua/topple/types -o -name '*.d.lua' -o -name lua54.lua"
  return (shell.shell(("find lua/topple \\( %s \\) -prune -o -name '*.lua' -print"):format(others)):gsub("\n", " "))
end

describe("under LuaJIT", function()
  it("every file of the library loads, and sets no global", function()
    local script = [[
      require "topple"
      setmetatable(_G, { __newindex = function(_, name) error("the global " .. name .. " is set") end })
      local count = 0
      for name in ("%s"):gmatch "lua/(%%S+)%%.lua" do
        require((name:gsub("/init$", ""):gsub("/", ".")))
        count = count + 1
      end
      print(count > 50)
    ]]
    assert.equal("true\n", luajit("-e " .. shell.quote(script:format(library_paths()))))
  end)

  it("no loop of the library is compiled to the instruction that can skip keys", function()
    local function offenders(paths)
      return (shell.shell(("for path in %s; do luajit -bl $path | grep -q ITERN && echo $path; done"):format(paths)))
    end
    assert.equal("tests/lua/game_spec.lua\n", offenders "tests/lua/game_spec.lua")
    assert.equal("", offenders(library_paths()))
  end)

  it("a script's compiled loop visits every key, in a scene and after it", function()
    local script = [[
      function count(items)
        local visits = 0
        for _ in pairs(items) do
          for _ = 1, 100 do visits = visits + 1 end
        end
        return visits
      end
      local items, scene = { a = 1, b = 2, c = 3 }, require("topple.testing").load "demos/hills.lua"
      for _ = 1, 40 do count(items) end
      function scene.update() print(count(items)) end
      scene:step()
      print(count(items), (jit.status()))
    ]]
    assert.equal("300\n300\ttrue\n", luajit("-e " .. shell.quote(script)))
  end)

  describe("a world from Lua 5.4", function()
    local folder
    before_each(function() folder = shell.folder() end)
    after_each(function() folder:remove() end)

    -- Writes a world as a file and as a string, after reading it from those of the Lua before, if there was one.
    local RELAY = [[
      local topple, dimensions, from, to = require "topple", ...
      local function read(path) return assert(io.open(path, "rb")):read "*a" end
      local saved, encoded
      if from == "new" then
        saved = dofile(to .. ".lua")(topple[dimensions] {}, dimensions == "world" and "circle" or "sphere")
        encoded = topple.decode(saved:encode())
      else
        saved, encoded = topple.load(from .. ".json"), topple.decode(read(from .. ".bin"))
      end
      saved:run(0.5)
      encoded:run(0.5)
      assert(saved:hash() == encoded:hash())
      saved:save(to .. ".json")
      assert(io.open(to .. ".bin", "wb")):write(encoded:encode())
      io.write(saved:hash())
    ]]
    local FIRST = [[
      return function(world, ball)
        world:body { [ball] = 50, y = -50, type = "static" }
        for i = 1, 60 do
          world:body { [ball] = 0.5, x = i % 5 * 0.7, y = i * 0.3, layer = "layer " .. i, group = (1 << 62) + i % 3 }
        end
        world.data = {
          math.maxinteger, math.mininteger, (1 << 53) + 1, -(1 << 53) - 1, 1 << 53, 1 << 60, 2.0 ^ 60, -7, 0.1, -0.0,
          5e-324, math.huge, "\0\255", { [math.maxinteger] = 1, [math.maxinteger - 1] = 2, [3] = 3 },
        }
        return world
      end
    ]]

    for _, dimensions in ipairs { "world", "world3d" } do
      it("goes through it and back with every bit, by " .. dimensions, function()
        local script = folder:write("relay.lua", RELAY)
        local function relay(lua, from, to)
          local paths = (from == "new" and from or folder.path .. "/" .. from) .. " " .. folder.path .. "/" .. to
          local command = "LUA_INIT= TOPPLE_LUA=%s scripts/lua %s %s %s 2>&1"
          return (shell.shell(command:format(lua, script, dimensions, paths)))
        end
        folder:write("first.lua", FIRST)
        assert.matches("^%x+$", relay("lua5.4", "new", "first"))
        assert.equal(relay("lua5.4", "first", "direct"), relay("luajit", "first", "crossed"))
        assert.equal(relay("lua5.4", "direct", "direct"), relay("lua5.4", "crossed", "crossed"))
        for _, extension in ipairs { ".json", ".bin" } do
          local direct = assert(shell.read(folder.path .. "/direct" .. extension))
          assert.equal(direct, shell.read(folder.path .. "/crossed" .. extension))
        end
      end)
    end
  end)

  it("a Tiled map gives the same world", function()
    local script = [[
      for _, path in ipairs { "tests/data/tiled/tour.tmx", "tests/data/tiled/tour.lua", "demos/assets/meadow.tmx" } do
        for _, y_down in ipairs { true, false } do
          local world = require("topple").world { meter = 16, y_down = y_down }
          require("topple.tiled").load(world, path, { scale = 0.7 })
          world:run(1)
          print(world:hash(), require("topple.insides")[2].fingerprint(world, ""))
        end
      end
    ]]
    local printed = shell.shell("LUA_INIT= TOPPLE_LUA=lua5.4 scripts/lua -e " .. shell.quote(script))
    assert.equal(6, select(2, printed:gsub("\n", "")))
    assert.equal(printed, luajit("-e " .. shell.quote(script)))
  end)

  it("topple.compat answers as under Lua 5.4", function()
    local script = [[
      local compat = require "topple.compat"
      local function hex(bytes) return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)) end
      compat.randomseed(12345, -6)
      for _ = 1, 200 do
        local whole, real = compat.random(-8388608, 8388607), compat.random() * 1e6
        local format = (compat.random(2) == 1 and "<" or ">") .. "Bi3xI4fds2c3"
        local bytes = compat.to_bytes(format, whole % 256, whole, compat.random(0, 0xffffffff), real, real, "ab", "xyz")
        local _, back, large, single, double, text, _, after = compat.from_bytes(format, "." .. bytes, 2)
        print(hex(bytes), back, large, ("%.17g %.17g"):format(single, double), text, after)
      end
      local rests = { "", "\x7f", "\x80", "\x8f\x80", "\x9f\xbf", "\xa0\x80", "\x8f\x80\x80", "\x90\x80\x80" }
      for first = 0x7f, 0xff do
        for _, rest in ipairs(rests) do
          io.write(compat.is_utf8("é" .. string.char(first) .. rest .. ".") and "y" or "n")
        end
      end
    ]]
    local printed = shell.shell("LUA_INIT= TOPPLE_LUA=lua5.4 scripts/lua -e " .. shell.quote(script))
    assert.is_true(#printed > 20000)
    assert.equal(printed, luajit("-e " .. shell.quote(script)))
  end)

  it("a world with a map, a force and a character is collected once it is dropped", function()
    local script = [[
      local seen = setmetatable({}, { __mode = "k" })
      local function make()
        local world = require("topple").world { meter = 16, y_down = true }
        require("topple.tiled").load(world, "tests/data/tiled/tour.tmx")
        require("topple.character").new(world, { circle = 4 })
        require("topple.forces").wind(world, { velocity = { 1, 0 } })
        world:step()
        seen[world] = true
      end
      make()
      jit.flush() -- compiled code keeps the first few closures that it was compiled for
      for _ = 1, 3 do collectgarbage() end
      print(next(seen))
    ]]
    assert.equal("nil\n", luajit("-e " .. shell.quote(script)))
  end)
end)
