#define SCRIPT "tests/fuzz/recording.lua"
#include "script.h"
