local support = require "support.shell"

describe("the golden scenes", function()
  it("give the bits on record; after a change to the physics, run: scripts/test-platforms renew #threads", function()
    local printed = support.shell "TOPPLE_CORES=3 scripts/lua tests/golden/main.lua 3 2>&1"
    assert.equal(support.read "tests/golden/hashes.txt", printed)
  end)
end)

describe("the check of files for other platforms", function()
  it("passes on this one", function()
    local folder = support.folder()
    finally(function() folder:remove() end)
    assert.equal("ok\n", (support.shell("scripts/lua tests/golden/files.lua " .. folder.path .. " 2>&1 && echo ok")))
  end)
end)
