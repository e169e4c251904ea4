-- Draws a truss under the road with the mouse, and sends the truck.
local TRUSS = {
  { 0, -2, 2, -2 }, { 2, -2, 4, -2 }, { 4, -2, 6, -2 }, { 6, -2, 8, -2 }, { 8, -2, 10, -2 }, { 10, -2, 12, -2 },
  { 2, 0, 2, -2 }, { 4, 0, 4, -2 }, { 6, 0, 6, -2 }, { 8, 0, 8, -2 }, { 10, 0, 10, -2 },
  { 2, 0, 4, -2 }, { 4, 0, 6, -2 }, { 8, 0, 6, -2 }, { 10, 0, 8, -2 },
}

return function(scene)
  local input = scene.input
  return coroutine.wrap(function()
    for _, beam in ipairs(TRUSS) do
      input:set("mouse", { beam[1], beam[2] })
      input:set("mouse1", true)
      coroutine.yield()
      input:set("mouse", { beam[3], beam[4] })
      input:set("mouse1", false)
      coroutine.yield()
    end
    while true do
      input:set("space", not input:down "space")
      coroutine.yield()
    end
  end)
end
