-- Runs compare/measure.lua inside LÖVE.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end

function love.load(args)
  package.preload.clock = function() return love.timer.getTime end
  assert(loadfile(love.filesystem.getSource() .. "/../../compare/measure.lua"))(unpack(args))
  os.exit(0)
end
