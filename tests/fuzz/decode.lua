-- An encoded world that a stranger has changed is either refused, or can be stepped, edited and encoded again.
package.path = "tests/lua/?.lua;" .. package.path
package.loaded.luassert = assert -- the helpers that make the worlds assert nothing
local forged = require "support.forged"

return function(input) forged.try(forged.edit(forged.sample(input:byte(1) or 0), input:sub(2))) end
