local Painting = require "support.painting"
local Screen = require "support.screen"

local painting, screen

setup(function() painting, screen = Painting.new(), Screen.open "200x100" end)
teardown(function()
  screen:close()
  painting.folder:remove()
end)

describe("a window shows what its screenshot does", function()
  local SCRIPT = [[
    assert(require("topple.runner.host").open_window(200, 100))
    scene.background = { "#102030", "#406080" }
    world:body { circle = 1.5, x = -7 }
    world:body { polygon = { 0, 0, 4, 0, 4, 1, 1, 1, 1, 4, 0, 4 }, angle = 0.2, color = "#ff800080" }
    world:body { box = { 3, 3 }, x = 7, angle = 0.4, image = "quarters.png" }
    local word
    function scene.hud(g) g:text(word, 10, 70, { size = 22, shadow = true }) end
    for _, next_word in ipairs { "one", "one", "two", "Größe" } do
      word = next_word
      paint()
      assert(display.present())
    end
    frame.save "shot.png"
    os.execute("sleep 0.2; cp %s/Xvfb_screen0 seen.xwd")
  ]]

  for _, driver in ipairs { "opengl", "software" } do
    it("with SDL's " .. driver .. " renderer", function()
      painting:image("quarters.png", { "rg", "bw" })
      local environment = ("%s SDL_RENDER_DRIVER=%s"):format(screen.environment, driver)
      local run = painting:try(SCRIPT:format(screen.folder.path), environment)
      assert.equal(0, run.status, run.err)
      local seen = require("runner_support").picture(("xwdtopnm %s/seen.xwd"):format(painting.folder.path)).bytes
      local saved, worst = painting.folder:picture("shot.png").bytes, 0
      for i = 1, #saved do worst = math.max(worst, math.abs(saved:byte(i) - seen:byte(i))) end
      assert.is_true(worst <= 4, "the worst difference is " .. worst)
    end)
  end
end)
