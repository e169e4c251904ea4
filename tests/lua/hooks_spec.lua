-- A scene's own debug.sethook, beside the runner's watchdog.
local support = require "runner_support"

describe("a scene's debug hook", function()
  local folder

  before_each(function() folder = support.folder() end)
  after_each(function() folder:remove() end)

  local function play(script)
    folder:write("game.lua", script .. "\nreturn require('topple').world()")
    return folder:run "game.lua --headless --frames 0"
  end

  it("hears what it hears under plain Lua, through a stall", function()
    local result = play [[
      local function work(stalls)
        local function last(n) return n end
        local function first(n) return last(n) end
        if stalls then os.execute "sleep 0.45" end
        for i = 1, 6000 do first(i) end
      end
      local function listen(mask, count, stalls)
        local heard = {}
        local function hook(event, line)
          local key = ("%s %s %d"):format(event, line, event == "count" and 0 or debug.getinfo(2, "S").linedefined)
          heard[key] = (heard[key] or 0) + 1
        end
        debug.sethook(hook, mask, count)
        work(stalls)
        local found, found_mask, found_count = debug.gethook()
        debug.sethook()
        local lines = {}
        for key, times in pairs(heard) do lines[#lines + 1] = key .. " " .. times end
        table.sort(lines)
        print(found == hook, found_mask, found_count, debug.gethook(), table.concat(lines, ", "))
      end
      listen("crl", nil, true)
      for _, case in ipairs { { "l" }, { "", 100 }, { "", 25000 }, { "" } } do
        listen(table.unpack(case))
        coroutine.wrap(listen)(table.unpack(case))
      end
      local other = coroutine.create(work)
      print(debug.gethook(other))
      debug.sethook(other, function() error("stopped", 0) end, "", 5)
      print(select(2, debug.gethook(other)))
      print(debug.gethook(), coroutine.resume(other))
    ]]
    assert.same({ 0, "" }, { result.status, result.err })
    assert.matches("tail call nil 2 6000", result.out)
    assert.equal(folder:run("exec game.lua").out, result.out)
  end)

  it("does not keep a stuck script from being interrupted, in a coroutine either", function()
    for _, hook in ipairs { "function() end, 'cr'", "function() end, '', 2e9", "" } do
      local stuck = ("debug.sethook(%s) os.execute 'kill $PPID' while true do end"):format(hook)
      local result = play((hook:find "cr" and "%s" or "coroutine.wrap(function() %s end)()"):format(stuck))
      assert.equal(143, result.status)
      assert.matches("game.lua:1: interrupted\n", result.err)
    end
  end)
end)
