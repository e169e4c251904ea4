// The whole API, for 2D worlds. A source file uses one dimension, and a program may use both.
#pragma once

#ifndef TOPPLE_DIMENSIONS
#define TOPPLE_DIMENSIONS 2
#elif TOPPLE_DIMENSIONS != 2
#error "This file already uses Topple in the other dimension."
#endif

#include "api.h"
