-- Works the crane: winches the ball up and down again, slews it through the stack, and stops.
return function(scene)
  return function()
    local time = scene.world.time
    scene.input:set("up", time < 1)
    scene.input:set("down", time > 1 and time < 2.2)
    scene.input:set("left", time > 2.2 and time < 6.5)
  end
end
