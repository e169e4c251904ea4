-- Checks that a Tiled map loads in time linear in its size.
local timing = require "timing"
local topple = require "topple"

local TEMPLATE = [[<map width="%d" height="%d" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="1">
  <objectgroup><object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup>
</tile></tileset>
<layer><properties><property name="collidable" value="true"/></properties><data encoding="csv">%s</data></layer></map>]]

local KINDS = {
  { "solid", function() return 1 end },
  { "platforms and slopes", function(x, y) return y % 8 > 1 and 0 or x % 20 == 0 and 2 or x % 20 < 12 and 1 or 0 end },
  { "a chessboard, where nothing merges", function(x, y) return (x + y) % 2 end },
}

local function loading(side, cell_at, paths)
  local cells, path = {}, os.tmpname()
  for i = 0, side * side - 1 do cells[i + 1] = cell_at(i % side, i // side) end
  assert(assert(io.open(path, "w")):write(TEMPLATE:format(side, side, table.concat(cells, ",")))):close()
  paths[#paths + 1] = path
  return function()
    local world <close> = topple.world { meter = 16, threads = 1 }
    local start = os.clock()
    require("topple.tiled").load(world, path)
    world:step()
    return os.clock() - start
  end
end

return function(runs, _, report)
  for _, kind in ipairs(KINDS) do
    local paths = {}
    local small, large = timing.best(runs, loading(316, kind[2], paths), loading(1000, kind[2], paths))
    for _, path in ipairs(paths) do os.remove(path) end
    report(kind[1], large / small)
    report("  seconds for 1,000 by 1,000", large)
  end
end
