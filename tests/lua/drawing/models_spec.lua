-- Models as the runner draws them.
local models = require "support.models"
local support = require "runner_support"

local SCENE = [[
  local topple, model = require "topple", require "topple.model"
  local world = topple.world3d { gravity = { 0, 0, 0 } }
  %s
  return topple.scene { world = world, background = "#000000", camera = {
    position = { 0, 0, 40 }, target = { 0, 0, 0 }, fov = 0.1,
  } }
]]

describe("a drawn model #pixels", function()
  local folder
  before_each(function() folder = support.folder() end)
  after_each(function() folder:remove() end)

  local function run(code, name)
    folder:write("scene.lua", SCENE:format(code))
    return folder:run((name or "scene.lua") .. " --headless --frames 1 --size 80x80 --screenshot out.png")
  end

  --- The channels that are lit at a point of the plane z = 0, as in "rg", and the brightest of them.
  local function shot(code)
    local result = run(code)
    assert.same({ 0, "" }, { result.status, result.err })
    local picture = folder:picture "out.png"
    return function(x, y)
      local color = tonumber(picture:at(math.floor(40 + 20 * x), math.floor(40 - 20 * y)):sub(2), 16)
      local r, g, b = color >> 16, color >> 8 & 255, color & 255
      return (r > 70 and "r" or "") .. (g > 70 and "g" or "") .. (b > 70 and "b" or ""), math.max(r, g, b)
    end
  end

  local function red_ell()
    local file = models.gltf()
    file.root.materials = { { pbrMetallicRoughness = { baseColorFactor = { 1, 0, 0, 1 } } } }
    local node = { mesh = file:mesh(models.voxels { { 0, 0, -1 }, { -1, 0, -1 }, { 0, -1, -1 } }, 0) }
    file:node(node)
    return file, node
  end

  for _, collider in ipairs { "mesh", "hull", "convex", "none" } do
    it("is the model itself, with the collider " .. collider, function()
      folder:write("ell.glb", red_ell():glb())
      local at = shot(('world:body(model.load("ell.glb", { collider = "%s" }))'):format(collider))
      assert.same({ "r", "r", "" }, { at(-0.5, 0.5), at(0.5, -0.5), (at(-0.3, -0.3)) })
    end)
  end

  it("takes its part's colour, and is lit alike when it is mirrored or sheared", function()
    local file, node = red_ell()
    folder:write("ell.glb", file:glb())
    local _, plain = shot 'world:body(model.load "ell.glb")'(0.5, 0.5)
    local at = shot 'world:body { model = "ell.glb", sphere = 1.5, scale = { -1, 1, 1 }, color = "#00ff00" }'
    assert.same({ "r", "" }, { at(-0.5, -0.5), (at(0.3, -0.3)) })
    assert.near(plain, select(2, at(-0.5, 0.5)), 3)

    node.matrix = { -1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    folder:write("ell.glb", file:glb())
    at = shot 'world:body(model.load "ell.glb").parts[1].color = "#0000ff"'
    assert.same({ "b", "b", "" }, { at(1.3, 0.9), at(-1.3, -0.9), (at(-0.9, 0.9)) })
    assert.near(plain, select(2, shot 'world:body(model.load "ell.glb")'(0.5, 0.5)), 3)
  end)

  it("shows its picture the right way up, from the file or from beside it, with holes where it is masked", function()
    local png = support.shell("printf 'P7\\nWIDTH 2\\nHEIGHT 2\\nDEPTH 4\\nMAXVAL 255\\nTUPLTYPE RGB_ALPHA\\nENDHDR\\n"
      .. "\\377\\0\\0\\377\\0\\377\\0\\377\\0\\0\\377\\377\\0\\0\\0\\0' | pamtopng")
    folder:write("art/four.png", png)
    for _, is_inside in ipairs { true, false } do
      local file = models.gltf()
      local points = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
      local mesh, primitive = file:mesh({ points = points, faces = { { 1, 2, 3, 4 } } }, 0)
      primitive.attributes.TEXCOORD_0 = file:accessor("VEC2", { 0, 1, 1, 1, 1, 0, 0, 0 })
      file.root.materials = { { alphaMode = "MASK", pbrMetallicRoughness = { baseColorTexture = { index = 0 } } } }
      file.root.textures = { { source = 0 } }
      file.root.images = { is_inside and { bufferView = file:view(png) } or { uri = "four.png" } }
      file:node { mesh = mesh }
      folder:write("art/flag.glb", file:glb())
      local at = shot 'world:body(model.load "art/flag.glb")'
      assert.same({ "r", "g", "b", "" }, { at(-0.5, 0.5), at(0.5, 0.5), at(-0.5, -0.5), (at(0.5, -0.5)) })
    end
  end)

  it("repeats, clamps or mirrors its picture along each axis, as its sampler says", function()
    local png = support.shell("printf 'P6 2 2 255 \\377\\0\\0\\0\\377\\0\\0\\0\\377\\377\\377\\0' | pnmtopng")
    local REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
    local across = { [REPEAT] = { "r", "g" }, [CLAMP] = { "g", "g" }, [MIRROR] = { "g", "r" } }
    local down = { [REPEAT] = { "r", "b" }, [CLAMP] = { "b", "b" }, [MIRROR] = { "b", "r" } }
    for u, v in pairs { [REPEAT] = CLAMP, [CLAMP] = MIRROR, [MIRROR] = REPEAT } do
      local file = models.gltf()
      local points = { { -2, -2, 0 }, { 2, -2, 0 }, { 2, 2, 0 }, { -2, 2, 0 } }
      local mesh, primitive = file:mesh({ points = points, faces = { { 1, 2, 3, 4 } } }, 0)
      primitive.attributes.TEXCOORD_0 = file:accessor("VEC2", { 0, 2, 2, 2, 2, 0, 0, 0 })
      file.root.materials = { { pbrMetallicRoughness = { baseColorTexture = { index = 0 } } } }
      file.root.textures, file.root.samplers = { { source = 0, sampler = 0 } }, { { wrapS = u, wrapT = v } }
      file.root.images = { { bufferView = file:view(png) } }
      file:node { mesh = mesh }
      folder:write("tiles.glb", file:glb())
      local at = shot 'world:body(model.load "tiles.glb")'
      assert.same(across[u], { at(0.5, 1.5), (at(1.5, 1.5)) })
      assert.same(down[v], { at(-1.5, -0.5), (at(-1.5, -1.5)) })
    end
  end)

  it("is played from its own file, and named when it cannot be read", function()
    folder:write("ell.glb", red_ell():glb())
    assert.equal(0, run("", "ell.glb").status)
    assert.matches("cannot draw the model 'lost.glb': .*No such file", run('world:body { model = "lost.glb" }').err)
    assert.matches("it shows no node 7", run('world:body { model = { "ell.glb", 7 } }').err)
  end)
end)
