-- Leaves out the window, and every other module that a measurement does not need.
function love.conf(t)
  for name in pairs(t.modules) do t.modules[name] = name == "physics" or name == "timer" or name == "event" end
end
