-- How many trials a seeded property test makes: its usual count, times TOPPLE_TRIALS.
local factor = math.tointeger(tonumber(os.getenv "TOPPLE_TRIALS" or 1))
assert(factor and factor > 0, "TOPPLE_TRIALS must be a whole number above 0")

return function(usual) return usual * factor end
