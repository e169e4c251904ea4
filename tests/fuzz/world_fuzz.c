#define SCRIPT "tests/fuzz/world.lua"
#include "script.h"
