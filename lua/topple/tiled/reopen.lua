-- Gives the record of a loaded world's map its `map` and its `draw_layers`. This file needs no topple_io.
local files = require "topple.files"
local log = require "topple.log"
local plain_picture = require "topple.tiled.plain_picture"
local records = require "topple.tiled.records"

--- A map that cannot be read again is only a warning, since the world can be played without its pictures.
---@param world topple.World
---@param record topple.tiled.Record
return function(world, record)
  if record.map then return end
  local has_io, cause = files.find_io()
  if has_io then cause = require("topple.tiled.build").reopen(world, record) end
  if not cause then return end
  local map = { objects = {}, layers = {}, properties = {} }
  map.error = ("%s: %s"):format(files.resolve(record.path), cause)
  map.bodies, map.remove = records.bodies_and_remover(world, record)
  record.map, record.draw_layers = map --[[@as topple.tiled.Map]], { plain_picture(record, records.links(record)) }
  log.write(("cannot draw a saved world's map: %s"):format(map.error))
end
