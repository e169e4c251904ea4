local play = require "support.play"

local function fine_chain()
  local chain = {}
  for x = -4, 4, 0.125 do table.move({ x, 0 }, 1, 2, #chain + 1, chain) end
  return chain
end

-- The top of each is at y = 0.
local GROUNDS = {
  { "a chain", { chain = { -9, 0, 9, 0 } } }, { "a chain the other way", { chain = { 9, 0, -9, 0 } } },
  { "a fine chain", { chain = fine_chain() } }, { "a thin box", { box = { 18, 0.02 }, position = { 0, -0.01 } } },
}

-- Each is a metre high, about its origin.
local SHAPES = {
  { "box", { box = { 1, 1 } } }, { "ball", { circle = 0.5 } }, { "capsule", { capsule = { 0.4, 1 }, upright = true } },
  { "bench", { box = { 1, 0.4 }, parts = {
    { box = { 0.2, 1 }, position = { 0.6, 0 } }, { box = { 0.2, 1 }, position = { -0.6, 0 } },
  } } },
}

play.in_every_world(function(where, new_stage)
  for _, ground in ipairs(GROUNDS) do
    describe("a body that starts in " .. ground[1] .. " " .. where, function()
      local function height_of(stage, body) return (select(2, stage:read(body.position))) end

      it("comes out on top if it is up to two thirds of the way through", function()
        for _, shape in ipairs(SHAPES) do
          for _, y in ipairs { 0.1, 0, -0.01, -0.12 } do
            for _, is_older in ipairs { false, true } do
              local stage = new_stage()
              if not is_older then stage:static(ground[2]) end
              local body = stage:body(shape[2], { position = { 0.3, y } })
              if is_older then stage:static(ground[2]) end
              stage:run(1.5)
              assert.near(0.5, height_of(stage, body), 0.01, ("the %s from %g"):format(shape[1], y))
            end
          end
        end
      end)

      it("does so too if it is put there later", function()
        local stage = new_stage()
        stage:static(ground[2])
        local body, marker = stage:body(SHAPES[1][2], { position = { 0, 0.5 } }),
          stage:static { position = { 2, -0.1 } }
        stage:run(1)
        body.position = marker.position
        stage:run(1.5)
        assert.near(0.5, height_of(stage, body), 0.01)
      end)

      it("stays under it if only its top is in it, however hard it is pressed up", function()
        for _, shape in ipairs(SHAPES) do
          local stage = new_stage(play.SPACE)
          stage:static(ground[2])
          local body = stage:body(shape[2], { position = { 0.3, -0.45 } })
          stage:body { box = { 3, 1 }, depth = 3, position = { 0, -1.5 }, density = 1000, velocity = { 0, 20 } }
          stage:run(0.5, function() assert.is_true(height_of(stage, body) < 0, shape[1]) end)
        end
      end)
    end)
  end
end)
