-- The pictures of a map's bodies, once those have been cut.
local compat = require "topple.compat"
local draw_layers = require "topple.draw_layers"
local maps = require "support.maps"
local play = require "support.play"
local shell = require "support.shell"
local tiled = require "topple.tiled"
local topple = require "topple"
local trials = require "support.trials"

local vec = topple.vec
local SHEET = '<tileset firstgid="1" source="sets/blocks.tsx"/>'
local WHOLE = { 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1 }

--- Each sprite that the world draws.
local function sprites_of(world)
  local list = {}
  local g = { min = vec(-9999, -9999), max = vec(9999, 9999), scale = 99, blend = 1 }
  function g.image_size() return 54, 36 end
  function g.sprites(_, _, packed, style)
    for at = 1, #packed, 40 do
      local x, y, ux, uy, vx, vy, left, top, width, height = compat.from_bytes(("f"):rep(10), packed, at)
      list[#list + 1] = {
        corner = style.offset + { x, y }, across = vec(ux, uy), down = vec(vx, vy), triangles = style.triangles,
        pixel = vec(left, top), size = vec(width, height),
      }
    end
  end
  for _, layer in ipairs(draw_layers.of(world)) do layer.draw(g) end
  return list
end

local function is_in_triangles(corners, point)
  for i = 1, #corners, 6 do
    local function corner(k) return vec(corners[i + k], corners[i + k + 1]) end
    local a, b, c = corner(0), corner(2), corner(4)
    local first, second, third = (b - a):cross(point - a), (c - b):cross(point - b), (a - c):cross(point - c)
    if first * second > 0 and first * third > 0 then return true end
  end
end

--- The places in the sheet that are shown at a point.
local function shown_at(sprites, point)
  local pixels = {}
  for _, sprite in ipairs(sprites) do
    local from, area = point - sprite.corner, sprite.across:cross(sprite.down)
    local own = vec(from:cross(sprite.down), sprite.across:cross(from)) / area
    if own.x > 0 and own.x < 1 and own.y > 0 and own.y < 1 and is_in_triangles(sprite.triangles or WHOLE, own) then
      pixels[#pixels + 1] = sprite.pixel + own * sprite.size
    end
  end
  return pixels
end

local function sheet_with(tile)
  local text = '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="sets/blocks.png"/>%s</tileset>'
  return text:format(tile)
end

local function counts_at(world, ...)
  local sprites, counts = sprites_of(world), {}
  for i, point in ipairs { ... } do counts[i] = #shown_at(sprites, vec(point)) end
  return counts
end

describe("a map that is cut", function()
  local folder
  setup(function()
    folder = shell.folder()
    shell.shell(("cp -R %s. %s"):format(maps.DATA, shell.quote(folder.path)))
  end)
  teardown(function() folder:remove() end)

  local function open(inside, width, height, world, options)
    return maps.open(folder:write("map.tmx", maps.tmx(SHEET .. inside, width, height)), world, options)
  end

  local function random_layer(body_type)
    local cells = {}
    for i = 1, 40 * 3 do cells[i] = math.random(3) + math.random(0, 7) * maps.D end
    return maps.layer(cells, maps.properties { bodyType = body_type })
  end

  local function random_object(body_type)
    local text = '<object gid="%d" x="40" y="48" width="600" height="48" rotation="%d">%s</object>'
    local gid, properties = math.random(3) + math.random(0, 3) * maps.V, maps.properties { bodyType = body_type }
    return "<objectgroup>" .. text:format(gid, math.random(-9, 9), properties) .. "</objectgroup>"
  end

  local function cut_somehow(body, unit)
    local point = body:closest_point(body.world_center + vec(play.between(-200, 200), play.between(-20, 20)) * unit)
    local way, choice = vec(900 * unit, 0):rotated(play.between(0, 7)), math.random(4)
    if choice == 1 then return body:slice(point - way, point + way) end
    if choice == 2 then return body:shatter { point = point, pieces = 4, seed = math.random(99) } end
    return body:carve { circle = play.between(3, 30) * unit, position = point }
  end

  for name, random_map in pairs { layer = random_layer, object = random_object } do
    it("shows of its " .. name .. " what each piece had, through restores and saves", function()
      for seed = 1, trials(6) do
        math.randomseed(seed)
        local unit = seed % 2 == 0 and 1 or 1 / 16
        local world = topple.world { meter = 16 * unit, y_down = seed % 4 < 2, gravity = { 0, 0 } }
        local inside = random_map(seed % 3 == 0 and "static" or "dynamic")
        local map = open(inside, 40, 3, world, { scale = unit, position = { 70, -9 } })
        local twin = topple.decode(world:encode())
        local whole, original, snapshots = sprites_of(twin), twin:get(map.bodies[1].id), { world:snapshot() }
        for round = 1, 7 do
          local bodies = world:bodies()
          for _, piece in ipairs(bodies[1] and cut_somehow(bodies[math.random(#bodies)], unit) or {}) do
            piece.y, piece.angle = piece.y + play.between(-300, 300) * unit, play.between(-1, 1)
          end
          snapshots[#snapshots + 1] = world:snapshot()
          if math.random() < 0.25 then world:restore(snapshots[math.random(#snapshots)]) end
          local seen = round % 3 == 0 and topple.decode(world:encode()) or world
          local sprites, context = sprites_of(seen), ("seed %d, round %d"):format(seed, round)
          bodies = seen:bodies()
          for _ = 1, bodies[1] and 30 or 0 do
            local near = bodies[math.random(#bodies)]
            local point = near.world_center + vec(play.between(-1, 1) ^ 3 * 300, play.between(-30, 30)) * unit
            local wanted, found = {}, shown_at(sprites, point)
            local solids = seen:query { point = point }
            for _, part in ipairs(solids) do
              wanted[#wanted + 1] = shown_at(whole, original:to_world(part.body:to_local(point)))[1]
            end
            for _, pixel in ipairs(wanted) do
              local least = math.huge
              for _, other in ipairs(found) do least = math.min(least, pixel:distance(other)) end
              assert.is_true(least < 0.05, context)
            end
            -- What was never solid, such as the sky over a slope, goes with a tile that is whole.
            if #found > #wanted then
              local is_of_sky = false
              for _, body in ipairs(bodies) do
                local before = original:to_world(body:to_local(point))
                is_of_sky = is_of_sky or shown_at(whole, before)[1] and not twin:query({ point = before })[1]
              end
              assert.is_true(is_of_sky, context)
            end
          end
        end
      end
    end)
  end

  it("keeps the holes in a layer that was made solid by an option, through a save", function()
    local map, world = open(maps.layer { 5, 5, 5 }, 3, 1, nil, { solid = "ground" })
    map.bodies[1]:carve { box = { 20, 99 }, x = 24 }
    for _, each in ipairs { world, topple.decode(world:encode()) } do
      assert.same({ 1, 0, 0 }, counts_at(each, { 9, 3 }, { 15, 3 }, { 24, 3 }))
    end
  end)

  it("shows a small hole in a large object, and one where the shapes of tiles overlap", function()
    local map, world = open('<objectgroup><object gid="1" y="999" width="999" height="999"/></objectgroup>', 1, 1)
    map.bodies[1]:carve { circle = 1, position = { 50, 50 } }
    assert.same({ 0, 1 }, counts_at(world, { 50.1, 50.2 }, { 52, 50.2 }))

    local wide = '<tile id="0"><objectgroup><object x="-8" width="32" height="16"/></objectgroup></tile>'
    map, world = maps.open(folder:write("wide.tmx", maps.tmx(sheet_with(wide) .. maps.layer { 1, 1, 1 }, 3, 1)))
    map.bodies[1]:carve { circle = 2, position = { 20, 8 } }
    assert.same({ 0, 1 }, counts_at(world, { 20.1, 8.2 }, { 9, 8.2 }))
  end)

  it("gives each piece of a polyline a band of its tile", function()
    local line = '<tile id="0"><objectgroup><object><polyline points="0,2 16,6"/></object></objectgroup></tile>'
    for _, inside in ipairs { maps.layer { 1 }, '<objectgroup><object gid="1" y="16"/></objectgroup>' } do
      local map, world = maps.open(folder:write("line.tmx", maps.tmx(sheet_with(line) .. inside, 1, 1)))
      local piece = map.bodies[1]:slice({ 5, -9 }, { 5, 99 })[2]
      piece.y = piece.y + 100
      map.bodies[1]:carve { box = { 3, 99 }, x = 11 }
      for _, each in ipairs { world, topple.decode(world:encode()) } do
        assert.same({ 0, 1, 0, 1, 0 }, counts_at(each, { 2, 13 }, { 7, 13 }, { 11, 13 }, { 2, 113 }, { 7, 113 }))
      end
    end
  end)

  it("keeps a crater when a part is added, and loses the picture of one that is removed", function()
    local map, world = open(maps.layer { 1, 0, 1 } .. '<objectgroup><object gid="1" y="48"/></objectgroup>', 3, 1)
    local ground, crate = map.bodies[1], map.bodies[2]
    ground:carve { circle = 2 }
    crate:carve { circle = 3, position = { 8, 40 } }
    assert.same({ 1, 0 }, counts_at(world, { 41, 8 }, { 9, 40 }))
    crate:add { box = { 30, 30 }, x = 40 }
    world:query({ point = { 41, 8 } })[1]:remove()
    for _, each in ipairs { world, topple.decode(world:encode()) } do
      assert.same({ 0, 0 }, counts_at(each, { 41, 8 }, { 9, 40 }))
    end
  end)

  it("draws the pieces of an object whose first has gone, and removes them with the map", function()
    local map, world = open('<objectgroup><object gid="1" y="16"/></objectgroup>', 1, 1)
    local own = world:body { circle = 1, x = 99 }
    map.bodies[1]:slice({ 5, -9 }, { 5, 99 })[1]:remove()
    for _, each in ipairs { topple.decode(world:encode()), world } do
      assert.same({ 1, 0 }, counts_at(each, { 2, 3 }, { 9, 3 }))
      tiled.maps(each)[1]:remove()
      assert.same({ 1, own.id }, { #each:bodies(), each:bodies()[1].id })
    end
  end)

  it("draws the pieces of an object that was attached to another body", function()
    local map, world = open('<objectgroup><object gid="1" y="16"/></objectgroup>', 1, 1)
    local cart = world:body { box = { 40, 4 }, y = 18 }
    cart:attach(map.bodies[1])
    cart:slice({ 5, -9 }, { 5, 99 })[2].y = 118
    assert.same({ 0, 1, 1, 0 }, counts_at(world, { 2, 3 }, { 9, 3 }, { 2, 103 }, { 9, 103 }))
  end)
end)
