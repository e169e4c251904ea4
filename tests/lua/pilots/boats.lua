-- Holds a steady speed, and trims the deck level.
return function(scene)
  local boat, input = scene.world:find "boat", scene.input
  return function()
    local pitch = boat.angle + 0.3 * boat.angular_velocity
    input:set("right", boat.vx < 3.3)
    input:set("up", pitch < -0.03)
    input:set("down", pitch > 0.03)
  end
end
