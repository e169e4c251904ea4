-- The part of Topple's API that the scenes use, on Jolt.
local adapt, binding = require "peers.api_3d", require "jolt"

return adapt(binding)
