-- Reading glTF, GLB and OBJ into bodies.
local api = require "support.api"
local model = require "topple.model"
local models = require "support.models"
local open = require "topple.model.open"
local play = require "support.play"
local support = require "support.shell"
local topple = require "topple"
local trials = require "support.trials"

local near, vec = api.near, topple.vec

local folder
setup(function() folder = support.folder() end)
teardown(function() folder:remove() end)

local function write(name, bytes) return folder:write(name, bytes) end

local function build(name, bytes, collider)
  return topple.world3d():body(model.load(write(name, bytes), { collider = collider }))
end

--- A file of one cube, and its node and primitive.
local function cube(node)
  local file = models.gltf()
  local mesh, primitive = file:mesh(models.CUBE)
  node = node or {}
  node.mesh, node.name = mesh, "cube"
  file:node(node)
  return file, node, primitive
end

local function find(world, name)
  for _, body in ipairs(world:bodies()) do
    if body.name == name or body:part(name) then return body:part(name) or body end
  end
end

local function expect_bounds(low, high, part, tolerance)
  local min, max = part:bounds()
  near(low, min, tolerance)
  near(high, max, tolerance)
end

describe("a glTF model", function()
  it("is the same with its buffer in the file, in a URI or beside it", function()
    local file = cube { translation = { 1, 2, 3 }, scale = { 2, 1, 1 } }
    write("a b.bin", file.binary)
    local encoded = support.shell("base64 -w0 " .. support.quote(folder.path .. "/a b.bin"))
    for _, pair in ipairs {
      { "a.glb", file:glb() }, { "A.GLTF", file:text "a%20b.bin" },
      { "b.gltf", "\xef\xbb\xbf" .. file:text "./a b.bin" },
      { "c.gltf", file:text("data:application/octet-stream;base64," .. encoded) },
    } do
      local body = build(pair[1], pair[2], "hull")
      expect_bounds({ 1, 2, 3 }, { 3, 3, 4 }, body:part "cube")
      near(2, body.mass)
      assert.same({ "dynamic", pair[1]:sub(1, 1) }, { body.type, body.name })
    end
  end)

  it("puts every corner where the product of its nodes' transforms does", function()
    for seed = 1, trials(40) do
      math.randomseed(seed)
      local file, chain, volume = models.gltf(), {}, 1
      local mesh = file:mesh(models.CUBE)
      for depth = 1, 4 do
        local function size() return play.between(0.5, 2) * play.pick { 1, 1, -1 } end
        local even = size()
        local scale = math.random() < 0.5 and vec(size(), size(), size()) or vec(even, even, even * play.pick { 1, -1 })
        local turn = topple.quat(vec(size(), size(), size()), play.pick { 0, play.between(-3, 3) })
        local shift = vec(size(), size(), size())
        local node = { name = "n" .. depth, mesh = mesh, children = depth < 4 and { depth } or nil }
        if math.random() < 0.5 then
          node.translation, node.rotation, node.scale = { shift:unpack() }, { turn:unpack() }, { scale:unpack() }
        else
          node.matrix = {}
          for column, axis in ipairs {
            turn * vec(scale.x, 0, 0), turn * vec(0, scale.y, 0), turn * vec(0, 0, scale.z), shift,
          } do
            for row = 1, 4 do node.matrix[4 * column - 4 + row] = axis[row] or column == 4 and 1 or 0 end
          end
        end
        node.extras = depth == 3 and { type = "kinematic" } or nil
        file:node(node)
        volume = volume * math.abs(scale.x * scale.y * scale.z)
        chain[depth] = { volume = volume, place = function(point) return shift + turn * (scale * point) end }
      end
      local path, whole, split = write("tree.glb", file:glb()), topple.world3d(), topple.world3d()
      whole:body(model.load(path, { collider = "hull" }))
      for _, spec in ipairs(model.bodies(path, { collider = "hull" })) do split:body(spec) end
      assert.equal("kinematic", split:find("n3").type)
      for depth = 1, 4 do
        near(chain[depth].volume, find(whole, "n" .. depth).own_mass, 1e-4 * chain[depth].volume)
        for _, corner in ipairs(models.CUBE.points) do
          local point = vec(corner)
          for level = depth, 1, -1 do point = chain[level].place(point) end
          for _, world in ipairs { whole, split } do
            local nearest = math.huge
            for _, vertex in ipairs(find(world, "n" .. depth):vertices()) do
              nearest = math.min(nearest, vertex:distance(point))
            end
            assert(nearest < 1e-4, "seed " .. seed)
          end
        end
      end
    end
  end)

  it("keeps a node's own transform on its part", function()
    local turn = topple.quat({ 0, 1, 0 }, 1)
    local file = cube { translation = { 1, 2, 3 }, rotation = { turn:unpack() }, scale = { -2, 1, 3 } }
    local part = build("a.glb", file:glb()):part "cube"
    near({ 1, 2, 3 }, part.position)
    near({ -2, 1, 3 }, part.scale)
    near(turn.y, part.rotation.y)
    assert.same({ "static", "mesh", 1 }, { part.body.type, part.shape, part.model.node })
  end)

  it("shows only its scene, and nothing that is scaled to zero", function()
    local file = cube()
    file.root.scenes, file.root.scene = { { nodes = { 0 } }, { nodes = { 1, 2 } } }, 1
    file:node { name = "other", mesh = 0 }
    file:node { name = "hidden", mesh = 0, scale = { 0, 1, 1 } }
    local parts = build("a.glb", file:glb()).parts
    assert.same({ 1, "other" }, { #parts, parts[1].name })
  end)

  it("reads strips, fans, interleaved, sparse and quantized points", function()
    local function square(change)
      local file = models.gltf()
      local primitive = {
        attributes = { POSITION = file:accessor("VEC3", { 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0 }) }, mode = 5,
      }
      change(file, primitive, file.root.accessors[1])
      file.root.meshes[1] = { primitives = { primitive, { attributes = { POSITION = 0 }, mode = 1 } } }
      file:node { mesh = 0 }
      local surface = open.file(write("a.glb", file:glb())).roots[1].surfaces[1]
      return { surface.points, surface.triangles }
    end
    local expected = { { 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0 }, { 1, 2, 3, 2, 4, 3 } }
    assert.same(expected, square(function() end))
    assert.same({ 1, 2, 4, 1, 4, 3 }, square(function(file, primitive)
      primitive.mode, primitive.indices = 6, file:accessor("SCALAR", { 0, 1, 3, 2 }, 5121)
    end)[2])
    assert.same(expected, square(function(file, _, points)
      points.bufferView = file:view(models.bytes { 9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0 }, 16)
      points.byteOffset = 4
    end))
    assert.same(expected, square(function(file, _, points)
      points.bufferView, points.sparse = nil, {
        count = 3, indices = { bufferView = file:view "\1\2\3", componentType = 5121 },
        values = { bufferView = file:view(models.bytes { 1, 0, 0, 0, 1, 0, 1, 1, 0 }) },
      }
    end))
    assert.same(expected, square(function(file, _, points)
      file.root.extensionsRequired = { "KHR_mesh_quantization" }
      points.bufferView = file:view("\0\0\0.\255\0\0.\0\255\0.\255\255\0.", 4)
      points.componentType, points.normalized = 5121, true
    end))
  end)

  it("stands in the pose that its morph weights and its skin give", function()
    local file, node, primitive = cube { translation = { 50, 0, 0 } }
    local shifts, joints, weights = {}, {}, {}
    for i, point in ipairs(models.CUBE.points) do
      for axis = 1, 3 do shifts[3 * i - 3 + axis] = axis == 1 and 2 * point[1] or 0 end
      for k = 1, 4 do joints[4 * i - 4 + k], weights[4 * i - 4 + k] = k == 1 and point[2] or 0, k == 1 and 1 or 0 end
    end
    primitive.targets, node.weights = { { POSITION = file:accessor("VEC3", shifts) } }, { 0.5 }
    primitive.attributes.JOINTS_0 = file:accessor("VEC4", joints, 5121)
    primitive.attributes.WEIGHTS_0 = file:accessor("VEC4", weights)
    node.skin = 0
    file.root.skins = { { joints = { file:node { children = { 2 } }, file:node { translation = { 0, 3, 0 } } } } }
    expect_bounds({ 0, 0, 0 }, { 2, 4, 1 }, build("a.glb", file:glb()):part "cube")

    -- A second set gives every point as much again of the joint that is raised.
    primitive.attributes.JOINTS_1 = file:accessor("VEC4", weights, 5121)
    primitive.attributes.WEIGHTS_1 = primitive.attributes.WEIGHTS_0
    expect_bounds({ 0, 1.5, 0 }, { 2, 4, 1 }, build("a.glb", file:glb()):part "cube")
  end)

  it("has a part for each instance of a mesh", function()
    local file, node = cube { translation = { 0, 10, 0 } }
    node.extensions = { EXT_mesh_gpu_instancing = { attributes = {
      TRANSLATION = file:accessor("VEC3", { 3, 0, 0, 7, 0, 0 }), SCALE = file:accessor("VEC3", { 1, 1, 1, 2, 3, 4 }),
      ROTATION = file:accessor("VEC4", { 0, 0, 0, 1, 0, 1, 0, 0 }),
    } } }
    local body = build("a.glb", file:glb(), "hull")
    local first, second = table.unpack(body:part("cube").parts)
    near(25, body.mass, 1e-4)
    expect_bounds({ 3, 10, 0 }, { 4, 11, 1 }, first)
    expect_bounds({ 5, 10, -4 }, { 7, 13, 0 }, second)
    assert.equal(36, #open.file(folder.path .. "/a.glb").nodes[second.model.node].surfaces[1].triangles)
  end)

  it("gives its parts their materials' colours, as a screen shows them", function()
    local file, _, primitive = cube()
    primitive.material = 0
    file.root.materials = { { pbrMetallicRoughness = { baseColorFactor = { 1, 0.214041, 0, 0.5 } } } }
    local color = build("a.glb", file:glb()):part("cube").color
    near({ 1, 0.5, 0 }, color)
    assert.equal(1, color[4])
    file.root.materials[1].alphaMode = "BLEND"
    assert.equal(0.5, build("a.glb", file:glb()):part("cube").color[4])
  end)

  it("takes extras as fields, and keeps the rest as data", function()
    local file = cube { extras = {
      type = "dynamic", mass = 3, friction = 0.25, sensor = 0, drag = 2, loot = { gold = 5 },
    } }
    local body = build("a.glb", file:glb())
    local part = body:part "cube"
    assert.same({ "dynamic", 3, 2, 0.25, false }, { body.type, body.mass, body.drag, part.friction, part.sensor })
    assert.same({ "hull", { loot = { gold = 5 } } }, { part.shape, part.data })

    file:node { name = "imp", mesh = 0, extras = { type = "enemy", drag = 1, collider = "none" } }
    body = build("a.glb", (file:glb():gsub('"gold":5', '"g":null')))
    assert.same({ type = "enemy", drag = 1 }, body:part("imp").data)
    assert.same({ "static", nil, {} }, { body.type, body:part("imp").shape, body:part("cube").data.loot })
  end)

  it("is a level whose marked nodes are bodies, and is saved whole", function()
    local file = cube { translation = { -5, -1, -5 }, scale = { 10, 1, 10 } }
    file:node { name = "crate", mesh = 0, translation = { 0, 3, 0 }, extras = { type = "dynamic", mass = 7 } }
    local world = model.scene(write("level.glb", file:glb())).world
    world:run(0.5)
    local twin = topple.decode(world:encode())
    for _, own in ipairs { world, twin } do own:run(2) end
    near(0, twin:find("crate").y, 0.01)
    assert.same({ 7, world:hash() }, { twin:find("crate").mass, twin:hash() })
    assert.same({ path = folder.path .. "/level.glb", node = 2 }, twin:find("crate").model)
  end)
end)

describe("an OBJ model", function()
  local SQUARE = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"

  it("reads alike however it is saved", function()
    local function utf16(text) return "\255\254" .. text:gsub(".", "%0\0") end
    local plain = "o A thing\n" .. SQUARE .. "f 1 2 3 4\n"
    for _, text in ipairs {
      plain, plain:gsub("\n", "\r\n"), plain:gsub("\n", "\r"), "\xef\xbb\xbf" .. plain, utf16(plain), plain:sub(1, -2),
      plain:gsub("\n", " \t\n\n"), plain:gsub("f 1 2 3 4", "s off\nf -4 -3 \\\n-2 -1 # a quad"),
      (plain:gsub("^o", "g")),
    } do
      expect_bounds({ 0, 0, 0 }, { 2, 1, 0 }, build("a.obj", text):part "A thing")
    end
  end)

  it("cuts a concave face into triangles that cover just that face", function()
    for seed = 1, trials(30) do
      math.randomseed(seed)
      local outline, solid, count = {}, { points = {}, faces = { {} } }, math.random(4, 30)
      local turn = topple.quat(vec(math.random(), math.random(), 1), play.between(-3, 3))
      for i = 1, count do
        outline[i] = vec(play.between(0.2, 2), 0):rotated(2 * math.pi * i / count)
        solid.points[i], solid.faces[1][i] = turn * vec(outline[i].x, outline[i].y, 0), i
      end
      local mesh, area = build("a.obj", models.obj(solid)).parts[1].mesh, 0
      for _, triangle in ipairs(mesh[2]) do
        local a, b, c = mesh[1][triangle[1]], mesh[1][triangle[2]], mesh[1][triangle[3]]
        area = area + (b - a):cross(c - a):length() / 2
      end
      near(topple.geometry.area(outline), area, 1e-4)
    end
  end)

  it("takes colours, pictures, normals and texture coordinates", function()
    write("my wood.png", "any bytes")
    write("my looks.mtl", "newmtl red\nKd 1 0.214041 0\nd 0.5\n\nnewmtl wood\nmap_Kd -s 2 2 1 -clamp on my wood.png\n")
    local text = "mtllib my looks.mtl\n" .. SQUARE
      .. "vt 0.5 0.125\nvn 0 0 1\nusemtl red\nf 1 2 3\nusemtl wood\nf 1/1/1 3/1/1 4/1/1"
    near({ 1, 0.5, 0 }, build("a.obj", text).parts[1].color)
    write("quoted.mtl", 'newmtl blue\nKd 0 0 1\nnewmtl wood\nmap_Kd "my wood.png"\n')
    local quoted = 'mtllib "my looks.mtl" "quoted.mtl" # both\n' .. SQUARE .. "usemtl blue\nf 1 2 3"
    near({ 0, 0, 1 }, build("b.obj", quoted).parts[1].color)
    near({ 0, 0, 1 }, build("c.obj", SQUARE .. "usemtl blue\nf 1 2 3\nmtllib quoted.mtl").parts[1].color)
    local red, wood = table.unpack(open.file(folder.path .. "/a.obj").roots[1].surfaces)
    assert.same({ 0.5, nil }, { red.material.color[4], red.normals })
    assert.same({ folder.path .. "/my wood.png", 1, 0.75, 1 }, {
      wood.material.image, wood.uvs[1], wood.uvs[2], wood.normals[3],
    })
  end)
end)

describe("a part's model", function()
  it("takes the place of its image", function()
    local world = topple.world3d()
    local part = world:body { model = "car.glb" }
    part.image = nil
    assert.same({ "car.glb", nil }, { part.model, part.image })
    part.image = "paint.png"
    part.model = nil
    assert.same({ nil, "paint.png" }, { part.model, part.image })
    api.refuses(function() world:body { model = "car.glb", image = "paint.png" } end, "not both")
    api.refuses(function() part.model = { "car.glb", 1.5 } end, "whole number")
  end)
end)

describe("a bad model", function()
  local function refused(name, bytes, ...)
    api.refuses(function() model.load(write(name, bytes)) end, name, ...)
  end

  local function with_texture(file, primitive, uri)
    primitive.material, file.root.materials = 0, { { pbrMetallicRoughness = { baseColorTexture = { index = 0 } } } }
    file.root.textures, file.root.images = { { source = 0 } }, { { uri = uri } }
  end

  for message, spoil in pairs {
    ["accessors[9] is out of range"] = function(_, _, primitive) primitive.indices = 9 end,
    ["meshes[1] is out of range"] = function(_, node) node.mesh = 1 end,
    ["the index 23 is out of range: it has 23 points"] = function(file) file.root.accessors[1].count = 23 end,
    ["it needs 300 bytes, and its view has 288"] = function(file) file.root.accessors[1].count = 25 end,
    ["over the limit"] = function(file)
      file.root.accessors[1] = { type = "VEC3", componentType = 5126, count = 4e9 }
    end,
    ["NaN"] = function(file) file.binary = "\255\255\255\127" .. file.binary:sub(5) end,
    ["cannot open the texture 'lost.png'"] = function(file, _, primitive) with_texture(file, primitive, "lost.png") end,
    ["'https://example.com/a.png' is a network address"] = function(file, _, primitive)
      with_texture(file, primitive, "https://example.com/a.png")
    end,
    ["the extension 'KHR_draco_mesh_compression'"] = function(file)
      file.root.extensionsRequired = { "KHR_draco_mesh_compression" }
    end,
    ["own ancestor"] = function(file, node) node.children, file.root.scenes = { 0 }, { { nodes = { 0 } } } end,
    ["only version 2"] = function(file) file.root.asset.version = "1.0" end,
    ["'cube': friction"] = function(_, node) node.extras = { friction = "high" } end,
    ["'cube': collider"] = function(_, node) node.extras = { collider = "box" } end,
    ["translation: expected a list of 3"] = function(_, node) node.translation = { 1, 2 } end,
    ["coordinate limit"] = function(_, node) node.translation = { 1e20, 0, 0 } end,
  } do
    it("is refused with " .. message, function()
      local file, node, primitive = cube()
      spoil(file, node, primitive)
      refused("bad.glb", file:glb(), message)
    end)
  end

  it("is refused wherever it is cut off", function()
    local file = cube()
    local bytes = file:glb()
    for length = 4, #bytes - 1, 13 do refused("cut.glb", bytes:sub(1, length), "cut off") end
    write("cut.bin", file.binary:sub(1, -2))
    refused("cut.gltf", file:text "cut.bin", "buffers[0]", "cut off")
    refused("cut.gltf", file:text("cut.bin"):sub(1, 50), "JSON", "line 1")
  end)

  it("is refused with the line of an OBJ's fault", function()
    refused("a.obj", "v 0 0 0\nf 1 1 2", "line 2: the index 2 is out of range")
    refused("a.obj", "v 0 0 0\nv 1 0", "line 2: expected 3 numbers")
    refused("a.obj", "v 0,5 0 0", "expected a finite number, got '0,5'")
    refused("a.obj", "mtllib lost.mtl", "cannot open the material library 'lost.mtl'")
    refused("a.obj", "v 0 0 0", "no faces")
    refused("a.obj", "", "empty")
    refused("a.blend", "BLENDER", "export it")
    api.refuses(function() model.load("a.obj", { collider = "hul" }) end, "did you mean 'hull'")
  end)
end)

describe("the convex collider", function()
  --- A bare point could fall on the cut between two hulls.
  local function solid_at(world, x, y, z) return world:query({ sphere = 1e-3, position = { x, y, z } })[1] ~= nil end

  --- Of a lathe, by Pappus's theorem for a polygon of that many sides.
  local function lathe_volume(outline, sides)
    return topple.geometry.area(outline) * topple.geometry.center(outline).x * sides * math.sin(2 * math.pi / sides)
  end

  it("fills just the cubes of a shape that is made of them, however that is turned", function()
    for seed = 1, trials(8) do
      math.randomseed(seed)
      local cells, filled = {}, {}
      for i = 0, 26 do
        filled[i] = i == 13 and seed % 2 == 0 or i ~= 13 and math.random() < 0.6
        cells[#cells + 1] = filled[i] and { i % 3, math.floor(i / 3) % 3, math.floor(i / 9) } or nil
      end
      local solid, turn = models.voxels(cells), topple.quat(vec(1, 2, 3), seed % 3)
      for i, point in ipairs(solid.points) do solid.points[i] = turn * vec(point) end
      local body = build("a.obj", models.obj(solid), "convex")
      near(#cells, body.mass, 0.011 * #cells)
      for i = 0, 26 do
        local middle = turn * vec(i % 3 + 0.5, math.floor(i / 3) % 3 + 0.5, math.floor(i / 9) + 0.5)
        assert.equal(filled[i], solid_at(body.world, middle:unpack()), "seed " .. seed)
      end
    end
  end)

  it("makes a mug that has its true mass, and holds a marble", function()
    local outline = { { 0, 0 }, { 0.04, 0 }, { 0.04, 0.1 }, { 0.036, 0.1 }, { 0.036, 0.006 }, { 0, 0.006 } }
    local mug = build("mug.obj", models.obj(models.lathe(outline, 32)), "convex")
    local world, volume = mug.world, lathe_volume(outline, 32)
    near(volume, mug.mass, 0.011 * volume)
    local whole, hollow = 0.04 ^ 2 * 0.1, 0.036 ^ 2 * 0.094
    near({ 0, (whole * 0.05 - hollow * 0.053) / (whole - hollow), 0 }, mug.center_of_mass, 1e-3)
    world:body { type = "static", box = { 2, 1, 2 }, y = -0.5 }
    local marble = world:body { sphere = 0.01, y = 0.2, velocity = { 0.1, 0, 0 } }
    world:run(1.5)
    near(0.016, marble.y, 0.003)
  end)

  it("keeps the mass of a ring that needs more hulls than it may have", function()
    local outline = {}
    for i = 1, 12 do outline[i] = vec(1, 0) + vec(0.02, 0):rotated(2 * math.pi * i / 12) end
    local ring, volume = build("ring.obj", models.obj(models.lathe(outline, 200)), "convex"), lathe_volume(outline, 200)
    near(volume, ring.mass, 0.011 * volume)
    near(volume, ring.inertia.y, 0.02 * volume)
    assert.is_true(#ring.parts[1].parts <= 65 and not solid_at(ring.world, 0.9, 0, 0))
  end)

  it("is drawn as its hulls once it is broken, and keeps its mass", function()
    local ell = build("a.obj", models.obj(models.voxels { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }), "convex")
    assert.equal(1, #ell:slice({ 0, 0, 5 }, { 0, 0, 1 }))
    assert.truthy(ell.parts[1].model)
    local pieces = ell:slice({ 0, 0, 0.25 }, { 0, 0, 1 })
    near({ 2.25, 0.75 }, { pieces[1].mass, pieces[2].mass })
    for _, part in ipairs(api.all_parts(ell.world)) do assert.same({ nil, true }, { part.model, part.visible }) end
  end)

  it("weighs a solid whose faces are flipped here and there", function()
    for seed = 1, trials(5) do
      math.randomseed(seed)
      local ell = models.voxels { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }
      for _, face in ipairs(ell.faces) do
        if math.random() < 0.4 then face[2], face[4] = face[4], face[2] end
      end
      near(3, build("a.obj", models.obj(ell), "convex").mass, 0.01)
    end
  end)

  it("tells apart meshes that share their points", function()
    local file = models.gltf()
    local mesh, primitive = file:mesh(models.voxels { { 0, 0, 0 }, { 3, 0, 0 }, { 4, 0, 0 } })
    local _, first_cube = file:mesh(models.CUBE)
    first_cube.attributes = primitive.attributes
    file:node { mesh = mesh }
    file:node { mesh = mesh + 1 }
    near(4, build("a.glb", file:glb(), "convex").mass, 0.01)
  end)

  it("leaves out a speck that is too light for the engine", function()
    local solid = models.voxels { { 0, 0, 0 }, { 200, 0, 0 } }
    for _, point in ipairs(solid.points) do
      local size = point[1] > 1 and 5e-4 or 0.05
      for axis = 1, 3 do point[axis] = point[axis] * size end
    end
    near(0.05 ^ 3, build("a.obj", models.obj(solid), "convex").mass, 1e-8)
  end)

  it("takes a solid that is inside out, open or flat", function()
    local ell = models.voxels { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }
    for _, point in ipairs(ell.points) do point[1] = -point[1] end
    near(3, build("a.obj", models.obj(ell), "convex").mass, 0.01)
    table.remove(ell.faces)
    near(3, build("a.obj", models.obj(ell), "convex").mass, 0.01)
    for _, collider in ipairs { "hull", "convex" } do
      local floor = build("a.obj", "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4", collider)
      expect_bounds({ 0, -0.02, 0 }, { 2, 0, 2 }, floor)
    end
  end)
end)
