// The whole API, for 3D worlds. A source file uses one dimension, and a program may use both.
#pragma once

#ifndef TOPPLE_DIMENSIONS
#define TOPPLE_DIMENSIONS 3
#elif TOPPLE_DIMENSIONS != 3
#error "This file already uses Topple in the other dimension."
#endif

#include "api.h"
