#define SCRIPT "tests/fuzz/map.lua"
#include "script.h"
