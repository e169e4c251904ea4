-- The runner in a real window: Xvfb is the screen, and xdotool the hands.
local Screen = require "support.screen"
local Studio = require "support.studio"
local support = require "runner_support"

local RED, BLUE, BLACK, ALARM = "#ff0000", "#0000ff", "#000000", "#ff7b72"
local STEERED = "puck.vx = 10 * input:axis('left', 'right')"

describe("the window #window", function()
  local screen, studio

  lazy_setup(function() screen = Screen.open "800x500" end)
  lazy_teardown(function() screen:close() end)
  before_each(function() studio = Studio.new(screen) end)
  after_each(function() studio:close() end)

  local function replayed_hash() return studio.folder:run("--input run.rec --headless --hash").out end

  it("shows the scene, moves things while a key is held, and quits on Escape", function()
    studio:open { update = STEERED }
    assert.equal(BLUE, screen:wait_for_pixel(320, 200, RED):at(420, 200))
    studio:act "keydown Right"
    assert.equal(BLACK, screen:wait_for_pixel(394, 200, RED):at(320, 200))
    assert.same({ 0, "" }, { studio:finish() })
  end)

  it("gives the scene releases, the mouse and the wheel, and follows its title", function()
    studio:open { update = [[
      if input:released "space" then scene.title = "Released" end
      if input:pressed "mouse1" then told.mx, told.my, told.px = input.mouse.x, input.mouse.y, input.mouse_screen.x end
      told.turned = (told.turned or 0) + input.wheel
    ]] }
    studio:play(1) -- until the scene has read the wheel, it zooms
    studio:act "key space mousemove 120 100 click 1 click 4 click 4"
    assert.equal(studio.window, screen:wait_for_title "Released")
    studio:expect { mx = -10, my = 5, px = 120, turned = 2, presses = 1 }
    assert.equal(BLUE, screen:picture():at(420, 200)) -- the wheel was the scene's, and did not zoom
  end)

  it("gives a scene with a resolution the pointer in its own pixels", function()
    studio:open { update = [[
      scene.resolution = { 100, 100 }
      if input:pressed "mouse1" then told.mx, told.my, told.px = input.mouse.x, input.mouse.y, input.mouse_screen.x end
      told.width, scene.background = input.screen.x, "#0000ff"
    ]] }
    assert.equal(BLACK, screen:wait_for_pixel(121, 10, BLUE):at(119, 10))
    studio:act "mousemove 220 100 click 1"
    studio:expect { mx = -5, my = 5, px = 25, width = 100 }
  end)

  it("keeps the camera's height when resized, and saves the last frame at that size", function()
    studio:open({}, "--screenshot shot.png")
    studio:act("windowsize %s 760 500", studio.window)
    screen:wait_for_pixel(505, 290, BLUE)
    assert.same({ 0, "" }, { studio:finish() })
    local picture = studio.folder:picture "shot.png"
    assert.same({ 760, 500, RED }, { picture.width, picture.height, picture:at(400, 250) })
  end)

  it("takes the same steps as a headless run", function()
    local arguments = "tipping --size 320x180 --frames 30 --hash"
    assert.same(studio.folder:run(arguments .. " --headless"), studio.folder:run(arguments, screen.environment))
  end)

  it("ends on an error when nobody is there to fix it", function()
    studio:save { update = "error 'boom'" }
    local result = studio.folder:run("game.lua --frames 5", screen.environment)
    assert.same({ 1, "topple: game.lua:12: boom\n" }, { result.status, result.err })
  end)

  it("opens on the gallery, which plays a demo and is gone back to", function()
    studio:start("", "Topple")
    studio:act "key Down Return"
    screen:wait_for_title "Slingshot"
    studio:act "key Escape"
    screen:wait_for_title "Topple"
    assert.same({ 0, "" }, { studio:finish() })
  end)

  describe("has tools that", function()
    it("pause, draw nothing while paused, and step", function()
      studio:open()
      local paused = studio:pause()
      support.shell "sleep 0.5"
      assert.is_true(studio:told().frames <= paused.frames + 1) -- the key coming up may have drawn one
      studio:act "key F7 key shift+F7"
      studio:expect { steps = paused.steps + 61 }
    end)

    it("show help, the overlay and the graph, and save a picture without them", function()
      studio:open()
      studio:act "key F2"
      assert.not_equal(BLUE, screen:wait_for_pixel(320, 200, "#ffd84a"):at(420, 200))
      studio:act "mousemove 40 375 click 1 key F2 key F4"
      screen:wait_for_pixel(281, 227, "#f6c85f")
      studio:act "key F1 key F12"
      Screen.wait_for("the help", function() return screen:picture():at(420, 200) ~= BLUE end)
      studio:act "key Escape"
      assert.same({ 0, "" }, { studio:finish() })
      local picture = studio.folder:picture "game-1.png"
      assert.same({ BLUE, BLACK }, { picture:at(420, 200), picture:at(281, 227) })
    end)

    it("graph the solver's effort, in green while it is calm and in red under strain", function()
      studio:open { setup = [[
        function scene.data.hang_weight()
          local last
          for i = 1, 10 do
            local link = scene.world:body { box = { 0.2, 0.05 }, x = 0.2 * i, y = 8, mass = i == 10 and 1000 or 1 }
            scene.world:joint { type = "hinge", a = link, b = last, anchor = { 0.2 * i - 0.1, 8 } }
            last = link
          end
          scene.world:force(function(body) return 0, body == last and -9810 or 0 end)
        end
      ]], update = "if input:pressed 'h' then scene.data.hang_weight() end" }
      studio:act "key F4"
      screen:wait_for_pixel(281, 277, "#6fe39a")
      studio:act "key h"
      screen:wait_for_pixel(281, 277, ALARM)
      screen:wait_for_pixel(262, 345, ALARM)
    end)

    it("drag a body, which a recording then does to the same bits", function()
      studio:open({ setup = "puck.drag = 0.5" }, "--record run.rec --hash")
      studio:act "mousemove 320 200 mousedown 1 mousemove 200 150 mousemove 120 100"
      studio:wait_until("the puck", function(told) return math.abs(told.x + 10) + math.abs(told.y - 5) < 0.1 end)
      studio:act "mousemove 300 60 mouseup 1 key space"
      studio:expect { presses = 1 }
      local _, hash = studio:finish()
      assert.equal(hash, replayed_hash())
      assert.matches('\n%d+ grab "puck" 0 0\n.*\n%d+ drop\n', support.read(studio.folder.path .. "/run.rec"))
    end)

    it("list a body's joints, and edit one, which a recording then does too", function()
      studio:open({
        setup = "puck.x = -3 scene.data.rope = world:joint { type = 'rope', a = puck, anchor_b = { -3, 5 } }",
        update = "told.collide = scene.data.rope.collide",
      }, "--record run.rec --hash")
      studio:act "key F3 mousemove 260 200 click 1"
      studio:play(10)
      studio:act "mousemove 420 82 click 1 mousemove 420 30"
      screen:wait_for_pixel(420, 82, "#39415a")
      studio:play(10)
      studio:act "mousemove 550 235 click 1"
      studio:expect { collide = true }
      local _, hash = studio:finish()
      assert.equal(hash, replayed_hash())
      assert.matches('\n%d+ set "/1" collide true\n', support.read(studio.folder.path .. "/run.rec"))
    end)

    it("drag a body in 3D, level with the eye, and orbit", function()
      studio:open({ setup = [[
        scene.world = topple.world3d { gravity = { 0, 0, 0 } }
        scene.world:body { name = "puck", box = { 2, 2, 2 }, upright = true }
        scene.camera = { position = { 0, 0, 11 }, target = { 0, 0, 0 }, fov = math.pi / 2 }
      ]] }, "--record run.rec --hash")
      studio:act "mousemove 320 200 mousedown 1 mousemove 200 150 mousemove 120 100"
      studio:wait_until("the puck", function(told)
        return math.abs(told.x + 10) + math.abs(told.y - 5) + math.abs(told.z) < 0.05
      end)
      assert.not_equal(BLACK, screen:picture():at(120, 100))
      studio:act "mouseup 1 mousemove 400 300 mousedown 3 mousemove 600 300 mouseup 3"
      screen:wait_for_pixel(120, 100, BLACK)
      local _, hash = studio:finish()
      assert.equal(hash, replayed_hash())
    end)

    it("slow the scene down", function()
      studio:open()
      studio:act "key F8 key F8 key space"
      local before = studio:expect { presses = 1 }
      local began = os.time()
      support.shell "sleep 1"
      assert.is_true(studio:told().steps - before.steps <= 6 * (os.time() - began + 2))
    end)

    it("pan, zoom about the pointer, and put the view back", function()
      studio:open()
      studio:act "mousemove 100 100 mousedown 3 mousemove 150 200 mouseup 3"
      assert.equal(BLUE, screen:wait_for_pixel(370, 300, RED):at(470, 300))
      studio:act "mousemove 370 300 click --repeat 5 --delay 1 4"
      assert.equal(RED, screen:wait_for_pixel(570, 300, BLUE):at(404, 300))
      studio:act "key F9"
      screen:wait_for_pixel(320, 200, RED)
    end)

    it("a scene can turn off, or take the key of", function()
      studio:open { setup = "scene.tools = false", update = "told.f5 = told.f5 or input:pressed 'f5'" }
      studio:play(1)
      studio:act "mousemove 320 200 mousedown 1 mousemove 120 100 click 4 key F5"
      studio:expect { f5 = true }
      assert.equal(0, studio:play(10).x)
      assert.same({ RED, BLUE }, { screen:picture():at(320, 200), screen:picture():at(420, 200) })
    end)

    it("inspect a body and edit it, on the record", function()
      studio:open({ setup = "puck.x = -10" }, "--record run.rec --hash")
      studio:act "key F3 mousemove 120 200 click 1"
      screen:wait_for_pixel(500, 62, "#39415a")
      studio:act "mousemove 580 95 click 1 type oops"
      studio:act "key Return"
      Screen.wait_for("the refusal", function() return screen:picture():colors()[ALARM] > 0 end)
      studio:act "type 2.5"
      studio:act "key space Return"
      studio:expect { x = -10, y = 2.5, presses = 0 }
      studio:act "mousemove 490 95 mousedown 1 mousemove 510 95 mouseup 1"
      studio:expect { x = -8, y = 2.5 }
      local _, hash = studio:finish()
      assert.equal(hash, replayed_hash())
    end)
  end)

  describe("when a file is saved", function()
    it("shows the change at the same moment of play, in a fresh Lua state", function()
      studio.folder:write("rules.lua", "return 1")
      local code = { setup = "RUNS = (RUNS or 0) + 1 told.loads, told.rule = RUNS, require 'rules'", update = STEERED }
      studio:open(code)
      studio:act "key space keydown Right"
      studio:wait_until("the puck to move", function(told) return told.x > 0.5 end)
      studio:act "keyup Right"
      local before = studio:pause()
      studio.folder:write("rules.lua", "return 2")
      studio:expect { rule = 2, loads = 1, presses = 1, steps = before.steps, hash = before.hash }
      code.update = STEERED:gsub("10", "-1")
      studio:save(code)
      assert.equal(before.steps, studio:wait_until("the puck to go left", function(told) return told.x < 0 end).steps)
    end)

    it("recovers from errors, and ends with a failure only while there is one", function()
      studio:open { update = "if told.presses == 1 then error 'boom' end" }
      local before = studio:play(20)
      studio:act "key space"
      screen:wait_for_pixel(320, 2, ALARM)
      studio:save { setup = "return }" }
      support.shell "sleep 0.6"
      studio:save { setup = "told.fixed = true", update = "if told.presses == 2 then error 'again' end" }
      assert.is_true(studio:expect({ fixed = true, presses = 1 }).steps >= before.steps)
      studio:act "key space"
      screen:wait_for_title "Error in game - Topple"
      local status, output = studio:finish()
      assert.equal(1, status)
      assert.matches("^topple: game.lua:12: boom\n.*topple: game.lua:12: again\n$", output)
    end)

    it("leaves a script that is stuck, as Escape does", function()
      local function stick(presses)
        local loop = "io.open('stuck%d', 'w'):close() coroutine.wrap(function() while true do end end)()"
        return ("if told.presses == %d then " .. loop .. " end"):format(presses, presses)
      end
      local function wait_until_stuck(presses)
        studio:act "key space"
        Screen.wait_for("the loop", function() return support.read(studio.folder.path .. "/stuck" .. presses) end)
      end
      studio:open { update = stick(1) }
      wait_until_stuck(1)
      studio:save { update = stick(2) }
      studio:expect { presses = 1 }
      wait_until_stuck(2)
      studio:act "key Escape"
      screen:wait_for_pixel(320, 2, ALARM)
      local status, output = studio:finish()
      assert.equal(1, status)
      assert.matches("^topple: game.lua:12: .*interrupted after %d+ s without returning", output)
    end)

    it("replays without sound", function()
      local code = { update = "if input:pressed 'space' then scene:sound { seconds = 0.05 } end" }
      local function heard() return support.read(studio.folder.path .. "/heard.raw") or "" end
      studio:open(code)
      studio:act "key space"
      local before = Screen.wait_for("the tone to end", function()
        return heard():find "[^\0]" and not heard():find("[^\0]", -8000) and #heard()
      end)
      code.setup = "told.edited = true"
      studio:save(code)
      studio:expect { edited = true, presses = 1 }
      local reloaded = #heard()
      Screen.wait_for("more of the sound", function() return #heard() > reloaded + 32000 end)
      assert.is_nil(heard():find("[^\0]", before))
    end)

    it("pauses where the edited scene now quits", function()
      studio:open()
      studio:play(10)
      studio:save { update = "if told.updates == 5 then scene:quit() end" }
      studio:expect { steps = 5 }
      assert.equal(0, (studio:finish()))
    end)

    it("restarts if the replay takes too long", function()
      studio:open()
      studio:act "key space"
      studio:expect { presses = 1 }
      studio:pause()
      studio:act "key shift+F7"
      studio:wait_until("a second", function(told) return told.steps > 60 end)
      studio:save { setup = "told.slow = true", update = "io.popen 'sleep 0.1':close()" }
      studio:expect { slow = true, steps = 0, presses = 0 }
    end)

    it("replays for as long as it takes under --record, and so keeps every key", function()
      studio:open({}, "--record run.rec --hash")
      studio:act "key space"
      studio:expect { presses = 1 }
      local before = studio:play(3)
      studio:save { setup = "told.slow = true", update = "if told.updates == 2 then io.popen 'sleep 2.1':close() end" }
      local after = studio:wait_until("the replay", function(told) return told.slow and told.steps > before.steps end)
      assert.equal(1, after.presses)
      local _, hash = studio:finish()
      assert.matches("%d+ down space\n", support.read(studio.folder.path .. "/run.rec"))
      studio:save {}
      assert.equal(hash, replayed_hash())
    end)

    it("reloads a Tiled map that is played by itself", function()
      local map = [[<map orientation="orthogonal" width="4" height="4" tilewidth="8" tileheight="8"
        backgroundcolor="%s"/>]]
      studio.folder:write("level.tmx", map:format(RED))
      studio:start("level.tmx", "level - Topple")
      screen:wait_for_pixel(320, 200, RED)
      studio.folder:write("level.tmx", map:format(BLUE))
      screen:wait_for_pixel(320, 200, BLUE)
    end)
  end)

  describe("rewinds", function()
    local DRIFTING = { setup = "puck.vy = 0.1", update = "told.roll = math.random(1 << 40)" }

    it("by a step and forward again, with the scene's Lua state", function()
      studio:open(DRIFTING)
      studio:play(5)
      local earlier = studio:pause()
      studio:act "keydown space key F7 keyup space"
      local later = studio:expect { steps = earlier.steps + 1, presses = 1 }
      studio:act "key F6"
      studio:expect { steps = earlier.steps, presses = 0, roll = earlier.roll, hash = earlier.hash }
      studio:act "key F7"
      studio:expect { steps = later.steps, presses = 1, roll = later.roll, hash = later.hash }
    end)

    it("along the timeline, and plays on from there without the old future", function()
      studio:open(DRIFTING, "--record run.rec --hash")
      studio:play(30)
      studio:act "key space"
      studio:expect { presses = 1 }
      local last = studio:pause()
      studio:act "mousemove 600 369 mousedown 1 mousemove 300 369 mousemove 88 369 mouseup 1"
      studio:expect { steps = math.floor(last.steps / 10 + 0.5), presses = 0 }
      studio:act "key F5"
      assert.equal(0, studio:wait_until("the old end", function(told) return told.steps > last.steps end).presses)
      local _, hash = studio:finish()
      assert.equal(hash, replayed_hash())
    end)

    it("to a fresh start on F10", function()
      studio:open()
      studio:act "key space"
      studio:expect { presses = 1 }
      studio:pause()
      studio:act "key F10"
      studio:expect { steps = 0, presses = 0 }
    end)

    it("with the tables that scene:load passed on as they were then, also after F10", function()
      local code = {
        setup = [[local game, more = ...
          if game then game.score = game.score + 1 told.score = more.game == game and game.score end]],
        update = "if input:pressed 'n' then local t = { score = 5 } scene:load('game.lua', t, { game = t }) end",
      }
      studio:open(code)
      studio:act "key n"
      studio:expect { score = 6 }
      studio:pause()
      for _, move in ipairs { { "F10", 0 }, { "shift+F7", 60 }, { "F6", 59 }, { "F6", 58 }, { "F10", 0 } } do
        studio:act("key %s", move[1])
        assert.equal(6, studio:expect({ steps = move[2] }).score)
      end
      code.setup = code.setup .. " told.edited = true"
      studio:save(code)
      assert.equal(6, studio:expect({ edited = true }).score)
    end)
  end)
end)
