-- Keeps its foot down, and tips the buggy to match the ground that it is about to land on.
return function(scene)
  local world, input = scene.world, scene.input
  local car = world:find "car"
  return function()
    local ahead = car.position + { 0.25 * car.vx, 0 }
    local ground = world:raycast(ahead + { 0, 20 }, ahead - { 0, 30 }, { layer = "ground" })
    local lean = car.angle + 0.25 * car.angular_velocity - (ground.normal:angle() - math.pi / 2)
    input:set("right", lean < 0.3 and car.vx < 10 or lean < -0.4)
    input:set("left", lean > 0.6)
  end
end
