-- The part of Topple's API that the scenes use, on Box3D.
local adapt, binding = require "peers.api_3d", require "box3d"

return adapt(binding)
