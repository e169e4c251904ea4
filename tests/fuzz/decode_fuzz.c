#define SCRIPT "tests/fuzz/decode.lua"
#define BINARY_INPUT
#include "script.h"
