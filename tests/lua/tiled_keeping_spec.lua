-- A map's pictures and tables, through a save, an encoding and a snapshot.
local api = require "support.api"
local draw_layers = require "topple.draw_layers"
local log = require "topple.log"
local maps = require "support.maps"
local shell = require "support.shell"
local tiled = require "topple.tiled"
local topple = require "topple"

--- Every call that the world's draw layers make.
local function drawn(world)
  local calls = {}
  local g = { min = topple.vec(-999, -999), max = topple.vec(999, 999), scale = 16, blend = 1 }
  function g.image_size() return 54, 36 end
  function g.sprites(_, path, packed, style) calls[#calls + 1] = { path, packed, style.offset:unpack() } end
  function g.text(_, text, at) calls[#calls + 1] = { text, at:unpack() } end
  function g.mesh(_, points) calls[#calls + 1] = { mesh = points } end
  for _, layer in ipairs(draw_layers.of(world)) do layer.draw(g) end
  return calls
end

local function ids(bodies)
  local list = {}
  for i, body in ipairs(bodies) do list[i] = body.id end
  return list
end

describe("a Tiled map", function()
  local folder, path
  before_each(function()
    folder = shell.folder()
    shell.shell(("cp -R %s. %s"):format(maps.DATA, shell.quote(folder.path)))
    path = folder.path .. "/tour.tmx"
  end)
  after_each(function() folder:remove() end)

  local function through_file(world)
    world:save(folder.path .. "/saved.json")
    return topple.load(folder.path .. "/saved.json")
  end

  local function through_string(world) return topple.decode(world:encode()) end

  for name, copy_of in pairs { ["a file"] = through_file, ["a string"] = through_string } do
    for _, y_down in ipairs { true, false } do
      it(("is drawn the same after %s, with y %s"):format(name, y_down and "down" or "up"), function()
        local world = topple.world { meter = 16, y_down = y_down }
        local map = maps.open(path, world, { scale = 0.7, position = { 3.1, -9 } })
        local second = maps.open(path, world, { position = { 400, 0 }, layers = "ground" })
        second.layers.ground.visible = false
        map.objects.crate.body.vx = 20
        world:run(0.5)
        local copy = copy_of(copy_of(world))
        assert.is_true(#drawn(world) > 5)
        assert.same(drawn(world), drawn(copy))
        assert.equal(world:encode(), copy:encode())

        for _, each in ipairs { world, copy } do each:run(0.5) end
        local with_crate = drawn(world)
        assert.same(with_crate, drawn(copy))
        world:find("crate"):remove()
        assert.not_same(with_crate, drawn(world))
        assert.same(drawn(world), drawn(copy_of(world)))
      end)
    end

    it("is found after " .. name .. ", and can be removed", function()
      local map, world = maps.open(path)
      local own = world:body { circle = 4 }
      local copy = copy_of(world)
      local found = tiled.maps(copy)[1]
      assert.same(maps.summary(map), maps.summary(found))
      assert.same(ids(map.bodies), ids(found.bodies))
      assert.equal(copy:find "crate", found.objects.crate.body)
      assert.equal(found, tiled.maps(copy)[1])
      found:remove()
      assert.same({ { own.id }, {}, {} }, { ids(copy:bodies()), drawn(copy), tiled.maps(copy) })
    end)
  end

  it("keeps its pictures on their bodies when the file gains a layer and an object", function()
    local _, world = maps.open(path)
    world:find("crate").x = 30
    local bytes, wanted = world:encode(), drawn(world)
    local added = '<objectgroup id="99"><object id="999"><point/></object></objectgroup>'
    folder:write("tour.tmx", (shell.read(path):gsub("<imagelayer", added .. "%0", 1)))
    local copy = topple.decode(bytes)
    assert.equal(999, tiled.maps(copy)[1].objects[1].id)
    assert.same(wanted, drawn(copy))
  end)

  it("that has been lost shows its shapes, is named once, stays in the next save, and can be removed", function()
    local _, world = maps.open(path)
    local bytes, write, warnings = world:encode(), log.write, {}
    os.remove(path)
    finally(function() log.write = write end)
    log.write = function(text) warnings[#warnings + 1] = text end
    local copy = topple.decode(bytes)
    assert.equal(bytes, copy:encode())
    local shown, clear = drawn(copy), 0
    for _, body in ipairs(copy:bodies()) do clear = clear + (body.color and body.color[4] == 0 and 1 or 0) end
    assert.is_true(clear > 2)
    assert.equal(clear, #shown)
    assert.same(shown, drawn(copy))
    local map = tiled.maps(copy)[1]
    assert.matches(path .. ": No such file", map.error, 1, true)
    assert.same({ "cannot draw a saved world's map: " .. map.error }, warnings)
    assert.equal(#map.bodies, #tiled.maps(topple.decode(copy:encode()))[1].bodies)
    map:remove()
    assert.same({ {}, {} }, { copy:bodies(), drawn(copy) })
  end)

  it("shows the shape of an object that the file has lost", function()
    local map, world = maps.open(path)
    local bytes, wanted = world:encode(), { map.objects.crate.body:bounds() }
    folder:write("tour.tmx", (shell.read(path):gsub('<object id="1".-/>', "", 1)))
    local meshes = {}
    for _, call in ipairs(drawn(topple.decode(bytes))) do meshes[#meshes + 1] = call.mesh end
    assert.equal(1, #meshes)
    assert.same(wanted, { topple.geometry.bounds(meshes[1]) })
  end)

  it("comes back with a snapshot, and the next level goes", function()
    local map, world = maps.open(path)
    local first, wanted = world:snapshot(), drawn(world)
    map:remove()
    local next_level = maps.open(path, world, { position = { 50, 0 } })
    local second, next_wanted = world:snapshot(), drawn(world)
    world:restore(first)
    assert.same(wanted, drawn(world))
    assert.is_true(#tiled.maps(world) == 1 and tiled.maps(world)[1] == map)
    world:restore(second)
    assert.same(next_wanted, drawn(world))
    assert.equal(next_level, tiled.maps(world)[1])
  end)

  it("is loaded from a file whose numbers and booleans were typed another way", function()
    local _, world = maps.open(path)
    through_file(world)
    local text = shell.read(folder.path .. "/saved.json"):gsub('("visible": )(%a+)', '%1"%2"')
    for _, number in ipairs { '%1"%2",', "%1%2.0," } do
      local typed = folder:write("typed.json", (text:gsub('("id": )(%d+),', number)))
      assert.same(drawn(world), drawn(topple.load(typed)))
    end
  end)

  it("is refused in a file, if what is saved of it is wrong", function()
    local whole = '{ "path": "a.tmx", "scale": 1, "position": [0, 0], "objects": [], "layers": %s }'
    for text, message in pairs {
      ["3"] = "bad.json: maps: expected a table",
      ['[{ "pth": "a.tmx" }]'] = "did you mean 'path'",
      ['[{ "path": "a.tmx" }]'] = "maps[1].layers: expected a table",
      ["[" .. whole:format '[{ "id": 1.5, "visible": true }]' .. "]"] = "layers[1].id: expected a whole number",
      ["[" .. whole:format '[{ "id": 1, "visible": true, "bodies": [2] }]' .. "]"] = "bodies[1]: expected a body",
    } do
      local saved = ('{ "format": "topple world", "version": 2, "dimensions": 2, "maps": %s }'):format(text)
      api.refuses(function() topple.load(folder:write("bad.json", saved)) end, message)
    end
  end)
end)
