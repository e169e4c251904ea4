local api = require "support.api"
local play = require "support.play"
local scenes = require "support.api_scenes"

-- The environment is read once, so each setting needs a process of its own.
local function run_with(environment, code)
  local script = "package.path = [[tests/lua/?.lua;]] .. package.path; io.write(" .. code .. ")"
  local process = assert(io.popen(("%s scripts/lua -e '%s' 2>&1"):format(environment, script)))
  local output = process:read "a"
  return output, process:close()
end

play.in_both_dimensions(function(where, _, dimension)
  local function mixed(count) return scenes.mixed(count, nil, dimension) end

  local function fingerprint_with(environment, count, steps, threads)
    local call = "require([[support.api_scenes]]).fingerprint(%d, %d, %d, %d)"
    local output, ok = run_with(environment, call:format(count, steps, threads, dimension.count))
    assert(ok, output)
    return output
  end

  describe("the same calls give the same bits " .. where, function()
    it("on 1, 2 and 5 threads #threads", function()
      local alone = fingerprint_with("TOPPLE_CORES=1", 2500, 25, 1)
      assert.matches("^%x+ %x+$", alone)
      assert.equal(alone, fingerprint_with("TOPPLE_CORES=2", 2500, 25, 2))
      assert.equal(alone, fingerprint_with("TOPPLE_CORES=5", 2500, 25, 5))
    end)

    it("on every instruction set", function()
      local here = scenes.fingerprint(150, 120, 1, dimension.count)
      for _, simd in ipairs { "baseline", "avx2", "avx512" } do
        assert.equal(here, fingerprint_with("TOPPLE_SIMD=" .. simd, 150, 120, 1))
      end
      assert.are_not.equal(here, scenes.fingerprint(150, 119, 1, dimension.count))
    end)

    it("whatever is asked between steps", function()
      local quiet, asked, random = mixed(60), mixed(60), api.random(1)
      local function any_vec(reach) return dimension.vec(random.vec(reach):unpack()) end
      local function ask()
        local body = random.pick(asked:bodies())
        asked:raycast_all(any_vec(9), any_vec(9))
        asked:shapecast(dimension.lift({ circle = 0.5, position = any_vec(9) }, 1), any_vec(9))
        asked:query(dimension.lift({ box = { 3, 3 }, position = any_vec(9) }, 1))
        return body:contacts(), body:bounds(), body.mass, asked:stats(), asked:snapshot(), asked:audit()
      end
      for step = 1, 150 do
        local index, push, shift = random.integer(36, 95), any_vec(9), any_vec(0.2)
        for _, world in ipairs { quiet, asked } do
          local body = world:bodies()[index]
          for _, change in ipairs {
            function() body.position = body.position + shift end,
            function() body.velocity = push end,
            function() body.angular_velocity = dimension.axial(push.x) end,
            function() return step % 10 == 0 and body:add(dimension.lift({ circle = 0.2, x = 0.3 }, 1)) end,
          } do
            change()
            if world == asked then ask() end
          end
          world:step()
        end
        assert.equal(quiet:hash(), asked:hash())
      end
    end)

    it("whoever listens", function()
      for count = 30, 90, 15 do
        local quiet, heard = mixed(count), mixed(count)
        local told = scenes.record(heard)
        quiet:run(2)
        heard:run(2)
        assert.equal(quiet:hash(), heard:hash())
        assert.is_true(#told > 0)
      end
    end)
  end)
end)

describe("TOPPLE_SIMD", function()
  it("caps the instruction set, and must name one", function()
    local code = "require([[topple]]).world():stats().simd"
    assert.equal("baseline", (run_with("TOPPLE_SIMD=baseline", code)))
    assert.are_not.equal("avx512", (run_with("TOPPLE_SIMD=avx2", code)))
    assert.matches("TOPPLE_SIMD must be", (run_with("TOPPLE_SIMD=fast", code)))
  end)
end)
