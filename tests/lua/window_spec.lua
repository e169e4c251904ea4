-- The runner in a real window: Xvfb is the screen, and xdotool the hands.
local support = require "runner_support"

local PATIENCE = 30 -- seconds

local SCENE = [[
  local topple = require "topple"
  local world = topple.world { gravity = { 0, 0 } }
  local puck = world:body { circle = 1, color = "#ff0000" }
  world:body { type = "static", box = { 2, 4 }, position = { 5, 0 }, color = "#0000ff" }
  local scene = topple.scene {
    world = world, title = "Puck", background = "#000000", camera = { position = { 0, 0 }, height = 10 },
  }
  function scene.update(_, input)
    puck.vx = 10 * input:axis("left", "right")
    if input:pressed "space" then scene.title = "Space" end
    if input:released "space" then scene.title = "Released" end
    if input:pressed "x" then error "boom" end
  end
  return scene
]]

local function wait_for(what, condition)
  local deadline = os.time() + PATIENCE
  repeat
    local result = condition()
    if result then return result end
    support.shell "sleep 0.05"
  until os.time() > deadline
  error("timed out waiting for " .. what, 2)
end

describe("the window #window", function()
  local folder, server, server_id, screen_name, game, window

  local function xdotool(format, ...)
    return (support.shell(("DISPLAY=%s xdotool %s 2>/dev/null"):format(screen_name, format:format(...))))
  end

  -- Graphics drivers keep memory to the end, and are unloaded before a sanitizer could tell whose it is.
  local function environment() return ('DISPLAY=%s ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0"'):format(screen_name) end

  local function wait_for_pixel(x, y, color)
    return wait_for(("%s at %d, %d"):format(color, x, y), function()
      local screen = support.picture("xwdtopnm " .. support.quote(folder.path .. "/Xvfb_screen0"))
      return screen:at(x, y) == color and screen
    end)
  end

  local function wait_for_title(title)
    return wait_for("the title " .. title, function()
      return xdotool("search --onlyvisible --name '^%s$'", title):match "%d+"
    end)
  end

  --- At the screen's top left, 20 pixels to a unit, with the origin at 200, 100.
  local function open(flags)
    game = assert(io.popen(folder:command("game.lua --size 400x200 2>&1 " .. (flags or ""), environment())))
    window = wait_for_title "Puck"
    xdotool("windowmove %s 0 0 windowfocus --sync %s", window, window)
    return wait_for_pixel(200, 100, "#ff0000")
  end

  local function finish_with(key)
    xdotool("key %s", key)
    local output = game:read "a"
    local _, _, status = game:close()
    game = nil
    return status, output
  end

  lazy_setup(function()
    folder = support.folder()
    folder:write("game.lua", SCENE)
    local command = "echo $$; exec Xvfb -displayfd 1 -screen 0 640x400x24 -nolisten tcp -noreset -fbdir %s 2>/dev/null"
    server = assert(io.popen(command:format(support.quote(folder.path))))
    server_id = server:read "l"
    screen_name = ":" .. assert(server:read "l", "Xvfb did not start")
  end)

  after_each(function()
    if game then finish_with "Escape" end
  end)

  lazy_teardown(function()
    support.shell("kill " .. server_id)
    server:close()
    folder:remove()
  end)

  it("shows the scene with smooth edges, and quits on Escape", function()
    local screen = open()
    assert.same({ "#0000ff", "#000000" }, { screen:at(300, 100), screen:at(250, 100) })
    local shades = 0
    for _ in pairs(screen:colors()) do shades = shades + 1 end
    assert.is_true(shades > 20)
    assert.same({ 0, "" }, { finish_with "Escape" })
  end)

  it("moves things while a key is held", function()
    open()
    xdotool "keydown Right"
    local screen = wait_for_pixel(274, 100, "#ff0000")
    xdotool "keyup Right"
    assert.equal("#000000", screen:at(200, 100))
  end)

  it("reports a press and a release, and follows the scene's title", function()
    open()
    xdotool "keydown space"
    assert.equal(window, wait_for_title "Space")
    xdotool "keyup space"
    assert.equal(window, wait_for_title "Released")
  end)

  it("shows and hides the overlay on F1", function()
    open()
    xdotool "key F1"
    assert.not_equal("#0000ff", wait_for_pixel(200, 100, "#ffd84a"):at(300, 100))
    xdotool "key F1"
    assert.equal("#0000ff", wait_for_pixel(200, 100, "#ff0000"):at(300, 100))
  end)

  it("keeps the camera's height when resized, and saves the last frame at that size", function()
    open "--screenshot shot.png"
    xdotool("windowsize %s 600 400", window)
    wait_for_pixel(500, 270, "#0000ff")
    assert.same({ 0, "" }, { finish_with "Escape" })
    local picture = folder:picture "shot.png"
    assert.same({ 600, 400, "#ff0000" }, { picture.width, picture.height, picture:at(335, 200) })
  end)

  it("closes with one message when the script fails", function()
    open()
    assert.same({ 1, "topple: game.lua:12: boom\n" }, { finish_with "x" })
  end)

  it("takes the same steps as a headless run", function()
    local arguments = "tipping --size 320x180 --frames 30 --hash"
    local shown = folder:run(arguments, environment())
    assert.equal(0, shown.status)
    assert.equal(folder:run(arguments .. " --headless").out, shown.out)
  end)
end)
