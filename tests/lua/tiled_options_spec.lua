-- The options that fit a Tiled map to a game: `layers`, `solid` and `object`.
local api = require "support.api"
local maps = require "support.maps"
local draw_layers = require "topple.draw_layers"

local function tiles(name, cells, inside) return (maps.layer(cells, inside):gsub("ground", name)) end

local LEVEL = maps.tmx(maps.TILESET .. tiles("ground", { 1, 3, 2, 0, 0, 0 }) .. ([[
  <group name="extras">%s
    <objectgroup name="routes"><object name="route" y="40"><polygon points="0,0 9,9 9,0 0,9"/></object></objectgroup>
  </group>
  <objectgroup name="things">
    <object name="rock" x="64" width="16" height="16">%s</object>
    <object name="spawn" x="100" y="8"><point/></object>
  </objectgroup>]]):format(
  tiles("decor", { 0, 0, 0, 3, 3, 0 }, maps.properties { collidable = false }), maps.properties { friction = 0.25 }))

local function load(options, world) return maps.load(LEVEL, world, options) end

local function built(options)
  local names = {}
  for i, body in ipairs(load(options).bodies) do names[i] = body.name end
  return names
end

describe("tiled.load's `layers`", function()
  it("names the layers and groups that get bodies", function()
    assert.same({ "ground", "route", "rock" }, built {})
    assert.same({ "ground", "rock" }, built { layers = { "things", "ground" } })
    assert.same({ "route" }, built { layers = "extras" })
    assert.same({}, built { layers = {} })
  end)

  it("leaves the others listed and drawn, and does not warn of them", function()
    local map, world, warnings = load { layers = { "things" } }
    assert.same({ 4, 4, 4, {} }, { #map.objects.route.points, #map.layers, #draw_layers.of(world), warnings })
    assert.same({}, map.layers.ground.bodies)
  end)
end)

describe("tiled.load's `solid`", function()
  it("makes a box of each tile that has no shapes, and keeps the shapes of the others", function()
    local map, world = load { solid = { "ground" } }
    assert.same({ true, false, true, false }, {
      maps.is_solid(world, 24, 8), maps.is_solid(world, 34, 2),
      maps.is_solid(world, 46, 14), maps.is_solid(world, 8, 24),
    })
    assert.equal(2, #map.bodies[1].parts)
  end)

  it("wins over `collidable` and `layers`", function()
    assert.same({ "decor", "rock" }, built { solid = "extras", layers = "things" })
  end)
end)

describe("tiled.load's `object`", function()
  it("sees each object once, with its spec", function()
    local seen = {}
    local map = load {
      layers = "things",
      object = function(object, spec) seen[#seen + 1] = { object, spec.box, spec.friction, spec.x } end,
    }
    assert.same({ { map.objects.rock, { 16, 16 }, 0.25, 72 }, { map.objects.spawn, nil, nil, 100 } }, seen)
    assert.equal(1, #map.bodies)
  end)

  it("may change the spec, give it a shape, or turn it down", function()
    local map, _, warnings = load {
      object = function(object, spec)
        if object.name == "route" then return false end
        if object.name == "spawn" then spec.circle = 4 end
        if object.name == "rock" then spec.type, spec.position, spec.data.hp = "dynamic", { 1, 2 }, 3 end
      end,
    }
    local rock, spawn = map.objects.rock.body, map.objects.spawn.body
    assert.same({ "dynamic", 1, 2, 3, 0.25 }, { rock.type, rock.x, rock.y, rock.data.hp, rock.friction })
    assert.same({ 4, 100, 8 }, { spawn.circle, spawn.x, spawn.y })
    assert.same({ 3, {} }, { #map.bodies, warnings })
  end)

  it("may return another spec", function()
    local map = load { layers = "things", object = function() return { circle = 2, position = { 5, 6 } } end }
    assert.same({ 2, 5 }, { map.bodies[1].circle, map.bodies[1].x })
  end)
end)

describe("tiled.load's options", function()
  it("leave the world as it was if they are wrong", function()
    local world = maps.world()
    local function refused(options, ...) api.refuses(function() load(options, world) end, ...) end
    refused({ layers = { "thing" } }, "layers: there is no layer 'thing'", "did you mean 'things'")
    refused({ solid = { "things" } }, "solid: there is no tile layer 'things'")
    refused({ layers = { things = true } }, "layers", "a list")
    refused({ solid = { 1 } }, "solid[1]", "a string")
    refused({ object = true }, "object", "a function")
    refused({ object = function(_, spec) spec.density = -1 end }, "'route'", "density")
    refused({ object = function(object) return object.name == "spawn" and error "no spawns" or nil end }, "no spawns")
    assert.same({ {}, {} }, { world:bodies(), draw_layers.of(world) })
  end)
end)
